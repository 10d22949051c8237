"""Which files of a folder are images, and the id, name and difficulty that each has by its place there."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from formats.errors import GazeError
from formats.game import Difficulty
from formats.pack import Label
from formats.phrase import english, phrase
from studio.intake.cutout import Background
from studio.intake.files import visible_entries
from studio.intake.images import KINDS, SUFFIXES, check_image
from studio.intake.mends import Mends
from studio.intake.names import clean, fold, id_for, marked_id, name_for

# What editors leave beside images, which nobody needs to hear about.
_LITTER_SUFFIXES = frozenset({".aae", ".xmp", ".txt", ".md", ".csv", ".tsv", ".json", ".gaze", ".py"})


@dataclass(frozen=True)
class ImageFile:
    """`stated` has the columns that a table gives it, so that an empty cell can be told from no word."""

    path: Path
    id: str
    name: str
    difficulty: Difficulty | None
    background: Background = Background.AUTOMATIC
    labels: tuple[Label, ...] = ()
    board: int | None = None  # That it is pinned to, where pictures are shared among boards.
    stated: frozenset[str] = field(default=frozenset(), compare=False)
    mends: Mends = field(default_factory=Mends)


@dataclass(frozen=True)
class Listing:
    """`images` is in order of id. `skipped` may have been meant as images: other kinds, other subfolders."""

    images: list[ImageFile]
    skipped: list[Path]


def list_images(folder: Path, *, noun: str, at_least: int, at_most: int, check: bool = True) -> Listing:
    """The images in `folder` and in its easy, medium and hard subfolders. `noun` is what errors call one.

    With `check`, a file whose size or header rules it out fails the folder before any other is decoded.
    """
    places: dict[Path, Difficulty | None] = {}
    for entry in visible_entries(folder):
        if entry.is_dir() and fold(entry.name) in list(Difficulty):
            places |= dict.fromkeys(visible_entries(entry), Difficulty(fold(entry.name)))
        else:
            places[entry] = None
    paths = [path for path in places if path.suffix.lower() in SUFFIXES and not path.is_dir()]
    skipped = sorted(p for p in places.keys() - paths if p.suffix.lower() not in _LITTER_SUFFIXES)

    count = f"{folder} has {len(paths)} {noun}{'' if len(paths) == 1 else 's'}"
    if len(paths) < at_least:
        others = f" Skipped: {', '.join(path.name for path in skipped[:5])}." if skipped else ""
        raise GazeError(
            f"{count}, too few: it needs at least {at_least}, each a {english(KINDS)} file.{others}"
        )
    if len(paths) > at_most:
        raise GazeError(f"{count}, too many: the limit is {at_most}.")
    for path in paths if check else ():
        check_image(path)
    images = [ImageFile(path, id_, name_for(path.stem), places[path]) for id_, path in _ids(paths).items()]
    return Listing(sorted(images, key=lambda image: image.id), skipped)


def _ids(paths: list[Path]) -> dict[str, Path]:
    """Ids that differ in more than case, since they name files on Windows and macOS too."""
    stems = Counter(clean(path.stem).casefold() for path in paths)
    slugs = Counter(id_for(path.stem).lower() for path in paths)
    taken: dict[str, tuple[str, Path]] = {}
    for path in paths:
        id_ = id_for(path.stem)
        if stems[clean(path.stem).casefold()] > 1:  # easy/1.jpg and hard/1.jpg
            id_ = id_for(f"{path.parent.name}-{path.stem}")
        elif slugs[id_.lower()] > 1 and id_ != path.stem:  # café.jpg beside cafe.jpg
            id_ = marked_id(id_, path.stem)
        if id_.lower() in taken:
            raise GazeError(
                phrase(
                    "{file} and {other} have the same name. Remove or rename one.",
                    file=taken[id_.lower()][1],
                    other=path,
                )
            )
        taken[id_.lower()] = id_, path
    return dict(taken.values())
