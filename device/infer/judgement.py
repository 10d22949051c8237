"""Step 5: from the evidence to a verdict or a hint. Every line that a shot must keep within is here."""

from types import MappingProxyType

from device.infer.evidence import Evidence
from device.infer.locate import Sighting
from device.infer.orbit import Orbit
from device.verdict import Hint, Step, Verdict
from formats.game import Miss, Strictness

# Normal lies midway between the 4 degrees that must pass and the 10 that must not.
LINE_DEG = MappingProxyType({Strictness.RELAXED: 9.0, Strictness.NORMAL: 7.0, Strictness.STRICT: 5.0})
MAX_DOUBT_DEG = 1.5

# Wider than the promised 30 degrees, 12 degrees and 0.85 to 1.2. A level camera that looks steeply down and a
# little to one side sees the picture rolled, by as much again as it is aimed off.
MAX_ROLL_DEG = 52
MAX_OFF_CENTRE_DEG = 19
ZOOM_RANGE = (0.66, 1.5)

# Shares of landmarks that must agree: to believe that the picture is there at all, and then to accept it.
SEEN_SHARE = 0.17
PICTURE_SHARE = 0.35
BOARD_SHARE = 0.17
RING_SHARE = 0.1

COLDEST_DEG = 30
LEAST_WARMTH = 0.1
CLEAR_WAY_DOUBTS = 3  # A step is advised when the angle is this many times its own doubt.


def decide(evidence: Evidence, strictness: Strictness) -> Verdict:
    orbit = evidence.orbit
    if orbit is None or max(evidence.picture_share, evidence.board_share) < SEEN_SHARE:
        return Verdict(Miss.NOT_FOUND)
    if fault := framing_fault(evidence.sighting):
        return Verdict(fault, orbit.angle_deg)
    broken = evidence.picture_share < PICTURE_SHARE
    # A hard picture can fall apart before the line is reached, and then nothing is covering it.
    if beyond_line(orbit, Strictness.STRICT if broken else strictness):
        return Verdict(Miss.ALMOST, orbit.angle_deg, _way_back(orbit))
    if broken:
        hidden = evidence.board_share >= PICTURE_SHARE
        return Verdict(Miss.COVERED, orbit.angle_deg) if hidden else Verdict(Miss.NOT_FOUND)
    if evidence.board_share < BOARD_SHARE or evidence.ring_share < RING_SHARE:
        return Verdict(Miss.FLAT_COPY)
    if orbit.doubt_deg > MAX_DOUBT_DEG:
        return Verdict(Miss.ALMOST)
    return Verdict(None, orbit.angle_deg)


def advise(verdict: Verdict) -> Hint:
    if verdict.angle_deg is None:
        return Hint(LEAST_WARMTH if verdict.miss is Miss.ALMOST else 0.0)
    return Hint(max(LEAST_WARMTH, 1 - verdict.angle_deg / COLDEST_DEG), verdict.step)


def beyond_line(orbit: Orbit, strictness: Strictness) -> bool:
    """The doubt counts against a shot, since it grows as the matches thin out away from the viewpoint."""
    return orbit.angle_deg + orbit.doubt_deg > LINE_DEG[strictness]


def framing_fault(sighting: Sighting) -> Miss | None:
    if abs(sighting.roll_deg) > MAX_ROLL_DEG:
        return Miss.NOT_LEVEL
    if sighting.zoom > ZOOM_RANGE[1]:
        return Miss.TOO_NEAR
    if sighting.zoom < ZOOM_RANGE[0]:
        return Miss.TOO_FAR
    return Miss.OFF_CENTRE if sighting.off_centre_deg > MAX_OFF_CENTRE_DEG else None


def _way_back(orbit: Orbit) -> Step | None:
    if orbit.angle_deg < CLEAR_WAY_DOUBTS * orbit.doubt_deg:
        return None
    right, below = orbit.offset_deg
    if abs(right) > abs(below):
        return Step.LEFT if right > 0 else Step.RIGHT
    return Step.UP if below > 0 else Step.DOWN
