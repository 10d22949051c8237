"""Where the rule book is silent: the rulings of docs/rules.md, in their order."""

import pytest

from formats.errors import GazeError
from formats.game import Ending, Miss
from formats.messages import Hints, Hunt, Lobby, Offer, Outcome, Result, Rooms, Stay, Waiting, Watching
from hub.rules.hall import MAX_ROOMS
from tests.hub.table import EASY, HARD, MEDIUM, Table, board

SEEDS = range(12)

# Rooms


def test_the_default_key_creates_a_room_or_joins_the_open_one(table):
    red, blue, yellow, green, orange, *_ = table.players.values()
    for player in (red, blue, yellow, green, orange):
        player.join()
    assert [player.sees.number for player in (red, blue, yellow, green, orange)] == [1, 1, 1, 1, 2]


def test_a_list_offers_the_other_rooms_and_a_new_one(table):
    red, blue, yellow, green, *_ = table.players.values()
    red.create()
    blue.create()
    table.wait(0.1)
    assert [(room.number, room.seats[0].name) for room in yellow.sees.open] == [(1, "Red"), (2, "Blue")]
    yellow.join(yellow.sees.open[1].room)
    green.create()
    assert (yellow.sees.number, green.sees.number) == (2, 3)


def test_a_game_that_has_started_is_neither_listed_nor_joined(table):
    red, _ = table.start(2)
    yellow = table.players["yellow"]
    table.wait(0.1)
    assert yellow.sees.open == ()
    assert yellow.join(red.sees.room) is Outcome.STALE


def test_any_player_starts_the_game(table):
    red, blue = table.lobby(2)
    red.tick()
    blue.tick()
    assert blue.start() is Outcome.DONE


def test_a_newcomer_must_tick_too(table):
    red, blue = table.lobby(2)
    red.tick()
    blue.tick()
    table.players["yellow"].join()
    assert red.start() is Outcome.NOT_READY


def test_a_player_sits_in_one_room_only(table):
    red, _ = table.lobby(2)
    assert (red.create(), red.join()) == (Outcome.STALE, Outcome.STALE)


def test_rooms_play_side_by_side_without_noticing(table):
    red, _ = table.hunt(EASY, EASY)
    yellow, _ = table.hunt(HARD, HARD)
    before = yellow.view
    red.finds(EASY, EASY, EASY, EASY)
    assert yellow.view is before
    assert yellow.shoot() is Outcome.DONE


def test_a_closed_rooms_number_is_used_again(table):
    (red,), _ = table.lobby(1), table.lobby(1)
    red.leave()
    assert table.lobby(1)[0].sees.number == 1


def test_a_full_hub_says_so():
    table = Table(units=MAX_ROOMS + 1)
    outcomes = [player.create() for player in table.players.values()]
    assert outcomes == [Outcome.DONE] * MAX_ROOMS + [Outcome.HUB_FULL]


def test_hints_are_switched_on_in_the_lobby_for_all_to_see(table):
    red, blue = table.lobby(2)
    red.send(Hints(red.sees.room, True))
    assert [seat.hints for seat in blue.sees.seats] == [True, False]
    table.begin(red, blue)
    red.choose(EASY)
    blue.choose(EASY)
    assert (red.sees.hints, blue.sees.hints) == (True, False)


# First choice


def test_after_sixty_seconds_the_hub_picks_easy_for_whoever_has_not_chosen(table):
    red, blue = table.start(2)
    easy = blue.offered[EASY]
    red.choose(HARD)
    table.wait(59.9)
    assert (type(red.sees), blue.sees.auto_pick_in_s) == (Waiting, 0.1)
    table.wait(0.1)
    assert (red.sees.choice.difficulty, blue.target) == (HARD, easy)
    assert isinstance(red.sees, Hunt)


def test_a_choice_after_the_sixty_seconds_is_too_late_even_before_the_next_tick(table):
    red, _ = table.start(2)
    table.wait(59.95)
    table.now_s += 0.06
    assert red.choose(HARD) is Outcome.STALE
    assert red.sees.choice.difficulty is EASY


def test_later_choices_wait_for_nobody_and_are_never_made_for_you(table):
    red, blue = table.hunt(EASY, EASY)
    red.shoot()
    blue.shoot()
    red.choose(HARD)
    assert isinstance(red.sees, Hunt)
    table.wait(90)
    assert (type(blue.sees), blue.sees.auto_pick_in_s) == (Offer, None)


# Offers


@pytest.mark.parametrize("seed", SEEDS)
def test_a_player_is_never_offered_what_they_have_found_even_if_a_rival_holds_the_last(seed):
    red, _, _, _ = Table(board(easy=4), seed=seed).hunt(EASY, EASY, EASY, EASY)
    assert sorted(red.finds(EASY, EASY, EASY, EASY)) == ["easy1", "easy2", "easy3", "easy4"]


@pytest.mark.parametrize("seed", SEEDS)
def test_rivals_are_offered_different_targets(seed):
    players = Table(board(4, 5, 4), seed=seed).start(4)
    assert len({target for player in players for target in player.offered.values()}) == 12


@pytest.mark.parametrize("seed", SEEDS)
def test_an_offer_avoids_the_abandoned_target_and_all_that_a_rival_hunts_or_has_found(seed):
    red, blue = Table(board(hard=4), seed=seed).hunt(HARD, HARD)
    avoided = {*blue.finds(HARD), red.target}
    blue.choose(HARD)
    red.abandon()
    assert {red.offered[HARD], blue.target, *avoided} == {"hard1", "hard2", "hard3", "hard4"}


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_rival_has_found_gives_way_first(seed):
    red, blue = Table(board(hard=4), seed=seed).hunt(HARD, HARD)
    found_by_blue = blue.finds(HARD, HARD)
    blue.choose(HARD)
    red.abandon()
    assert red.offered[HARD] in found_by_blue


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_rival_is_hunting_gives_way_next(seed):
    red, blue = Table(board(hard=4), seed=seed).hunt(HARD, HARD)
    red.finds(HARD, HARD)
    red.choose(HARD)
    red.abandon()
    assert red.offered[HARD] == blue.target


def test_the_abandoned_target_comes_back_only_as_the_last_one():
    red, _ = Table(board(hard=4)).hunt(HARD, EASY)
    red.finds(HARD, HARD, HARD)
    red.choose(HARD)
    last = red.target
    red.abandon()
    assert red.offered[HARD] == last


# Playable board


def test_the_smallest_playable_board_lasts_to_the_end_of_a_sudden_death():
    red, blue = Table(board(4, 5, 4)).hunt(MEDIUM, HARD)
    blue.finds(HARD, HARD, EASY)
    found = red.finds(MEDIUM, MEDIUM, MEDIUM, MEDIUM)
    assert red.sees.sudden_death
    assert red.target not in found


def test_a_smaller_board_is_refused_with_what_is_missing():
    with pytest.raises(GazeError, match="needs 1 more easy and 2 more medium: "):
        Table(board(3, 3, 4))


# Miss


@pytest.mark.parametrize("why", Miss)
def test_a_miss_costs_nothing(table, why):
    red, _ = table.hunt(MEDIUM, EASY)
    assert red.miss(why) is Outcome.DONE
    assert (red.view.answer.points, red.seat.score, red.sees.abandon_in_s) == (0, 0, 0)


# Red cross


def test_the_first_use_of_the_cross_is_free(table):
    red, _ = table.hunt(HARD, EASY)
    assert red.sees.abandon_in_s == 0
    assert red.abandon() is Outcome.DONE


def test_the_thirty_seconds_run_from_the_choice_of_the_replacement(table):
    red, _ = table.hunt(HARD, EASY)
    red.abandon()
    table.wait(20)
    red.choose(EASY)
    table.wait(29)
    assert red.abandon() is Outcome.TOO_SOON
    assert red.sees.abandon_in_s == 1


def test_the_countdown_carries_on_across_a_find(table):
    red, _ = table.hunt(HARD, EASY)
    red.abandon()
    red.choose(EASY)
    table.wait(10)
    red.shoot()
    table.wait(5)
    red.choose(HARD)
    assert red.sees.abandon_in_s == 15


def test_each_player_has_a_cross_of_their_own(table):
    red, blue = table.hunt(HARD, HARD)
    red.abandon()
    red.choose(EASY)
    assert blue.abandon() is Outcome.DONE


# End


def test_of_two_fourth_finds_the_first_to_arrive_counts_and_the_other_is_too_late(table):
    red, blue = table.hunt(EASY, EASY)
    red.finds(EASY, EASY, EASY)
    blue.finds(EASY, EASY, EASY)
    blue.choose(HARD)
    hunt = blue.sees.hunt
    red.finds(EASY)
    assert blue.shoot(hunt) is Outcome.TOO_LATE
    assert (blue.view.answer.points, blue.seat.score, blue.sees.winner) == (0, 6, "red")


def test_a_shot_that_the_end_overtook_does_not_win_the_sudden_death(table):
    red, blue = table.hunt(EASY, MEDIUM)
    blue.finds(MEDIUM, MEDIUM)
    blue.choose(MEDIUM)
    hunt = blue.sees.hunt
    red.finds(EASY, EASY, EASY, EASY)
    assert blue.shoot(hunt) is Outcome.TOO_LATE
    assert blue.sees.sudden_death


# Sudden death


def test_a_tie_below_first_place_changes_nothing(table):
    red, blue, yellow = table.hunt(EASY, MEDIUM, MEDIUM)
    blue.finds(MEDIUM)
    yellow.finds(MEDIUM)
    red.finds(EASY, EASY, EASY, EASY)
    assert (blue.sees.winner, blue.sees.sudden_death) == ("red", False)


def test_whoever_ended_the_game_watches_if_two_others_tie_above(table):
    red, blue, yellow = table.hunt(EASY, HARD, HARD)
    blue.finds(HARD, EASY)
    yellow.finds(HARD, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    assert isinstance(red.sees, Watching)
    assert [seat.contender for seat in red.sees.seats] == [False, True, True]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mediums_are_unfound_and_differ_although_one_contender_has_only_one_left(seed):
    *others, green = Table(board(medium=5), seed=seed).hunt(HARD, HARD, HARD, MEDIUM)
    for other in others:
        other.finds(HARD, HARD, EASY)
    found = green.finds(MEDIUM, MEDIUM, MEDIUM, MEDIUM)
    assert green.target not in found
    assert len({player.target for player in (*others, green)}) == 4


def test_sudden_death_has_no_cross_and_no_points(table):
    red, blue = table.tie(2)
    assert red.abandon() is Outcome.STALE
    assert blue.sees.choice.points == 0
    blue.shoot()
    assert blue.view.answer.points == 0
    assert [(seat.name, seat.score, seat.finds) for seat in red.sees.seats] == [("Blue", 8, 2), ("Red", 8, 4)]


def test_in_sudden_death_a_miss_is_free_and_the_second_find_is_too_late(table):
    red, blue = table.tie(2)
    hunt = blue.sees.hunt
    red.miss()
    red.shoot()
    assert blue.shoot(hunt) is Outcome.TOO_LATE
    assert blue.sees.winner == "red"


def test_after_three_minutes_there_are_new_mediums_where_any_are_left():
    table = Table(board(medium=5))
    red, blue = table.hunt(MEDIUM, HARD)
    blue.finds(HARD, HARD, EASY)
    red.finds(MEDIUM, MEDIUM, MEDIUM, MEDIUM)
    reds, blues = red.sees, blue.sees
    table.wait(179.9, playing=[red])
    assert (red.sees, blue.sees) == (reds, blues)
    table.wait(0.1, playing=[red])
    assert red.sees == reds
    assert blue.target not in (blues.choice.target, red.target)
    assert blue.shoot(blues.hunt) is Outcome.STALE


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_no_medium_comes_twice_in_a_long_sudden_death(seed):
    table = Table(seed=seed, units=2)
    red, _ = table.tie(2)
    given = []
    for _ in range(6):
        given.append(red.target)
        table.wait(180, playing=[red])
    assert (len(set(given)), red.target) == (6, given[-1])


def test_a_contender_lost_for_sixty_seconds_forfeits(table):
    red, blue = table.tie(2)
    blue.drop_out()
    table.wait(59.9)
    assert isinstance(red.sees, Hunt)
    table.wait(0.1)
    assert red.sees.winner == "red"


def test_after_one_of_three_forfeits_the_other_two_play_on(table):
    red, blue, yellow = table.tie(3)
    hunt = blue.sees.hunt
    blue.drop_out()
    table.wait(60)
    blue.come_back()
    assert [type(player.sees) for player in (red, blue, yellow)] == [Hunt, Watching, Hunt]
    assert blue.shoot(hunt) is Outcome.TOO_LATE
    red.shoot()
    assert [seat.name for seat in red.sees.seats] == ["Red", "Yellow", "Blue"]


def test_nobody_forfeits_while_no_contender_is_present(table):
    red, blue, yellow = table.tie(2, watchers=1)
    red.drop_out()
    blue.drop_out()
    table.wait(100)
    assert isinstance(yellow.sees, Watching)
    blue.come_back()
    table.wait(59.9)
    assert isinstance(yellow.sees, Watching)
    table.wait(0.1)
    assert yellow.sees.winner == "blue"


# Lost unit


def test_a_lost_unit_keeps_its_seat_and_score_and_comes_back_to_the_same_hunt(table):
    red, blue = table.hunt(EASY, HARD)
    blue.finds(HARD)
    blue.choose(MEDIUM)
    hunt = blue.sees.hunt
    blue.drop_out()
    red.finds(EASY)
    table.wait(600, playing=[red])
    assert [(seat.online, seat.score) for seat in red.sees.seats] == [(True, 2), (False, 7)]
    blue.come_back()
    assert blue.sees.hunt == hunt
    assert red.sees.seats[1].online


def test_a_lost_unit_can_still_win(table):
    red, blue = table.hunt(EASY, HARD)
    blue.finds(HARD, HARD)
    blue.drop_out()
    red.finds(EASY, EASY, EASY, EASY)
    table.wait(100)
    blue.come_back()
    assert blue.sees.winner == "blue"


def test_in_a_lobby_a_lost_unit_is_unseated_after_thirty_seconds(table):
    red, blue = table.lobby(2)
    blue.drop_out()
    table.wait(29.9)
    assert len(red.sees.seats) == 2
    table.wait(0.1)
    blue.come_back()
    assert (len(red.sees.seats), type(blue.sees)) == (1, Rooms)


def test_coming_back_to_a_lobby_in_time_keeps_the_seat(table):
    _, blue = table.lobby(2)
    for _ in range(2):
        blue.drop_out()
        table.wait(20)
        blue.come_back()
    assert isinstance(blue.sees, Lobby)


# Leaving


def test_leavers_are_dropped_before_ranking(table):
    red, blue, _ = table.hunt(EASY, HARD, EASY)
    blue.finds(HARD, HARD, HARD)
    blue.leave()
    red.finds(EASY, EASY, EASY, EASY)
    assert isinstance(blue.sees, Rooms)
    assert (red.sees.winner, [seat.name for seat in red.sees.seats]) == ("red", ["Red", "Yellow"])


def test_a_sole_remaining_player_wins(table):
    red, blue = table.hunt(HARD, EASY)
    red.finds(HARD)
    red.leave()
    assert (blue.sees.winner, blue.seat.score) == ("blue", 0)


def test_a_sole_remaining_contender_wins(table):
    red, _, yellow = table.tie(2, watchers=1)
    red.leave()
    assert yellow.sees.winner == "blue"


def test_a_watcher_may_leave_a_sudden_death(table):
    red, _, yellow = table.tie(2, watchers=1)
    yellow.leave()
    assert isinstance(red.sees, Hunt)


def test_cameras_open_when_the_only_one_still_choosing_leaves(table):
    red, blue, yellow = table.start(3)
    red.choose(EASY)
    blue.choose(EASY)
    yellow.leave()
    assert isinstance(red.sees, Hunt)


def test_a_result_stays_whole_while_players_walk_away(table):
    red, blue = table.hunt(EASY, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    result = blue.sees
    red.leave()
    assert blue.sees == result


# Idle


def test_an_idle_room_is_asked_after_three_minutes_and_closed_a_minute_later(table):
    red, blue = table.hunt(EASY, EASY)
    red.shoot()
    table.wait(179.9)
    assert red.view.close_in_s is None
    table.wait(0.1)
    assert (red.view.close_in_s, blue.view.close_in_s) == (60, 60)
    table.wait(59.9)
    assert isinstance(blue.sees, Hunt)
    table.wait(0.1)
    assert red.sees == blue.sees == Rooms()
    (game,) = table.store.games.values()
    assert (game.ending, game.winner, game.standings[0].score) == (Ending.IDLE, None, 2)


@pytest.mark.parametrize("answer", [lambda blue: blue.press(), lambda blue: blue.send(Stay(blue.sees.room))])
def test_any_key_of_any_player_keeps_the_room_open(table, answer):
    red, blue = table.hunt(EASY, EASY)
    table.wait(230)
    answer(blue)
    assert red.view.close_in_s is None
    table.wait(179)
    assert (type(red.sees), red.view.close_in_s) == (Hunt, None)


def test_an_idle_lobby_or_result_closes_with_no_further_record(table):
    red, _ = table.hunt(EASY, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    yellow, _ = table.lobby(2)
    table.wait(240)
    assert red.sees == yellow.sees == Rooms()
    assert [game.ending for game in table.store.games.values()] == [Ending.POINTS]


def test_a_rematch_seats_those_who_ask_in_one_new_lobby(table):
    red, blue, yellow = table.hunt(EASY, EASY, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    yellow.rematch()
    red.rematch()
    assert isinstance(blue.sees, Result)
    assert [(seat.name, seat.score, seat.ready) for seat in red.sees.seats] == [
        ("Yellow", 0, False),
        ("Red", 0, False),
    ]


def names_with(player):
    return [seat.name for seat in player.sees.seats]


def test_whoever_pressed_play_during_the_game_meets_the_rematch(table):
    red, blue, yellow = table.hunt(EASY, EASY, EASY)
    (green,) = table.lobby(1)
    red.finds(EASY, EASY, EASY, EASY)
    for player in (yellow, red, blue):
        player.rematch()
    assert names_with(green) == ["Green", "Yellow", "Red", "Blue"]


def test_a_rematch_is_not_split_to_meet_others_but_takes_them_in_when_seats_come_free(table):
    red, blue, yellow = table.hunt(EASY, EASY, EASY)
    green, orange = table.lobby(2)
    red.finds(EASY, EASY, EASY, EASY)
    red.rematch()
    blue.rematch()
    assert (names_with(red), names_with(green)) == (["Red", "Blue"], ["Green", "Orange"])
    yellow.leave()
    assert names_with(red) == names_with(orange) == ["Red", "Blue", "Green", "Orange"]
    table.begin(red, blue, green, orange)


def test_hints_stay_on_for_a_rematch(table):
    red, blue = table.lobby(2)
    red.send(Hints(red.sees.room, True))
    table.begin(red, blue)
    blue.leave()
    red.rematch()
    assert red.seat.hints


def test_whoever_asks_after_the_rematch_has_started_gets_a_lobby_of_their_own(table):
    red, blue, yellow = table.hunt(EASY, EASY, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    red.rematch()
    blue.rematch()
    table.begin(red, blue)
    yellow.rematch()
    assert [seat.name for seat in yellow.sees.seats] == ["Yellow"]
