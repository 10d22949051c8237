"""A visitor's own language, and what they are told of their finds."""

from device.hardware import Key
from device.screens import model
from device.screens.intents import Do
from formats.pack import Label
from tests.device.core.table import BOTTOM, EASY, HARD, OK, TOP, Table

CAPTIONED = (Label(caption="Painted in 1889."),)


def test_one_room_mixes_languages():
    table = Table(languages=("fr", "en", "de"))
    red, blue = table.switch_on(), table.switch_on()
    blue.pick(Do.LANGUAGE)
    blue.press(OK)
    for player in (red, blue):
        player.pick(Do.PLAY)
    assert len(red.sees.seats) == 2
    assert (red.unit.language, blue.unit.language) == ("fr", "de")


def test_a_unit_that_is_left_lying_is_ready_for_the_next_visitor():
    table = Table(languages=("fr", "de"), has_sound=True)
    red = table.switch_on()
    red.pick(Do.LANGUAGE)
    red.pick(Do.MUTE)
    table.wait(230)
    assert (red.unit.language, Do.UNMUTE in red.sees.entries) == ("de", True)
    table.wait(20)
    assert (red.unit.language, Do.UNMUTE in red.sees.entries) == ("fr", False)


def test_a_caption_costs_no_time_and_stays_within_reach_while_choosing():
    waits = []
    for labels in ((), CAPTIONED):
        table = Table(labels=labels)
        red, _ = table.start(EASY, EASY)
        found, found_s = red.sees.choice.target, table.now_s
        red.shoot()
        while not isinstance(red.sees, model.OfferScreen):
            table.wait(0.1)
        waits.append(table.now_s - found_s)
        assert red.sees.to_read == (found if labels else None)
    assert waits[0] == waits[1]

    red.press(BOTTOM)
    assert red.sees == model.ReadingScreen(found)
    red.press(OK)
    red.choose(HARD)
    red.press(TOP)
    assert red.sees.to_read is None


def test_the_end_of_the_game_does_not_wait_for_a_reader():
    table = Table(labels=CAPTIONED)
    red, blue = table.start(EASY, EASY)
    red.find()
    red.press(BOTTOM)
    blue.find(EASY, EASY, EASY)
    assert isinstance(red.sees, model.ResultScreen)


def test_the_result_leads_through_each_players_finds():
    table = Table(labels=CAPTIONED)
    red, blue = table.start(HARD, EASY)
    hard = red.sees.choice.target
    red.find()
    blue.find(EASY, EASY, EASY)
    red.press(TOP)
    read = []
    while isinstance(red.sees, model.ReadingScreen):
        read.append((red.sees.finder.name, red.sees.target))
        red.press(Key.DOWN)
        assert red.sees.page == 1
        red.press(OK)
    assert [name for name, _ in read] == ["Blue"] * 4 + ["Red"]
    assert read[-1][1] == hard
    assert isinstance(red.sees, model.ResultScreen)


def test_with_no_hub_too_a_caption_is_within_reach_while_choosing():
    red = Table(labels=CAPTIONED).switch_on(unit=None, alone_only=True)
    red.press(OK)
    found = red.sees.choice.target
    red.find()
    red.press(BOTTOM)
    assert red.sees == model.ReadingScreen(found)
    red.press(OK)
    assert isinstance(red.sees, model.OfferScreen)
