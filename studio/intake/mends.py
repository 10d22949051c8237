"""What someone has put right in a picture. The file itself never changes.

A folder's mends are kept in it by each file's digest, so they follow a picture that is renamed, or removed
and put back. Places are shares of the upright original's width and height.
"""

from pathlib import Path
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np
from PIL import Image

from formats.errors import GazeError
from formats.files import write_atomically
from formats.phrase import phrase
from formats.versioned import Format, WrongVersion
from studio.intake.files import digest_of, read_bytes
from studio.scene.arrays import Pixels

MENDS_FILE = "mends.json"
MAX_STROKES, MAX_POINTS = 300, 500
SMALLEST_CROP = 0.05

_MAX_FILE_MB = 50
_UNCROPPED = (0.0, 0.0, 1.0, 1.0)
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Stroke(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`width` is a share of the original's longer side."""

    tool: Literal["rub out", "bring back"]
    width: Annotated[float, msgspec.Meta(gt=0, le=0.5)]
    points: Annotated[tuple[tuple[_Share, _Share], ...], msgspec.Meta(min_length=1, max_length=MAX_POINTS)]


class Mends(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    crop: tuple[_Share, _Share, _Share, _Share] = _UNCROPPED  # Left, top, right and bottom.
    turn_deg: Literal[0, 90, 180, 270] = 0  # Clockwise.
    strokes: Annotated[tuple[Stroke, ...], msgspec.Meta(max_length=MAX_STROKES)] = ()

    def __post_init__(self) -> None:
        if min(self.extent) < 0.99 * SMALLEST_CROP:
            raise ValueError(f"a crop keeps at least {SMALLEST_CROP:.0%} of each side")

    @property
    def extent(self) -> tuple[float, float]:
        left, top, right, bottom = self.crop
        return right - left, bottom - top

    def box_in(self, original: Image.Image) -> tuple[int, int, int, int]:
        """The crop, in pixels."""
        shares = np.reshape(self.crop, (2, 2)) * original.size
        (left, top), (right, bottom) = np.floor(shares[0]), np.ceil(shares[1])
        return int(left), int(top), int(right), int(bottom)

    def brushed(self, kept: Pixels, everything: Pixels, original: Image.Image) -> Pixels:
        """Both are RGBA, and show the crop of `original`."""
        pixels = kept.copy()
        for stroke in self.strokes:
            points = np.array([stroke.points[0], *stroke.points]) * original.size - self.box_in(original)[:2]
            under, width_px = np.zeros(kept.shape[:2], np.uint8), stroke.width * max(original.size)
            cv2.polylines(under, [points.round().astype(np.int32)], False, [1], max(1, round(width_px)))
            cv2.copyTo(everything if stroke.tool == "bring back" else np.zeros_like(kept), under, pixels)
        return pixels


class _Kept(msgspec.Struct):
    format: int
    pictures: dict[str, Mends]


_FORMAT = Format(_Kept)


def read_mends(folder: Path) -> dict[str, Mends]:
    """By the SHA-256 of each picture's file."""
    if not (path := folder / MENDS_FILE).exists():
        return {}
    try:
        return _FORMAT.decode(read_bytes(path, _MAX_FILE_MB)).pictures
    except WrongVersion as error:
        raise GazeError(f"{path} {error}.") from error
    except ValueError as error:
        raise GazeError(
            phrase(
                "{file} is damaged ({cause}). Restore it, or delete it and mend again.",
                file=path,
                cause=str(error),
            )
        ) from error


def save_mends(folder: Path, picture: Path, mends: Mends) -> None:
    pictures = read_mends(folder) | {digest_of(picture): mends}
    kept = _Kept(_FORMAT.version, {digest: each for digest, each in pictures.items() if each != Mends()})
    if len(content := msgspec.json.encode(kept)) > _MAX_FILE_MB << 20:
        raise GazeError(phrase("This picture has as many mends as it can hold."))
    write_atomically(folder / MENDS_FILE, content)
