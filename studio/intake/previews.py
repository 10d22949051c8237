"""`gaze board pictures`: each picture as it will be printed, and all of them on one sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from formats.errors import GazeError
from formats.phrase import english
from studio.intake.choices import list_pictures
from studio.intake.labels import label_warnings
from studio.intake.pictures import Picture, read_picture
from studio.intake.review import warnings_for
from system.changes import all_or_nothing

CONTACT_SHEET = "_contact-sheet.png"  # No id begins so.

_FONT = files("font_source_sans_pro") / "files" / "SourceSansPro-Regular.ttf"
_COLUMNS, _TILE_PX, _GAP_PX, _CAPTION_PX = 6, 240, 16, 50
_PAPER, _CARD, _INK, _WARNED = "#fffdf9", "#dce8f2", "#1c1a2e", "#b3321e"


@dataclass(frozen=True)
class Previews:
    """`refusals` name the pictures that cannot be used. The others are written all the same."""

    count: int
    warnings: list[str]
    refusals: list[str]


def write_previews(folder: Path, out: Path) -> Previews:
    listing = list_pictures(folder, check=False)
    if out.resolve() in {folder.resolve(), *(file.path.parent.resolve() for file in listing.images)}:
        raise GazeError(f"{out} holds pictures, which their previews would replace. Choose another --out.")
    pictures, refusals = [], []
    with all_or_nothing(out) as draft:
        for file in listing.images:
            try:
                picture = read_picture(file)
            except GazeError as error:
                refusals.append(str(error))
                continue
            picture.image.save(draft / f"{file.id}.png", compress_level=3)
            tile = ImageOps.contain(picture.image, (_TILE_PX - _GAP_PX,) * 2)
            pictures.append(replace(picture, image=tile))
        warnings = [f"{path} was skipped: it is not a picture that Gaze reads." for path in listing.skipped]
        warnings += map(english, warnings_for(pictures))
        warnings += [english(line) for each in pictures for line in label_warnings(each.path, each.labels)]
        if pictures:
            _contact_sheet(pictures, warnings).save(draft / CONTACT_SHEET, compress_level=3)
    return Previews(len(pictures), warnings, refusals)


def _contact_sheet(pictures: Sequence[Picture], warnings: Sequence[str]) -> Image.Image:
    """On a tint like a board's, so that what is white and what is clear can be told apart."""
    across, down = _TILE_PX + _GAP_PX, _TILE_PX + _CAPTION_PX + _GAP_PX
    rows = -(-len(pictures) // _COLUMNS)
    sheet = Image.new("RGB", (_GAP_PX + across * min(_COLUMNS, len(pictures)), _GAP_PX + down * rows), _PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(str(_FONT), 18)
    for number, picture in enumerate(pictures):
        left, top = _GAP_PX + number % _COLUMNS * across, _GAP_PX + number // _COLUMNS * down
        pen.rectangle((left, top, left + _TILE_PX, top + _TILE_PX), _CARD)
        image = picture.image
        sheet.paste(
            image, (left + (_TILE_PX - image.width) // 2, top + (_TILE_PX - image.height) // 2), image
        )
        is_warned = any(f"{picture.path} " in line for line in warnings)
        facts = [
            picture.difficulty,
            "whole" if picture.is_whole else "cut out",
            "see its warning" * is_warned,
        ]
        caption = f"{picture.id[:26]}\n{', '.join(filter(None, facts))}"
        pen.text((left, top + _TILE_PX + 4), caption, _WARNED if is_warned else _INK, font)
    return sheet
