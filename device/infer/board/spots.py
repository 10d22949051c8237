"""The blobs of an image, described by the int8 network."""

from typing import NamedTuple

import cv2
import numpy as np

from device.infer.network import (
    COARSE_DEPTH,
    COARSE_PX,
    MARGIN_PX,
    Describer,
    Floats,
    Pixels,
    log_levels,
    white_level,
)
from device.infer.optics import VIEW_SIZE

# No more than this is described. It is the matcher's size, so a network that both use needs no more memory.
WINDOW = (VIEW_SIZE[0] + 2 * MARGIN_PX, VIEW_SIZE[1] + 2 * MARGIN_PX)
_TAPS = np.array([(0, 0), (-6, -6), (6, -6), (-6, 6), (6, 6)], np.float32)
DEPTH = len(_TAPS) * COARSE_DEPTH
_BLOB_PX = 1.25
_RIM_PX = 4


class Spots(NamedTuple):
    """The strongest first."""

    places: Floats  # (n, 2), in pixels.
    descriptors: Floats  # (n, DEPTH)


def find_spots(describer: Describer, grey: Pixels, count: int, where: Pixels | None = None) -> Spots:
    """In the busiest WINDOW of an image that is no smaller, and only `where` that is not zero."""
    levels = log_levels(grey, white_level(grey))
    places = _blobs(levels, where)
    size = np.array(grey.shape[::-1])
    busiest = np.median(np.vstack([places[:count], size / 2]), 0)
    left, top = (busiest - np.divide(WINDOW, 2)).clip(0, size - WINDOW).astype(int).tolist()
    within = places - np.array([left, top], np.float32)
    kept = np.flatnonzero(((within >= _RIM_PX) & (within < np.subtract(WINDOW, _RIM_PX))).all(1))[:count]
    if not len(kept):
        return Spots(places[kept], np.empty((0, DEPTH), np.float32))
    window = levels[top : top + WINDOW[1], left : left + WINDOW[0]]
    cells = (within[kept, None] + _TAPS - MARGIN_PX + 0.5) / COARSE_PX - 0.5
    taps = cv2.remap(describer.describe(window).coarse, cells, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
    return Spots(places[kept], taps.reshape(-1, DEPTH))


def _blobs(levels: Pixels, where: Pixels | None) -> Floats:
    """(n, 2): the peaks of the Hessian's determinant, which is nothing along a line."""
    smooth = cv2.GaussianBlur(levels.astype(np.float32), (7, 7), _BLOB_PX)
    xx, xy, yy = (cv2.Sobel(smooth, -1, across, 2 - across) for across in (2, 1, 0))
    strength = xx * yy - xy * xy
    peaks = (strength == cv2.dilate(strength, np.ones((5, 5), np.uint8))) & (strength > 1)
    at = np.flatnonzero(peaks if where is None else peaks & (where > 0))
    at = at[np.argsort(-strength.ravel()[at])]
    return np.column_stack(np.divmod(at, levels.shape[1])[::-1]).astype(np.float32)
