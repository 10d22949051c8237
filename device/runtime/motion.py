"""Telling a unit that is carried round the board from one that was left lying, by what its camera sees."""

import cv2
import numpy as np
from numpy.typing import NDArray

from device.hardware import Frame

CELLS = (16, 12)  # So coarse that noise averages out.
CHANGE = 0.08  # In a cell's brightness, beyond what a lamp or the exposure has done to them all.
SHARE = 0.4  # Of the cells: more than somebody passing by will change.
DARK = 16  # Added to every level, since ratios between the darkest are noise.


class Motion:
    def __init__(self) -> None:
        self._last: NDArray[np.float64] | None = None

    def sees_a_move(self, frame: Frame) -> bool:
        """Since the frame that it was last shown."""
        cells = np.log(cv2.resize(frame.pixels, CELLS, interpolation=cv2.INTER_AREA).mean(axis=2) + DARK)
        last, self._last = self._last, cells
        if last is None:
            return False
        change = cells - last
        return bool((np.abs(change - np.median(change)) > CHANGE).mean() > SHARE)
