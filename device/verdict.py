"""What the matcher answers. These types load without the model or its runtime."""

from dataclasses import dataclass
from enum import StrEnum

from formats.game import Miss

HOT = 0.85


class Step(StrEnum):
    """Which way to move or aim the unit, as the player sees it."""

    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The judgement of one shot.

    `angle_deg` is the angle at the target between the true viewpoint and the camera, where it could be
    measured. `step` comes only with `Miss.ALMOST`, and only when the way is clear. So does `looks_whole`,
    which says that the player has no gap in the picture to go by. `aim` comes with `Miss.OFF_CENTRE`.
    """

    miss: Miss | None
    angle_deg: float | None = None
    step: Step | None = None
    looks_whole: bool = False
    aim: Step | None = None

    @property
    def accepted(self) -> bool:
        return self.miss is None


@dataclass(frozen=True, slots=True)
class Hint:
    """`warmth` runs from 0 (no sign of the picture) to 1 (at the viewpoint).

    It reaches HOT only if the shutter would accept, however strict the hub. `miss` is what would spoil a shot
    of a picture in sight, other than the angle, and `aim` comes with `Miss.OFF_CENTRE`.
    """

    warmth: float
    step: Step | None = None
    miss: Miss | None = None
    aim: Step | None = None
