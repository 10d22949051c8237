"""A class plays rounds, under its host."""

from collections import Counter

import pytest
from msgspec import json
from msgspec.structs import replace

from formats import messages as m
from formats.errors import GazeError
from formats.game import MAX_FINDS, Ending, Level, Mode, Parting
from formats.messages import Outcome
from formats.pack import DEFAULT_PACK, MAX_NAME_LENGTH, MAX_TARGETS, read_pack
from hub.core import hosting, orders
from hub.core.history import MAX_GAME_BYTES
from hub.core.hub import Tick
from hub.core.roster import Roster
from hub.rules.state import Board, Target
from tests.hub.table import EASY, HARD, MEDIUM, Table, board, kit

OTHER = replace(board(pack="b" * 64), name="Other")


def test_the_host_seats_everybody_present_wherever_they_are(table):
    red, blue = table.hunt(HARD, EASY)
    red.shoot()
    (yellow,) = table.lobby(1)
    table.players["white"].drop_out()
    table.order(hosting.SeatRound(5))
    assert (type(yellow.sees), len(yellow.sees.seats), yellow.view.round) == (m.Lobby, 7, 1)
    assert (yellow.view.clock, yellow.view.farewell) == (m.Clock(0, 300, False), None)
    assert (blue.view.farewell.why, blue.view.farewell.seats[0].score) == (Parting.CALLED, 7)
    assert [game.ending for game in table.store.games.values()] == [Ending.STOPPED]


def test_only_the_host_starts_it_and_the_class_may_listen_first(table):
    red, blue, *_ = table.players.values()
    table.order(hosting.SeatRound(units=("red", "blue")))
    red.tick()
    blue.tick()
    assert (red.start(), red.send(m.SetMode(red.sees.lobby, "race"))) == (Outcome.NOT_READY, Outcome.STALE)
    blue.drop_out()
    table.wait(600)
    table.host(hosting.StartRound)
    red.choose(EASY)
    assert (type(red.sees), len(red.sees.seats)) == (m.Hunt, 2)


def test_the_bell_ends_it_on_time_and_ties_are_shared(table):
    red, blue, yellow = table.round(3, minutes=5)
    red.finds(EASY, EASY, EASY, EASY, MEDIUM)
    blue.finds(MEDIUM, MEDIUM, MEDIUM)
    yellow.choose(HARD)
    hunt = yellow.sees.hunt
    table.wait(299.9)
    assert red.view.clock == m.Clock(299.9, 0.1, True)
    table.wait(0.1)
    assert yellow.shoot(hunt) is Outcome.TOO_LATE
    assert (red.sees.ending, red.sees.winners) == (Ending.BELL, ("red", "blue"))
    assert [(seat.rank, len(seat.found)) for seat in red.sees.seats] == [(1, 5), (1, 0), (3, 0)]
    (game,) = table.store.games.values()
    assert (game.rules.mode, game.round, game.duration_s) == (Mode.ROUND, 1, 300)
    assert red.rematch() is Outcome.STALE


def test_nobody_wins_a_round_without_a_find(table):
    red, _ = table.round(2)
    table.host(hosting.RingBell)
    assert (red.sees.ending, red.sees.winners) == (Ending.BELL, ())


def test_a_pause_holds_the_clock_the_cross_and_the_hunt_even_through_a_power_cut(table):
    red, _ = table.round(2, minutes=1)
    red.choose(HARD)
    red.abandon()
    red.choose(EASY)
    table.wait(10)
    hunt = red.sees
    table.host(hosting.PauseRound)
    assert (type(red.sees), red.shoot(hunt.hunt)) == (m.Paused, Outcome.PAUSED)
    table.wait(300)
    table.cut_power()
    table.host(hosting.ResumeRound)
    assert (red.sees, red.view.clock) == (hunt, m.Clock(10, 50, True))


def test_leaving_and_coming_back_does_not_clear_a_cross_that_was_just_used(table):
    red, _ = table.round(2)
    room = red.sees.room
    red.finds(EASY)
    red.choose(HARD)
    red.abandon()
    red.leave()
    red.join(room)
    red.choose(HARD)
    assert red.abandon() is Outcome.TOO_SOON


def test_the_host_can_add_minutes_but_not_take_back_those_played(table):
    red, _ = table.round(2, minutes=3)
    table.wait(130)
    with pytest.raises(GazeError, match="already run"):
        table.host(hosting.SetMinutes, 2)
    table.host(hosting.SetMinutes, 4)
    assert red.view.clock.left_s == 110


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (hosting.SeatRound(0), "at most 60"),
        (hosting.SeatRound(61), "at most 60"),
        (hosting.SeatRound(float("nan")), "at most 60"),
        (hosting.SeatRound(packs=(OTHER.pack,)), "not on this hub"),
        (hosting.SeatRound(units=("nobody",)), "Nobody is here"),
        (hosting.RingBell("gone"), "is over"),
    ],
)
def test_a_bad_order_is_refused_and_stops_no_game(table, order, cause):
    red, _ = table.hunt(EASY, EASY)
    with pytest.raises(GazeError, match=cause):
        table.order(order)
    assert isinstance(red.sees, m.Hunt)


def test_an_order_given_twice_does_no_harm(table):
    red, _ = table.round(2)
    offer = red.sees
    for order in (hosting.StartRound, hosting.PauseRound, hosting.PauseRound, *[hosting.ResumeRound] * 2):
        table.host(order)
    with pytest.raises(GazeError, match="Ring its bell first"):
        table.order(hosting.SeatRound())
    assert red.sees == offer


def test_a_latecomer_joins_and_a_leaver_comes_back_to_their_score(table):
    table.order(orders.GiveLevel("red", Level.JUNIOR))
    red, _ = table.round(2)
    yellow, head_start = table.players["yellow"], red.seat.score
    table.wait(60)
    assert yellow.sees.round == m.OpenRound(1, 2, True)
    yellow.join()
    assert (type(yellow.sees), yellow.view.clock.left_s) == (m.Offer, 540)
    red.finds(HARD)
    red.leave()
    red.join()
    assert (red.seat.score, len(red.sees.seats)) == (head_start + 7, 3)


def test_totals_run_across_rounds_and_power_cuts_until_the_host_resets_them(table):
    red, blue = table.round(2)
    red.finds(HARD)
    table.host(hosting.RingBell)
    table.round(2)[1].finds(HARD)
    table.order(orders.EndGame(red.sees.room))
    table.cut_power()
    table.round(2)
    red.finds(EASY)
    blue.finds(MEDIUM)
    assert (red.view.round, [(s.unit, s.total) for s in red.sees.seats]) == (2, [("blue", 4), ("red", 9)])
    table.host(hosting.RingBell)
    assert [one.total for one in [*table.store.games.values()][-1].standings] == [4, 9]
    table.order(hosting.ResetTotals())
    table.cut_power()
    table.round(2)
    assert (red.view.round, red.seat.total) == (1, 0)


def test_phones_that_go_do_not_end_the_round_or_lose_their_standing():
    roster = Roster(kit(3)[2:])
    roster.set_phones(kit(2))
    table = Table(roster=roster)
    yellow, red, _ = table.round()
    red.finds(HARD)
    table.order(orders.SetPhones((), stopped=True))
    table.host(hosting.RingBell)
    assert (yellow.sees.winners, yellow.sees.seats[0].name) == (("red",), "Red")


def test_two_boards_are_evened_out_round_those_who_asked(table):
    table.order(orders.AddBoard(OTHER))
    table.order(orders.SetOut(OTHER.pack, True))
    *_, pink, white = table.players.values()
    pink.send(m.SetBoard(OTHER.pack))
    white.send(m.SetBoard(OTHER.pack))
    table.order(hosting.SeatRound())
    assert Counter(p.view.pack for p in table.players.values()) == {table.board.pack: 4, OTHER.pack: 4}
    assert pink.view.pack == white.view.pack == OTHER.pack
    table.host(hosting.MoveToBoard, "pink", table.board.pack)
    table.host(hosting.StartRound)
    with pytest.raises(GazeError, match="is on it"):
        table.order(orders.RemoveBoard(OTHER.pack))
    table.host(hosting.RingBell)
    (game,) = table.store.games.values()
    assert Counter(one.board for one in game.standings) == {"Test board": 5, "Other": 3}


def test_thirty_two_spread_over_the_smallest_board_and_never_run_dry():
    table = Table(board(4, 5, 4), units=33)
    table.order(hosting.SeatRound())
    table.host(hosting.StartRound)
    *seated, late = table.players.values()
    assert late.join() is Outcome.ROOM_FULL
    for player in seated:
        player.choose(HARD)
    assert max(Counter(player.target for player in seated).values()) <= 9
    for _ in range(2):
        table.wait(2)
        assert len(set(seated[0].finds_any(13))) == 13


def test_a_choice_in_a_round_is_news_to_nobody_else():
    table = Table(units=32)
    table.round()[0].choose(EASY)
    assert len(table.published) == 1


@pytest.mark.parametrize("seed", range(6))
def test_players_are_sent_to_different_sides_of_a_real_board(seed):
    real = Board.of(read_pack(DEFAULT_PACK, scene=False))
    red, blue = Table(real, seed=seed).round(2)
    red.choose(HARD)
    blue.finds(EASY)
    for target in blue.offered.values():
        assert 30 <= (real.bearings_deg[target] - real.bearings_deg[red.target]) % 360 <= 330


def test_the_largest_round_fits_a_view_and_a_record():
    kinds = [EASY, MEDIUM, HARD] * MAX_TARGETS
    targets = tuple(Target(f"{n:064}", "", kinds[n]) for n in range(MAX_TARGETS))
    big = Board("a" * 64, "😀" * MAX_NAME_LENGTH, targets)
    units = [replace(one, id=f"{n:032}", name=chr(0x1F600 + n) * 16) for n, one in enumerate(kit(32))]
    table = Table(big, roster=Roster(units))
    for number in range(12):
        table.order(orders.AddBoard(replace(big, pack=f"{number:064}")))
        table.order(orders.SetOut(f"{number:064}", True))
    first, *_ = table.round()
    hall = table.hub.ledger.hall
    players = tuple(replace(player, finds=targets[:MAX_FINDS], doing=None) for player in hall.round.players)
    hall.put(replace(hall.round, players=players))
    table.order(orders.RemovePlayer(first.sees.room, first.id))
    first.join()
    assert isinstance(first.sees, m.Watching)
    table.host(hosting.RingBell)
    assert len(first.seat.found) == MAX_FINDS
    room_for_a_farewell = len(json.encode(first.sees)) - len(json.encode(first.seat.found))
    assert len(m.encode(first.view)) + room_for_a_farewell < m.MAX_VIEW_BYTES
    assert len(json.encode(*table.store.games.values())) < MAX_GAME_BYTES


def test_nobody_changes_tables_between_rounds_because_another_has_gone(table):
    table.order(orders.AddBoard(OTHER))
    packs = table.board.pack, OTHER.pack
    red, blue, *others = table.round(packs=packs)
    stood = [player.view.pack for player in (blue, *others)]
    table.host(hosting.RingBell)
    for player in (red, blue):
        player.leave()
    red.drop_out()
    table.order(hosting.SeatRound(packs=packs))
    assert [player.view.pack for player in (blue, *others)] == stood
    assert all(seat.online for seat in blue.sees.seats)


def test_a_second_board_gets_its_half_of_the_class(table):
    players = table.round()
    table.host(hosting.RingBell)
    table.order(orders.AddBoard(OTHER))
    table.order(hosting.SeatRound(packs=(table.board.pack, OTHER.pack)))
    assert [player.view.pack for player in players].count(OTHER.pack) == 4


def test_a_juniors_tablet_that_lies_in_a_drawer_does_not_win_by_its_head_start(table):
    table.order(orders.GiveLevel("red", Level.JUNIOR))
    red, blue = table.round(2)
    blue.finds(MEDIUM)
    table.host(hosting.RingBell)
    assert red.seat.score > blue.seat.score
    assert (red.sees.winners, red.seat.rank) == (("blue",), 2)


def test_a_class_learns_of_a_find_within_eight_ticks_and_of_the_bell_at_once():
    table = Table(units=32)
    red, *others = table.round()
    red.finds(HARD)
    assert (red.seat.score, len(table.published)) == (7, 1)
    for _ in range(8):
        table.step(Tick())
        assert len(table.published) <= 4
    assert {other.sees.seats[0].score for other in others} == {7}
    table.wait(599)
    table.now_s += 1
    table.step(Tick())
    assert {type(other.sees) for other in others} == {m.Result}


def test_a_rounds_result_lists_its_winner_above_an_idle_juniors_head_start(table):
    table.order(orders.GiveLevel("red", Level.JUNIOR))
    _, blue = table.round(2)
    blue.finds(EASY)
    table.host(hosting.RingBell)
    assert [(seat.unit, seat.rank, seat.score) for seat in blue.sees.seats] == [("blue", 1, 2), ("red", 2, 7)]
