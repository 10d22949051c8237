"""What both a unit and a phone say on a walk round the board, and of what it has found."""

import math

from device.gluing import Flaw, Mistake, Taken
from device.screens.model import FindingsScreen, WalkScreen
from device.verdict import Step
from formats.phrase import Phrase, phrase, plural, short

_A_STEP_DEG = 60
_MOST_NAMED = 3
_FAULTS = {
    Mistake.TURNED: short("{solid} is turned."),
    Mistake.SLID: short("{solid} is out of place."),
    Mistake.MISSING: short("{solid} is missing."),
}
_STRIDES = {Step.LEFT: short("Take a step to the left"), Step.RIGHT: short("Take a step to the right")}
_ROUNDS = {Step.LEFT: short("Go on round to the left"), Step.RIGHT: short("Go on round to the right")}
_WHOLE = short("Get all of it in the photo")


def heading(screen: WalkScreen) -> Phrase:
    return short("Photo {number}", number=len(screen.bearings_deg) + 1)


def way(screen: WalkScreen) -> Step | None:
    if screen.walk_deg is None or screen.taken is Taken.NO_BOARD:
        return None
    return Step.RIGHT if screen.walk_deg > 0 else Step.LEFT


def directions(screen: WalkScreen) -> tuple[Phrase, Phrase]:
    """One line each."""
    if screen.taken is Taken.NO_BOARD:
        return short("Board not seen"), _WHOLE
    if (step := way(screen)) is None:
        return short("Stand by the board"), _WHOLE
    move = (_STRIDES if abs(screen.walk_deg or 0) <= _A_STEP_DEG else _ROUNDS)[step]
    if screen.taken is Taken.SAME_PLACE:
        return short("Same place as before"), move
    return move, short("and take a photo")


def finding(screen: FindingsScreen) -> tuple[Phrase, Phrase]:
    """What this page has found, and what to do about it."""
    if (flaw := screen.flaw) is not None:
        return _FAULTS[flaw.fault].given(solid=flaw.solid), _remedy(flaw)
    if unseen := screen.findings.unseen:
        named = unseen if len(unseen) <= _MOST_NAMED else (*unseen[: _MOST_NAMED - 1], "…")
        return (
            short("Not sure of {solids}", solids=", ".join(named)),
            short("See that each marked solid is on its own letter, and check again."),
        )
    return short("The board is sound."), short("Every solid is where it belongs.")


def _remedy(flaw: Flaw) -> Phrase:
    """Whoever lifts a solid sets it down on its outline, so a slide is told only where there is no turn."""
    if flaw.fault is Mistake.MISSING:
        return short("Glue it on its letter.")
    if not flaw.turn_deg:
        mm = round(math.hypot(*flaw.slide_mm))
        return short("Lift it and move it {mm}\u00a0mm, on to its outline.", mm=mm)
    amount = (
        plural("{count} side", "{count} sides", abs(flaw.turn_sides))
        if flaw.turn_sides
        else phrase("{degrees}°", degrees=abs(flaw.turn_deg))
    )
    if flaw.turn_deg > 0:
        return short("Lift it and turn it {amount} anticlockwise.", amount=amount)
    return short("Lift it and turn it {amount} clockwise.", amount=amount)
