"""Photos of a board, with the field of view that their camera recorded."""

import math
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

from device.hardware import Frame
from studio.intake.decoding import decode_image

_FILM_DIAGONAL_MM = math.hypot(36, 24)
_MM_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}  # EXIF's FocalPlaneResolutionUnit.
_CREDIBLE_HFOV_DEG = (10, 140)


def read_photo(path: Path, *, hfov_deg: float | None = None, long_side_px: int = 640) -> Frame:
    """The photo in its own shape, shrunk if need be. `hfov_deg` overrides what its EXIF says."""
    decoded = decode_image(path, long_side_px)
    image = decoded.image
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    pixels = np.ascontiguousarray(np.asarray(image)[..., 2::-1])
    return Frame(pixels, hfov_deg or _recorded_hfov_deg(decoded.exif, *image.size))


def _recorded_hfov_deg(exif: Mapping[int, object], width: int, height: int) -> float | None:
    focal_px = _focal_from_film(exif, width, height) or _focal_from_sensor(exif, max(width, height))
    if not focal_px:
        return None
    hfov_deg = math.degrees(2 * math.atan(width / 2 / focal_px))
    return hfov_deg if _CREDIBLE_HFOV_DEG[0] <= hfov_deg <= _CREDIBLE_HFOV_DEG[1] else None


def _focal_from_film(exif: Mapping[int, object], width: int, height: int) -> float:
    """The "35 mm equivalent" compares diagonals. A 16:9 or square photo is a crop of a 4:3 sensor."""
    long, short = max(width, height), min(width, height)
    if long > 1.6 * short:
        diagonal_px = long * 5 / 4
    elif long < 1.2 * short:
        diagonal_px = short * 5 / 3
    else:
        diagonal_px = math.hypot(long, short)
    return _positive(exif, Tag.FocalLengthIn35mmFilm) * diagonal_px / _FILM_DIAGONAL_MM


def _focal_from_sensor(exif: Mapping[int, object], long_side_px: int) -> float:
    """Many cameras that are not phones give the true focal length and the pitch of their pixels instead."""
    taken_px = max(_positive(exif, Tag.ExifImageWidth), _positive(exif, Tag.ExifImageHeight))
    unit_mm = _MM_PER_UNIT.get(int(_positive(exif, Tag.FocalPlaneResolutionUnit)) or 2)
    if not taken_px or not unit_mm:
        return 0.0
    px_per_mm = _positive(exif, Tag.FocalPlaneXResolution) / unit_mm
    return _positive(exif, Tag.FocalLength) * px_per_mm * long_side_px / taken_px


def _positive(exif: Mapping[int, object], tag: int) -> float:
    """The tag's number, or 0, which is also how cameras write "unknown"."""
    value = exif.get(tag)
    try:
        number = float(value) if isinstance(value, Real) else 0.0
    except ZeroDivisionError:
        return 0.0
    return number if 0 < number < math.inf else 0.0
