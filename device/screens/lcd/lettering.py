"""Text on a panel 23 mm wide: one typeface, a floor to its size, and lines broken to fit.

Source Sans Pro is narrow yet open, and covers Latin with its accents, Greek and Cyrillic.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache

from PIL import Image, ImageDraw

from formats.typeface import font

SMALLEST = 22  # The least size at which a line's ink, from ascender to descender, is 20 pixels high.
ELLIPSIS = "…"


def line_height(size: int) -> int:
    return round(size * 1.09)


@lru_cache(maxsize=1024)
def width_of(text: str, size: int = SMALLEST) -> int:
    return round(font(size).getlength(text))


@lru_cache(maxsize=256)
def line_mask(text: str, size: int) -> tuple[Image.Image, int, int]:
    """The ink of one line, and where it lies from the line's top left corner."""
    left, top, right, bottom = map(int, font(size).getbbox(text, anchor="ls"))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font(size), anchor="ls")
    return mask, left, top + round(size * 0.85)


def words_of(text: str) -> list[str]:
    """A no-break space is part of its word."""
    # A Mac types an accent as a character of its own, which the basic engine would set beside its letter.
    return re.findall(r"[\S\u00a0]+", unicodedata.normalize("NFC", text))


@lru_cache(maxsize=256)
def wrap(text: str, size: int, width: int) -> tuple[str, ...]:
    """Broken at line ends, then at spaces, and inside a word only if it is wider than a line."""
    return tuple(line for paragraph in text.splitlines() for line in _wrap_paragraph(paragraph, size, width))


def _wrap_paragraph(text: str, size: int, width: int) -> list[str]:
    lines: list[str] = []
    for word in words_of(text):
        if lines and width_of(joined := f"{lines[-1]} {word}", size) <= width:
            lines[-1] = joined
            continue
        while word:
            lines.append(piece := _longest_start(word, size, width) or word[0])
            word = word[len(piece) :]
    return lines


def shorten(text: str, size: int, width: int) -> str:
    text = " ".join(words_of(text))
    if width_of(text, size) <= width:
        return text
    return _longest_start(text, size, width - width_of(ELLIPSIS, size)).rstrip() + ELLIPSIS


def _longest_start(text: str, size: int, width: int) -> str:
    return text[: bisect_right(range(1, len(text) + 1), width, key=lambda end: width_of(text[:end], size))]
