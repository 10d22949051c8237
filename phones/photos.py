"""From the JPEG that a page sends to a frame. It stays in memory, and is gone once it is judged."""

import io

import cv2
import numpy as np
from aiohttp import web
from PIL import Image

from device.hardware import Frame
from formats.phrase import phrase
from web import http

MAX_PHOTO_BYTES = 512 << 10
MAX_SIDE_PX = 1280  # The page sends 640.
_MAX_SCANS = 20  # A progressive JPEG is decoded once for each, and may claim thousands.


async def receive_photo(request: web.Request) -> bytes:
    photo = b"".join([chunk async for chunk in http.upload(request, MAX_PHOTO_BYTES, "The photo")])
    _check(photo)
    return photo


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
