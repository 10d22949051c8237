"""The steps of `gaze enrol`. All that can be refused cheaply is refused before a photo is decoded."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from formats.errors import GazeError
from formats.pack import MAX_NAME_LENGTH, MAX_TARGETS, Pack, Target, write_pack
from formats.phrase import english
from studio.enrol import details, quality
from studio.enrol.reference import EnrolledPhoto, read_reference
from studio.intake.choices import list_pictures, tables_in, with_details
from studio.intake.folders import ImageFile, list_images
from studio.intake.labels import label_warnings
from studio.intake.names import clean, match_id, name_for
from studio.intake.pictures import read_picture
from studio.scene import UNIT_HFOV_DEG

SPAN_DEG = 16.0  # Anamorphoses on a table-top board span 11 to 20 degrees.
_OWN_TABLE = "targets.csv"


@dataclass(frozen=True)
class Enrolment:
    """`warnings` are about single files. `notes` say what was assumed, and what the board still needs."""

    pack: Pack
    warnings: list[str]
    notes: list[str]


def enrol(
    references: Path,
    out: Path,
    *,
    pictures: Path | None = None,
    table: Path | None = None,
    name: str | None = None,
    hfov_deg: float | None = None,
    span_deg: float = SPAN_DEG,
    progress: Callable[[list[ImageFile]], Iterable[ImageFile]] = iter,
) -> Enrolment:
    """Write the pack `out`, whole or not at all, from a folder with one photo per target.

    `progress` wraps the photos as they are decoded, which takes seconds each for a large HEIC.
    """
    name = name_for(out.stem) if name is None else clean(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise GazeError(f"A board's name has 1 to {MAX_NAME_LENGTH} characters.")
    if os.path.isdir(out):  # noqa: PTH112 - Path.is_dir raises where the path may not be looked at.
        raise GazeError(f"{out} is a folder. Name the pack itself, such as {out / 'board.gaze'}.")
    listing = list_images(references, noun="photo", at_least=1, at_most=MAX_TARGETS)
    warnings = [f"{path} was skipped: it is not a photo that Gaze reads." for path in listing.skipped]
    drawings, unpaired = _pair_pictures(listing.images, pictures) if pictures else ({}, [])
    pairs = ((photo, drawings.get(photo.id, photo)) for photo in listing.images)
    files = [
        replace(f, difficulty=f.difficulty or drawn.difficulty, labels=drawn.labels) for f, drawn in pairs
    ]
    if table := table or _own_table(references):
        files = with_details(files, table)
    else:
        warnings += [
            f"{path} was not read. To use it, give it as --targets." for path in tables_in(references)
        ]

    photos = [read_reference(file, hfov_deg, span_deg) for file in progress(files)]
    icons = {}
    for id_, drawing in drawings.items():
        picture = read_picture(drawing, any_shape=True)
        icons[id_] = picture.icon_png()
        warnings += map(english, picture.warnings)
    targets, members = _contents(photos, icons)
    warnings += [english(line) for file in files for line in label_warnings(file.path, file.labels)]
    warnings += [*unpaired, *quality.faults(photos)]
    with GazeError.if_unable(f"make the folder {out.parent}"):
        out.parent.mkdir(parents=True, exist_ok=True)
    return Enrolment(write_pack(out, name, targets, members), warnings, list(_notes(photos, targets)))


def _own_table(folder: Path) -> Path | None:
    return next((table for table in tables_in(folder) if table.name.lower() == _OWN_TABLE), None)


def _pair_pictures(photos: Sequence[ImageFile], folder: Path) -> tuple[dict[str, ImageFile], list[str]]:
    """Each target's picture by its id, and a warning for whatever is left without a partner."""
    names = {photo.id: photo.name for photo in photos}
    paired: dict[str, ImageFile] = {}
    warnings = []
    for picture in list_pictures(folder, at_most=MAX_TARGETS).images:
        try:
            target = match_id(names, str(picture.path))
        except GazeError:
            warnings.append(f"{picture.path} was not used: no one photo has its name.")
            continue
        if paired.setdefault(target, picture) is not picture:
            raise GazeError(f"{paired[target].path} and {picture.path} both fit {target!r}. Remove one.")
    alone = [photo for photo in photos if photo.id not in paired]
    return paired, warnings + [f"{p.path} has no picture in {folder}, so its middle is used." for p in alone]


def _contents(
    photos: Sequence[EnrolledPhoto], icons: Mapping[str, bytes]
) -> tuple[list[Target], dict[str, bytes]]:
    targets, members = [], {}
    difficulties = details.share_out([photo.file.difficulty for photo in photos])
    for photo, difficulty in zip(photos, difficulties, strict=True):
        id_, name = photo.file.id, photo.file.name
        picture, reference = f"pictures/{id_}.png", f"references/{id_}.jpg"
        members[picture] = icons.get(id_) or photo.icon_png()
        members[reference] = photo.jpeg()
        targets.append(
            Target(id_, name, difficulty, picture, reference, photo.camera, photo.region, photo.file.labels)
        )
    return targets, members


def _notes(photos: Sequence[EnrolledPhoto], targets: Sequence[Target]) -> Iterator[str]:
    if assumed := sum(photo.hfov_assumed for photo in photos):
        yield (
            f"No field of view is recorded in {assumed} of the photos, so {UNIT_HFOV_DEG} degrees along the "
            "longer side was assumed. Give --hfov if you know it."
        )
    if unstated := sum(photo.file.difficulty is None for photo in photos):
        yield (
            f"No difficulty is stated for {unstated} of the targets, so the three were shared out. "
            "Set them with --targets, or with easy, medium and hard subfolders."
        )
    if lacking := details.lacking(target.difficulty for target in targets):
        more = ", ".join(f"{count} more {difficulty}" for difficulty, count in lacking.items())
        yield f"A hub will not play this board until it has {more}. `gaze judge` can use it as it is."
