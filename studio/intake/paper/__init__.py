"""Lifting a drawing off the sheet of paper in a phone's photo.

The sheet is the widest stretch that no sharp edge crosses, since a shadow's edge is soft and a sheet's is
not. It is straightened if its corners show. Bare paper then tells how each part is lit, and dividing by that
leaves ink on white. Sizes in pixels are those of the small copy in which all this is looked for.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from studio.intake.paper.ink import as_picture, find_ink, hangs_together, has_strokes
from studio.intake.paper.masks import SMALL_PX, fitted, resized, shrunk
from studio.intake.paper.sheet import STROKE_PX, find_sheet, light_on, straightened
from studio.scene.arrays import Pixels

_FULL_PX = 1600


@dataclass(frozen=True, eq=False)
class Lifted:
    """`pixels` is RGBA. The rest is evidence that this is a drawing and not, say, a bird in a grey sky."""

    pixels: Pixels
    is_clear_of_the_edge: bool
    has_strokes: bool


def lift(photo: Pixels) -> Lifted | None:
    """None if there is no sheet with anything on it."""
    photo = fitted(photo, _FULL_PX)
    small = fitted(photo, SMALL_PX)
    if min(small.shape[:2]) < 4 * STROKE_PX or (sheet := find_sheet(small)) is None:
        return None
    photo, on_sheet, seed = straightened(photo, *sheet)
    small = cv2.resize(photo, on_sheet.shape[::-1], interpolation=cv2.INTER_AREA)
    light = cv2.resize(light_on(small, on_sheet, seed), photo.shape[1::-1])
    flat = cv2.divide(photo.astype(np.float32), light)
    inside = resized(on_sheet, photo)
    ink = find_ink(flat, inside)
    if not hangs_together(resized(ink, small)):
        return None
    rim = on_sheet & ~shrunk(on_sheet, 7)
    is_clear = resized(ink, small)[rim].mean() < 0.08
    x, y, width, height = cv2.boundingRect(ink.astype(np.uint8))
    flat, ink = flat[y : y + height, x : x + width], ink[y : y + height, x : x + width]
    taken = np.clip(0.98 - flat, 0, 1) * ink[..., None]
    return Lifted(as_picture(taken, ink), bool(is_clear), has_strokes(taken, ink))
