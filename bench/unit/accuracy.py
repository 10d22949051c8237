"""How often the verdict is right, on shots whose truth is known."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bench.unit.rivals import FLOAT_MODEL, HandMadeEdges
from bench.unit.samples import Sample
from device.infer import Matcher, Verdict
from device.infer.network import Describer, Network
from formats.pack import MAX_TARGETS, Pack

SHIPPED = "int8"


@dataclass(frozen=True, slots=True)
class Accuracy:
    """`wrong` counts mistakes by kind of shot. The angle's error and the weakest target are of good shots."""

    good: int
    good_accepted: int
    bad: int
    bad_accepted: int
    angle_error_deg: float | None
    weakest_target: str | None
    weakest_share: float | None
    wrong: dict[str, int]

    def __str__(self) -> str:
        parts = [
            f"{name} {accepted}/{shots} accepted ({accepted / shots:.1%})"
            for name, accepted, shots in (
                ("good", self.good_accepted, self.good),
                ("bad", self.bad_accepted, self.bad),
            )
            if shots
        ]
        if self.angle_error_deg is not None:
            parts.append(f"median angle error {self.angle_error_deg:.2f} deg")
        if self.weakest_share is not None and self.weakest_share < 1:
            parts.append(f"weakest target {self.weakest_target} ({self.weakest_share:.1%})")
        return ", ".join(parts)


class _Tally:
    def __init__(self) -> None:
        self._good: dict[str, list[bool]] = {}
        self._bad: list[bool] = []
        self._errors_deg: list[float] = []
        self._wrong: Counter[str] = Counter()

    def add(self, sample: Sample, verdict: Verdict) -> None:
        (self._good.setdefault(sample.target_id, []) if sample.good else self._bad).append(verdict.accepted)
        if verdict.accepted != sample.good:
            self._wrong[sample.kind] += 1
        if sample.good and sample.angle_deg is not None and verdict.angle_deg is not None:
            self._errors_deg.append(abs(verdict.angle_deg - sample.angle_deg))

    def total(self) -> Accuracy:
        shares = {target_id: statistics.fmean(shots) for target_id, shots in self._good.items()}
        return Accuracy(
            good=sum(map(len, self._good.values())),
            good_accepted=sum(map(sum, self._good.values())),
            bad=len(self._bad),
            bad_accepted=sum(self._bad),
            angle_error_deg=statistics.median(self._errors_deg) if self._errors_deg else None,
            weakest_target=min(shares, key=shares.__getitem__, default=None),
            weakest_share=min(shares.values(), default=None),
            wrong=dict(self._wrong),
        )


def matchers(pack: Pack, *, rivals: bool) -> dict[str, Matcher]:
    describers: dict[str, Describer] = {SHIPPED: Network()}
    if rivals:
        describers |= {"float": Network(model=FLOAT_MODEL), "edges": HandMadeEdges()}
    return {
        name: Matcher(pack, describer=describer, keep=MAX_TARGETS) for name, describer in describers.items()
    }


def measure_accuracy(judges: Mapping[str, Matcher], samples: Iterable[Sample]) -> dict[str, Accuracy]:
    """Every judge sees every shot, and no shot is kept."""
    tallies = {name: _Tally() for name in judges}
    for sample in samples:
        for name, matcher in judges.items():
            tallies[name].add(sample, matcher.judge(sample.frame, sample.target_id))
    return {name: tally.total() for name, tally in tallies.items()}
