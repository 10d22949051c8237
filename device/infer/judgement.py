"""Step 5: from the evidence to a verdict or a hint. Every line that a shot must keep within is here."""

from types import MappingProxyType

from device.infer.evidence import Evidence
from device.infer.orbit import Orbit
from device.infer.verdict import Hint, Step, Verdict
from formats.game import Miss, Strictness

# Normal lies midway between the 4 degrees that must pass and the 10 that must not.
LINE_DEG = MappingProxyType({Strictness.RELAXED: 9.0, Strictness.NORMAL: 7.0, Strictness.STRICT: 5.0})
MAX_ROLL_DEG = 38
MAX_OFF_CENTRE_DEG = 20
ZOOM_RANGE = (0.66, 1.5)

PICTURE_SHARE = 0.4
BOARD_SHARE = 0.2
SEEN_SHARE = 0.3
COLDEST_DEG = 30


def decide(evidence: Evidence, strictness: Strictness) -> Verdict:
    orbit = evidence.orbit
    if orbit is None or max(evidence.picture_share, evidence.board_share) < SEEN_SHARE:
        return Verdict(Miss.NOT_FOUND)
    if (
        evidence.picture_share >= PICTURE_SHARE
        and evidence.board_share < BOARD_SHARE
        and orbit.angle_deg <= LINE_DEG[strictness]
    ):
        return Verdict(Miss.FLAT_COPY)
    if orbit.angle_deg > LINE_DEG[strictness]:
        return Verdict(Miss.ALMOST, orbit.angle_deg, _way_back(orbit))
    if evidence.picture_share < PICTURE_SHARE:
        return Verdict(Miss.COVERED, orbit.angle_deg)
    return Verdict(_framing_fault(evidence), orbit.angle_deg)


def advise(evidence: Evidence) -> Hint:
    verdict = decide(evidence, Strictness.STRICT)
    if verdict.angle_deg is None:
        return Hint(0.0)
    return Hint(max(0.1, 1 - verdict.angle_deg / COLDEST_DEG), verdict.step)


def _framing_fault(evidence: Evidence) -> Miss | None:
    sighting = evidence.sighting
    if abs(sighting.roll_deg) > MAX_ROLL_DEG:
        return Miss.NOT_LEVEL
    if sighting.zoom > ZOOM_RANGE[1]:
        return Miss.TOO_NEAR
    if sighting.zoom < ZOOM_RANGE[0]:
        return Miss.TOO_FAR
    return Miss.OFF_CENTRE if sighting.off_centre_deg > MAX_OFF_CENTRE_DEG else None


def _way_back(orbit: Orbit) -> Step | None:
    right, below = orbit.offset_deg
    if abs(right) > abs(below):
        return Step.LEFT if right > 0 else Step.RIGHT
    return Step.UP if below > 0 else Step.DOWN
