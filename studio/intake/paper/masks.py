"""OpenCV's morphology, for masks of bool."""

from typing import Any, TypeAlias

import cv2
import numpy as np

from studio.scene.arrays import Pixels

Levels: TypeAlias = Any  # Images of float32 or of bool, which the types of OpenCV and NumPy lose track of.

SMALL_PX = 512


def fitted(pixels: Pixels, long_side_px: int) -> Pixels:
    scale = min(1, long_side_px / max(pixels.shape))
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def resized(mask: Levels, like: Pixels) -> Levels:
    return cv2.resize(mask.astype(np.uint8) * 255, like.shape[1::-1], interpolation=cv2.INTER_AREA) > 100


def grown(mask: Levels, across_px: int) -> Levels:
    return cv2.dilate(mask.astype(np.uint8), disc(across_px)) > 0


def shrunk(mask: Levels, across_px: int) -> Levels:
    """From the image's edge too."""
    return cv2.erode(mask.astype(np.uint8), disc(across_px), borderValue=[0]) > 0


def hull_of(mask: Levels) -> Levels:
    return cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))


def disc(across_px: int) -> Levels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across_px | 1, across_px | 1))
