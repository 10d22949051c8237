"""What a unit plays, and when it keeps quiet."""

import pytest

from device.core import events
from device.cues import NOTES, Cue
from device.screens import model
from device.screens.intents import Do
from device.verdict import Hint
from formats.switches import Switches
from hub.core import orders
from tests.device.core.table import EASY, MEDIUM, Table


@pytest.fixture
def table():
    return Table(has_sound=True)


def heard(player):
    """Since it was last asked."""
    cues = [play.cue for play in player.asked(events.Play) if play.audible]
    player.effects = [effect for effect in player.effects if not isinstance(effect, events.Play)]
    return cues


def test_no_two_cues_have_the_same_tune_or_rhythm_and_none_is_long():
    rhythms = {tuple((bool(hz), ms) for hz, ms in NOTES[cue]) for cue in Cue}
    assert len(rhythms) == len({tuple(hz for hz, _ in NOTES[cue]) for cue in Cue}) == len(Cue)
    assert max(sum(ms for _, ms in rhythm) for rhythm in rhythms) <= 1500


def test_a_game_from_the_start_through_sudden_death_to_the_result(table):
    red, blue, yellow = table.start(EASY, MEDIUM, EASY)
    assert heard(red) == heard(blue) == heard(yellow) == [Cue.START]
    blue.miss()
    assert heard(blue) == [Cue.SHUTTER, Cue.MISS]
    table.wait(1)
    blue.find(MEDIUM)
    assert heard(blue) == [Cue.SHUTTER, Cue.FIND] * 2
    red.find(EASY)
    assert heard(blue) == []
    red.choose(EASY)
    red.find()
    assert heard(blue) == heard(yellow) == [Cue.RIVAL]
    assert heard(red) == [Cue.SHUTTER, Cue.FIND] * 3
    red.choose(EASY)
    red.find()
    assert heard(red) == [Cue.SHUTTER, Cue.FIND, Cue.SUDDEN_DEATH]
    assert heard(blue) == heard(yellow) == [Cue.SUDDEN_DEATH]
    table.wait(1)
    blue.shoot()
    assert heard(blue) == [Cue.SHUTTER, Cue.FIND, Cue.RESULT]
    assert heard(red) == heard(yellow) == [Cue.RESULT]


def test_a_unit_that_restarts_does_not_play_old_news(table):
    red, _ = table.start(EASY, EASY)
    heard(red)
    red.boot()
    table.wait(2)
    assert isinstance(red.sees, model.SearchScreen)
    assert heard(red) == []


def test_a_unit_with_no_piezo_plays_nothing_and_offers_no_switch():
    table = Table()
    assert Do.MUTE not in table.switch_on().sees.entries
    red, _ = table.start(EASY, EASY)
    red.find()
    assert red.asked(events.Play | events.SetTick) == []


def test_the_tick_quickens_with_the_warmth_and_stops_with_the_hunt(table):
    red, blue = table.start(EASY, EASY, hints=["red"])
    for warmth in (0.0, 0.2, 0.5, 1.0):
        red.hear(events.Hinted(red.sees.choice.target, Hint(warmth)))
    red.find()
    slow, middling, quick, stopped = (tick.every_s for tick in red.asked(events.SetTick))
    assert slow > 1.5 * middling > 3 * quick
    assert stopped is None
    assert blue.asked(events.SetTick) == []


def test_a_player_mutes_their_own_unit(table):
    red = table.switch_on()
    red.pick(Do.MUTE)
    assert red.sees.entries[red.sees.selected] is Do.UNMUTE
    red.pick(Do.ALONE)
    red.hear(events.Hinted(red.sees.choice.target, Hint(1.0)))
    red.find()
    assert heard(red) == red.asked(events.SetTick) == []


def test_the_operator_silences_the_venue_at_once_and_it_outlasts_a_restart(table):
    red, _ = table.start(EASY, EASY, hints=["red"])
    red.hear(events.Hinted(red.sees.choice.target, Hint(1.0)))
    table.order(orders.SetSwitches(Switches(sound_allowed=False)))
    assert red.asked(events.SetTick)[-1].every_s is None
    table.start_hub()
    table.wait(2)
    heard(red)
    red.find()
    assert red.asked(events.Play) == [events.Play(cue, audible=False) for cue in (Cue.SHUTTER, Cue.FIND)]


def test_the_self_test_plays_every_cue_even_in_a_silenced_venue(table):
    red = table.switch_on()
    table.order(orders.SetSwitches(Switches(sound_allowed=False)))
    red.open_task(model.Task.SOUND)
    table.wait(15)
    assert heard(red) == list(Cue)
