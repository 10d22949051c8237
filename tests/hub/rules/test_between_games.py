"""What goes with a player from room to room: a level, a board, their last finds, and a farewell."""

import pytest
from msgspec.structs import replace

from formats import messages as m
from formats.game import RACE, Ending, Level, Parting, Strictness
from formats.messages import Outcome
from hub.core import orders
from tests.hub.table import EASY, HARD, Table, board

OTHER = replace(board(pack="b" * 64), name="Other")

# Levels


def test_all_see_each_level_and_each_hunts_by_their_own(table):
    red, blue, yellow = table.lobby(3)
    red.send(m.SetLevel(Level.JUNIOR))
    table.order(orders.GiveLevel("blue", Level.EXPERT))
    assert [seat.level for seat in yellow.sees.seats] == [Level.JUNIOR, Level.EXPERT, Level.STANDARD]
    assert blue.send(m.Hints(blue.sees.room, True)) is Outcome.FORBIDDEN
    for player in table.begin(red, blue, yellow):
        player.choose(EASY)
    assert [(p.sees.strictness, p.sees.hints, p.sees.advice, p.seat.score) for p in (red, blue, yellow)] == [
        (Strictness.RELAXED, True, True, RACE.head_start),
        (Strictness.STRICT, False, False, 0),
        (Strictness.NORMAL, False, True, 0),
    ]
    red.shoot()
    assert red.view.answer.points == 2


def test_a_level_set_in_play_waits_for_the_next_game_and_outlives_a_power_cut(table):
    red, blue = table.hunt(EASY, EASY)
    red.send(m.SetLevel(Level.JUNIOR))
    assert (red.view.level, red.seat.level, red.seat.score) == (Level.JUNIOR, Level.STANDARD, 0)
    table.cut_power()
    blue.leave()
    red.rematch()
    assert (red.seat.level, red.seat.hints) == (Level.JUNIOR, True)
    assert [one.level for game in table.store.games.values() for one in game.standings] == [Level.STANDARD]


def test_hints_can_be_had_in_mid_hunt(table):
    red, blue = table.hunt(EASY, EASY)
    hunt = red.sees.hunt
    red.send(m.Hints(red.sees.room, True))
    assert (red.sees.hunt, red.sees.hints, blue.sees.seats[0].hints) == (hunt, True, True)


@pytest.mark.parametrize("seed", range(6))
def test_offers_prefer_what_has_not_been_found_lately_and_then_what_was_found_longest_ago(seed):
    red = Table(board(easy=6), seed=seed).players["red"]
    red.alone()
    found = red.finds(EASY, EASY, EASY, EASY)
    red.rematch()
    again = red.finds(EASY, EASY, EASY, EASY)
    assert (set(again[:2]) & set(found), again[2:]) == (set(), found[:2])


# Boards


@pytest.fixture
def two_boards(table):
    table.order(orders.AddBoard(OTHER))
    assert table.players["red"].send(m.SetBoard(OTHER.pack)) is Outcome.STALE
    table.order(orders.SetOut(OTHER.pack, True))
    return table


def test_play_meets_those_who_are_at_the_same_board(two_boards):
    red, blue, yellow, green, *_ = two_boards.players.values()
    assert [one.name for one in red.view.boards] == ["Test board", "Other"]
    for player in (blue, green):
        player.send(m.SetBoard(OTHER.pack))
    red.join()
    two_boards.wait(0.1)
    assert (len(yellow.sees.open), blue.sees.open, blue.view.pack) == (1, (), OTHER.pack)
    for player in (blue, yellow, green):
        player.join()
    assert [player.sees.number for player in (red, blue, yellow, green)] == [1, 2, 1, 2]
    two_boards.begin(blue, green)
    green.leave()
    blue.rematch()
    assert (blue.view.pack, [game.board for game in two_boards.store.games.values()]) == (
        OTHER.pack,
        ["Other"],
    )


def test_asking_for_a_board_moves_one_who_waits_and_not_one_who_plays(two_boards):
    red, _ = two_boards.hunt(EASY, EASY)
    yellow, green = two_boards.lobby(2)
    for player in (red, yellow):
        player.send(m.SetBoard(OTHER.pack))
    assert [player.view.pack == OTHER.pack for player in (red, yellow, green)] == [False, True, False]
    green.send(m.SetBoard(OTHER.pack))
    assert green.sees == yellow.sees


def test_when_a_board_is_put_away_its_players_are_back_at_the_active_one(two_boards):
    red = two_boards.players["red"]
    red.send(m.SetBoard(OTHER.pack))
    two_boards.order(orders.RemoveBoard(OTHER.pack))
    assert (red.view.pack, len(red.view.boards)) == (two_boards.board.pack, 1)


# Nobody is left wondering


def test_whoever_returns_to_an_idle_room_is_told_why_with_the_scores_until_they_dismiss_it(table):
    red, blue = table.hunt(EASY, HARD)
    blue.shoot()
    red.drop_out()
    table.wait(240)
    table.cut_power()
    red.come_back()
    told = red.view.farewell
    assert (told.why, told.ending, told.winners) == (Parting.IDLE, Ending.IDLE, ())
    assert [(seat.name, seat.score) for seat in told.seats] == [("Blue", 7), ("Red", 0)]
    assert red.send(m.Dismiss("another-room")) is Outcome.STALE
    red.send(m.Dismiss(told.room))
    assert (red.view.farewell, blue.view.farewell) == (None, told)
    blue.join()
    assert blue.view.farewell is None


def test_a_result_that_closed_unseen_still_names_its_winner_after_they_have_gone(table):
    red, blue = table.hunt(EASY, EASY)
    red.finds_any(4)
    table.order(orders.EndGame(red.sees.room))
    table.order(orders.RevokeUnit("red"))
    told = blue.view.farewell
    assert (told.why, told.winners, told.seats[0].name) == (Parting.CLOSED, ("red",), "Red")
    table.order(orders.EraseHistory())
    assert blue.view.farewell is None


def test_one_who_is_removed_is_told_and_one_who_leaves_is_not(table):
    red, blue, _, _ = table.hunt(HARD, EASY, EASY, EASY)
    red.shoot()
    table.order(orders.RemovePlayer(red.sees.room, "red"))
    blue.leave()
    told = red.view.farewell
    assert (told.why, told.ending, told.seats[0].score, blue.view.farewell) == (
        Parting.REMOVED,
        None,
        7,
        None,
    )


def test_nobody_starts_against_one_who_is_away_and_that_one_learns_why_their_seat_went(table):
    red, blue = table.lobby(2)
    red.tick()
    blue.tick()
    blue.drop_out()
    assert red.start() is Outcome.NOT_READY
    table.wait(30)
    blue.come_back()
    assert (blue.view.farewell.why, blue.view.farewell.seats) == (Parting.LOST, ())


def test_the_fifth_of_five_is_told_which_room_was_full(table):
    *four, fifth = list(table.players.values())[:5]
    for player in (*four, fifth):
        player.join()
    assert (four[0].sees.overflow_of, fifth.sees.overflow_of, fifth.view.rules.max_players) == (None, 1, 4)
