"""Pinhole cameras, and turning one virtually: a rotation needs no depth, so it is a plain homography."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.network import MARGIN_PX, Floats, Pixels

# Patches are matched in a view at half a unit's resolution. It is a little smaller than half the frame,
# whose margins a shot that is aimed off or rolled would lose anyway.
VIEW_SIZE = (288, 208)
VIEW_CENTRE = np.array([VIEW_SIZE[0] - 1, VIEW_SIZE[1] - 1]) / 2


@dataclass(frozen=True, slots=True)
class Photo:
    """An image and its 3x3 camera matrix, with pixel centres at whole numbers."""

    pixels: Pixels
    lens: Floats

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def shrunk(self, scale: float) -> "Photo":
        """Never enlarged. Averaging by areas is quick only for whole ratios, so a near one is preferred."""
        ratio = round(1 / scale) if abs(round(1 / scale) * scale - 1) < 0.25 else 1 / scale
        if ratio <= 1:
            return self
        width, height = (max(1, round(side / ratio)) for side in self.size)
        x, y = width / self.size[0], height / self.size[1]
        resize = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
        pixels = cv2.resize(self.pixels, (width, height), interpolation=cv2.INTER_AREA)
        return Photo(np.asarray(pixels), resize @ self.lens)

    def view(self, turn: Floats, focal_px: float, size: tuple[int, int]) -> Pixels:
        """What a camera at the same spot would see after the turn, with the network's margin around it."""
        padded = size[0] + 2 * MARGIN_PX, size[1] + 2 * MARGIN_PX
        warp = self.warp(turn, focal_px, padded)
        how: dict[str, Any] = {
            "flags": cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            "borderMode": cv2.BORDER_REPLICATE,
        }
        if warp[2, :2].any():
            return np.asarray(cv2.warpPerspective(self.pixels, warp, padded, **how))
        return np.asarray(cv2.warpAffine(self.pixels, warp[:2] / warp[2, 2], padded, **how))

    def warp(self, turn: Floats, focal_px: float, size: tuple[int, int]) -> Floats:
        """The homography from the pixels of such a view to this photo's."""
        rays = np.array([[1, 0, (1 - size[0]) / 2], [0, 1, (1 - size[1]) / 2], [0, 0, focal_px]])
        return np.asarray(self.lens @ turn @ rays)

    def shows(self, places: Floats, margin_px: float) -> NDArray[np.bool_]:
        """Which of these pixels lie at least so far inside the image."""
        half = (np.array(self.size) - 1) / 2
        return np.asarray((np.abs(places - half) <= half - margin_px).all(-1))


def centred_lens(focal_px: float, size: tuple[int, int]) -> Floats:
    return np.array([[focal_px, 0, (size[0] - 1) / 2], [0, focal_px, (size[1] - 1) / 2], [0, 0, 1]])


def turn_towards(x: float, y: float, roll_deg: float = 0.0) -> Floats:
    """The shortest turn that points a camera along the ray (x, y, 1), and then a roll about that ray."""
    z = 1 / math.sqrt(x * x + y * y + 1)
    x, y, k = x * z, y * z, 1 / (1 + z)
    swing = np.array([[1 - x * x * k, -x * y * k, x], [-x * y * k, 1 - y * y * k, y], [-x, -y, z]])
    cos, sin = math.cos(math.radians(roll_deg)), math.sin(math.radians(roll_deg))
    return np.asarray(swing @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]))


def carry(homography: Floats, places: Floats) -> Floats:
    carried = places @ homography[:, :2].T + homography[:, 2]
    return np.asarray(carried[:, :2] / np.maximum(carried[:, 2:], 1e-9))
