"""A designed board's accuracy figures, from rendered trials."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from bench.renders.trials import RETRY_DEG, Hardship, Trials, with_references_at
from bench.unit.accuracy import Accuracy, matchers, measure_accuracy
from device.infer import Matcher
from formats.pack import Pack

NARROW_DEG, WIDE_DEG = 52, 62
RETRIES = 60


@dataclass(frozen=True, slots=True)
class Retries:
    hunts: int
    won: int
    shots_a_hunt: int = RETRIES

    def __str__(self) -> str:
        low, high = RETRY_DEG
        return (
            f"{self.won}/{self.hunts} hunts ({self.won / self.hunts:.1%}) are won by "
            f"{self.shots_a_hunt} shots from {low}-{high} deg off"
        )


def rendered_accuracy(
    pack: Pack, good: int, seed: int, *, rivals: bool
) -> Iterator[tuple[str, dict[str, Accuracy]]]:
    """So many good shots and twice as many bad: as the pack is, then with two lenses either way round."""
    for lenses in (None, (NARROW_DEG, WIDE_DEG), (WIDE_DEG, NARROW_DEG)):
        if lenses:
            name = f"reference {lenses[0]} deg, shot {lenses[1]} deg"
            judged, trials = with_references_at(pack, lenses[0]), Trials(pack, seed, lenses[1])
        else:
            name, judged, trials = "rendered", pack, Trials(pack, seed)
        samples = itertools.chain(trials.good(good), trials.bad(2 * good))
        yield name, measure_accuracy(matchers(judged, rivals=rivals and not lenses), samples)


def hardship_accuracy(
    pack: Pack, good: int, seed: int, *, rivals: bool
) -> Iterator[tuple[str, dict[str, Accuracy]]]:
    """So many good shots and as many bad, for each hardship."""
    judges = matchers(pack, rivals=rivals)
    for hardship in Hardship:
        trials = Trials(pack, seed, hardship=hardship)
        yield hardship.value, measure_accuracy(judges, itertools.chain(trials.good(good), trials.bad(good)))


def retries(pack: Pack, hunts: int, seed: int) -> Retries:
    trials, matcher = Trials(pack, seed), Matcher(pack)
    won = 0
    for target_id in itertools.islice(itertools.cycle(pack.targets), hunts):
        shots = trials.retries(target_id, RETRIES)
        won += any(matcher.judge(shot.frame, target_id).accepted for shot in shots)
    return Retries(hunts, won)
