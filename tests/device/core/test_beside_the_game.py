"""A game with no hub, pairing, the battery, dimming and switching off."""

import pytest

from device.ble.events import Compare, Failed, Paired, Searching
from device.core import events
from device.core.events import PowerOff, Vitals
from device.core.unit import DIM
from device.faults import Code, Fault
from device.screens import model
from device.screens.model import ConfirmScreen, FaultScreen, NoticeScreen, OfferScreen, Question, SearchScreen
from formats.pairing.wire import Setback
from tests.device.core.table import BOTTOM, EASY, HARD, MEDIUM, OK, TOP, commands, pack

LOW_BATTERY = NoticeScreen(model.Notice.LOW_BATTERY)


def test_with_no_hub_a_unit_plays_alone_against_the_clock_and_on_to_the_whole_board(table):
    table.kill_hub()
    red = table.switch_on()
    red.press(OK)
    assert [choice.difficulty for choice in red.sees.choices] == [EASY, MEDIUM, HARD]
    table.wait(9)
    red.choose(HARD)
    table.wait(20)
    red.find(EASY, EASY, MEDIUM)
    table.wait(30)
    assert (str(red.sees.headline), red.sees.clock_s, red.sees.found) == ("All found!", 26, 4)
    red.press(OK)
    while isinstance(red.sees, OfferScreen):
        red.press(OK)
        red.find()
    table.wait(2)
    assert (sorted(red.sees.me.found), red.sees.can_go_on) == (sorted(pack().targets), False)
    assert red.sees.clock_s == 26 + 2 * (len(pack().targets) - 5)
    red.press(OK)
    assert (red.sees.found, red.sees.clock_s, red.sees.rules.finds_to_end) == (0, 0, 4)
    assert not any(map(commands, red.sent))


def test_with_no_hub_every_picture_comes_round_and_the_cross_never_waits(table):
    red = table.switch_on(unit=None, alone_only=True)
    hunted = set()
    for difficulty in [EASY, MEDIUM, HARD] * 6:
        red.choose(difficulty)
        hunted.add(red.sees.choice.target)
        red.press(TOP)
    assert hunted == set(pack().targets)


def test_hints_can_be_switched_off_with_no_hub(table):
    red = table.switch_on(unit=None, alone_only=True)
    red.press(TOP, OK)
    assert (red.sees.warmth, red.asked(events.AskHint)) == (None, [])


def test_a_unit_that_only_plays_alone_has_no_way_out_of_it(table):
    red = table.switch_on(unit=None, alone_only=True)
    red.hold(BOTTOM)
    red.hold(TOP)
    table.wait(300)
    assert isinstance(red.sees, OfferScreen)


def test_a_game_with_no_hub_that_is_left_lying_goes_back_to_the_room_list(table):
    table.kill_hub()
    red = table.switch_on()
    red.press(OK, OK)
    table.start_hub()
    table.wait(230)
    assert isinstance(red.sees, SearchScreen)
    table.wait(10)
    assert (type(red.sees), red.sees.selected) == (model.RoomsScreen, 0)


def test_a_game_that_comes_back_takes_over_from_one_with_no_hub(table):
    red, _ = table.start(HARD, EASY)
    target = red.sees.choice.target
    table.kill_hub()
    red.press(OK)
    assert isinstance(red.sees, model.HubLostScreen)
    table.wait(60)
    red.press(OK)
    assert isinstance(red.sees, OfferScreen)
    table.start_hub()
    assert red.sees.choice.target == target


def test_a_held_key_and_a_yes_switch_off_outside_a_game(table):
    red = table.switch_on()
    red.hold(BOTTOM)
    assert red.sees == ConfirmScreen(Question.POWER_OFF)
    red.press(TOP)
    assert (red.sees, red.asked(PowerOff)) == (model.GoodbyeScreen(), [])
    table.wait(10)
    assert red.asked(PowerOff) == [PowerOff()]


def test_in_a_game_the_same_hold_only_asks_about_leaving(table):
    red, _ = table.start(HARD, EASY)
    before = red.sees
    red.hold(BOTTOM)
    assert red.sees == ConfirmScreen(Question.LEAVE)
    red.press(OK)
    assert red.sees == before


def test_a_hold_that_began_on_another_screen_does_nothing_more(table):
    table.kill_hub()
    red = table.switch_on()
    red.press(OK)
    red.hold(BOTTOM)
    assert isinstance(red.sees, model.HubLostScreen)


def test_a_system_that_does_not_shut_down_is_a_fault(table):
    red = table.switch_on()
    red.hold(BOTTOM)
    red.press(TOP)
    table.wait(40)
    assert red.sees.code is Code.POWER_OFF_FAILED
    red.press(OK)
    assert isinstance(red.sees, model.RoomsScreen)


def test_a_low_battery_warns_now_and_then(table):
    red = table.switch_on()
    red.hear(Vitals(16, None))
    assert red.sees.battery_percent == 16
    red.hear(Vitals(15, None))
    assert red.sees == LOW_BATTERY
    table.wait(179)
    assert red.sees != LOW_BATTERY
    table.wait(1)
    assert red.sees == LOW_BATTERY


@pytest.mark.parametrize(
    ("event", "later"),
    [
        (Vitals(9, None), LOW_BATTERY),
        (events.Faulted(Code.BATTERY_UNREADABLE), FaultScreen(Code.BATTERY_UNREADABLE, dismissible=True)),
    ],
)
def test_news_of_the_battery_waits_until_the_hunt_is_over(table, event, later):
    red, _ = table.start(HARD, EASY)
    red.hear(event)
    assert red.sees.battery_low == (later == LOW_BATTERY)
    red.find()
    assert red.sees == later


@pytest.mark.parametrize(
    ("readings", "on_charger", "off"),
    [([3, 3, 3], False, True), ([3, 3, 9, 3], False, False), ([0] * 5, True, False)],
)
def test_an_empty_battery_shuts_down_cleanly_even_in_a_game(table, readings, on_charger, off):
    red, _ = table.start(HARD, EASY)
    for percent in readings:
        red.hear(Vitals(percent, None, on_charger))
    assert (red.sees == FaultScreen(Code.BATTERY_EMPTY)) == off
    table.wait(5)
    assert bool(red.asked(PowerOff)) == off


def test_the_screen_dims_when_idle_and_a_key_or_a_friend_wakes_it(table):
    red, blue = table.switch_on(dim_after_s=20), table.switch_on()
    table.wait(19)
    assert red.unit.brightness == 1
    table.wait(1)
    assert red.unit.brightness == DIM
    red.join()
    assert red.unit.brightness == 1
    table.wait(20)
    assert red.unit.brightness == DIM
    blue.join()
    assert red.unit.brightness == 1


def test_a_long_hunt_never_dims(table):
    red, _ = table.start(HARD, EASY)
    table.wait(150)
    assert red.unit.brightness == 1


def test_a_player_whose_camera_fails_is_no_longer_ready(table):
    red, blue = table.lobby()
    red.press(OK)
    red.hear(events.CameraFailed(Code.CAMERA_STALLED))
    assert (red.sees.code, blue.sees.seats[0].ready) == (Code.CAMERA_STALLED, False)


def test_a_spare_shows_pair_me_then_the_code_and_starts_afresh_once_paired(table):
    spare = table.switch_on(unit=None, pin=None)
    assert spare.sees == model.PairMeScreen()
    spare.hear(Compare("123456"))
    spare.press(OK)
    assert spare.asked(events.AnswerPairing) == []  # Too soon to have read it.
    table.wait(1)
    spare.press(OK, OK)
    assert spare.sees == model.PairCodeScreen("123456", confirmed=True)
    assert spare.asked(events.AnswerPairing) == [events.AnswerPairing("123456", same=True)]
    spare.hear(Paired(settings=None))
    assert spare.effects[-1] == events.Reload()


def test_a_code_that_differs_is_refused_and_the_search_goes_on(table):
    spare = table.switch_on(unit=None, pin=None)
    spare.press(OK, OK)  # Even from a game alone.
    spare.hear(Compare("123456"))
    table.wait(1)
    spare.press(TOP)
    assert spare.effects[-1] == events.AnswerPairing("123456", same=False)
    spare.hear(Searching(Setback.REJECTED))
    assert spare.sees == model.PairMeScreen(Setback.REJECTED)


def test_a_spare_with_no_bluetooth_says_so(table):
    spare = table.switch_on(unit=None, pin=None)
    spare.hear(Failed(Fault(Code.NO_BLUETOOTH, "blocked")))
    assert (spare.sees.code, spare.sees.detail) == (Code.NO_BLUETOOTH, "blocked")
