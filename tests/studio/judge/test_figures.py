"""The default board's promised figures: a small sample always, and the whole with `-m soak`."""

import itertools

import pytest

from device.bench.accuracy import examiners, measure_accuracy
from formats.pack import DEFAULT_PACK, read_pack
from studio.judge.figures import rendered_accuracy, retries
from studio.judge.trials import Trials


@pytest.fixture(scope="module")
def pack():
    return read_pack(DEFAULT_PACK)


def test_every_target_passes_a_few_trials(pack):
    trials, targets = Trials(pack, seed=2), len(pack.targets)
    samples = list(itertools.chain(trials.good(2 * targets), trials.bad(3 * targets)))
    assert max(sample.angle_deg for sample in samples if sample.good) <= 4
    assert min(sample.angle_deg for sample in samples if sample.kind == "near-miss") >= 10
    accuracy = measure_accuracy(examiners(pack, rivals=False), samples)["int8"]
    assert (accuracy.good_accepted, accuracy.bad_accepted) == (2 * targets, 0)
    assert accuracy.angle_error_deg < 0.5


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_a_thousand_good_shots_and_two_thousand_bad_through_each_pair_of_lenses(pack):
    for name, scores in rendered_accuracy(pack, 1000, seed=1, rivals=False):
        accuracy = scores["int8"]
        assert accuracy.good_accepted >= 990, name
        assert accuracy.bad_accepted <= 4, name
        assert accuracy.weakest_share >= 0.95, name


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_pressing_again_and_again_from_the_wrong_spot_seldom_wins(pack):
    assert retries(pack, 108, seed=1).won / 108 < 0.02
