"""From the JPEGs that a page sends to a frame. They stay in memory, and are gone once they are judged."""

import io

import cv2
import numpy as np
from aiohttp import BodyPartReader, web
from PIL import Image

from device.hardware import Frame
from formats.phrase import phrase
from web import http

MAX_PHOTOS = 3  # Of one shot, from which the sharpest is judged.
MAX_PHOTO_BYTES = 512 << 10
MAX_SIDE_PX = 1280  # The page sends 640.
_MAX_SCANS = 20  # A progressive JPEG is decoded once for each, and may claim thousands.


async def receive_photos(request: web.Request) -> list[bytes]:
    """aiohttp's own `post` would spool them to the disk."""
    too_large = http.Refusal(413, f"Send at most {MAX_PHOTOS} photos of {MAX_PHOTO_BYTES >> 10} KB each.")
    if request.content_type != "multipart/form-data" or request.content_length is None:
        raise http.Refusal(415, "Send the photos as multipart/form-data, with its length.")
    if request.content_length > MAX_PHOTOS * MAX_PHOTO_BYTES:
        raise too_large
    photos: list[bytes] = []
    try:
        async for part in await request.multipart():
            photos.append(bytes(await part.read()) if isinstance(part, BodyPartReader) else b"")
            if len(photos) > MAX_PHOTOS or len(photos[-1]) > MAX_PHOTO_BYTES:
                raise too_large
            _check(photos[-1])
    except (ValueError, AssertionError, RuntimeError) as error:  # aiohttp's three words for a broken body.
        raise _not_a_photo() from error
    if not photos:
        raise _not_a_photo()
    return photos


def decode_photo(photo: bytes) -> Frame:
    """A browser does not tell the field of view."""
    pixels = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise _not_a_photo()
    return Frame(np.asarray(pixels, np.uint8), None)


def _check(photo: bytes) -> None:
    """By its header alone, so that a small file cannot ask for a huge picture."""
    try:
        with Image.open(io.BytesIO(photo), formats=["JPEG"]) as image:
            fits = max(image.size) <= MAX_SIDE_PX and photo.count(b"\xff\xda") <= _MAX_SCANS
    except Image.DecompressionBombError:
        fits = False
    except OSError as error:
        raise _not_a_photo() from error
    if not fits:
        raise http.Refusal(413, f"A photo may be at most {MAX_SIDE_PX} pixels a side, in {_MAX_SCANS} scans.")


def _not_a_photo() -> http.Refusal:
    return http.Refusal(400, phrase("That is not a JPEG photo."))
