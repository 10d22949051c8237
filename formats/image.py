"""The one place where a pack's images become pixels."""

import io

from PIL import Image

THUMBNAIL_BYTES = 64 << 10


def open_image(encoded: bytes, least_px: int | None = None) -> Image.Image:
    """8-bit RGBA as stored: a target's camera and region describe those pixels, so EXIF rotation is ignored.

    With `least_px`, a JPEG may come out smaller and sooner, but no side below that.
    """
    with Image.open(io.BytesIO(encoded), formats=["PNG", "JPEG"]) as image:
        if least_px:
            image.draft(None, (least_px, least_px))
        # Pillow would clip 16-bit grey to white, where it should scale it.
        return (image.point(lambda level: level / 257) if image.mode[0] == "I" else image).convert("RGBA")


def thumbnail(picture: bytes, side_px: int) -> bytes:
    """A PNG. One that is light enough already spares the Pi its decoding, unless a browser would turn it."""
    if picture.startswith(b"\x89PNG") and len(picture) <= THUMBNAIL_BYTES and b"eXIf" not in picture:
        return picture
    small = open_image(picture, side_px)
    small.thumbnail((side_px, side_px))
    buffer = io.BytesIO()
    small.save(buffer, "PNG")
    return buffer.getvalue()
