"""Playing together, and alone."""

import pytest

from formats import messages as m
from formats.game import TOGETHER, Ending, Mode
from formats.messages import Outcome
from hub.core import orders
from tests.hub.table import EASY, HARD, Table, board


def test_a_lone_visitor_is_hunting_with_hints_after_two_commands(table):
    red = table.players["red"]
    red.alone()
    red.choose(EASY)
    assert (type(red.sees), red.sees.hints, red.view.rules) == (m.Hunt, True, TOGETHER)


def test_whoever_waits_alone_in_a_lobby_can_play_alone_instead(table):
    (red,) = table.lobby(1)
    assert red.send(m.Alone("another-room")) is Outcome.STALE
    assert red.alone() is Outcome.DONE
    assert (type(red.sees), len(table.hub.ledger.hall.rooms)) == (m.Offer, 1)
    assert red.alone() is Outcome.STALE


def test_a_change_of_mode_unticks_the_others(table):
    red, blue = table.lobby(2)
    red.tick()
    blue.tick()
    red.send(m.SetMode(red.sees.lobby, "together"))
    assert (blue.view.rules.mode, [seat.ready for seat in blue.sees.seats]) == (Mode.TOGETHER, [True, False])


def test_four_finds_between_them_end_it_and_the_time_from_the_cameras_opening_is_the_score(table):
    red, blue = table.lobby(2)
    red.send(m.SetMode(red.sees.lobby, "together"))
    table.begin(red, blue)
    table.wait(20)
    assert red.view.clock == m.Clock(0, None, False)
    red.choose(EASY)
    blue.choose(EASY)
    found = red.finds_any(3)
    assert blue.sees.seats[0].found == tuple(found)
    table.wait(42)
    blue.shoot()
    assert (red.sees.ending, red.sees.winners, red.sees.duration_s) == (Ending.ALL_FOUND, ("red", "blue"), 42)
    (game,) = table.store.games.values()
    assert (game.rules, game.winners, game.duration_s) == (TOGETHER, ("red", "blue"), 42)


@pytest.mark.parametrize("seed", range(4))
def test_going_on_takes_in_each_target_once_and_not_the_time_spent_deciding(seed):
    table = Table(board(4, 5, 4), seed=seed)
    red, blue, yellow = table.team(3)
    table.wait(10)
    found = yellow.finds_any(1) + red.finds_any(3)
    yellow.leave()
    table.wait(100)
    assert blue.go_on() is Outcome.DONE
    assert (red.view.rules.finds_to_end, red.view.clock) == (13, m.Clock(10, None, True))
    table.wait(5)
    for turn in range(9):
        found += (red, blue)[turn % 2].finds_any()
    assert sorted(found) == sorted(target.id for target in table.board.targets)
    assert (red.sees.duration_s, red.sees.can_go_on, len(red.sees.winners)) == (15, False, 3)
    assert [(g.rules.whole_board, g.duration_s) for g in table.store.games.values()] == [
        (False, 10),
        (True, 15),
    ]


def nearly_the_whole_board(table, left):
    red, blue = table.team()
    red.finds_any(4)
    red.go_on()
    red.finds_any(len(table.board.targets) - 4 - left)
    return red, blue


def test_a_target_that_a_team_mate_finds_first_gives_way_to_another(table):
    red, blue = nearly_the_whole_board(table, left=2)
    blue.choose(HARD)
    hunt, target = blue.sees.hunt, blue.target
    red.choose(HARD)
    while red.target != target:
        table.wait(30)
        red.abandon()
        red.choose(HARD)
    red.shoot()
    assert blue.shoot(hunt) is Outcome.TOO_LATE
    assert blue.offered[HARD] != target


def test_going_on_to_the_whole_board_does_not_clear_a_cross_that_was_just_used(table):
    red, blue = table.team(2)
    blue.abandon()
    red.finds_any(4)
    red.go_on()
    blue.choose(EASY)
    assert blue.abandon() is Outcome.TOO_SOON


def test_switching_off_the_last_target_finishes_the_board(table):
    red, _ = nearly_the_whole_board(table, left=1)
    table.order(orders.SwitchTarget(table.board.pack, red.offered[HARD], on=False))
    assert (red.sees.ending, red.view.rules.finds_to_end) == (Ending.ALL_FOUND, 17)


def test_a_leavers_finds_stay_and_the_last_to_leave_ends_it_unfinished(table):
    red, blue = table.team()
    red.finds_any(2)
    red.leave()
    assert [(seat.unit, seat.online, seat.finds) for seat in blue.sees.seats] == [
        ("blue", True, 0),
        ("red", False, 2),
    ]
    blue.leave()
    (game,) = table.store.games.values()
    assert (game.ending, game.winners, len(game.standings)) == (Ending.DESERTED, (), 2)


def test_a_rematch_is_together_again_and_needs_no_lobby_for_one(table):
    red, blue = table.team()
    red.finds_any(4)
    red.go_on()
    table.order(orders.EndGame(red.sees.room))
    assert blue.go_on() is Outcome.STALE
    red.rematch()
    assert (type(red.sees), red.view.rules) == (m.Lobby, TOGETHER)
    red.alone()
    red.finds_any(4)
    red.rematch()
    assert type(red.sees) is m.Offer


def test_a_power_cut_costs_a_team_no_time(table):
    red, _ = table.team()
    table.wait(30)
    red.finds_any(3)
    table.cut_power()
    red.finds_any(1)
    assert red.sees.duration_s == 30


def test_hints_that_a_lone_player_has_switched_off_stay_off_for_another_go(table):
    red = table.players["red"]
    red.alone()
    red.send(m.Hints(red.sees.room, False))
    red.finds_any(4)
    red.rematch()
    assert not red.seat.hints
