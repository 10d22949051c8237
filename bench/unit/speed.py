"""The time of a verdict on good shots, beside ORB's on the same shots, turn and turn about."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import msgspec

from bench.meters import Laps
from bench.unit.baseline import OrbBaseline
from bench.unit.samples import Sample, a_moment_later
from device.infer import Matcher, Tracker
from device.infer.reference import read_viewpoint
from formats.errors import GazeError
from formats.pack import MAX_TARGETS, Pack

MEDIAN_LIMIT = 0.3
HINT_LIMIT = 0.5
P99_LIMIT = 3.0
_GROWTH_RUNS = 15


@dataclass(frozen=True, slots=True)
class Speed:
    """The verdict's ratios are to ORB's median, and the hint's is to the verdict's.

    `growth` is the time with the most targets over that with one.
    """

    shots: int
    accepted: int
    median_ms: float
    p99_ms: float
    orb_ms: float
    median_ratio: float
    p99_ratio: float
    prepare_ms: float
    growth: float
    hint_ms: float
    hint_ratio: float

    def __str__(self) -> str:
        return (
            f"Verdict, median   {self.median_ms:7.2f} ms  {self.median_ratio:.2f} x ORB "
            f"(at most {MEDIAN_LIMIT})\n"
            f"Verdict, p99      {self.p99_ms:7.2f} ms  {self.p99_ratio:.2f} x ORB (at most {P99_LIMIT})\n"
            f"Hint, median      {self.hint_ms:7.2f} ms  {self.hint_ratio:.2f} x a verdict, on the next frame "
            f"(at most {HINT_LIMIT})\n"
            f"ORB, median       {self.orb_ms:7.2f} ms  on the same {self.shots} good shots, "
            f"{self.accepted} accepted\n"
            f"Preparing         {self.prepare_ms:7.2f} ms  once a target, then cached\n"
            f"With {MAX_TARGETS} targets  {self.growth:7.2f} x   the time with one"
        )


def measure_speed(pack: Pack, samples: Iterable[Sample]) -> Speed:
    cv2.setNumThreads(1)
    matcher, accepted = Matcher(pack, keep=MAX_TARGETS), 0
    baselines: dict[str, OrbBaseline] = {}
    prepare_ms, verdict_ms, orb_ms, hint_ms = Laps(), Laps(), Laps(), Laps()
    for sample in (sample for sample in samples if sample.good):
        frame, target_id, tracker = sample.frame, sample.target_id, Tracker()
        if target_id not in baselines:
            baselines[target_id] = OrbBaseline(read_viewpoint(pack, target_id).photo.pixels)
            prepare_ms.time(matcher.prepare, target_id)
        accepted += verdict_ms.time(matcher.judge, frame, target_id).accepted
        orb_ms.time(baselines[target_id].match, frame.pixels)
        matcher.hint(frame, target_id, tracker=tracker)
        hint_ms.time(matcher.hint, a_moment_later(frame), target_id, tracker=tracker)
    if not verdict_ms:
        raise GazeError("There is no good shot to time.")
    median, p99, baseline = verdict_ms.median, verdict_ms.percentile(99), orb_ms.median
    return Speed(
        *(len(verdict_ms), accepted, median, p99, baseline, median / baseline, p99 / baseline),
        *(prepare_ms.median, _growth(pack, sample), hint_ms.median, hint_ms.median / median),
    )


def _growth(pack: Pack, sample: Sample) -> float:
    target = pack.targets[sample.target_id]
    copies = [msgspec.structs.replace(target, id=str(number)) for number in range(MAX_TARGETS)]
    one, many = (Matcher(replace(pack, targets={t.id: t for t in copies[:n]})) for n in (1, MAX_TARGETS))
    one_ms, many_ms = Laps(), Laps()
    for _ in range(_GROWTH_RUNS):
        one_ms.time(one.judge, sample.frame, "0")
        many_ms.time(many.judge, sample.frame, "0")
    return many_ms.median / one_ms.median
