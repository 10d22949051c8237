"""The default board's promised figures: a small sample always, and the whole with `-m soak`."""

import itertools
from dataclasses import replace

import pytest

from bench.renders.advice import reasons, walks
from bench.renders.climb import climb
from bench.renders.figures import hardship_accuracy, rendered_accuracy, retries
from bench.renders.trials import Trials
from bench.unit.accuracy import matchers, measure_accuracy
from formats.pack import DEFAULT_PACK, read_pack


@pytest.fixture(scope="module")
def pack():
    return read_pack(DEFAULT_PACK)


def test_every_target_passes_a_few_trials(pack):
    trials, targets = Trials(pack, seed=2), len(pack.targets)
    samples = list(itertools.chain(trials.good(2 * targets), trials.bad(3 * targets)))
    assert max(sample.angle_deg for sample in samples if sample.good) <= 4
    assert min(sample.angle_deg for sample in samples if sample.kind == "near-miss") >= 10
    accuracy = measure_accuracy(matchers(pack, rivals=False), samples)["int8"]
    assert (accuracy.good_accepted, accuracy.bad_accepted) == (2 * targets, 0)
    assert accuracy.angle_error_deg < 0.5


@pytest.mark.parametrize("good", [18, pytest.param(360, marks=[pytest.mark.soak, pytest.mark.timeout(3600)])])
def test_phones_a_home_made_board_and_a_hard_lamp_are_judged_as_well(pack, good):
    for name, scores in hardship_accuracy(pack, good, seed=1, rivals=False):
        assert scores["int8"].good_accepted >= int(0.98 * good), name
        assert scores["int8"].bad_accepted == 0, name


@pytest.mark.parametrize("count", [3, pytest.param(108, marks=[pytest.mark.soak, pytest.mark.timeout(3600)])])
def test_a_miss_with_one_cause_is_told_that_cause(pack, count):
    found = reasons(pack, count, seed=1)
    assert all(found.told[cause] >= 0.95 * refused for cause, refused in found.refused.items()), found
    assert sum(found.refused.values()) > 10 * count


def test_no_hot_frame_on_the_way_in_would_be_refused(pack):
    walked = walks(pack, ["ice-cream"], seed=1)
    assert walked.hot > 5
    assert walked.hot_but_refused == 0


@pytest.mark.soak
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("surveyed", [True, False])
def test_no_climb_from_a_targets_nearest_misses_reaches_a_false_find(pack, surveyed):
    found = climb(pack if surveyed else replace(pack, geometry=None), steps=30, seed=1)
    assert found.shots > 1500
    assert found.accepted == 0, found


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
