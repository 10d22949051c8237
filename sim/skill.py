"""How hard the bots try. It loads without the table, for the command line's sake."""

from enum import StrEnum


class Skill(StrEnum):
    GENTLE = "gentle"
    EVEN = "even"
    SHARP = "sharp"
