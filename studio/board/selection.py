"""Which of a folder's pictures go on the board, which of ours make up the rest, and at what difficulty."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from numpy.random import RandomState

from formats.errors import GazeError
from formats.game import DIFFICULTY_WORDS, PLAYABLE_MINIMUM, Difficulty
from formats.languages import ENGLISH
from formats.phrase import Phrase, Text, phrase, with_and
from studio.board.progress import BuildStage, Progress, unwatched
from studio.enrol.details import lacking, share_out
from studio.intake.choices import list_pictures
from studio.intake.folders import ImageFile
from studio.intake.pictures import Picture, read_picture
from studio.intake.review import are_twins, warnings_for
from studio.pictures import DEFAULT_PICTURES
from studio.printing import Size

# More crowd the solids, and the proof's time grows with the square of their number.
TARGETS = {Size.QUICK: 13, Size.CLASSIC: 18}


@dataclass(frozen=True)
class Selection:
    pictures: list[Picture]
    quota: Counter[Difficulty]
    warnings: list[Text]


def select_pictures(
    folder: Path | None,
    seed: int,
    size: Size = Size.CLASSIC,
    progress: Progress = unwatched,
    language: str = ENGLISH,
    allow_strays: bool = False,
) -> Selection:
    """With no folder, all are ours. Warnings call those what the pages in `language` will."""
    count = TARGETS[size]
    files, warnings = _files(folder, seed, size, allow_strays) if folder else ([], [])
    pictures: list[Picture] = []
    with ThreadPoolExecutor(2) as cores:
        for picture in cores.map(read_picture, files):
            pictures.append(picture)
            progress(BuildStage.READING, len(pictures) / count)
    for picture in islice(_ours(pictures[:], seed), count - len(pictures)):
        pictures.append(picture)
        progress(BuildStage.READING, len(pictures) / count)
    if files and (added := [picture.name_in(language) for picture in pictures[len(files) :]]):
        warnings.append(
            phrase("{holds}, so Gaze added its own: {names}.", holds=_holds(size), names=", ".join(added))
        )
    warnings += warnings_for(pictures)
    pictures.sort(key=lambda picture: picture.id)
    return Selection(pictures, Counter(share_out([picture.difficulty for picture in pictures])), warnings)


def _files(folder: Path, seed: int, size: Size, allow_strays: bool) -> tuple[list[ImageFile], list[Text]]:
    count, listing = TARGETS[size], list_pictures(folder, allow_strays=allow_strays)
    files = _choose(listing.images, count, seed)
    warnings: list[Text] = [
        phrase("{file} was skipped: it is not a picture that Gaze reads.", file=path)
        for path in listing.skipped
    ]
    if spare := [file.path.name for file in listing.images if file not in files]:
        warnings.append(
            phrase("{holds}, so this seed left out {files}.", holds=_holds(size), files=", ".join(spare))
        )
    while missing := lacking(share_out([f.difficulty for f in files] + [None] * (count - len(files)))):
        if len(files) == TARGETS[Size.CLASSIC]:
            each = (
                phrase("{number} more {level}", number=more, level=DIFFICULTY_WORDS[level])
                for level, more in missing.items()
            )
            needs = with_and(each)
            raise GazeError(
                phrase(
                    "The pictures in {folder} give too few of a difficulty: a game needs {needs}.",
                    folder=folder,
                    needs=needs,
                )
            )
        # How many of each a board has room for is our doing here, so it is no reason to refuse.
        surplus = Counter(f.difficulty for f in files if f.difficulty) - Counter(PLAYABLE_MINIMUM)
        level = max(surplus, key=surplus.__getitem__)
        last = max(index for index, file in enumerate(files) if file.difficulty is level)
        files[last] = replace(files[last], difficulty=None)
        warnings.append(
            phrase(
                "{file} will not be {level}: the board has no room for more of those.",
                file=files[last].path,
                level=DIFFICULTY_WORDS[level],
            )
        )
    return files, warnings


def _holds(size: Size) -> Phrase:
    if size is Size.QUICK:
        return phrase("A quick board holds {number} pictures", number=TARGETS[size])
    return phrase("A classic board holds {number} pictures", number=TARGETS[size])


def _ours(theirs: list[Picture], seed: int) -> Iterator[Picture]:
    """By lot, and last those that could be taken for one of theirs."""
    files, twins = list_pictures(DEFAULT_PICTURES).images, []
    taken = {picture.id.lower() for picture in theirs}
    for index in RandomState(seed).permutation(len(files)):
        if files[index].id not in taken:
            picture = read_picture(files[index])
            if any(are_twins(picture.image, other.image) for other in theirs):
                twins.append(picture)
            else:
                yield picture
    yield from twins


def _choose(files: list[ImageFile], count: int, seed: int) -> list[ImageFile]:
    """By lot: first an even share from each subfolder, then loose pictures, then the subfolders' others."""
    drawn: Counter[Difficulty] = Counter()
    turns = {}
    for index in RandomState(seed).permutation(len(files)).tolist():
        turns[index] = count / len(Difficulty) + 0.5
        if level := files[index].difficulty:
            drawn[level] += 1
            turns[index] = drawn[level] if drawn[level] > PLAYABLE_MINIMUM[level] else 0
    return [files[index] for index in sorted(sorted(turns, key=turns.__getitem__)[:count])]
