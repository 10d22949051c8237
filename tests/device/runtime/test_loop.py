"""The loop with its real threads and the real matcher."""

import threading

import cv2
import pytest

from device.capture.guard import CameraStuck
from device.core import events
from device.core import unit as core
from device.faults import Code, Fault
from device.hardware import Frame, Key
from device.infer import Matcher
from device.runtime import judge, loop
from device.screens import model
from device.screens.model import FaultScreen, OfferScreen, SearchScreen, Shutter, Task, Trend
from formats.game import Miss
from system.watchdog import Watchdog
from tests.device.runtime.rig import GREY, Rig, right_photo
from tests.support.servers import wait_for

OK, TOP, BOTTOM = Key.PRESS, Key.KEY1, Key.KEY3


class CountingWatchdog(Watchdog):
    def __init__(self):
        super().__init__()
        self.is_ready, self.feeds, self.feeders = False, 0, set()

    def ready(self):
        self.is_ready = True

    def feed(self, _now_s):
        self.feeds += 1
        self.feeders.add(threading.current_thread())

    def wait_for_ticks(self, count):
        feeds = self.feeds
        wait_for(lambda: self.feeds >= feeds + count)


@pytest.fixture
def watchdog(monkeypatch):
    monkeypatch.setattr(loop, "SETTLING_S", 0)  # A quick test and a slow one take the same path.
    return CountingWatchdog()


@pytest.fixture
def solo(tmp_path, watchdog):
    with Rig().with_loop(tmp_path, profile={"alone_only": True}, watchdog=watchdog) as rig:
        rig.sees(OfferScreen)
        yield rig


def hunt(rig):
    rig.press(OK)
    return rig.sees(SearchScreen).choice.target


def test_a_game_alone_is_judged_by_the_matcher_with_hints_and_no_hub(solo):
    target = hunt(solo)
    solo.press(OK)
    assert wait_for(lambda: solo.loop.screen.miss) in Miss
    solo.point_at(right_photo(target))
    wait_for(lambda: solo.loop.screen.warmth.trend is Trend.HOT)
    solo.sees(SearchScreen, shutter=Shutter.ARMED)
    solo.press(OK)
    assert solo.sees(model.FoundScreen).choice.target == target


def test_a_view_that_changes_tells_the_core_that_its_player_walks(solo, monkeypatch):
    heard, step = [], core.Unit.step
    monkeypatch.setattr(core.Unit, "step", lambda *call: heard.append(call[1]) or step(*call))
    target = hunt(solo)
    solo.point_at(GREY)
    samples = solo.board.samples
    wait_for(lambda: solo.board.samples > samples)
    assert events.Moved() not in heard
    solo.point_at(right_photo(target))
    wait_for(lambda: events.Moved() in heard)


def test_the_shot_is_the_sharpest_of_the_last_frames(solo, monkeypatch):
    sharp = right_photo(hunt(solo))
    shaken = Frame(cv2.blur(sharp.pixels, (31, 31)), sharp.hfov_deg)
    monkeypatch.setattr(judge.CameraFeed, "around", lambda *_: [shaken, sharp, shaken])
    solo.press(OK)
    solo.sees(model.FoundScreen)


def test_an_unchanged_screen_is_not_redrawn_and_takes_no_frames(solo, watchdog):
    def at_rest():
        before = solo.panel.shown, solo.camera.captures
        watchdog.wait_for_ticks(5)
        return (solo.panel.shown, solo.camera.captures) == before

    wait_for(lambda: solo.camera.is_open)
    assert wait_for(at_rest)


def test_only_the_main_loop_feeds_the_watchdog(solo, watchdog):
    hunt(solo)
    watchdog.wait_for_ticks(3)
    assert (watchdog.is_ready, watchdog.feeders) == (True, {solo.thread})


def test_the_viewfinder_moves_on_while_a_shot_is_judged(solo, monkeypatch):
    release = threading.Event()
    real = Matcher.judge
    monkeypatch.setattr(Matcher, "judge", lambda *arguments: release.wait() and real(*arguments))
    hunt(solo)
    solo.press(OK)
    solo.sees(SearchScreen, shutter=Shutter.JUDGING)
    shown = solo.panel.shown
    wait_for(lambda: solo.panel.shown > shown + 3)
    assert solo.loop.screen.shutter is Shutter.JUDGING
    release.set()
    wait_for(lambda: solo.loop.screen.miss)


def test_a_shot_goes_before_a_waiting_hint(solo, watchdog, monkeypatch):
    calls, release = [], threading.Event()
    hint, verdict = Matcher.hint, Matcher.judge
    monkeypatch.setattr(
        Matcher, "hint", lambda *given: calls.append("hint") or (release.wait() and hint(*given))
    )
    monkeypatch.setattr(Matcher, "judge", lambda *given: calls.append("shot") or verdict(*given))
    hunt(solo)
    wait_for(lambda: calls)
    watchdog.wait_for_ticks(8)  # More hints are asked for meanwhile.
    solo.press(OK)
    solo.sees(SearchScreen, shutter=Shutter.JUDGING)
    release.set()
    wait_for(lambda: len(calls) > 1)
    assert calls[:2] == ["hint", "shot"]


def test_a_camera_fault_is_a_screen_until_the_camera_is_back(solo):
    hunt(solo)
    solo.camera.frame = Fault(Code.CAMERA_STALLED, "no frame came in time")
    solo.sees(FaultScreen, code=Code.CAMERA_STALLED, dismissible=False)
    solo.camera.frame = GREY
    solo.sees(SearchScreen)


def test_a_missing_camera_shows_at_the_start(tmp_path):
    rig = Rig()
    rig.camera.frame = Fault(Code.NO_CAMERA)
    with rig.with_loop(tmp_path, profile={"alone_only": True}):
        rig.sees(FaultScreen, code=Code.NO_CAMERA)
        assert "E12" in rig.loop.reading


def test_a_stuck_camera_ends_the_loop_for_a_restart(solo):
    hunt(solo)
    solo.camera.frame = CameraStuck(Code.CAMERA_STALLED)
    assert wait_for(lambda: solo.error).code is Code.CAMERA_STALLED


def test_a_stuck_matcher_ends_the_loop_for_a_restart(solo, monkeypatch):
    release = threading.Event()
    hunt(solo)
    monkeypatch.setattr(Matcher, "hint", lambda *_: release.wait())
    monkeypatch.setattr(judge, "STUCK_AFTER_S", 1.0)
    monkeypatch.setattr(judge, "FRAME_WAIT_S", 0.0)
    assert wait_for(lambda: solo.error).code is Code.MATCHER_FAILED
    release.set()


def test_a_matcher_that_fails_is_a_fault_and_then_the_viewfinder_again(solo, monkeypatch):
    monkeypatch.setattr(Matcher, "judge", lambda *_: 1 / 0)
    hunt(solo)
    solo.press(OK)
    solo.sees(FaultScreen, code=Code.MATCHER_FAILED)
    solo.press(OK)
    solo.sees(SearchScreen, shutter=Shutter.ARMED)


@pytest.mark.parametrize(("module", "name"), [(core.SoloGame, "do"), (loop, "render")])
def test_even_a_crash_ends_on_a_screen_with_a_way_out(solo, monkeypatch, module, name):
    def crash_once(*_):
        monkeypatch.undo()
        raise KeyError

    monkeypatch.setattr(module, name, crash_once)
    solo.press(Key.RIGHT)
    solo.sees(FaultScreen, code=Code.CRASHED, detail="KeyError")
    solo.press(OK)
    solo.sees(OfferScreen)


def test_a_silent_battery_is_reported_once(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "VITALS_EVERY_S", 0.0)
    rig = Rig()
    rig.board.battery = Fault(Code.BATTERY_UNREADABLE)
    with rig.with_loop(tmp_path):
        rig.sees(FaultScreen, code=Code.BATTERY_UNREADABLE)
        rig.press(OK)
        samples = rig.board.samples
        wait_for(lambda: rig.board.samples > samples + 3)
        assert rig.loop.screen == model.PairMeScreen()


def test_an_idle_unit_dims_and_closes_its_camera(tmp_path):
    with Rig().with_loop(tmp_path, profile={"dim_after_s": 0.3}) as rig:
        wait_for(lambda: rig.panel.brightness == core.DIM and rig.camera.captures and not rig.camera.is_open)
        captures = rig.camera.captures
        wait_for(lambda: rig.press(Key.UP) or rig.camera.captures > captures)


def test_switching_off_says_goodbye_first(tmp_path):
    with Rig().with_loop(tmp_path) as rig:
        rig.sees(model.PairMeScreen)
        rig.hold(BOTTOM)
        rig.press(TOP)
        wait_for(lambda: rig.board.off)
        rig.sees(model.GoodbyeScreen)


def test_the_self_tests_measure_the_real_matcher_and_the_real_focus(tmp_path):
    with Rig().with_loop(tmp_path) as rig:
        rig.sees(model.PairMeScreen)
        rig.open_task(Task.CAMERA, pin="")
        sharp = rig.camera.frame = right_photo("cat")
        best = wait_for(lambda: rig.sees(model.CameraTestScreen).focus)
        rig.camera.frame = Frame(cv2.blur(sharp.pixels, (7, 7)), None)
        wait_for(lambda: rig.loop.screen.focus < best / 2)
        rig.press(TOP, *[Key.DOWN] * 3, OK)
        rig.sees(model.ReportScreen, task=Task.SPEED)
        assert float(wait_for(lambda: rig.loop.screen.findings[0].value)) > 0


def test_stopping_leaves_no_thread_and_closes_the_camera(tmp_path):
    before = set(threading.enumerate())
    with Rig().with_loop(tmp_path, profile={"alone_only": True}) as rig:
        rig.sees(OfferScreen)
        hunt(rig)
    assert (set(threading.enumerate()) - before, rig.camera.is_open, rig.error) == (set(), False, None)
