"""Whatever takes several players out at once leaves an unfinished game with everyone in it."""

from itertools import permutations

import pytest

from formats import messages as m
from hub.core import orders
from hub.core.roster import Roster
from tests.hub.table import EASY, HARD, Table, kit

SCORES = [("Red", 9), ("Blue", 2), ("Yellow", 0), ("Green", 0)]


def playing(players, phones=4):
    """On 9, 2, 0 and 0 points. The first few hold phones."""
    roster = Roster(kit(4)[phones:])
    roster.set_phones(kit(phones))
    table = Table(roster=roster)
    table.players = {unit.id: table.players[unit.id] for unit in kit(4)}
    red, blue, *_ = table.hunt(HARD, *[EASY] * (players - 1))
    red.finds(HARD, EASY)
    blue.finds(EASY)
    return table


def result(table):
    (game,) = table.store.games.values()
    standings = sorted(((s.name, s.score) for s in game.standings), key=SCORES.index)
    return game.ending, game.winner, standings


def end_lease(table, unit):
    table.order(orders.SetPhones(tuple(p for p in kit(4) if p.id != unit and p.id in table.roster.phones)))


def leave(table, unit):
    table.players[unit].leave()


def remove(table, unit):
    table.order(orders.RemovePlayer(table.players[unit].sees.room, unit))


@pytest.mark.parametrize(("players", "phones"), [(2, 1), (2, 2), (3, 2), (3, 3), (4, 2), (4, 4)])
def test_stopping_phones(players, phones):
    table = playing(players, phones)
    table.order(orders.SetPhones((), stopped=True))
    assert result(table) == ("interrupted", None, SCORES[:players])
    for unit in list(table.players.values())[phones:players]:
        assert (unit.sees.winner, [(s.name, s.score) for s in unit.sees.seats]) == (None, SCORES[:players])


@pytest.mark.parametrize("go", [end_lease, leave, remove])
@pytest.mark.parametrize(
    "units", [*permutations(["red", "blue"]), *permutations(["red", "blue", "yellow"])], ids="-".join
)
def test_a_quick_run_of_single_departures(go, units):
    table = playing(len(units))
    for unit in units:
        go(table, unit)
        table.wait(1)
    assert result(table) == ("interrupted", None, SCORES[: len(units)])


def test_a_restart_in_the_run_changes_nothing():
    table = playing(2)
    end_lease(table, "red")
    table.restart()
    end_lease(table, "blue")
    assert result(table)[:2] == ("interrupted", None)


def test_stopping_phones_on_a_full_disk():
    table = playing(3)
    table.store.full = True
    table.order(orders.SetPhones((), stopped=True))
    table.store.full = False
    table.wait(2)
    assert result(table) == ("interrupted", None, SCORES[:3])


def test_two_leases_that_lapse_together_end_the_game_for_the_two_who_remain():
    table = playing(4)
    end_lease(table, "red")
    end_lease(table, "blue")
    assert result(table) == ("interrupted", None, SCORES)


def test_two_who_walk_out_of_a_game_of_four_leave_the_others_playing():
    table = playing(4)
    leave(table, "red")
    leave(table, "blue")
    assert isinstance(table.players["yellow"].sees, m.Hunt)


def test_those_who_go_at_their_leisure_leave_a_winner():
    table = playing(3)
    for unit in ("red", "blue", "yellow"):
        end_lease(table, unit)
        table.wait(11)
    assert result(table) == ("last_one", "yellow", [("Yellow", 0)])


def test_a_last_one_who_asks_for_a_rematch_at_once_has_still_won():
    table = playing(2)
    leave(table, "red")
    table.players["blue"].rematch()
    assert result(table) == ("last_one", "blue", [("Blue", 2)])


def test_contenders_who_forfeit_together(table):
    red, blue, yellow = table.tie(3)
    blue.drop_out()
    yellow.drop_out()
    table.wait(60)
    assert (red.sees.winner, len(red.sees.seats)) == (None, 3)
