"""Where a player holds their unit, and the moves that a body could make from there.

A person walks round the spot that they look at, which is how one hunts for a viewpoint at a real table.
A move that would put the unit inside the card, under the table or out of the room is not made.
"""

import itertools
import math
import statistics

import numpy as np

from formats.phrase import Worded, phrase
from studio.scene import UNIT_SIZE_PX, Pose, Scene
from studio.scene.arrays import Floats, Point, point
from studio.scene.structure import NOTHING

CLEARANCE_MM = 25.0
ROOM_RADIUS_MM = 1500.0
DISTANCE_MM = (80.0, 1100.0)
DOWN_DEG = (-30.0, 80.0)

_MIDDLE_MM = (0.0, 0.0, 30.0)
_MIDDLE_OF_VIEW_PX = np.array([*itertools.product((0.3, 0.5, 0.7), repeat=2)]) * UNIT_SIZE_PX


class Obstacle(Worded):
    SOLID = "solid", phrase("A solid is in the way. Go higher, or step back.")
    TABLE = "table", phrase("You cannot go below the table.")
    LIMIT = "limit", phrase("You cannot go any further that way.")
    NO_BOARD = "no_board", phrase("Aim at something on the board.")


def facing(look_at_mm: Point, bearing_deg: float, down_deg: float, distance_mm: float) -> Pose:
    bearing, down = math.radians(bearing_deg), math.radians(down_deg)
    outward = (math.cos(bearing) * math.cos(down), math.sin(bearing) * math.cos(down), math.sin(down))
    return Pose(point(np.multiply(outward, distance_mm) + look_at_mm), look_at_mm)


def overview(scene: Scene, bearing_deg: float) -> Pose:
    """A step back from the table, with the whole board in sight."""
    return facing(_MIDDLE_MM, bearing_deg, down_deg=30, distance_mm=1.4 * scene.side_mm)


def opening(scene: Scene, bearing_deg: float) -> Pose:
    """Where a person begins: a little beyond the distance from which the pictures are taken."""
    usual_mm = statistics.median(viewpoint.distance_mm for viewpoint in scene.viewpoints.values())
    return facing(_MIDDLE_MM, bearing_deg, down_deg=35, distance_mm=1.15 * usual_mm)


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
    """Any thread may read `pose`, which is replaced whole. A move that is not made returns the reason."""

    def __init__(self, scene: Scene, pose: Pose) -> None:
        self.scene = scene
        self.pose = pose
        self._home_deg = pose.bearing_deg

    def go_home(self) -> None:
        """To the side of the table where the player began."""
        self.pose = opening(self.scene, self._home_deg)

    def walk(self, around_deg: float = 0, rise_deg: float = 0, away: float = 0) -> Obstacle | None:
        """To the right round the spot in sight, higher above it, and e ** `away` times as far from it."""
        pose = self.pose
        down_deg = _within(pose.down_deg + rise_deg, DOWN_DEG)
        distance_mm = _within(pose.distance_mm * math.exp(away), DISTANCE_MM)
        to = facing(pose.look_at_mm, pose.bearing_deg + around_deg, down_deg, distance_mm)
        if (rise_deg or away) and math.dist(to.eye_mm, pose.eye_mm) < 1e-6:
            return Obstacle.LIMIT
        return self.go(to)

    def turn(self, right_deg: float = 0, up_deg: float = 0) -> Obstacle | None:
        """Aim elsewhere from the same place, for as long as the board stays in sight."""
        pose = self.pose
        aimed = facing(
            pose.look_at_mm, pose.bearing_deg - right_deg, _within(pose.down_deg - up_deg, DOWN_DEG), 1
        )
        if (self.scene.cast(pose.eye_mm, aimed.rays(_MIDDLE_OF_VIEW_PX))[1] == NOTHING).all():
            return Obstacle.NO_BOARD
        ahead = aimed.axes[2]
        return self.face(self.scene.hit(pose.eye_mm, ahead) or point(ahead * pose.distance_mm + pose.eye_mm))

    def aim(self, ray: Floats) -> Obstacle | None:
        """Turn to whatever part of the board lies that way."""
        return self.face(self.scene.hit(self.pose.eye_mm, ray))

    def face(self, spot_mm: Point | None) -> Obstacle | None:
        if spot_mm is None:
            return Obstacle.NO_BOARD
        self.pose = Pose(self.pose.eye_mm, spot_mm)
        return None

    def go(self, pose: Pose) -> Obstacle | None:
        if math.hypot(*pose.eye_mm) >= ROOM_RADIUS_MM:
            return Obstacle.LIMIT
        if self.scene.inside(pose.eye_mm, CLEARANCE_MM):
            return Obstacle.TABLE if pose.eye_mm[2] < CLEARANCE_MM else Obstacle.SOLID
        self.pose = pose
        return None


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
