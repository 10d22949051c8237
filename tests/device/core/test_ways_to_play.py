"""Alone, together, in rounds, at a level and at a board, as a unit's player sees them."""

import pytest

from device.core import events
from device.cues import Cue
from device.hardware import Key
from device.infer import Hint
from device.screens import model
from device.screens.intents import Do, SwitchHints
from device.screens.lcd.render import lay_out, read_aloud
from device.screens.model import Coaching
from formats.game import Level, Mode, Parting, Strictness
from hub.core import hosting, orders
from hub.rules.state import Board
from tests.device.core.table import BOTTOM, EASY, HARD, MEDIUM, OK, TOP, pack

OTHER = pack("Other board")


def reads(player):
    return read_aloud(player.sees, player.table.pack)


def host(table, order, *particulars):
    table.order(order(table.hub.ledger.hall.round.id, *particulars))


def set_out_another(table):
    table.order(orders.AddBoard(Board.of(OTHER)))
    table.order(orders.SetOut(OTHER.hash, True))
    for player in table.players:
        player.packs[OTHER.hash] = OTHER


# Alone and together


@pytest.mark.parametrize("keys", [(Key.DOWN, OK), (OK, TOP)], ids=["from the list", "from a lobby"])
def test_a_lone_visitor_is_hunting_after_two_keys(table, keys):
    red = table.switch_on()
    red.press(*keys)
    assert (type(red.sees), red.sees.choice.difficulty, red.sees.is_alone) == (model.SearchScreen, EASY, True)


def test_only_one_who_waits_alone_is_offered_a_game_alone(table):
    (red,) = table.lobby(1)
    assert "Top key: Alone" in reads(red)
    table.lobby(1)
    assert "Alone" not in reads(red)


def test_the_first_hunt_teaches_and_the_next_does_not_until_there_is_a_new_visitor(table):
    red, taught = table.switch_on(), []
    red.pick(Do.ALONE)
    for _ in range(39):
        taught.append(red.sees.coaching)
        table.wait(1)
    for warmth in (0.5, 1.0):
        red.hear(events.Hinted(red.sees.choice.target, Hint(warmth)))
        taught.append(red.sees.coaching)
    assert taught[-2] is None
    assert list(dict.fromkeys(filter(None, taught))) == list(Coaching)
    red.find()
    red.press(OK)
    assert red.sees.coaching is None
    red.hold(BOTTOM)
    assert red.sees == model.ConfirmScreen(model.Question.STOP)
    red.press(TOP)
    red.pick(Do.ALONE)
    assert red.sees.coaching is Coaching.LOOK


def test_a_team_shares_its_finds_and_clock_and_goes_on_to_the_whole_board(table):
    red, blue = table.lobby()
    red.press(BOTTOM, OK, BOTTOM)
    assert blue.sees.rules.mode is Mode.TOGETHER
    red.press(OK)
    blue.press(OK, OK)
    table.wait(5)
    red.choose(EASY)
    blue.choose(HARD)
    table.wait(60)
    red.find(EASY, MEDIUM)
    assert "Time: 1:06. 3 of 4 found." in reads(blue)
    blue.find()
    table.wait(9)
    assert reads(red).startswith("All found! Time: 1:06. The whole board, selected. Play again.")
    red.press(OK)
    table.wait(4)
    assert f"Time: 1:10. 4 of {len(pack().targets)} found." in reads(blue)


def test_a_lone_player_plays_again_from_the_second_entry(table):
    red = table.switch_on()
    red.pick(Do.ALONE)
    red.find(EASY, EASY, EASY)
    table.wait(2)
    red.press(Key.DOWN, OK)
    assert (type(red.sees), red.sees.found, red.sees.rules.whole_board) == (model.OfferScreen, 0, False)


# Rounds


def test_a_round_from_its_seating_to_the_totals_of_the_next(table):
    red, blue, *_ = (table.switch_on(has_sound=True) for _ in range(6))
    for number in (1, 2):
        table.order(hosting.SeatRound(minutes=2))
        assert f"Round {number}. 6 players. Time left: 2:00. Waiting for the host" in reads(red)
        host(table, hosting.StartRound)
        assert red.asked(events.Play)[-1].cue is Cue.START
        table.wait(1)
        for player in table.players[1:]:
            player.choose(EASY)
            player.find()
        red.choose(HARD)
        assert "Time left: 1:49. Place 6 of 6." in reads(red)
        host(table, hosting.PauseRound)
        table.wait(100)
        assert (type(red.sees), red.sees.clock_s) == (model.PausedScreen, 109)
        host(table, hosting.ResumeRound)
        red.find()
        table.wait(110)
        assert reads(red).startswith("You win! Place 1 of 6.")
        assert f"Total: {7 * number}" in reads(red)
        assert reads(blue).startswith("Red wins! Place 2 of 6.")
        assert all(one.sees.me in one.sees.in_sight for one in table.players)


def test_a_latecomer_is_told_what_they_have_joined(table):
    table.switch_on()
    table.order(hosting.SeatRound(minutes=2))
    host(table, hosting.StartRound)
    table.wait(30)
    blue = table.switch_on()
    assert "Round 1, selected" in reads(blue)
    blue.press(OK)
    assert "Time left: 1:30. It has begun." in reads(blue)
    table.wait(3)
    assert isinstance(blue.sees, model.OfferScreen)


# Levels and boards


def test_a_level_is_chosen_in_a_list_and_seen_by_all(table):
    red, blue = table.switch_on(), table.switch_on()
    red.pick(Do.LEVEL)
    red.pick(Do.PLAY)
    blue.press(OK, BOTTOM)
    blue.pick(Do.LEVEL)
    blue.press(OK, BOTTOM)
    assert "Red: Expert" in reads(blue)
    assert "Blue: Junior" in reads(red)
    red.press(OK)
    blue.press(OK, OK)
    table.wait(1)
    for player in (red, blue):
        player.press(OK)
    assert (red.sees.coaching, red.sees.can_switch_hints) == (None, False)
    blue.press(OK)
    assert blue.asked(events.Judge)[0].strictness is Strictness.RELAXED


def test_a_unit_left_lying_forgets_its_visitors_level_but_not_the_hosts(table):
    red, blue = table.switch_on(), table.switch_on()
    red.pick(Do.LEVEL)
    table.order(orders.GiveLevel("blue", Level.JUNIOR))
    table.wait(241)
    assert (red.unit.view.level, blue.unit.view.level) == (Level.STANDARD, Level.JUNIOR)


def test_a_unit_chooses_among_the_boards_that_are_out_and_fetches_its_own(table):
    red = table.switch_on()
    assert Do.BOARD not in red.sees.entries
    set_out_another(table)
    red.pick(Do.BOARD)
    assert "Board: Other board, selected" in reads(red)
    assert red.asked(events.OpenPack)[-1].pack == OTHER.hash


def test_a_table_card_leads_to_its_board_and_never_to_another(table):
    red, blue = table.switch_on(), table.switch_on()
    red.hear(events.Arrived(OTHER.hash[:12], alone=True))
    table.wait(60)
    assert red.sees == model.NoticeScreen(model.Notice.NO_BOARD)
    set_out_another(table)
    blue.drop_out()
    blue.hear(events.Arrived(OTHER.hash[:12], alone=True))
    blue.come_back()
    assert (type(blue.sees), blue.unit.view.pack) == (model.SearchScreen, OTHER.hash)


def test_a_find_is_not_shown_on_the_board_that_the_host_moves_its_finder_to(table):
    red = table.switch_on()
    red.pick(Do.ALONE)
    set_out_another(table)
    red.shoot()
    assert isinstance(red.sees, model.FoundScreen)
    table.order(hosting.SeatRound(packs=(OTHER.hash,)))
    assert (type(red.sees), red.unit.view.pack) == (model.FarewellScreen, OTHER.hash)


# At rest


def test_a_resting_unit_shows_no_picture_of_the_board_and_its_ok_plays(table):
    red, joined = table.switch_on(), set()
    red.press(Key.DOWN, Key.DOWN)
    table.wait(30)
    for _ in range(40):
        table.wait(0.12)
        joined.add(red.sees.joined)
    assert joined >= {0, model.JOINING_STEPS}
    marks = lay_out(red.sees, table.pack, "en").marks
    assert [mark.target for mark in marks if hasattr(mark, "target")] == [None]
    red.press(OK)
    assert isinstance(red.sees, model.LobbyScreen)


def test_a_unit_does_not_rest_while_somebody_waits_for_company(table):
    red = table.switch_on()
    table.lobby(1)
    table.wait(40)
    assert red.sees.joined is None


# Nobody is left wondering


def test_a_game_that_closed_while_all_were_away_shows_why_and_its_scores_until_dismissed(table):
    red, blue = table.start(HARD, EASY)
    red.find()
    table.wait(1000)
    blue.boot()
    table.wait(2)
    assert reads(blue).startswith(
        "Room closed. Nobody played for a while. Red: 7 points, 1 found. Blue (you)"
    )
    blue.press(OK)
    assert (type(blue.sees), type(red.sees)) == (model.RoomsScreen, model.FarewellScreen)


def test_a_result_that_was_left_lying_gives_way_to_the_invitation(table):
    red = table.switch_on()
    red.pick(Do.ALONE)
    red.find(EASY, EASY, EASY)
    table.wait(250)
    assert red.sees.why is Parting.IDLE
    table.wait(250)
    assert red.sees.joined is not None


def test_a_player_whom_the_operator_removes_is_told_whatever_their_thumb_does(table):
    red, _, _ = table.start(EASY, HARD, EASY)
    table.order(orders.RemovePlayer(red.unit.view.stage.room, "red"))
    red.press(Key.SHUTTER)
    table.wait(60)
    assert (red.sees.why, len(red.sees.seats)) == (Parting.REMOVED, 3)


def test_the_fifth_of_five_is_told_that_a_room_holds_four(table):
    *_, fifth = table.lobby(5)
    assert "Room 1 is full: a room holds 4." in reads(fifth)


def test_nobody_can_start_against_a_page_that_has_just_closed(table):
    red, blue = table.lobby()
    for player in (red, blue):
        player.press(OK)
    assert red.sees.can_start
    blue.hear(events.Left())
    assert not red.sees.can_start


def test_hints_can_be_had_in_mid_game(table):
    red, blue = table.start(EASY, HARD)
    red.tap(SwitchHints(True))
    blue.find()
    blue.press(TOP, OK)
    assert None not in (red.sees.warmth, blue.sees.warmth)
