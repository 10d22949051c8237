"""What the int8 network is measured against, in the same pipeline: its float twin, and hand-made edges."""

from pathlib import Path

import cv2
import numpy as np

from device.infer.network import (
    COARSE_PX,
    FINE_PX,
    LEVELS_PER_LOG,
    MARGIN_PX,
    Features,
    Floats,
    Pixels,
    unit_length,
)

FLOAT_MODEL = Path(__file__).with_name("features-float.tflite")

_FAINT_EDGE = 0.7  # In Sobel's units of log brightness. Stronger edges all count about the same.
# From a structure tensor (xx, yy, xy) to the energy along 0, 45, 90 and 135 degrees, less a common part.
_DIRECTIONS = np.array([[1, 0, 0], [0.5, 0.5, 1], [0, 1, 0], [0.5, 0.5, -1]]) - (0.3, 0.3, 0)


class HandMadeEdges:
    """Edge energy in four directions, over all colours and evened out for light.

    The fine features are that field. A coarse descriptor pools it in four quarters, as HOG and SIFT do.
    """

    name = "hand-made edges"

    def describe(self, levels: Pixels) -> Features:
        if levels.ndim == 2:
            levels = np.dstack(3 * [levels])
        log = cv2.GaussianBlur(levels.astype(np.float32) / LEVELS_PER_LOG, (0, 0), 0.7)
        inside = np.s_[MARGIN_PX:-MARGIN_PX, MARGIN_PX:-MARGIN_PX]
        x, y = cv2.Sobel(log, -1, 1, 0)[inside], cv2.Sobel(log, -1, 0, 1)[inside]
        xx, yy, xy = (cv2.transform(product, np.ones((1, 3))) for product in (x * x, y * y, x * y))
        tensor = cv2.merge([xx, yy, xy]) / (xx + yy + _FAINT_EDGE)[..., None]
        fine = _shrink(cv2.transform(cv2.GaussianBlur(tensor, (0, 0), 0.8), _DIRECTIONS), FINE_PX)
        pooled = _shrink(cv2.GaussianBlur(fine, (0, 0), 1.3), COARSE_PX // FINE_PX)
        wider = np.pad(pooled, [(1, 1), (1, 1), (0, 0)])
        quarters = np.dstack([wider[:-2, :-2], wider[:-2, 2:], wider[2:, :-2], wider[2:, 2:]])
        return Features(unit_length(np.asarray(6 * quarters, np.float32)), fine)


def _shrink(field: cv2.typing.MatLike, ratio: int) -> Floats:
    return np.asarray(cv2.resize(field, None, fx=1 / ratio, fy=1 / ratio, interpolation=cv2.INTER_AREA))
