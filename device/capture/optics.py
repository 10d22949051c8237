"""Fields of view. Every lens here is taken as a pinhole, with square pixels and its axis in the middle."""

import cv2
import numpy as np

from device.hardware import Frame
from device.pinhole import focal_px, span_deg

QUARTER_TURNS = {
    0: None,
    90: cv2.ROTATE_90_CLOCKWISE,
    180: cv2.ROTATE_180,
    270: cv2.ROTATE_90_COUNTERCLOCKWISE,
}

# By libcamera's name: the sensor's width in pixels, and the angle that Raspberry Pi gives for that width.
_MODULES = {
    "ov5647": (2592, 53.5),  # Camera Module 1
    "imx219": (3280, 62.2),  # Camera Module 2
    "imx708": (4608, 66.0),  # Camera Module 3
    "imx708_wide": (4608, 102.0),
}


def module_focal_px(model: str) -> float | None:
    """In the sensor's own pixels. None for any other camera, such as one whose lens can be changed."""
    module = _MODULES.get(model.removesuffix("_noir"))
    return focal_px(*module) if module else None


def turned(frame: Frame, degrees: int) -> Frame:
    """Clockwise. After a quarter turn, the width spans what the height did."""
    turn = QUARTER_TURNS[degrees]
    if turn is None:
        return frame
    pixels = np.asarray(cv2.rotate(frame.pixels, turn), np.uint8)
    if frame.hfov_deg is None:
        return Frame(pixels, None)
    return Frame(pixels, span_deg(pixels.shape[1], focal_px(frame.pixels.shape[1], frame.hfov_deg)))
