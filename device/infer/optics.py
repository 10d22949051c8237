"""Pinhole cameras, and turning one virtually: a rotation needs no depth, so it is a plain homography."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.network import COARSE_PX, MARGIN_PX, Floats, Pixels

# Patches are matched in a view at two fifths of a unit's resolution. It leaves out the frame's margins,
# which a shot that is aimed off or rolled would lose anyway.
VIEW_FOCAL_PX = 212
VIEW_SIZE = (224, 168)
QUICK_SIZE, QUICK_SCALE = (152, 112), 0.74  # Nearly that view in half the pixels: enough for a clear case.
VIEW_CENTRE = np.array([VIEW_SIZE[0] - 1, VIEW_SIZE[1] - 1]) / 2
_DENSEST = 1.7  # Bilinear sampling copes with so many pixels of a photo to one of a view.
_SMALLEST_PX = 16
_HALVING = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])


@dataclass(frozen=True)
class Photo:
    """A BGR or grey image and its 3x3 camera matrix, with pixel centres at whole numbers."""

    pixels: Pixels
    lens: Floats

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def focal_px(self) -> float:
        return float(self.lens[0, 0])

    def suited_to(self, focal_px: float) -> "Photo":
        """Halved until a view of this focal length can be taken from it without shimmer."""
        fine = self.focal_px > _DENSEST * focal_px and min(self.size) >= 2 * _SMALLEST_PX
        return self.halved.suited_to(focal_px) if fine else self

    def view(self, turn: Floats, focal_px: float, size: tuple[int, int]) -> Pixels:
        """What a camera at the same spot would see after the turn, with the network's margin around it."""
        photo, padded = self.suited_to(focal_px), (size[0] + 2 * MARGIN_PX, size[1] + 2 * MARGIN_PX)
        warp, how = photo.warp(turn, focal_px, padded), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpPerspective(photo.pixels, warp, padded, None, how, cv2.BORDER_REPLICATE))

    def globe(self, focal_px: float, side_px: int) -> tuple[Pixels, NDArray[np.bool_]]:
        """Straight ahead in the stereographic projection, where a thing keeps its shape however far aside.

        With it comes which of its coarse cells the photo reaches.
        """
        photo = self.suited_to(focal_px)
        places = cv2.transform(_globe_rays(focal_px, side_px + 2 * MARGIN_PX), photo.lens[:2])
        pixels = cv2.remap(photo.pixels, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        middles = np.s_[MARGIN_PX + COARSE_PX // 2 :: COARSE_PX]
        return pixels, photo.shows(np.asarray(places[middles, middles]), 0)

    def warp(self, turn: Floats, focal_px: float, size: tuple[int, int]) -> Floats:
        """The homography from the pixels of a view to this photo's."""
        rays = np.array([[1, 0, (1 - size[0]) / 2], [0, 1, (1 - size[1]) / 2], [0, 0, focal_px]])
        return np.asarray(self.lens @ turn @ rays)

    def rays(self, places: Floats) -> Floats:
        """The (x, y) at unit depth of these pixels."""
        return np.asarray((places - self.lens[:2, 2]) / self.lens.diagonal()[:2])

    def shows(self, places: Floats, margin_px: float) -> NDArray[np.bool_]:
        """Which of these pixels lie at least so far inside the image."""
        (width, height), x, y = self.size, places[..., 0], places[..., 1]
        return np.asarray(
            np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y)) >= margin_px
        )

    @cached_property
    def grey(self) -> "Photo":
        """By the weights with which a black-and-white printer usually renders colours."""
        return Photo(np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)), self.lens)

    @cached_property
    def halved(self) -> "Photo":
        width, height = (side // 2 for side in self.size)
        even = self.pixels[: 2 * height, : 2 * width]  # Averaging by areas is quick only for whole ratios.
        pixels = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        return Photo(np.asarray(pixels), _HALVING @ self.lens)


def centred_lens(focal_px: float, size: tuple[int, int]) -> Floats:
    return np.array([[focal_px, 0, (size[0] - 1) / 2], [0, focal_px, (size[1] - 1) / 2], [0, 0, 1]])


def from_globe(offsets: Floats) -> Floats:
    """Rays (x, y) at unit depth, from places on a globe, in focal lengths from its middle."""
    return np.asarray(offsets / np.maximum(1 - (offsets**2).sum(-1, keepdims=True) / 4, 0.1))


@lru_cache(maxsize=8)
def _globe_rays(focal_px: float, side_px: int) -> Floats:
    line = (np.arange(side_px, dtype=np.float32) - (side_px - 1) / 2) / focal_px
    return from_globe(np.dstack(np.meshgrid(line, line)))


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
