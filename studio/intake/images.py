"""The kinds of image that are read, and any raster to upright, 8-bit sRGB pixels of a workable size."""

import io
import re
import struct
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from formats.errors import GazeError
from formats.phrase import Text, phrase
from studio.intake.colour import Coding, as_srgb
from studio.intake.files import CANNOT_READ, check_size

MAX_FILE_MB = 200
MAX_SVG_MB = 10
MAX_MEGAPIXELS = 65  # A 64-megapixel phone's photos fit, and decode in about half a gigabyte at worst.
KINDS = phrase("PNG, JPEG, WebP, HEIC, AVIF, TIFF, GIF, BMP or SVG")
SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "png jpg jpeg jpe jfif webp heic heif hif avif tif tiff gif bmp svg".split()  # noqa: SIM905
)

_DECODERS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
# What Pillow's and libheif's decoders raise for a damaged file.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, IndexError, struct.error)
_UPRIGHT: Mapping[object, Image.Transpose] = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True, eq=False)
class Decoded:
    """`image` is RGB or RGBA. `exif` holds the camera's tags, by number."""

    image: Image.Image
    exif: Mapping[int, object]
    warnings: Sequence[Text] = ()


class TooLarge(GazeError):
    """An image of more pixels than are safe to decode."""


def check_image(path: Path) -> None:
    """Refuse at once what a file's size or header rules out, so that a folder fails before any decoding."""
    if is_svg(path):
        check_size(path, MAX_SVG_MB)
    else:
        with _opened(path, str(path)):
            pass


def decode_raster(source: Path | io.BytesIO, name: Text, long_side_px: int) -> Decoded:
    with _opened(source, name) as stored:
        scale = min(1.0, long_side_px / max(stored.size))
        size = (max(1, round(stored.width * scale)), max(1, round(stored.height * scale)))
        # A large JPEG decodes straight to a fraction of its size. Some to spare keeps the shrinking clean.
        if stored.format in ("JPEG", "MPO"):
            spare = 2 if long_side_px <= 1024 else 1.4
            stored.draft(None, (round(spare * size[0]), round(spare * size[1])))
        stored.load()
        exif = _exif_tags(stored)
        image = _eight_bit(stored).resize(size, Image.Resampling.LANCZOS, reducing_gap=2.0)
        image = as_srgb(image, stored.info.get("icc_profile"), _coding(source, stored.format))
    turn = _UPRIGHT.get(exif.get(ExifTags.Base.Orientation))
    return Decoded(image if turn is None else image.transpose(turn), exif)


def encode_image(image: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


@cache
def _decoders() -> list[str]:
    import pillow_heif

    pillow_heif.register_heif_opener()
    Image.init()
    return [name for name in _DECODERS if name in Image.OPEN]


@contextmanager
def _opened(source: Path | io.BytesIO, name: Text) -> Iterator[Image.Image]:
    """The file as its content says, whatever its name says. Decoding faults inside the block name it."""
    if isinstance(source, Path):
        check_size(source, MAX_FILE_MB)
    limit = phrase("the limit is {most} megapixels. Save a smaller copy.", most=MAX_MEGAPIXELS)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes refused just below.
            with Image.open(source, formats=_decoders()) as image:
                if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                    size = f"{image.width} x {image.height}"
                    raise TooLarge(
                        phrase("{file} is too large: {size}, and {limit}", file=name, size=size, limit=limit)
                    )
                yield image
    except Image.DecompressionBombError as error:
        raise TooLarge(phrase("{file} is too large: {limit}", file=name, limit=limit)) from error
    except UnidentifiedImageError as error:
        raise GazeError(
            phrase("{file} is damaged, or is not an image. Save it again as {kinds}.", file=name, kinds=KINDS)
        ) from error
    except PermissionError as error:
        raise GazeError(CANNOT_READ.given(file=name, cause=error.strerror)) from error
    except _DAMAGE as error:
        raise GazeError(
            phrase(
                "{file} is damaged or cut short ({cause}). Copy it again.",
                file=name,
                cause=str(error).strip(),
            )
        ) from error


def _exif_tags(image: Image.Image) -> dict[int, object]:
    try:
        exif = image.getexif()
        return {**exif.get_ifd(ExifTags.IFD.Exif), **exif}
    except _DAMAGE:
        return {}  # Editors mangle EXIF and leave the pixels whole.


def _eight_bit(image: Image.Image) -> Image.Image:
    """In a mode that can be resampled: L, RGB, RGBA or CMYK."""
    if image.mode[0] in "IF":
        return _deep_grey(image)
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _deep_grey(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16-bit grey at 255, which turns nearly all of it white."""
    levels = np.asarray(image)
    scaled = (np.nan_to_num(levels) * 255).clip(0, 255) if image.mode == "F" else levels.clip(0, 65535) >> 8
    grey = Image.fromarray(scaled.astype(np.uint8))
    if isinstance(clear := image.info.get("transparency"), int):
        return Image.merge("RGBA", (grey, grey, grey, Image.fromarray(levels != clear).convert("L")))
    return grey


def _coding(source: Path | io.BytesIO, kind: str | None) -> Coding | None:
    """Pillow does not say."""
    import pillow_heif

    if kind not in ("AVIF", "HEIF", "PNG"):
        return None
    content = source.read_bytes() if isinstance(source, Path) else source.getvalue()
    if kind == "PNG":
        chunk = re.search(rb"\x00\x04cICP(.)(.)", content[: content.find(b"IDAT")], re.DOTALL)
        return Coding(*map(ord, chunk.groups())) if chunk else None
    with suppress(*_DAMAGE):  # Pillow has read the pixels, which matter more.
        if box := pillow_heif.open_heif(content).info.get("nclx_profile"):
            return Coding(box["color_primaries"], box["transfer_characteristics"])
    return None
