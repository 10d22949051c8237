"""What can be wrong with the words on a unit's screen."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from device.hardware import SCREEN_PX, Frame
from device.screens.lcd.paint import paint
from device.screens.lcd.sheet import LcdSheet, Line
from formats.typeface import undrawable

LEAST_CONTRAST = 4.5  # WCAG's, and here under every pixel of every letter.


def text_faults(sheet: LcdSheet, frame: Frame | None = None) -> Iterator[str]:
    """Each line that is cut, lacks a glyph, or lies off the panel, on another, or on or under a symbol."""
    bare = LcdSheet(sheet.language, sheet.pack)
    bare.marks = [mark for mark in sheet.marks if all(mark is not line.ink for line in sheet.lines)]
    shown, behind = np.asarray(paint(sheet, frame)), np.asarray(paint(bare, frame))
    inked = np.zeros((SCREEN_PX, SCREEN_PX), bool)
    for line in sheet.lines:
        if fault := _fault(line, shown, behind, inked):
            yield f"{line.text!r} {fault}"


def _fault(
    line: Line, shown: NDArray[np.uint8], behind: NDArray[np.uint8], inked: NDArray[np.bool_]
) -> str | None:
    box, mask = line.ink.box, np.asarray(line.ink.mask)
    if line.cut:
        return "is cut"
    if missing := undrawable(line.text):
        return f"has no glyph for {missing}"
    if min(box.x, box.y) < 0 or max(box.right, box.bottom) > SCREEN_PX:
        return "is off the panel"
    place, solid = np.s_[box.y : box.bottom, box.x : box.right], mask == 255
    touches = (inked[place] & (mask > 0)).any()
    inked[place] |= mask > 0
    if touches:
        return "overlaps other words"
    if (shown[place][solid] != line.ink.colour).any():
        return "is covered"
    ink, paper = _luminance(line.ink.colour), _luminance(behind[place][solid])
    if (np.maximum(ink / paper, paper / ink) < LEAST_CONTRAST).any():
        return "does not stand out from what it overlaps"
    return None


def _luminance(rgb: ArrayLike) -> NDArray[np.float64]:
    channels = np.asarray(rgb, float) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
