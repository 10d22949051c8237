"""The rule book, sentence by sentence. What it says of the table, the light and the board is for people."""

import pytest

from formats.messages import Hunt, Lobby, Offer, Outcome, Result, Rooms, Waiting
from tests.hub.table import EASY, HARD, MEDIUM

# Set up


@pytest.mark.parametrize("players", [2, 3, 4])
def test_gaze_is_played_by_two_to_four(table, players):
    assert [type(player.sees) for player in table.start(players)] == [Offer] * players


def test_nobody_plays_alone(table):
    (red,) = table.lobby(1)
    red.tick()
    assert not red.sees.can_start
    assert red.start() is Outcome.NOT_READY


def test_a_fifth_player_finds_the_room_full(table):
    red, *_ = table.lobby(4)
    orange = table.players["orange"]
    assert orange.join(red.sees.room) is Outcome.ROOM_FULL
    assert isinstance(orange.sees, Rooms)


def test_one_player_creates_a_room_and_the_others_join_it(table):
    red, blue = table.players["red"], table.players["blue"]
    red.create()
    table.wait(0.1)
    blue.join(blue.sees.open[0].room)
    assert isinstance(red.sees, Lobby)
    assert red.sees == blue.sees
    assert [seat.name for seat in red.sees.seats] == ["Red", "Blue"]


def test_players_confirm_their_presence_by_ticking_a_box(table):
    red, blue = table.lobby(2)
    blue.tick()
    assert [seat.ready for seat in red.sees.seats] == [False, True]
    blue.tick(False)
    assert [seat.ready for seat in red.sees.seats] == [False, False]


def test_the_game_can_start_only_when_all_have_confirmed(table):
    red, blue, yellow = table.lobby(3)
    red.tick()
    blue.tick()
    assert red.start() is Outcome.NOT_READY
    yellow.tick()
    assert red.sees.can_start
    assert red.start() is Outcome.DONE


# Choosing an image


def test_each_player_is_shown_three_pictures_one_of_each_difficulty(table):
    for player in table.start(4):
        assert [(c.difficulty, c.points) for c in player.sees.choices] == [(EASY, 2), (MEDIUM, 4), (HARD, 7)]


def test_each_picture_is_a_target_of_that_difficulty_on_the_board(table):
    on_the_board = {(target.difficulty, target.id) for target in table.board.targets}
    for player in table.start(4):
        assert set(player.offered.items()) <= on_the_board


def test_a_player_chooses_one_of_their_own_three(table):
    red, blue = table.start(2)
    assert red.choose_target(blue.offered[HARD]) is Outcome.STALE
    assert red.choose_target(red.offered[HARD]) is Outcome.DONE


# Search and photograph


def test_cameras_open_when_all_have_chosen_their_first_picture(table):
    red, blue, yellow = table.start(3)
    red.choose(EASY)
    blue.choose(HARD)
    assert [type(player.sees) for player in (red, blue, yellow)] == [Waiting, Waiting, Offer]
    assert [seat.ready for seat in red.sees.seats] == [True, True, False]
    yellow.choose(MEDIUM)
    assert [type(player.sees) for player in (red, blue, yellow)] == [Hunt, Hunt, Hunt]


def test_each_player_hunts_the_picture_that_they_chose(table):
    red, blue = table.start(2)
    wanted = red.offered[HARD], blue.offered[MEDIUM]
    red.choose(HARD)
    blue.choose(MEDIUM)
    assert (red.target, blue.target) == wanted


def test_a_player_cannot_score_a_rivals_hunt(table):
    red, blue = table.hunt(EASY, HARD)
    assert red.shoot(hunt=blue.sees.hunt) is Outcome.STALE
    assert (red.seat.score, blue.seat.score) == (0, 0)


@pytest.mark.parametrize(("difficulty", "points"), [(EASY, 2), (MEDIUM, 4), (HARD, 7)])
def test_a_validated_photo_gives_the_points_of_its_difficulty(table, difficulty, points):
    red, blue = table.hunt(difficulty, EASY)
    red.shoot()
    assert red.view.answer.points == points
    assert [(seat.score, seat.finds) for seat in blue.sees.seats] == [(points, 1), (0, 0)]


def test_after_a_refused_photo_the_player_can_take_it_again(table):
    red, _ = table.hunt(HARD, EASY)
    hunt = red.sees
    red.miss()
    assert red.sees == hunt
    red.shoot()
    assert red.seat.score == 7


def test_three_new_pictures_follow_each_find_until_the_end(table):
    red, _ = table.hunt(EASY, EASY)
    found = []
    for _ in range(3):
        found += red.finds(EASY)
        assert list(red.offered) == [EASY, MEDIUM, HARD]
        assert red.offered[EASY] not in found
    red.finds(EASY)
    assert isinstance(red.sees, Result)


# End of the game, and victory


def test_the_first_to_find_four_ends_the_game_for_all(table):
    red, blue, yellow = table.hunt(EASY, EASY, EASY)
    blue.finds(EASY, EASY, EASY)
    red.finds(EASY, EASY, EASY)
    assert isinstance(yellow.sees, Hunt)
    red.finds(EASY)
    assert isinstance(red.sees, Result)
    assert red.sees == blue.sees == yellow.sees


def test_the_highest_score_wins(table):
    red, blue, yellow = table.hunt(EASY, HARD, MEDIUM)
    red.finds(EASY)
    yellow.finds(MEDIUM)
    blue.finds(HARD, MEDIUM, EASY, EASY)
    assert red.sees.winner == "blue"
    assert [(seat.name, seat.score) for seat in red.sees.seats] == [("Blue", 15), ("Yellow", 4), ("Red", 2)]


def test_the_one_who_ends_the_game_loses_on_points(table):
    red, blue = table.hunt(EASY, HARD)
    blue.finds(HARD, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    assert red.sees.winner == "blue"
    assert [(seat.score, seat.finds) for seat in red.sees.seats] == [(9, 2), (8, 4)]


# Replacing an anamorphosis


def test_the_red_cross_leads_back_to_choosing_at_any_difficulty(table):
    red, _ = table.hunt(HARD, EASY)
    red.abandon()
    assert list(red.offered) == [EASY, MEDIUM, HARD]
    red.finds(EASY)
    assert (red.seat.score, red.seat.finds) == (2, 1)


def test_an_abandoned_hunt_can_no_longer_be_won(table):
    red, _ = table.hunt(HARD, EASY)
    hunt = red.sees.hunt
    red.abandon()
    red.choose(EASY)
    assert red.shoot(hunt) is Outcome.STALE


def test_the_cross_is_refused_at_29_9_seconds_and_works_at_30(table):
    red, _ = table.hunt(HARD, EASY)
    red.abandon()
    red.choose(EASY)
    table.wait(29.9)
    assert red.abandon() is Outcome.TOO_SOON
    assert red.sees.abandon_in_s == 0.1
    table.wait(0.1)
    assert red.abandon() is Outcome.DONE


# Sudden death


@pytest.mark.parametrize("tied", [2, 3, 4])
def test_players_who_tie_each_get_a_medium_and_the_first_to_find_wins(table, tied):
    players = table.tie(tied)
    assert all(player.sees.sudden_death and player.sees.choice.difficulty is MEDIUM for player in players)
    assert len({player.target for player in players}) == tied
    players[-1].shoot()
    for player in players:
        assert (player.sees.winner, player.sees.sudden_death) == (players[-1].id, True)
        assert player.sees.seats[0].unit == players[-1].id
