from random import Random

import pytest

from device.core import events
from device.core.events import ForgetHub, TurnCamera
from device.faults import Code
from device.hardware import Held, Key
from device.infer import Hint, Step, Verdict
from device.screens import model
from device.screens.lcd.render import lay_out
from device.screens.model import Fact, Finding, MenuScreen, PinScreen, Task
from formats.game import Miss
from formats.messages import InRoom
from formats.version import VERSION
from tests.device.core.table import BOTTOM, EASY, HARD, OK, PIN, TOP, Table, pack


@pytest.fixture
def red(table):
    return table.switch_on()


def test_the_menu_opens_to_the_pin_alone(red):
    red.hold(TOP)
    red.enter_pin("2070")
    assert red.sees == PinScreen(4, wrong=True)
    red.enter_pin(PIN)
    assert red.sees == MenuScreen(tuple(task for task in Task if task is not Task.SOUND))  # It has no piezo.
    red.press(TOP)
    red.hold(TOP)
    assert red.sees == PinScreen(4)


def test_a_digit_of_the_pin_can_be_taken_back(red):
    red.hold(TOP)
    red.enter_pin("29")
    red.press(Key.LEFT)
    red.enter_pin(PIN[1:])
    assert isinstance(red.sees, MenuScreen)


def test_three_wrong_pins_lock_the_menu_even_if_it_is_closed_between(table, red):
    for _ in range(3):
        red.hold(TOP)
        red.enter_pin("0000")
        red.press(TOP)
    red.hold(TOP)
    red.enter_pin(PIN)
    assert red.sees.locked_for_s == 30
    table.wait(30)
    red.enter_pin(PIN)
    assert isinstance(red.sees, MenuScreen)


def test_the_menu_is_out_of_reach_in_a_room(table):
    red, _ = table.lobby()
    red.hold(TOP)
    assert isinstance(red.sees, model.LobbyScreen)


def test_the_menu_is_in_reach_with_no_camera_and_no_hub(table, red):
    table.kill_hub()
    red.hear(events.CameraFailed(Code.NO_CAMERA))
    red.open_task(Task.CAMERA)
    assert red.sees.code is Code.NO_CAMERA
    red.press(TOP)
    red.open_task(Task.NETWORK)
    assert [finding.passed for finding in red.sees.findings] == [False, True, False]


def test_a_unit_with_no_pin_can_be_tested_but_not_changed(table):
    spare = table.switch_on(unit=None, pin=None)
    spare.hold(TOP)
    assert not {Task.FORGET, Task.RESET} & set(spare.sees.tasks)
    spare.press(OK, BOTTOM, OK)
    assert (type(spare.sees), spare.asked(TurnCamera)) == (model.CameraTestScreen, [])


def test_a_rotation_is_tried_and_kept_only_if_saved(table, red):
    red.open_task(Task.CAMERA)
    red.press(BOTTOM, OK, BOTTOM)
    table.wait(240)
    assert red.asked(TurnCamera) == [
        TurnCamera(90),
        TurnCamera(90, keep=True),
        TurnCamera(180),
        TurnCamera(90),
    ]


def test_the_focus_aid_remembers_the_best_so_far(red):
    red.open_task(Task.CAMERA)
    for sharpness in (20, 70, 40):
        red.hear(events.FocusMeasured(sharpness))
    assert (red.sees.focus, red.sees.best_focus, red.unit.wants_frames) == (40, 70, True)


def test_the_display_test_shows_each_pattern(red):
    red.open_task(Task.DISPLAY)
    for pattern in model.Pattern:
        assert red.sees.pattern is pattern
        red.press(OK)
    assert isinstance(red.sees, MenuScreen)


def test_the_key_test_tells_all_nine_apart(table, red):
    red.open_task(Task.KEYS)
    for count, key in enumerate(Key, 1):
        red.press(key)
        assert (key in red.sees.pressed, len(red.sees.pressed), red.sees.passed) == (True, count, count >= 8)
    table.wait(2)
    assert isinstance(red.sees, MenuScreen)


def test_the_key_test_ends_even_if_no_key_works(table, red):
    red.open_task(Task.KEYS)
    table.wait(10)
    assert isinstance(red.sees, MenuScreen)


@pytest.mark.parametrize(("verdict_ms", "passed"), [(180.4, True), (1500, False)])
def test_the_speed_test_reports_the_time_of_a_verdict(red, verdict_ms, passed):
    red.open_task(Task.SPEED)
    red.hear(events.SpeedMeasured(verdict_ms))
    assert len(red.asked(events.MeasureSpeed)) == 1
    assert red.sees.findings == (Finding(Fact.VERDICT, str(round(verdict_ms)), passed),)


def test_the_network_test_follows_the_signal(red):
    red.open_task(Task.NETWORK)
    red.hear(events.Vitals(None, -52))
    assert [finding.passed for finding in red.sees.findings] == [True, True, True]
    red.hear(events.Vitals(None, -85))
    assert red.sees.findings[0] == Finding(Fact.WIFI, "-85", False)


def test_a_failed_bluetooth_test_gives_its_code_and_cause(red):
    red.open_task(Task.BLUETOOTH)
    red.hear(events.BluetoothTested("no adapter"))
    assert (red.sees.code, red.sees.detail) == (Code.NO_BLUETOOTH, "no adapter")


def test_about_gives_the_name_and_the_version(red):
    red.open_task(Task.ABOUT)
    assert {Finding(Fact.NAME, "Red"), Finding(Fact.VERSION, VERSION)} <= set(red.sees.findings)


def failures_in_the_console(table):
    return table.hub.ledger.options.checks[pack().hash].failed


def test_checking_the_board_walks_every_target_with_hints_and_tells_the_console(table, red):
    red.open_task(Task.BOARD)
    for number, target in enumerate(pack().targets, 1):
        assert (red.sees.choice.target, red.sees.checking) == (target, (number, 18))
        assert red.sees.warmth is not None
        if target in ("easy2", "hard6"):
            red.press(TOP)
        else:
            red.find()
    assert failures_in_the_console(table) == ("easy2", "hard6")
    assert [finding.value or finding.fact for finding in red.sees.findings] == [
        "16",
        "2",
        "easy2",
        "hard6",
        "reported",
    ]


def check_the_board(player, failing):
    player.open_task(Task.BOARD)
    for target in pack().targets:
        if target == failing:
            player.press(TOP)
        else:
            player.find()


def test_a_check_cut_short_says_so_and_leaves_the_consoles_report_alone(table, red):
    check_the_board(red, failing="hard6")
    red.press(OK)
    red.open_task(Task.BOARD)
    red.press(TOP)
    red.hold(BOTTOM)
    assert red.sees.findings[-2:] == (Finding(Fact.NAME, "easy1"), Finding(Fact.CUT_SHORT))
    red.press(OK, TOP)
    table.wait(2)
    assert failures_in_the_console(table) == ("hard6",)


def test_a_check_is_reported_when_the_hub_is_back(table, red):
    table.kill_hub()
    check_the_board(red, failing="easy1")
    assert red.sees.findings[-1] == Finding(Fact.REPORTING)
    table.wait(100)
    table.start_hub()
    assert failures_in_the_console(table) == ("easy1",)


@pytest.mark.parametrize(("key", "forgets"), [(TOP, False), (OK, False), (BOTTOM, True)])
def test_the_hub_is_forgotten_only_on_a_yes_that_is_not_the_way_back(red, key, forgets):
    red.open_task(Task.FORGET)
    red.press(key)
    assert bool(red.asked(ForgetHub)) == forgets


@pytest.mark.parametrize(("key", "resets"), [(TOP, False), (OK, False), (BOTTOM, True)])
def test_a_factory_reset_needs_the_same_yes_and_no_hub(table, red, key, resets):
    table.kill_hub()
    table.wait(20)
    red.open_task(Task.RESET)
    red.press(key, key)
    assert len(red.asked(events.FactoryReset)) == resets


def mash(table, player, random):
    key = random.choice(list(Key))
    player.press(key)
    if random.random() < 0.12:
        table.wait(1.5)
        player.hear(Held(key))
    for shot in player.asked(events.Judge)[:1]:
        verdict = random.choice([Verdict(None, 1.0), Verdict(random.choice(list(Miss)), step=Step.UP), None])
        player.hear(events.Judged(shot.ticket, verdict))
        player.effects.remove(shot)
    if isinstance(player.sees, model.SearchScreen):
        player.hear(events.Hinted(player.sees.choice.target, Hint(random.random())))


def test_mashing_the_keys_crashes_nothing_and_changes_no_setting():
    seen = set()
    for seed in range(6):
        table, random = Table(seed), Random(seed)
        players = table.start(EASY, HARD, EASY) if seed % 2 else [table.switch_on() for _ in range(3)]
        players = [*players, table.switch_on(unit=None, pin=None)]
        for _ in range(1200):
            mash(table, player := random.choice(players), random)
            table.wait(random.choice([0, 0, 0.1, 0.5]))
            seen.add(type(screen := player.sees))
            assert not any(line.cut for line in lay_out(screen, pack(), "en").lines), f"seed {seed}"
            assert player.asked(ForgetHub | TurnCamera) == [], f"seed {seed}"
            assert not (player.profile.pin and isinstance(screen, MenuScreen)), f"seed {seed}"
            if isinstance(screen, model.GoodbyeScreen):
                assert not isinstance(getattr(player.unit.view, "stage", None), InRoom), f"seed {seed}"
                player.boot()
            player.effects[:] = player.asked(events.Judge)
    assert seen >= {PinScreen, model.LobbyScreen, model.FoundScreen, model.ResultScreen, model.GoodbyeScreen}
