"""Where a player holds their unit, and the moves that a body could make from there.

A person walks round the spot that they look at, which is how one hunts for a viewpoint at a real table.
A move that would put the unit inside the card, under the table or out of the room is not made.
"""

import math

import numpy as np

from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, Scene
from studio.scene.arrays import Point, point

CLEARANCE_MM = 25.0
ROOM_RADIUS_MM = 1500.0
DISTANCE_MM = (80.0, 1100.0)
DOWN_DEG = (-30.0, 80.0)

_MIDDLE_MM = (0.0, 0.0, 30.0)


def facing(look_at_mm: Point, bearing_deg: float, down_deg: float, distance_mm: float) -> Pose:
    bearing, down = math.radians(bearing_deg), math.radians(down_deg)
    outward = (math.cos(bearing) * math.cos(down), math.sin(bearing) * math.cos(down), math.sin(down))
    return Pose(point(np.multiply(outward, distance_mm) + look_at_mm), look_at_mm)


def overview(scene: Scene, bearing_deg: float) -> Pose:
    """A step back from the table, with the whole board in sight."""
    return facing(_MIDDLE_MM, bearing_deg, down_deg=30, distance_mm=1.4 * scene.side_mm)


def between(start: Pose, end: Pose, fraction: float) -> Pose:
    """Part of the way from one pose to another, going round the board and not through it."""
    look_at_mm = point(np.subtract(end.look_at_mm, start.look_at_mm) * fraction + start.look_at_mm)
    turn_deg = (end.bearing_deg - start.bearing_deg + 180) % 360 - 180
    return facing(
        look_at_mm,
        start.bearing_deg + turn_deg * fraction,
        start.down_deg + (end.down_deg - start.down_deg) * fraction,
        start.distance_mm + (end.distance_mm - start.distance_mm) * fraction,
    )


class Stance:
    """One thread moves it, and any may read `pose`, which is replaced whole."""

    def __init__(self, scene: Scene, pose: Pose) -> None:
        self.scene = scene
        self.pose = pose

    def walk(self, around_deg: float = 0, rise_deg: float = 0, away: float = 0) -> None:
        """To the right round the spot in sight, higher above it, and e ** `away` times as far from it."""
        pose = self.pose
        down_deg = _within(pose.down_deg + rise_deg, DOWN_DEG)
        distance_mm = _within(pose.distance_mm * math.exp(away), DISTANCE_MM)
        self.go(facing(pose.look_at_mm, pose.bearing_deg + around_deg, down_deg, distance_mm))

    def turn(self, right_deg: float = 0, up_deg: float = 0) -> None:
        """Aim elsewhere from the same place."""
        pose = self.pose
        aimed = facing(
            pose.look_at_mm, pose.bearing_deg - right_deg, _within(pose.down_deg - up_deg, DOWN_DEG), 1
        )
        ahead = aimed.axes[2]
        spot = self.scene.hit(pose.eye_mm, ahead) or point(ahead * pose.distance_mm + pose.eye_mm)
        self.pose = Pose(pose.eye_mm, spot)

    def aim(self, x: float, y: float) -> None:
        """Turn to what is at that fraction across and down the camera's view."""
        pose = self.pose
        ray = pose.rays(np.multiply((x, y), UNIT_SIZE_PX) - 0.5, UNIT_SIZE_PX, UNIT_HFOV_DEG)
        wanted = Pose(pose.eye_mm, point(ray + pose.eye_mm))
        self.turn(pose.bearing_deg - wanted.bearing_deg, pose.down_deg - wanted.down_deg)

    def go(self, pose: Pose) -> None:
        in_room = math.hypot(*pose.eye_mm) < ROOM_RADIUS_MM
        if in_room and not self.scene.inside(pose.eye_mm, CLEARANCE_MM):
            self.pose = pose


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
