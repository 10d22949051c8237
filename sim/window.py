"""A browser's window on the board, which may have any shape."""

import math
from dataclasses import dataclass

import numpy as np

from device.pinhole import focal_px, span_deg
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose
from studio.scene.arrays import Floats, Point

WIDEST = 2.4  # A longer, thinner window shows less across, or its ends would be stretched beyond use.


@dataclass(frozen=True)
class Window:
    """Its shorter side spans what that of a unit's camera does. Places in it are fractions of its sides."""

    size_px: tuple[int, int] = UNIT_SIZE_PX

    @property
    def hfov_deg(self) -> float:
        shorter_px = max(min(self.size_px), max(self.size_px) / WIDEST)
        focal = focal_px(UNIT_SIZE_PX[0], UNIT_HFOV_DEG) * shorter_px / UNIT_SIZE_PX[1]
        return span_deg(self.size_px[0], focal)

    def within(self, pixels: int) -> "Window":
        """The same view, with no more than about so many."""
        width, height = self.size_px
        scale = min(1.0, math.sqrt(pixels / (width * height)))
        return Window((round(width * scale), round(height * scale)))

    def ray(self, pose: Pose, x: float, y: float) -> Floats:
        return pose.rays(np.multiply((x, y), self.size_px) - 0.5, self.size_px, self.hfov_deg)

    def place(self, pose: Pose, spot_mm: Point) -> tuple[float, float] | None:
        """None for a spot behind the eye."""
        if pose.axes[2] @ np.subtract(spot_mm, pose.eye_mm) <= 0:
            return None
        x, y = (pose.project(spot_mm, self.size_px, self.hfov_deg) + 0.5) / self.size_px
        return float(x), float(y)
