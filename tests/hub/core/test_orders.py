"""What the operator's orders do to games in progress."""

import pytest

from formats import messages as m
from formats.errors import GazeError
from formats.game import Ending, Strictness
from formats.messages import Outcome
from formats.switches import Switches
from hub.core import orders
from hub.core.boards import MAX_BOARDS
from hub.core.contact import Dropped
from hub.core.store import CannotSave
from tests.hub.table import EASY, HARD, MEDIUM, Table, board

OTHER = board(pack="b" * 64)


def switch_off(table, target):
    table.order(orders.SwitchTarget(table.board.pack, target, on=False))


def test_an_ended_game_has_no_winner_and_is_recorded_as_unfinished(table):
    red, blue = table.hunt(HARD, EASY)
    red.shoot()
    hunt = blue.sees.hunt
    table.order(orders.EndGame(red.sees.room))
    assert (type(red.sees), red.sees.winner) == (m.Result, None)
    assert blue.shoot(hunt) is Outcome.TOO_LATE
    assert [game.ending for game in table.store.games.values()] == [Ending.STOPPED]


def test_ending_a_lobby_closes_it(table):
    red, _ = table.lobby(2)
    end = orders.EndGame(red.sees.room)
    table.order(end)
    assert red.sees == m.Rooms()
    with pytest.raises(GazeError, match="already closed"):
        table.order(end)


def test_a_removed_player_has_left(table):
    red, blue = table.hunt(HARD, EASY)
    remove = orders.RemovePlayer(red.sees.room, "red")
    table.order(remove)
    assert (red.sees, blue.sees.winner) == (m.Rooms(), "blue")
    with pytest.raises(GazeError, match="already left"):
        table.order(remove)


def test_strictness_reaches_every_unit_and_outlives_a_power_cut(table):
    table.order(orders.SetSwitches(Switches(strictness=Strictness.RELAXED)))
    assert {player.view.switches.strictness for player in table.players.values()} == {Strictness.RELAXED}
    table.store.cut_power()
    table.restart()
    assert table.players["red"].view.switches.strictness is Strictness.RELAXED


def test_hints_can_be_forbidden_even_to_those_who_had_them(table):
    red, blue = table.lobby(2)
    red.send(m.Hints(red.sees.room, True))
    table.order(orders.SetSwitches(Switches(hints_allowed=False)))
    assert blue.send(m.Hints(blue.sees.room, True)) is Outcome.FORBIDDEN
    assert (red.view.switches.hints_allowed, red.seat.hints) == (False, False)


def test_an_order_that_cannot_be_saved_is_refused_and_undone(table):
    red, _ = table.hunt(EASY, EASY)
    table.store.full = True
    with pytest.raises(CannotSave):
        table.order(orders.EndGame(red.sees.room))
    assert isinstance(red.sees, m.Hunt)


# Units


def test_a_renamed_unit_is_renamed_on_its_rivals_screens(table):
    red, blue = table.hunt(EASY, EASY)
    table.order(orders.RenameUnit("red", "  Zoë/#+ \n<b>"))
    assert red.view.name == blue.sees.seats[0].name == "Zoë/#+ <b>"
    assert not any("Zoë" in message.topic for message in table.published)


@pytest.mark.parametrize(
    "name",
    ["", "   ", "x" * 17, "a\x00b", "a\x1b[31m", "\ud800", "a\u202eb", "a\u2066", "\u200b", "\u3164"],
    ids=ascii,
)
def test_a_name_that_units_could_not_show_is_refused(table, name):
    with pytest.raises(GazeError, match="A name"):
        table.order(orders.RenameUnit("red", name))
    assert table.players["red"].view.name == "Red"


def test_two_units_cannot_be_given_one_name(table):
    table.order(orders.RenameUnit("red", "RED"))
    with pytest.raises(GazeError, match="Another unit has that name"):
        table.order(orders.RenameUnit("red", "blue"))


def test_a_unit_is_revoked_even_while_games_cannot_be_saved(table):
    red, blue = table.hunt(HARD, EASY)
    table.store.full = True
    table.order(orders.RevokeUnit("red"))
    table.store.full = False
    assert red.shoot() is None
    table.wait(1)
    assert blue.sees.winner == "blue"


def test_a_broker_that_could_not_be_told_of_a_revocation_is_told_later(table):
    def full_disk():
        raise GazeError("No space.")

    table.roster.on_change = full_disk
    table.order(orders.RevokeUnit("red"))
    assert table.roster.unannounced == "No space."
    told = []
    table.roster.on_change = lambda: told.append("red" in table.roster.units)
    table.wait(10)
    assert (told, table.roster.unannounced) == ([False], None)


def test_identify_reaches_that_unit_alone_for_ten_seconds(table):
    table.order(orders.IdentifyUnit("blue"))
    assert (table.players["blue"].view.identify_s, len(table.published)) == (pytest.approx(10), 1)
    table.wait(11)
    assert table.players["blue"].view.identify_s == 0


def test_a_revoked_unit_loses_its_seat_its_view_and_its_voice(table):
    red, blue = table.hunt(HARD, EASY)
    table.order(orders.RevokeUnit("red"))
    assert [message.payload for message in table.published if "/red/" in message.topic] == [b""]
    assert blue.sees.winner == "blue"
    assert red.create() is None
    assert table.hub.dropped == {Dropped.UNPAIRED: 1}


def test_a_unit_revoked_just_before_a_power_cut_is_unseated_at_the_next_start(table):
    _, blue = table.hunt(HARD, EASY)
    table.roster.revoke("red")
    table.restart()
    assert blue.sees.winner == "blue"


def test_a_result_still_names_a_unit_that_has_been_revoked(table):
    red, blue = table.hunt(EASY, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    table.order(orders.RevokeUnit("red"))
    assert blue.sees.seats[0].name == "Red"


# Boards


def test_running_games_keep_their_board_and_new_ones_take_the_active_one(table):
    red, _ = table.hunt(EASY, EASY)
    yellow, green = table.lobby(2)
    table.order(orders.AddBoard(OTHER))
    assert yellow.view.pack == table.board.pack
    table.order(orders.ActivateBoard(OTHER.pack))
    table.begin(yellow, green)
    table.restart()
    assert (red.view.pack, yellow.view.pack) == (table.board.pack, OTHER.pack)


def test_a_board_is_removed_only_when_nothing_needs_it(table):
    table.order(orders.AddBoard(OTHER))
    table.order(orders.ActivateBoard(OTHER.pack))
    red, blue = table.hunt(EASY, EASY)
    table.order(orders.ActivateBoard(table.board.pack))
    with pytest.raises(GazeError, match="while room 1 is on it"):
        table.order(orders.RemoveBoard(OTHER.pack))
    red.leave()
    blue.leave()
    table.order(orders.RemoveBoard(OTHER.pack))
    with pytest.raises(GazeError, match="not on this hub"):
        table.order(orders.ActivateBoard(OTHER.pack))


def test_a_hub_on_its_own_board_follows_a_new_release_of_it(table):
    table.order(orders.ActivateBoard(table.board.pack))
    table.board = OTHER
    table.restart()
    assert table.players["red"].view.pack == OTHER.pack


def test_the_number_of_boards_is_limited(table):
    for number in range(MAX_BOARDS - 1):
        table.order(orders.AddBoard(board(pack=f"{number:064}")))
    with pytest.raises(GazeError, match="at most 13 boards"):
        table.order(orders.AddBoard(OTHER))


def test_whoever_hunts_a_damaged_target_gets_a_free_new_offer(table):
    red, blue = table.hunt(HARD, EASY)
    damaged, blues = red.target, blue.sees.hunt
    switch_off(table, damaged)
    assert damaged not in red.offered.values()
    red.choose(HARD)
    assert (red.sees.abandon_in_s, blue.sees.hunt) == (0, blues)


def test_the_free_offer_neither_clears_nor_dodges_a_countdown(table):
    red, blue = table.hunt(HARD, HARD)
    red.abandon()
    red.choose(MEDIUM)
    table.wait(10)
    blue.abandon()
    switch_off(table, red.target)
    switch_off(table, blue.offered[EASY])
    red.choose(EASY)
    blue.choose(EASY)
    assert (red.sees.abandon_in_s, blue.sees.abandon_in_s) == (20, 30)


def test_a_damaged_first_choice_is_made_again_with_time_to_make_it(table):
    red, _ = table.start(2)
    red.choose(HARD)
    table.wait(58)
    switch_off(table, red.target)
    assert (type(red.sees), red.sees.auto_pick_in_s) == (m.Offer, 60)


@pytest.mark.parametrize("seed", range(12))
def test_a_contender_whose_medium_is_damaged_gets_another(seed):
    table = Table(seed=seed)
    red, blue = table.tie(2)
    damaged, blues = red.target, blue.sees
    switch_off(table, damaged)
    assert red.sees.sudden_death
    assert red.target not in (damaged, blue.target)
    assert blue.sees == blues


def test_switching_off_is_refused_below_the_playable_minimum():
    table = Table(board(medium=6))
    switch_off(table, "medium1")
    with pytest.raises(GazeError, match="Medium2 must stay on: a game needs at least 5 medium"):
        switch_off(table, "medium2")
    table.order(orders.SwitchTarget(table.board.pack, "medium1", on=True))
    switch_off(table, "medium2")


def test_a_board_check_is_kept_for_the_console(table):
    red = table.players["red"]
    assert red.send(m.Checked("c" * 64, ())) is Outcome.STALE
    assert red.send(m.Checked(table.board.pack, ("hard2", "unheard-of"))) is Outcome.DONE
    check = table.store.load().options.checks[table.board.pack]
    assert (check.unit, check.failed) == ("red", ("hard2",))


@pytest.mark.parametrize(
    "order", [orders.EndGame, lambda room, stage: orders.RemovePlayer(room, "red", stage)]
)
def test_a_confirmation_acts_only_on_the_stage_that_it_named(table, order):
    red, blue = table.hunt(EASY, EASY)
    with pytest.raises(GazeError, match="has begun meanwhile"):
        table.order(order(red.sees.room, "lobby"))
    red.finds(EASY, EASY, EASY, EASY)
    with pytest.raises(GazeError, match="has ended meanwhile"):
        table.order(order(red.sees.room, "play"))
    assert red.sees.winner == blue.sees.winner == "red"
    table.order(order(red.sees.room, "over"))
    assert red.sees == m.Rooms()
