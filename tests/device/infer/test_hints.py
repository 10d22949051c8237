"""Hints, and the tracking that makes them cheap."""

import cv2
import numpy as np
import pytest

from bench.renders import mishaps
from device.hardware import Frame
from device.infer import Matcher, Step, Tracker
from device.infer.network import Network
from device.infer.tracking import BLANK_FRAMES
from device.verdict import HOT
from formats.game import Miss, Strictness


@pytest.fixture
def runs(hunts, monkeypatch):
    """Counts the runs of the network."""
    for hunt in hunts.values():
        hunt.matcher.prepare(hunt.target)
    calls, describe = [], Network.describe
    monkeypatch.setattr(Network, "describe", lambda *given: calls.append(1) or describe(*given))
    return calls


def hint(hunt, frame, tracker):
    return hunt.matcher.hint(frame, hunt.target, tracker=tracker)


def test_hints_grow_warmer_on_the_way_in_and_point_the_way_until_there(hunt):
    hints = [hunt.matcher.hint(hunt.frame(off_deg, 90), hunt.target) for off_deg in (15, 11, 7, 3, 0)]
    warmths = [hint.warmth for hint in hints]
    assert warmths == sorted(set(warmths))
    assert 0 < warmths[0] < 0.6
    assert 0.95 < warmths[-1] <= 1
    assert [hint.step for hint in hints] == [Step.DOWN] * 3 + [None] * 2


@pytest.mark.parametrize(
    ("how", "miss", "aim"),
    [
        ({"distance": 2}, Miss.TOO_FAR, None),
        ({"distance": 0.58}, Miss.TOO_NEAR, None),
        ({"aim_deg": 21}, Miss.OFF_CENTRE, Step.LEFT),
        ({"roll_deg": 70}, Miss.NOT_LEVEL, None),
    ],
    ids=str,
)
def test_a_frame_that_the_shutter_would_refuse_is_not_hot_and_says_why(hunt, how, miss, aim):
    told = hint(hunt, hunt.frame(**how), Tracker())
    assert (told.miss, told.aim) == (miss, aim)
    assert 0.5 < told.warmth < HOT


def test_the_next_frame_is_followed_without_the_network_and_reads_the_same(hunt, runs):
    tracker, rng = Tracker(), np.random.default_rng(0)
    hint(hunt, hunt.frame(10), tracker)
    runs.clear()
    moved = hunt.frame(8, distance=1.03, aim_deg=3, roll_deg=3)
    moved = Frame(mishaps.sensor(rng, moved.pixels), moved.hfov_deg)
    followed = hint(hunt, moved, tracker)
    assert not runs
    assert followed.step is Step.DOWN
    assert followed.warmth == pytest.approx(hint(hunt, moved, Tracker()).warmth, abs=0.03)


def test_a_hot_trail_ends_when_a_finger_covers_the_picture_and_resumes_when_it_goes(easy):
    tracker, clear = Tracker(), easy.frame(1)
    covered = Frame(cv2.circle(clear.pixels.copy(), (320, 240), 75, (110, 140, 195), -1), clear.hfov_deg)
    hints = [hint(easy, frame, tracker) for frame in (clear, clear, covered, covered, clear)]
    assert [told.warmth >= HOT for told in hints] == [True, True, False, False, True]
    assert hints[2].miss is Miss.COVERED


def test_hot_ends_before_the_shutter_would_refuse_as_the_aim_drifts(easy):
    tracker, hot = Tracker(), []
    for aim_deg in np.arange(16, 21, 0.5):
        frame = easy.frame(aim_deg=aim_deg)
        hot.append(hint(easy, frame, tracker).warmth >= HOT)
        assert not hot[-1] or easy.matcher.judge(frame, easy.target, Strictness.STRICT).accepted
    assert (hot[0], hot[-1]) == (True, False)


def test_a_cold_view_is_searched_again_when_it_changes_and_every_few_frames(easy, runs):
    tracker, searched = Tracker(), []
    for aim_deg in range(BLANK_FRAMES + 2):
        runs.clear()
        assert hint(easy, easy.frame(80, 0, aim_deg=aim_deg / 2), tracker).warmth == 0
        searched.append(bool(runs))
    assert searched == [True, *[False] * BLANK_FRAMES, True]
    assert hint(easy, easy.frame(), tracker).warmth >= HOT


def test_cameras_share_matchers_and_keep_their_own_trails(hunts, runs):
    easy, hard = hunts["easy"], hunts["hard"]
    other, mine, yours = Matcher(easy.pack), Tracker(), Tracker()
    other.prepare(easy.target)
    hint(easy, easy.frame(2), mine)
    hint(hard, hard.frame(9), yours)
    runs.clear()
    assert other.hint(easy.frame(1), easy.target, tracker=mine).warmth >= HOT
    assert hint(hard, hard.frame(8), yours).warmth < HOT
    assert not runs


def test_a_trail_does_not_outlive_its_target_or_a_turn_of_the_phone(hunts):
    easy, tracker = hunts["easy"], Tracker()
    assert hint(easy, easy.frame(), tracker).warmth >= HOT
    assert hint(easy, easy.frame(size=(480, 640), hfov_deg=48), tracker).warmth >= HOT
    assert hint(hunts["hard"], easy.frame(size=(480, 640), hfov_deg=48), tracker).warmth == 0


@pytest.mark.parametrize("hfov_deg", [50, 78])
def test_a_tracker_learns_a_lens_that_is_not_given(easy, hfov_deg):
    tracker = Tracker()
    frame = Frame(easy.frame(2, hfov_deg=hfov_deg).pixels, None)
    assert easy.matcher.judge(frame, easy.target, tracker=tracker).accepted
    assert np.degrees(2 * np.arctan(0.5 / tracker.focal)) == pytest.approx(hfov_deg, abs=2)


@pytest.mark.parametrize("lenses_deg", [(95, 64), (64, 95)])
def test_a_lens_that_was_learnt_does_not_spoil_a_shot_through_another(easy, lenses_deg):
    tracker = Tracker()
    for hfov_deg in lenses_deg:
        for off_deg, miss in ((3, None), (11, Miss.ALMOST)):
            frame = Frame(easy.frame(off_deg, hfov_deg=hfov_deg).pixels, None)
            assert easy.matcher.judge(frame, easy.target, tracker=tracker).miss is miss
