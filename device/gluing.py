"""What a check of the whole board says, and the way round it, as plain data for a core or a screen.

Angles are positive anticlockwise, seen from above. That is to the right of someone who faces the board.
"""

from dataclasses import dataclass
from enum import StrEnum


class Mistake(StrEnum):
    TURNED = "turned"
    SLID = "slid"
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Flaw:
    """A solid that is not as designed, and the remedy: turn it about its middle, and slide it.

    `turn_sides` is that turn in sides of its foot, or 0 if it only needs straightening. `slide_mm` is along
    the base's x and y. `spoils` names the targets whose pictures the flaw breaks.
    """

    solid: str
    fault: Mistake
    turn_deg: int = 0
    turn_sides: int = 0
    slide_mm: tuple[int, int] = (0, 0)
    spoils: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Findings:
    """`unseen` names the solids that could not be judged."""

    faults: tuple[Flaw, ...]
    unseen: tuple[str, ...]

    @property
    def sound(self) -> bool:
        return not self.faults and not self.unseen


class Taken(StrEnum):
    USED = "used"
    SAME_PLACE = "same_place"
    NO_BOARD = "no_board"


@dataclass(frozen=True, slots=True)
class Progress:
    """A walk round the board, after a photo. Bearings are from the base's x axis.

    `bearings_deg` has the photos that were used. `here_deg` is where the camera was last seen, and `walk_deg`
    how far round from there to stand next. Both are None until the board has been seen.
    """

    taken: Taken
    bearings_deg: tuple[float, ...]
    here_deg: float | None
    walk_deg: float | None
    unseen: tuple[str, ...]
    done: bool


@dataclass(frozen=True, slots=True)
class Way:
    """From a camera to a target's viewpoint, as angles at the picture.

    `round_deg` is the shorter way round, from -180 to 180, and `up_deg` how much higher to go. `off_deg` is
    the whole angle, which is the one that the matcher measures.
    """

    round_deg: float
    up_deg: float
    off_deg: float
