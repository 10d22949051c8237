"""What both a unit and a phone say of a difficulty, a miss, a hint and a missing hub."""

from device.verdict import Step
from formats.game import Difficulty, Miss
from formats.phrase import Phrase, in_context, plural, short

DIFFICULTIES = {
    Difficulty.EASY: short("Easy"),
    Difficulty.MEDIUM: short("Medium"),
    Difficulty.HARD: short("Hard"),
}
# Why a shot was not detected, and what to do: one line each.
MISSES = {
    Miss.NOT_FOUND: (short("Not found"), short("Try another spot")),
    Miss.ALMOST: (short("Almost!"), short("Move until it joins up")),
    Miss.TOO_DARK: (short("Too dark"), short("Let more light in")),
    Miss.TOO_BRIGHT: (short("Too bright"), short("Keep out of the glare")),
    Miss.BLURRED: (short("Blurred"), short("Hold still")),
    Miss.COVERED: (short("Partly hidden"), short("Get a clear view")),
    Miss.TOO_NEAR: (short("Too near"), short("Move back a little")),
    Miss.TOO_FAR: (short("Too far"), short("Come a little closer")),
    Miss.NOT_LEVEL: (short("Tilted"), short("Hold it level")),
    Miss.OFF_CENTRE: (short("Off centre"), short("Put it in the frame")),
    Miss.FLAT_COPY: (short("That is a copy"), short("Find it on the board")),
    Miss.ZOOMED: (short("Zoomed in?"), short("Zoom out, or move back")),
}
# Ten degrees off is about 5 cm, so a real step would overshoot.
STEPS = {
    Step.LEFT: short("Move a little left"),
    Step.RIGHT: short("Move a little right"),
    Step.UP: short("Move a little higher"),
    Step.DOWN: short("Move a little lower"),
}
ROUNDS = {Step.LEFT: short("Walk round left"), Step.RIGHT: short("Walk round right")}
AIMS = {
    Step.LEFT: short("Aim further left"),
    Step.RIGHT: short("Aim further right"),
    Step.UP: short("Aim higher"),
    Step.DOWN: short("Aim lower"),
}
# A hint, when the picture is in sight but a shot of it would be refused.
NUDGES = {
    Miss.TOO_NEAR: short("Farther back"),
    Miss.TOO_FAR: short("Come nearer"),
    Miss.ZOOMED: short("Zoom out"),
    Miss.OFF_CENTRE: short("Centre it"),
    Miss.NOT_LEVEL: in_context("nudge", "Hold it level"),
    Miss.COVERED: short("Partly hidden"),
    Miss.TOO_DARK: short("Too dark"),
    Miss.TOO_BRIGHT: short("Too bright"),
    Miss.BLURRED: short("Hold still"),
}
HUB_SOUGHT = short("Finding the hub"), short("One moment…")
HUB_LOST = short("Hub lost"), short("Your place and score are safe. Trying again…")


def worth(difficulty: Difficulty, points: int) -> Phrase:
    return plural(
        "{difficulty}: {count} point",
        "{difficulty}: {count} points",
        points,
        difficulty=DIFFICULTIES[difficulty],
    )
