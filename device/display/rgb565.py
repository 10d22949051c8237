"""Pixels as the panel takes them."""

import numpy as np
from PIL.Image import Image


def to_rgb565(image: Image, rotation: int = 0) -> bytes:
    """An RGB image turned clockwise by `rotation` degrees, as big-endian 5-6-5 words, row by row."""
    # Pillow keeps four bytes a pixel, so RGBX is a plain copy and each pixel is one word to work on.
    words = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4").reshape(image.height, image.width)
    red_and_green = words.astype(np.uint16)
    blue = (words >> 19).astype(np.uint16) & 0x001F
    packed = ((red_and_green << 8) & 0xF800) | ((red_and_green >> 5) & 0x07E0) | blue
    return np.rot90(packed, -rotation // 90).astype(">u2", order="C").tobytes()
