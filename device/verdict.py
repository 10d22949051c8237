"""What the matcher answers. These types load without the model or its runtime."""

from dataclasses import dataclass
from enum import StrEnum

from formats.game import Miss


class Step(StrEnum):
    """Which way to move the unit, as the player sees it, to come nearer the viewpoint."""

    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The judgement of one shot.

    `angle_deg` is the angle at the target between the true viewpoint and the camera, where it could be
    measured. `step` comes only with `Miss.ALMOST`, and only when the way is clear.
    """

    miss: Miss | None
    angle_deg: float | None = None
    step: Step | None = None

    @property
    def accepted(self) -> bool:
        return self.miss is None


@dataclass(frozen=True, slots=True)
class Hint:
    """`warmth` runs from 0 (no sign of the picture) to 1 (at the viewpoint)."""

    warmth: float
    step: Step | None = None
