"""Which of a folder's pictures go on the board, and how many at each difficulty."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from numpy.random import RandomState

from formats.errors import GazeError
from formats.game import Difficulty
from studio.board.progress import Progress, Stage, unwatched
from studio.enrol.details import lacking, share_out
from studio.intake.folders import ImageFile, list_images
from studio.intake.pictures import Picture, read_picture

TARGETS = 18  # More crowd the solids, and the proof's time grows with the square of their number.
MAX_FILES = 500
MAX_SLENDERNESS = 12  # Such a picture is 10 pixels thick to a unit's camera.


@dataclass(frozen=True)
class Selection:
    pictures: list[Picture]
    quota: Counter[Difficulty]
    warnings: list[str]


def select_pictures(folder: Path, seed: int, progress: Progress = unwatched) -> Selection:
    listing = list_images(folder, noun="picture", at_least=TARGETS, at_most=MAX_FILES)
    files = _choose(listing.images, seed)
    quota = Counter(share_out([file.difficulty for file in files]))
    if missing := lacking(quota.elements()):
        needs = " and ".join(f"{count} more {level}" for level, count in missing.items())
        raise GazeError(f"The subfolders of {folder} give too few of a difficulty: a game needs {needs}.")
    warnings = [f"{path} was skipped: it is not a picture that Gaze reads." for path in listing.skipped]
    if spare := [file.path.name for file in listing.images if file not in files]:
        warnings.append(f"A board holds {TARGETS} pictures, so this seed left out {', '.join(spare)}.")
    pictures: list[Picture] = []
    for file in files:
        progress(Stage.READING, len(pictures) / len(files))
        pictures.append(_read(file))
    return Selection(pictures, quota, warnings)


def _read(file: ImageFile) -> Picture:
    picture = read_picture(file)
    if max(picture.image.size) > MAX_SLENDERNESS * min(picture.image.size):
        raise GazeError(f"{file.path} is too slender: over {MAX_SLENDERNESS} times as long as it is wide.")
    return picture


def _choose(files: list[ImageFile], seed: int) -> list[ImageFile]:
    """By lot: first an even share from each subfolder, then loose pictures, then the subfolders' others."""
    drawn: Counter[Difficulty] = Counter()
    turns = {}
    for index in RandomState(seed).permutation(len(files)).tolist():
        if level := files[index].difficulty:
            drawn[level] += 1
        turns[index] = drawn[level] if level else TARGETS / len(Difficulty) + 0.5
    return [files[index] for index in sorted(sorted(turns, key=turns.__getitem__)[:TARGETS])]
