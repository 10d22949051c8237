"""The rule book's words and numbers, and the `Ruleset` of each way to play.

The constants are for what is printed. A game in play goes by its room's `Ruleset`, which the hub sends.
"""

from enum import StrEnum
from types import MappingProxyType
from typing import Annotated

from msgspec import Meta, Struct

from formats.phrase import phrase


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


DIFFICULTY_WORDS = MappingProxyType(
    {Difficulty.EASY: phrase("easy"), Difficulty.MEDIUM: phrase("medium"), Difficulty.HARD: phrase("hard")}
)
POINTS = MappingProxyType({Difficulty.EASY: 2, Difficulty.MEDIUM: 4, Difficulty.HARD: 7})
MIN_PLAYERS = 2
MAX_PLAYERS = 4
FINDS_TO_END = 4
ABANDON_COOLDOWN_S = 30.0

# A player may find four of one difficulty, and sudden death then needs a fifth medium.
PLAYABLE_MINIMUM = MappingProxyType({Difficulty.EASY: 4, Difficulty.MEDIUM: 5, Difficulty.HARD: 4})

MAX_ROUND_PLAYERS = 32
MAX_ROUND_MINUTES = 60
ROUND_MINUTES = 10
MAX_FINDS = 200  # Of one player in one game. It bounds a record, and is a find every 18 s for an hour.

_Number = Annotated[int, Meta(ge=0, le=1000)]
_Seconds = Annotated[float, Meta(ge=0, le=86_400)]


class Mode(StrEnum):
    RACE = "race"  # The rule book's game.
    TOGETHER = "together"  # One list of finds, against the clock. Also how to play alone.
    ROUND = "round"  # The host seats everybody, for a set time.


class Level(StrEnum):
    """A junior has the relaxed line, hints and a head start. An expert has the strict line and no advice."""

    JUNIOR = "junior"
    STANDARD = "standard"
    EXPERT = "expert"


class Points(Struct, frozen=True):
    easy: _Number = POINTS[Difficulty.EASY]
    medium: _Number = POINTS[Difficulty.MEDIUM]
    hard: _Number = POINTS[Difficulty.HARD]

    def of(self, difficulty: Difficulty) -> int:
        return {Difficulty.EASY: self.easy, Difficulty.MEDIUM: self.medium}.get(difficulty, self.hard)


class Ruleset(Struct, frozen=True):
    """What a room plays by. The defaults are the rule book's.

    `finds_to_end` are one player's in a race, and the whole team's when they play together.
    """

    mode: Mode = Mode.RACE
    min_players: _Number = MIN_PLAYERS
    max_players: _Number = MAX_PLAYERS
    points: Points = Points()
    head_start: _Number = 7  # A junior's, in points. Tuned with bots, and less than four easy finds.
    abandon_cooldown_s: _Seconds = ABANDON_COOLDOWN_S
    finds_to_end: _Number | None = FINDS_TO_END
    whole_board: bool = False
    time_limit_s: _Seconds | None = None


RACE = Ruleset()
TOGETHER = Ruleset(Mode.TOGETHER, min_players=1, head_start=0)
ROUND = Ruleset(Mode.ROUND, 1, MAX_ROUND_PLAYERS, finds_to_end=None, time_limit_s=60.0 * ROUND_MINUTES)
RULESETS = MappingProxyType({rules.mode: rules for rules in (RACE, TOGETHER, ROUND)})


class Ending(StrEnum):
    """Why a game is over. The last four leave it unfinished, with no winner."""

    POINTS = "points"
    SUDDEN_DEATH = "sudden_death"
    LAST_ONE = "last_one"  # The others left, were removed or forfeited.
    ALL_FOUND = "all_found"  # The team has made its finds.
    BELL = "bell"
    IDLE = "idle"
    STOPPED = "stopped"  # By the operator.
    INTERRUPTED = "interrupted"  # Several players went together.
    DESERTED = "deserted"  # The last of a team, or of a round, has left.


class Parting(StrEnum):
    """Why a player is out of a room that they did not ask to leave."""

    IDLE = "idle"  # It closed, as nobody was playing.
    CLOSED = "closed"  # By the operator.
    REMOVED = "removed"  # By the operator.
    LOST = "lost"  # Their unit was away from a lobby for too long.
    CALLED = "called"  # Out of a game, into a round.


class Strictness(StrEnum):
    """How near the true viewpoint a shot must be. The hub chooses; the unit's matcher applies it."""

    RELAXED = "relaxed"
    NORMAL = "normal"
    STRICT = "strict"


class Miss(StrEnum):
    """Why a shot was rejected. The values are stable codes."""

    NOT_FOUND = "not_found"
    ALMOST = "almost"
    TOO_DARK = "too_dark"
    TOO_BRIGHT = "too_bright"
    BLURRED = "blurred"
    COVERED = "covered"
    TOO_NEAR = "too_near"
    TOO_FAR = "too_far"
    NOT_LEVEL = "not_level"
    OFF_CENTRE = "off_centre"
    FLAT_COPY = "flat_copy"
    ZOOMED = "zoomed"


class Colour(StrEnum):
    """A unit's colour. Screens always pair it with a name or a shape."""

    RED = "red"
    BLUE = "blue"
    YELLOW = "yellow"
    GREEN = "green"
    ORANGE = "orange"
    PURPLE = "purple"
    PINK = "pink"
    WHITE = "white"


COLOUR_NAMES = MappingProxyType(
    {
        Colour.RED: phrase("Red"),
        Colour.BLUE: phrase("Blue"),
        Colour.YELLOW: phrase("Yellow"),
        Colour.GREEN: phrase("Green"),
        Colour.ORANGE: phrase("Orange"),
        Colour.PURPLE: phrase("Purple"),
        Colour.PINK: phrase("Pink"),
        Colour.WHITE: phrase("White"),
    }
)
# After Okabe and Ito's palette, whose colours stay apart under the common kinds of colour blindness.
COLOUR_HEX = MappingProxyType(
    {
        Colour.RED: "#e8503a",
        Colour.BLUE: "#56b4e9",
        Colour.YELLOW: "#f0e442",
        Colour.GREEN: "#00b386",
        Colour.ORANGE: "#e69f00",
        Colour.PURPLE: "#9a7be8",
        Colour.PINK: "#f0a3cb",
        Colour.WHITE: "#f2f2f2",
    }
)
