"""What somebody asks of a new board, and whether its players can reach it."""

from dataclasses import dataclass

from formats.errors import GazeError
from formats.languages import ENGLISH
from formats.phrase import phrase
from studio.board.paint.grounds import BoardLook
from studio.printing import Paper, Size
from studio.scene import Pose

DEFAULT_SEED = 1
REACH_MM = (380, 1220)  # From a wheelchair, above the floor.
USUAL_TABLE_MM = 700
LEAST_HIGHEST_EYE_MM = 125  # From lower down, too little of the base is seen squarely enough to paint on.


@dataclass(frozen=True)
class Brief:
    """`highest_eye_mm` is above the base of the board on card. With no `name`, one is made up."""

    size: Size = Size.CLASSIC
    seed: int = DEFAULT_SEED
    decoys: bool = True
    look: BoardLook = BoardLook.PARTY
    highest_eye_mm: float | None = None
    name: str | None = None
    paper: Paper = Paper.A4
    grey: bool = False
    language: str = ENGLISH

    def __post_init__(self) -> None:
        if self.highest_eye_mm is not None and not self.highest_eye_mm >= LEAST_HIGHEST_EYE_MM:
            raise GazeError(
                phrase(
                    "No board of that width has all its spots within reach on a table so high. "
                    "Make the board narrower, or the table lower."
                )
            )


def height_mm(pose: Pose, scale: float, table_mm: int) -> int:
    """Of the eye, above the floor."""
    return round(table_mm + pose.eye_mm[2] * scale)


def is_in_reach(height_mm: int) -> bool:
    return REACH_MM[0] <= height_mm <= REACH_MM[1]


def highest_eye_mm(scale: float, table_mm: float) -> int:
    """On card, so that the board can be played from a wheelchair when it is `scale` times as large."""
    return int((REACH_MM[1] - table_mm) / scale)
