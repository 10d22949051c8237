"""Reading a folder of pictures in one step, and files for it."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

from studio.intake.folders import list_images
from studio.intake.pictures import read_picture


def read_pictures(folder, at_least=1, at_most=60):
    listing = list_images(folder, noun="picture", at_least=at_least, at_most=at_most)
    return [read_picture(file) for file in listing.images]


def encoded(kind):
    buffer = io.BytesIO()
    Image.fromarray(np.random.RandomState(0).randint(0, 256, (96, 96, 3), np.uint8)).save(buffer, kind)
    return buffer.getvalue()


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return encoded("PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + encoded("PNG")[33:]
