"""Step 5: from the evidence to a verdict or a hint. Every line that a shot must keep within is here."""

import math
from types import MappingProxyType

from device.infer.evidence import LOOMING, Evidence
from device.infer.orbit import Orbit
from device.verdict import HOT, Hint, Step, Verdict
from formats.game import Miss, Strictness

# Normal lies midway between the 4 degrees that must pass and the 10 that must not.
LINE_DEG = MappingProxyType({Strictness.RELAXED: 9.0, Strictness.NORMAL: 7.0, Strictness.STRICT: 5.0})
ALMOST_DEG = 20
MAX_DOUBT_DEG = 1.5  # The most that counts only once against a shot.
LOST_DOUBT_DEG = 3  # With so much, a reading of 17 degrees may be a true 40 or 90.

# Wider than the promised 30 degrees, 12 degrees and 0.85 to 1.2. A level camera that looks steeply down and a
# little to one side sees the picture rolled, by as much again as it is aimed off.
MAX_ROLL_DEG = 52
MAX_OFF_CENTRE_DEG = 19
MAX_DISTANCE_RATIO = 1.5

# Landmarks that must agree: to believe that the board is there at all, and then shares of them to accept it.
SEEN_LANDMARKS = 12
PICTURE_SHARE = 0.35
BOARD_SHARE = 0.17
RING_SHARE = 0.1
# With next to none of the board, it takes this much of the picture to call it a copy.
ABSENT_SHARE = 0.05
COPY_SHARE = 0.6

# A picture with so much of it there, and so little torn, shows a player no gap.
WHOLE_SHARE = 0.45
WHOLE_TEAR_DEG = 0.65

COLDEST_DEG = 30
LEAST_WARMTH = 0.1
REFUSED_WARMTH = HOT - 0.05  # The most that a frame gets if the shutter would refuse it.
HINT_CAUTION = 0.96  # A hint draws the framing's limits in, since the shutter will judge another frame.
CLEAR_WAY_DOUBTS = 3  # A step is advised when the angle is this many times its own doubt.


def decide(evidence: Evidence, strictness: Strictness, caution: float = 1.0) -> Verdict:
    orbit, enough = evidence.orbit, min(SEEN_LANDMARKS, len(evidence.agrees) / 3)
    if orbit is None or evidence.agreeing < enough:
        return Verdict(Miss.NOT_FOUND)
    if orbit.angle_deg > ALMOST_DEG - orbit.doubt_deg / 2:
        return Verdict(Miss.NOT_FOUND, orbit.angle_deg if orbit.doubt_deg < LOST_DOUBT_DEG else None)
    if fault := framing_fault(evidence, orbit, caution):
        return Verdict(fault, orbit.angle_deg, aim=_way_to_aim(orbit) if fault is Miss.OFF_CENTRE else None)
    if evidence.board_share < ABSENT_SHARE:  # From elsewhere, one piece may chance to look like the picture.
        return Verdict(Miss.FLAT_COPY if evidence.picture_share >= COPY_SHARE else Miss.NOT_FOUND)
    broken = evidence.picture_share < PICTURE_SHARE
    # A hard picture can fall apart before the line is reached, and then nothing is covering it.
    if orbit.angle_deg > LINE_DEG[Strictness.STRICT] if broken else beyond_line(orbit, strictness):
        if evidence.zoomed and orbit.zoom > LOOMING:
            return Verdict(Miss.ZOOMED, orbit.angle_deg)
        # From far off, a few of the many chance matches may agree on some nearer place.
        if orbit.doubt_deg >= LOST_DOUBT_DEG or evidence.agreeing - evidence.dissenting < enough:
            return Verdict(Miss.NOT_FOUND)
        whole = evidence.picture_share >= WHOLE_SHARE and evidence.tear_deg < WHOLE_TEAR_DEG
        return Verdict(Miss.ALMOST, orbit.angle_deg, _way_back(orbit), whole)
    if broken:
        hidden = evidence.board_share >= PICTURE_SHARE
        return Verdict(Miss.COVERED, orbit.angle_deg) if hidden else Verdict(Miss.NOT_FOUND)
    if evidence.board_share < BOARD_SHARE or evidence.ring_share < RING_SHARE:
        return Verdict(Miss.FLAT_COPY)
    doubted = evidence.zoomed and beyond_line(evidence.zoomed, strictness)
    return Verdict(Miss.ZOOMED if doubted else None, orbit.angle_deg)


def advise(verdict: Verdict, orbit: Orbit | None) -> Hint:
    if orbit is None or verdict.angle_deg is None:
        return Hint(0.0)
    warmth = max(LEAST_WARMTH, 1 - verdict.angle_deg / COLDEST_DEG)
    if verdict.accepted:
        return Hint(warmth)
    if verdict.miss in (Miss.ALMOST, Miss.NOT_FOUND):
        return Hint(min(warmth, REFUSED_WARMTH), _way_back(orbit))
    return Hint(min(warmth, REFUSED_WARMTH), miss=verdict.miss, aim=verdict.aim)


def beyond_line(orbit: Orbit, strictness: Strictness) -> bool:
    """The doubt counts against a shot, since it grows as the matches thin out away from the viewpoint.

    A flat scene leaves much doubt even at the viewpoint. Then the angle that must fail, 3 degrees past the
    line, has to be three doubts away.
    """
    excess_deg = max(orbit.doubt_deg - MAX_DOUBT_DEG, 0)
    return orbit.angle_deg + orbit.doubt_deg + 2 * excess_deg > LINE_DEG[strictness]


def framing_fault(evidence: Evidence, orbit: Orbit, caution: float = 1.0) -> Miss | None:
    """A lens that is in doubt leaves the distance in doubt too, and the shot has the benefit of that."""
    if abs(orbit.roll_deg) > caution * MAX_ROLL_DEG + (90 if evidence.may_be_sideways else 0):
        return Miss.NOT_LEVEL
    if abs(math.log(orbit.distance)) - orbit.focal_doubt > caution * math.log(MAX_DISTANCE_RATIO):
        if evidence.zoomed:
            return Miss.ZOOMED
        return Miss.TOO_FAR if orbit.distance > 1 else Miss.TOO_NEAR
    return Miss.OFF_CENTRE if orbit.off_centre_deg > caution * MAX_OFF_CENTRE_DEG else None


def _way_back(orbit: Orbit) -> Step | None:
    right, below = orbit.offset_deg
    return _towards(-right, -below) if orbit.angle_deg >= CLEAR_WAY_DOUBTS * orbit.doubt_deg else None


def _way_to_aim(orbit: Orbit) -> Step:
    """As the player sees it, whose phone may be sideways."""
    quarters = round(orbit.roll_deg / 90) if abs(orbit.roll_deg) > MAX_ROLL_DEG else 0
    aim = complex(*orbit.aim) / 1j**quarters
    return _towards(aim.real, aim.imag)


def _towards(right: float, down: float) -> Step:
    if abs(right) > abs(down):
        return Step.RIGHT if right > 0 else Step.LEFT
    return Step.DOWN if down > 0 else Step.UP
