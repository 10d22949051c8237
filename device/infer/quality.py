"""Faults of the photo itself. They only explain a miss: a poor photo that can be measured still counts."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from device.hardware import Frame
from device.infer.network import Pixels, white_level
from formats.game import Miss

DARK_LEVEL = 28
BURNT_LEVEL = 250
BURNT_SHARE = 0.5
BLURRED_CRISPNESS = 0.5
BLANK_CONTRAST = 0.05
_NEAR_PX, _FAR_PX = 2, 8


def sharpest(frames: Iterable[Frame]) -> Frame:
    """The least shaken of a few frames of one scene. Of equals, the last."""
    return max(reversed(list(frames)), key=lambda frame: _detail(frame.pixels))


def photo_fault(pixels: Pixels) -> Miss | None:
    """For a photo of about a view's size."""
    if white_level(pixels) < DARK_LEVEL:
        return Miss.TOO_DARK
    if (_middle(pixels)[::4, ::4].min(2) >= BURNT_LEVEL).mean() > BURNT_SHARE:
        return Miss.TOO_BRIGHT
    return _focus_fault(pixels) if min(pixels.shape[:2]) > 2 * _FAR_PX else None


def _focus_fault(pixels: Pixels) -> Miss | None:
    grey = cv2.blur(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (2, 2))
    near, far = _steepest(grey, _NEAR_PX), _steepest(grey, _FAR_PX)
    if far.max() < BLANK_CONTRAST * white_level(pixels):
        return None  # The sky, a wall or a hand: with no edge at all, nothing can be out of focus.
    # A crisp edge climbs as far in two pixels as in eight. Shake smears one direction only.
    return Miss.BLURRED if (near < BLURRED_CRISPNESS * far).any() else None


def _steepest(grey: cv2.typing.MatLike, gap_px: int) -> NDArray[np.intp]:
    """The size of the strongest edges over a gap, across and down."""
    steps = cv2.absdiff(grey[:, gap_px:], grey[:, :-gap_px]), cv2.absdiff(grey[gap_px:], grey[:-gap_px])
    counts = [np.cumsum(cv2.calcHist([step], [0], None, [256], [0, 256])) for step in steps]
    return np.array([np.searchsorted(count, count[-1] * (1 - 0.001 * gap_px)) for count in counts])


def _detail(pixels: Pixels) -> float:
    """Edge energy in the middle, where the picture is. Halving the size first keeps noise from counting."""
    grey = cv2.cvtColor(_middle(pixels), cv2.COLOR_BGR2GRAY)
    across, down = cv2.spatialGradient(cv2.pyrDown(grey))
    return float(cv2.norm(across) * cv2.norm(down) / (cv2.mean(grey)[0] + 1) ** 2)


def _middle(pixels: Pixels) -> Pixels:
    rows, columns = pixels.shape[0] // 5, pixels.shape[1] // 5
    return pixels[rows : pixels.shape[0] - rows, columns : pixels.shape[1] - columns]
