"""The rule book's words and numbers, shared by the hub, the units and the printed rule sheet."""

from enum import StrEnum
from types import MappingProxyType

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
