"""What the whole board adds to a hunt: hints from the far side, and which board the camera is at."""

import math

from device.gluing import Way
from device.screens.model import Astray
from device.verdict import Hint, Step
from formats.game import Miss
from formats.messages import View

# From here in, the matcher is sure of a picture, and its own warmth is this much or more.
NEAR_DEG, NEAR_WARMTH = 15.0, 0.5
BLIND_DEG = 35.0  # And from here out, it cannot see one at all.
OPPOSITE_WARMTH = 0.1
ROUND_DEG = 25.0  # Any less is a lean or a shuffle.
FARTHEST = 1.5  # As the matcher has it: a distance over the viewpoint's, or the other way up.
OTHER_BOARD_KEPT_S = 600.0


def far_hint(way: Way, distance: float) -> Hint:
    """Each halving of the angle is as much warmer, up to where the matcher takes over."""
    if way.off_deg < NEAR_DEG and not 1 / FARTHEST < distance < FARTHEST:
        return Hint(NEAR_WARMTH, miss=Miss.TOO_FAR if distance > 1 else Miss.TOO_NEAR)
    cooled = math.log(max(way.off_deg / NEAR_DEG, 1), 180 / NEAR_DEG)
    return Hint(NEAR_WARMTH - cooled * (NEAR_WARMTH - OPPOSITE_WARMTH), step_for(way))


def is_round_the_table(way: Way) -> bool:
    return abs(way.round_deg) > ROUND_DEG


def step_for(way: Way) -> Step | None:
    if way.off_deg < NEAR_DEG / 2:
        return None
    if is_round_the_table(way) or abs(way.round_deg) > abs(way.up_deg):
        return Step.RIGHT if way.round_deg > 0 else Step.LEFT
    return Step.UP if way.up_deg > 0 else Step.DOWN


class HubBoards:
    """The boards that a photo might show. Only if the one that is open is `designed` can that be told."""

    def __init__(self) -> None:
        self.own, self.designed = "", False
        self.view: View | None = None
        self._seen: tuple[str, float] | None = None

    def open(self, pack: str, *, designed: bool) -> None:
        self.own, self.designed, self._seen = pack, designed, None

    def others(self, now_s: float) -> tuple[str, ...]:
        """The likeliest first."""
        packs = [pack for pack in (self.view.designed if self.view else ()) if pack != self.own]
        return tuple(sorted(packs, key=lambda pack: pack != self.other_seen(now_s)))

    def astray_at(self, pack: str, name: str) -> Astray:
        return Astray(name, self.view is not None and any(board.pack == pack for board in self.view.boards))

    def see(self, pack: str, now_s: float) -> None:
        self._seen = None if pack == self.own else (pack, now_s + OTHER_BOARD_KEPT_S)

    def other_seen(self, now_s: float) -> str | None:
        """What the last photo of any board showed, if that was lately and not of our own."""
        return self._seen[0] if self._seen and now_s < self._seen[1] else None
