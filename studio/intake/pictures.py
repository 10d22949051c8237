"""The pictures that a board is painted with, and that players choose from."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from formats.errors import GazeError
from formats.game import Difficulty
from formats.labels import label_in
from formats.languages import load_language
from formats.pack import Label
from formats.phrase import Phrase, Text, joined, phrase
from studio.intake.cutout import Background, Cut, Found, cut_out, outlined_if_pale
from studio.intake.decoding import decode_image
from studio.intake.folders import ImageFile
from studio.intake.images import encode_image, is_svg
from studio.intake.mends import Mends
from studio.intake.paper.sheet import straightened

ICON_PX = 240  # A unit's whole screen.
MAX_SLENDERNESS = 12  # Such a picture is 10 pixels thick to a unit's camera.
_PICTURE_PX = 1024  # 300 dpi for a picture 87 mm across.
_PHOTO_PX = 1400  # A pencil line on a whole sheet is still over a pixel wide.
_CLOSER_LOOK_PX, _CLOSEST_LOOK_PX = 2560, 4096
_GLIMPSE_PX = 64
_VISIBLE = 50  # Levels from white.


@dataclass(frozen=True, eq=False)
class Picture:
    """`image` is RGBA, trimmed to the subject. `difficulty` is that of its subfolder, if any."""

    id: str
    name: str
    difficulty: Difficulty | None
    image: Image.Image
    path: Path
    is_whole: bool = False
    warnings: tuple[Text, ...] = ()
    labels: tuple[Label, ...] = ()
    is_lifted: bool = False  # Off its paper.

    def name_in(self, language: str) -> str:
        return label_in(load_language(language), self.name, self.labels).name

    def icon_png(self) -> bytes:
        """As a pack carries it: centred on a clear square."""
        icon = ImageOps.pad(self.image, (ICON_PX, ICON_PX), Image.Resampling.LANCZOS, color=(0, 0, 0, 0))
        return encode_image(icon, "PNG")


def read_picture(file: ImageFile, *, any_shape: bool = False) -> Picture:
    """As it will be printed. `any_shape` is for a picture that is only shown."""
    subject, cut, warnings = _subject(file)
    found, is_mended = cut.found, bool(file.mends.strokes)
    if subject is None:
        blank = phrase("{file} is blank: nothing stands out from its background.", file=file.path)
        raise GazeError(joined(" ", [blank, *warnings]))
    if not any_shape and max(subject.size) > MAX_SLENDERNESS * min(subject.size):
        raise GazeError(
            phrase(
                "{file} is too slender: over {most} times as long as it is wide.",
                file=file.path,
                most=MAX_SLENDERNESS,
            )
        )
    if found is Found.UNSURE and not is_mended:
        warnings.append(
            phrase(
                "{file} was kept whole, as it may be a photograph. If not, set its background to 'cut out'.",
                file=file.path,
            )
        )
    if cut.lifted and cut.lifted.is_doubtful and not is_mended and file.background is Background.AUTOMATIC:
        warnings.append(
            phrase(
                "{file} may have lost faint lines, or kept ruling, shadow or stray marks. "
                "Mend it in the studio, or set its background to 'cut out' if it looks right.",
                file=file.path,
            )
        )
    if fault := _too_faint(subject, file.path):
        warnings.append(fault)
    if found is not Found.DRAWING:  # An outline would bury its faint lines.
        subject = outlined_if_pale(subject)
    subject.thumbnail((_PICTURE_PX, _PICTURE_PX), Image.Resampling.LANCZOS)
    is_whole = found in (Found.WHOLE, Found.UNSURE)
    return Picture(
        file.id,
        file.name,
        file.difficulty,
        subject,
        file.path,
        is_whole,
        tuple(warnings),
        file.labels,
        found is Found.DRAWING,
    )


def on_white(image: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def layers_of(file: ImageFile) -> Image.Image:
    """For mending: all of the original, and below it, in the same frame, what Gaze keeps of its crop."""
    original, cut, _ = _cut(file, _first_look_px(file))
    left, top, *_ = file.mends.box_in(original)
    layers = Image.new("RGBA", (original.width, 2 * original.height))
    layers.paste(original)
    layers.paste(Image.fromarray(cut.everything), (left, top))
    layers.paste(Image.fromarray(cut.kept), (left, original.height + top))
    scale = min(1, _PICTURE_PX / max(original.size))
    return layers.resize((max(1, round(scale * original.width)), 2 * max(1, round(scale * original.height))))


def _subject(file: ImageFile) -> tuple[Image.Image | None, Cut, list[Text]]:
    original, cut, warnings = _cut(file, _first_look_px(file))
    subject = _mended(original, cut, file.mends)
    is_small = subject is None or max(subject.size) < 0.7 * _PICTURE_PX  # Alone on a large page, perhaps.
    if is_small and cut.found is Found.SUBJECT and _PICTURE_PX <= max(original.size) < _CLOSER_LOOK_PX:
        with contextlib.suppress(GazeError):  # A drawing may be too complex at that size alone.
            original, cut, _ = _cut(file, _CLOSER_LOOK_PX)
            subject = _mended(original, cut, file.mends)
    return subject, cut, warnings


def _first_look_px(file: ImageFile) -> int:
    if is_svg(file.path):
        return _PICTURE_PX
    return min(round(_PHOTO_PX / max(file.mends.extent)), _CLOSEST_LOOK_PX)


def _cut(file: ImageFile, long_side_px: int) -> tuple[Image.Image, Cut, list[Text]]:
    """The crop comes first, so that what it leaves out cannot mislead the cut."""
    decoded = decode_image(file.path, long_side_px)
    cropped = decoded.image.crop(file.mends.box_in(decoded.image))
    return (
        decoded.image,
        cut_out(cropped, file.background, is_vector=is_svg(file.path)),
        list(decoded.warnings),
    )


def _mended(original: Image.Image, cut: Cut, mends: Mends) -> Image.Image | None:
    """Trimmed to its own bounds. None if it is blank."""
    pixels = mends.brushed(cut.kept, cut.everything, original)
    if cut.lifted:
        pixels = straightened(pixels, cut.lifted.corners)
    x, y, width, height = cv2.boundingRect((pixels[..., 3] > 24).astype(np.uint8))
    if min(width, height) < 4:
        return None
    return Image.fromarray(pixels[y : y + height, x : x + width]).rotate(-mends.turn_deg, expand=True)


def _too_faint(subject: Image.Image, path: Path) -> Phrase | None:
    """A picture is too thin if it pales away when it is shrunk to what a player makes out across a table."""

    def strongest(side_px: int) -> float:
        scale = min(1.0, side_px / max(subject.size))
        size = max(1, round(subject.width * scale)), max(1, round(subject.height * scale))
        return 255 - float(np.percentile(np.asarray(white.resize(size, Image.Resampling.BOX)).min(axis=2), 2))

    white = on_white(subject)
    if strongest(_GLIMPSE_PX) >= _VISIBLE:
        return None
    if min(low for low, _ in white.getextrema()) > 255 - 1.5 * _VISIBLE:  # type: ignore[misc]
        return phrase("{file} is too pale to see on a board. Use stronger colours.", file=path)
    return phrase(
        "{file} has lines too thin or faint to see on a board. Thicken them, or colour it in.", file=path
    )
