"""Leading a newcomer to their first find, so that they learn to walk, aim and go nearer by doing it.

The next tip depends on where they stand, so it recovers from whatever else they try.
"""

import math
from dataclasses import dataclass

import numpy as np

from device.verdict import Step
from formats.phrase import Worded, phrase
from sim.window import Window
from studio.scene import Pose

RIGHT_SIDE_DEG = 16.0  # So near the viewpoint's side of the board, the picture's pieces are in sight.
THERE_DEG = 3.5
AIMED_DEG = 6.0
DISTANCE_RATIO = 1.17
RING_REACH = 0.12  # Of the window's shorter side.
RING_BOUNDS = (0.28, 0.35), (0.72, 0.62)  # The corners of the part of the window that has no buttons.


class NextMove(Worded):
    WALK = "walk", phrase("Drag to walk round")
    AIM = "aim", phrase("Tap the ring to aim")
    NEARER = "nearer", phrase("Go nearer: press +, scroll or pinch")
    FARTHER = "farther", phrase("Step back: press −, scroll or pinch")
    SHOOT = "shoot", phrase("It is whole. Take the photo!")


@dataclass(frozen=True)
class Tip:
    """`step` is the way to walk, and `ring` the place in the window to aim at."""

    move: NextMove
    step: Step | None = None
    ring: tuple[float, float] | None = None

    def is_in_ring(self, window: Window, x: float, y: float) -> bool:
        if self.ring is None:
            return False
        width, height = window.size_px
        off_px = math.hypot((x - self.ring[0]) * width, (y - self.ring[1]) * height)
        return off_px < RING_REACH * min(width, height)


def next_tip(pose: Pose, viewpoint: Pose, window: Window, *, has_gone_nearer: bool = True) -> Tip:
    """One who has yet to go nearer or farther is asked to, however little they need it."""
    there = Pose(viewpoint.eye_mm, pose.look_at_mm)
    around_deg = (there.bearing_deg - pose.bearing_deg + 180) % 360 - 180
    rise_deg = there.down_deg - pose.down_deg
    sideways = Tip(NextMove.WALK, Step.RIGHT if around_deg > 0 else Step.LEFT)

    if Pose(pose.look_at_mm, pose.eye_mm).angle_to(viewpoint.look_at_mm) > AIMED_DEG:
        return sideways if abs(around_deg) > RIGHT_SIDE_DEG else aiming_tip(pose, viewpoint, window)
    if pose.distance_mm < there.distance_mm / DISTANCE_RATIO:
        return Tip(NextMove.FARTHER)
    if there.angle_to(pose.eye_mm) > THERE_DEG:
        upright = Tip(NextMove.WALK, Step.UP if rise_deg > 0 else Step.DOWN)
        return sideways if abs(around_deg) > abs(rise_deg) else upright
    if pose.distance_mm > there.distance_mm * DISTANCE_RATIO or not has_gone_nearer:
        return Tip(NextMove.NEARER if pose.distance_mm > there.distance_mm else NextMove.FARTHER)
    # They may have walked round a spot that is in line with the picture, but well before or behind it.
    return (
        Tip(NextMove.SHOOT)
        if viewpoint.angle_to(pose.eye_mm) <= THERE_DEG
        else aiming_tip(pose, viewpoint, window)
    )


def aiming_tip(pose: Pose, viewpoint: Pose, window: Window) -> Tip:
    if (place := window.place(pose, viewpoint.look_at_mm)) is None:
        return Tip(NextMove.FARTHER)
    x, y = np.clip(place, *RING_BOUNDS).tolist()
    return Tip(NextMove.AIM, ring=(x, y))
