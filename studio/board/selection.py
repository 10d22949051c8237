"""Which of a folder's pictures go on the board, which of ours make up the rest, and at what difficulty."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.random import RandomState
from PIL import Image, ImageOps

from formats.errors import GazeError
from formats.game import DIFFICULTY_WORDS, PLAYABLE_MINIMUM, Difficulty
from formats.phrase import Phrase, Text, phrase
from studio.board.brief import Brief
from studio.board.paint.grounds import BoardLook
from studio.board.progress import BuildProgress, BuildStage, unwatched
from studio.enrol.details import lacking, share_out
from studio.intake.choices import list_pictures
from studio.intake.folders import ImageFile
from studio.intake.pictures import Picture, on_white, read_picture
from studio.intake.review import are_twins, warnings_for
from studio.pictures import DEFAULT_PICTURES
from studio.printing import Size

# More crowd the solids, and the proof's time grows with the square of their number.
TARGETS = {Size.QUICK: 13, Size.CLASSIC: 18}
_GLIMPSE_PX, _FAINT_ABOVE = (64, 64), 205  # What a player makes out across a table, and a grey level.


@dataclass(frozen=True)
class Lot:
    """One board's files before any is read, how many of ours it needs, and what is wrong with it so far."""

    files: list[ImageFile]
    added: int
    warnings: list[Text]


@dataclass(frozen=True)
class Selection:
    pictures: list[Picture]
    quota: Counter[Difficulty]
    warnings: list[Text]


def draw_lot(files: Sequence[ImageFile], brief: Brief) -> Lot:
    """For one board alone, which leaves out what it cannot hold."""
    chosen = _choose(files, TARGETS[brief.size], brief.seed)
    missing = lacking(share_out([file.difficulty for file in chosen]))
    if missing and len(chosen) == TARGETS[Size.CLASSIC]:
        needs = " and ".join(f"{more} more {level}" for level, more in missing.items())
        raise GazeError(f"The pictures give too few of a difficulty: a game needs {needs}.")
    lot = playable_lot(chosen, brief)
    if spare := [file.path.name for file in files if file not in chosen]:
        return replace(lot, warnings=[left_out(brief.size, ", ".join(spare)), *lot.warnings])
    return lot


def playable_lot(files: Sequence[ImageFile], brief: Brief) -> Lot:
    """How many of each difficulty a board has room for is our doing, so a surplus gives way."""
    files, count = list(files), _count(len(files), brief)
    demoted: dict[Difficulty, list[str]] = {}
    while lacking(share_out([file.difficulty for file in files] + [None] * (count - len(files)))):
        surplus = Counter(file.difficulty for file in files if file.difficulty) - Counter(PLAYABLE_MINIMUM)
        level = max(surplus, key=surplus.__getitem__)
        last = max(index for index, file in enumerate(files) if file.difficulty is level)
        files[last] = replace(files[last], difficulty=None)
        demoted.setdefault(level, []).insert(0, files[last].name)
    warnings: list[Text] = [
        phrase(
            "The board has room for only {places} pictures that are {level}, so these get another "
            "difficulty: {names}.",
            places=sum(file.difficulty is level for file in files),
            level=DIFFICULTY_WORDS[level],
            names=", ".join(names),
        )
        for level, names in demoted.items()
    ]
    return Lot(files, count - len(files), warnings)


def select_pictures(
    lot: Lot, brief: Brief, progress: BuildProgress = unwatched, elsewhere: Container[str] = ()
) -> Selection:
    """Read them, and add ours. Those with ids that are `elsewhere`, on a sister board, are added last."""
    count, warnings = len(lot.files) + lot.added, [*lot.warnings]
    pictures: list[Picture] = []
    with ThreadPoolExecutor(2) as cores:
        for picture in cores.map(read_picture, lot.files):
            pictures.append(picture)
            progress(BuildStage.READING, len(pictures) / count)
    for picture in islice(_ours(pictures[:], brief.seed, elsewhere), lot.added):
        pictures.append(picture)
        progress(BuildStage.READING, len(pictures) / count)
    if lot.files and lot.added:
        names = ", ".join(picture.name_in(brief.language) for picture in pictures[len(lot.files) :])
        warnings.append(
            phrase("Gaze added its own pictures to make {total}: {names}.", total=count, names=names)
        )
    warnings += warnings_for(pictures)
    if brief.grey:
        faint = phrase("{file} will be faint in black and white. Draw over it in a darker colour.")
        warnings += [faint.given(file=picture.path) for picture in pictures if _is_faint_in_grey(picture)]
    pictures.sort(key=lambda picture: picture.id)
    return Selection(pictures, Counter(share_out([picture.difficulty for picture in pictures])), warnings)


def _is_faint_in_grey(picture: Picture) -> bool:
    glimpse = ImageOps.contain(on_white(picture.image).convert("L"), _GLIMPSE_PX, Image.Resampling.BOX)
    return bool(np.percentile(np.asarray(glimpse), 2) > _FAINT_ABOVE)


def _count(theirs: int, brief: Brief) -> int:
    """Ours are added only to too few for a game. On a plain board, they then make a game and no more."""
    game = sum(PLAYABLE_MINIMUM.values())
    if theirs >= game:
        return theirs
    return game if theirs and brief.look is BoardLook.PLAIN else TARGETS[brief.size]


def left_out(size: Size, files: str) -> Phrase:
    return phrase("{holds}, so these were left out: {files}.", holds=holds(size), files=files)


def holds(size: Size) -> Phrase:
    if size is Size.QUICK:
        return phrase("A quick board holds {number} pictures", number=TARGETS[size])
    return phrase("A classic board holds {number} pictures", number=TARGETS[size])


def _ours(theirs: list[Picture], seed: int, elsewhere: Container[str]) -> Iterator[Picture]:
    """By lot, and last those that could be taken for one of theirs."""
    files, twins = list_pictures(DEFAULT_PICTURES).images, []
    taken = {picture.id.lower() for picture in theirs}
    for index in sorted(RandomState(seed).permutation(len(files)), key=lambda n: files[n].id in elsewhere):
        if files[index].id not in taken:
            picture = read_picture(files[index])
            if any(are_twins(picture.image, other.image) for other in theirs):
                twins.append(picture)
            else:
                yield picture
    yield from twins


def _choose(files: Sequence[ImageFile], count: int, seed: int) -> list[ImageFile]:
    """By lot: first an even share from each subfolder, then loose pictures, then the subfolders' others."""
    drawn: Counter[Difficulty] = Counter()
    turns = {}
    for index in RandomState(seed).permutation(len(files)).tolist():
        turns[index] = count / len(Difficulty) + 0.5
        if level := files[index].difficulty:
            drawn[level] += 1
            turns[index] = drawn[level] if drawn[level] > PLAYABLE_MINIMUM[level] else 0
    return [files[index] for index in sorted(sorted(turns, key=turns.__getitem__)[:count])]
