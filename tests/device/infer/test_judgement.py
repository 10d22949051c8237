"""How doubtful evidence bears on a verdict."""

from dataclasses import replace

import numpy as np
import pytest

from device.infer import Matcher
from device.infer.judgement import decide
from formats.game import Miss, Strictness


@pytest.fixture(scope="module")
def evidence(hunts):
    hunt = hunts["easy"]
    return Matcher(hunt.pack).examine(hunt.frame(), hunt.target).evidence


def miss_at(evidence, angle_deg, doubt_deg):
    orbit = replace(evidence.orbit, angle_deg=angle_deg, doubt_deg=doubt_deg)
    return decide(replace(evidence, orbit=orbit), Strictness.NORMAL).miss


def test_a_doubtful_shot_passes_only_if_ten_degrees_is_three_doubts_away(evidence):
    assert [miss_at(evidence, angle_deg, 2) for angle_deg in (3.9, 4.1)] == [None, Miss.ALMOST]
    assert [miss_at(evidence, angle_deg, 0.5) for angle_deg in (6.4, 6.6)] == [None, Miss.ALMOST]


def test_a_reading_that_could_be_any_angle_is_not_called_almost(evidence):
    assert [miss_at(evidence, 17, doubt_deg) for doubt_deg in (2, 3.5)] == [Miss.ALMOST, Miss.NOT_FOUND]


def test_a_few_landmarks_say_almost_only_if_no_other_matches_deny_it(evidence):
    numbers = np.arange(len(evidence.agrees))
    few = np.isin(numbers, np.linspace(0, numbers[-1], 16).astype(int))
    agreed = replace(evidence, agrees=few, matched=few)
    denied = replace(agreed, matched=few | np.roll(few, 1))
    assert [miss_at(each, 15, 1) for each in (agreed, denied)] == [Miss.ALMOST, Miss.NOT_FOUND]


def test_the_doubt_that_a_finger_adds_does_not_send_the_player_away(evidence):
    around = evidence.agrees & (evidence.reach > 1)
    covered = replace(evidence, agrees=around, matched=around)
    assert [miss_at(covered, angle_deg, 0.9) for angle_deg in (4.8, 6)] == [Miss.COVERED, Miss.ALMOST]
