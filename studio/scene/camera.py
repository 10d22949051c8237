"""Where a camera stands and what it sees: a pinhole, with x right, y down and z ahead."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from device.pinhole import focal_px
from studio.scene.arrays import Floats, Point, point

UNIT_SIZE_PX = (640, 480)
UNIT_HFOV_DEG = 62.2  # Camera Module 2.


def lens(size: tuple[int, int], hfov_deg: float) -> Floats:
    """The camera matrix, with pixel centres at whole numbers."""
    width, height = size
    focal = focal_px(width, hfov_deg)
    return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])


@dataclass(frozen=True)
class Pose:
    """A camera at `eye_mm`, aimed at `look_at_mm`, turned clockwise from level by `roll_deg`."""

    eye_mm: Point
    look_at_mm: Point
    roll_deg: float = 0.0

    @property
    def distance_mm(self) -> float:
        return math.dist(self.eye_mm, self.look_at_mm)

    @property
    def bearing_deg(self) -> float:
        """Where the eye stands, seen from what it looks at: anticlockwise from the x axis."""
        x, y, _ = np.subtract(self.eye_mm, self.look_at_mm)
        return math.degrees(math.atan2(y, x))

    @property
    def down_deg(self) -> float:
        x, y, z = np.subtract(self.eye_mm, self.look_at_mm)
        return math.degrees(math.atan2(z, math.hypot(x, y)))

    @cached_property
    def axes(self) -> Floats:
        """The camera's right, down and ahead, as rows: the rotation from the board's frame to its own."""
        bearing, down, roll = map(math.radians, (self.bearing_deg, self.down_deg, self.roll_deg))
        outward = np.array([math.cos(bearing), math.sin(bearing), 0])
        up = np.array([0.0, 0.0, 1.0])
        right = np.array([-outward[1], outward[0], 0])
        below = outward * math.sin(down) - up * math.cos(down)
        ahead = -outward * math.cos(down) - up * math.sin(down)
        cos, sin = math.cos(roll), math.sin(roll)
        return np.array([right * cos + below * sin, below * cos - right * sin, ahead])

    def orbited(self, angle_deg: float, towards_deg: float = 0.0, distance: float = 1.0) -> "Pose":
        """Moved `angle_deg` around what it looks at, to `distance` times as far from it.

        `towards_deg` is the way it moves, as the camera sees it: 0 is right and 90 is up.
        """
        right, below, ahead = self.axes
        angle, towards = math.radians(angle_deg), math.radians(towards_deg)
        aside = right * math.cos(towards) - below * math.sin(towards)
        offset = (aside * math.sin(angle) - ahead * math.cos(angle)) * self.distance_mm * distance
        return replace(self, eye_mm=point(offset + self.look_at_mm))

    def turned(self, angle_deg: float, towards_deg: float = 0.0, roll_deg: float = 0.0) -> "Pose":
        """From the same spot, aimed `angle_deg` off (0 is right and 90 is up) and rolled further."""
        right, below, ahead = self.axes
        angle, towards = math.radians(angle_deg), math.radians(towards_deg)
        aside = right * math.cos(towards) - below * math.sin(towards)
        aim = (aside * math.sin(angle) + ahead * math.cos(angle)) * self.distance_mm
        return Pose(self.eye_mm, point(aim + self.eye_mm), self.roll_deg + roll_deg)

    def angle_to(self, eye_mm: ArrayLike) -> float:
        """The angle in degrees, at what this pose looks at, between its eye and another."""
        right, below, ahead = self.axes @ np.subtract(eye_mm, self.look_at_mm)
        return math.degrees(math.atan2(math.hypot(right, below), -ahead))

    def project(
        self, points_mm: ArrayLike, size: tuple[int, int] = UNIT_SIZE_PX, hfov_deg: float = UNIT_HFOV_DEG
    ) -> Floats:
        """The pixels at which points ahead of the camera appear."""
        seen = np.subtract(points_mm, self.eye_mm) @ (lens(size, hfov_deg) @ self.axes).T
        pixels: Floats = seen[..., :2] / seen[..., 2:]
        return pixels

    def rays(
        self, pixels: ArrayLike, size: tuple[int, int] = UNIT_SIZE_PX, hfov_deg: float = UNIT_HFOV_DEG
    ) -> Floats:
        """The directions in which pixels look, each reaching 1 mm ahead."""
        back = self.axes.T @ np.linalg.inv(lens(size, hfov_deg))
        directions: Floats = np.asarray(pixels) @ back[:, :2].T + back[:, 2]
        return directions
