"""Whether what a player is told is true: the reason for a miss, and the hints on the way in."""

import math
from collections import Counter
from dataclasses import dataclass

from bench.meters import Laps
from bench.renders.trials import CAUSES, Trials
from device.infer import Matcher
from device.verdict import HOT
from formats.game import Strictness
from formats.pack import Pack


@dataclass(frozen=True, slots=True)
class Reasons:
    """By cause: the shots that were refused, and those of them that were told that cause."""

    refused: dict[str, int]
    told: dict[str, int]

    @property
    def share(self) -> float:
        return sum(self.told.values()) / max(sum(self.refused.values()), 1)

    def __str__(self) -> str:
        causes = ", ".join(f"{cause} {self.told[cause]}/{count}" for cause, count in self.refused.items())
        return f"{self.share:.1%} of misses with one cause are told it: {causes}"


@dataclass(frozen=True, slots=True)
class Walks:
    """The ratios are of a hint's time, searches included, to the median time of an accepted shot."""

    frames: int
    hot: int
    hot_but_refused: int
    median_ratio: float
    mean_ratio: float

    def __str__(self) -> str:
        return (
            f"{self.hot_but_refused}/{self.hot} hot frames would be refused, of {self.frames} in all. "
            f"A hint takes {self.median_ratio:.2f} x a verdict (mean {self.mean_ratio:.2f})"
        )


def reasons(pack: Pack, count: int, seed: int) -> Reasons:
    """From so many shots of each cause."""
    matcher, refused, told = Matcher(pack), Counter[str](), Counter[str]()
    for shot in Trials(pack, seed).misses(count):
        miss = matcher.judge(shot.frame, shot.target_id).miss
        refused[shot.kind] += miss is not None
        told[shot.kind] += miss is CAUSES[shot.kind]
    return Reasons(dict(refused), dict(told))


def walks(pack: Pack, target_ids: list[str], seed: int) -> Walks:
    matcher, trials = Matcher(pack), Trials(pack, seed)
    hint_ms, verdict_ms, refusals = Laps(), Laps(), []
    for target_id in target_ids:
        matcher.prepare(target_id)
        for frame in trials.walk(target_id):
            if hint_ms.time(matcher.hint, frame, target_id).warmth >= HOT:
                refusals.append(
                    not verdict_ms.time(matcher.judge, frame, target_id, Strictness.STRICT).accepted
                )
    baseline_ms = verdict_ms.median if verdict_ms else math.inf
    return Walks(
        len(hint_ms), len(refusals), sum(refusals), hint_ms.median / baseline_ms, hint_ms.mean / baseline_ms
    )
