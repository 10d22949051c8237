"""The time of a verdict on good shots, beside ORB's on the same shots, turn and turn about."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import msgspec
import numpy as np

from device.bench.baseline import OrbBaseline
from device.bench.clock import now_ms
from device.bench.samples import Sample, a_moment_later
from device.infer import Matcher, Tracker
from device.infer.matcher import Examiner
from device.infer.network import Network
from device.infer.reference import read_viewpoint
from formats.errors import GazeError
from formats.pack import MAX_TARGETS, Pack

MEDIAN_LIMIT = 0.4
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
    examiner, accepted = Examiner(pack, Network()), 0
    baselines: dict[str, OrbBaseline] = {}
    prepare_ms, verdict_ms, orb_ms, hint_ms = [], [], [], []
    for sample in (sample for sample in samples if sample.good):
        target_id = sample.target_id
        if target_id not in baselines:
            baselines[target_id] = OrbBaseline(read_viewpoint(pack, target_id).photo.pixels)
            began_ms = now_ms()
            examiner.reference(target_id)
            prepare_ms.append(now_ms() - began_ms)
        began_ms = now_ms()
        accepted += examiner.examine(sample.frame, target_id).verdict.accepted
        judged_ms = now_ms()
        baselines[target_id].match(sample.frame.pixels)
        orb_ms.append(now_ms() - judged_ms)
        verdict_ms.append(judged_ms - began_ms)
        hint_ms.append(_next_hint_ms(examiner, sample))
    if not verdict_ms:
        raise GazeError("There is no good shot to time.")
    median, p99 = np.percentile(verdict_ms, (50, 99)).tolist()
    baseline, preparing = float(np.median(orb_ms)), float(np.median(prepare_ms))
    hinting = float(np.median(hint_ms))
    return Speed(
        *(len(verdict_ms), accepted, median, p99, baseline, median / baseline, p99 / baseline),
        *(preparing, _growth(pack, sample), hinting, hinting / median),
    )


def _next_hint_ms(examiner: Examiner, sample: Sample) -> float:
    tracker, following = Tracker(), a_moment_later(sample.frame)
    examiner.hint(sample.frame, sample.target_id, tracker)
    began_ms = now_ms()
    examiner.hint(following, sample.target_id, tracker)
    return now_ms() - began_ms


def _growth(pack: Pack, sample: Sample) -> float:
    target = pack.targets[sample.target_id]
    copies = [msgspec.structs.replace(target, id=str(number)) for number in range(MAX_TARGETS)]
    matchers = [Matcher(replace(pack, targets={t.id: t for t in copies[:n]})) for n in (1, MAX_TARGETS)]
    times_ms = np.empty((_GROWTH_RUNS, 2))
    for run, which in np.ndindex(times_ms.shape):
        began_ms = now_ms()
        matchers[which].judge(sample.frame, "0")
        times_ms[run, which] = now_ms() - began_ms
    one, many = np.median(times_ms, axis=0)
    return float(many / one)
