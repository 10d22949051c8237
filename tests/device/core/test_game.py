"""A game as its players see it, from the room list to the result."""

import pytest

from device.core import events
from device.hardware import Key
from device.infer import Hint, Step, Verdict
from device.screens import model
from device.screens.intents import Do
from device.screens.model import Lesson, Notice, NoticeScreen, Shutter, Trend
from formats.game import Miss, Strictness
from formats.messages import Abandon, Choose, Outcome
from formats.switches import Switches
from hub.core import orders
from tests.device.core.table import BOTTOM, EASY, HARD, MEDIUM, OK, TOP, commands, views


def test_a_pair_is_hunting_after_four_presses_of_ok(table):
    red, blue = table.switch_on(), table.switch_on()
    for _ in range(4):
        for player in (red, blue):
            if not isinstance(player.sees, model.SearchScreen):
                player.press(OK)
        table.wait(1)
    assert type(red.sees) is type(blue.sees) is model.SearchScreen


@pytest.mark.parametrize("key", [Key.PRESS, Key.KEY2, Key.SHUTTER])
def test_the_stick_the_middle_key_and_the_shutter_all_take_the_photo(table, key):
    red, _ = table.start(EASY, HARD)
    red.press(key)
    assert [shot.target for shot in red.asked(events.Judge)] == [red.sees.choice.target]


def test_the_room_list_offers_other_rooms_and_a_new_one(table):
    red, blue, yellow = table.switch_on(), table.switch_on(), table.switch_on()
    assert red.sees.entries == (Do.PLAY, Do.ALONE, Do.LEVEL, Do.HELP)
    red.join()
    table.wait(1)
    assert [seat.name for seat in blue.sees.company] == ["Red"]
    blue.pick(Do.NEW_ROOM)
    table.wait(1)
    assert yellow.sees.entries[3] is Do.NEW_ROOM
    second = yellow.sees.entries[2]
    yellow.press(Key.DOWN, Key.DOWN, OK)
    assert (yellow.sees.number, len(yellow.sees.seats)) == (second.number, 2)


def test_the_cursor_stays_on_its_entry_when_the_list_grows(table):
    red, blue = table.switch_on(), table.switch_on()
    blue.press(Key.DOWN, Key.DOWN)
    red.join()
    table.wait(1)
    assert blue.sees.entries == (Do.PLAY, Do.ALONE, Do.NEW_ROOM, Do.LEVEL, Do.HELP)
    assert blue.sees.selected == 3


def test_the_help_teaches_fragments_the_goal_keys_and_hands_off(table):
    red = table.switch_on()
    red.pick(Do.HELP)
    joined = []
    for _ in range(25):
        joined.append(red.sees.joined)
        table.wait(0.125)
    assert (joined[0], joined[-1], joined) == (0, model.JOINING_STEPS, sorted(joined))
    lessons = []
    while isinstance(red.sees, model.TeachingScreen):
        lessons.append(red.sees.lesson)
        red.press(OK)
    assert lessons == [Lesson.FRAGMENTS, Lesson.GOAL, Lesson.KEYS, Lesson.HANDS_OFF]
    red.press(OK, BOTTOM)
    red.pick(Do.HELP)
    assert red.sees.lesson is Lesson.FRAGMENTS


def test_a_box_is_ticked_and_unticked_for_all_to_see(table):
    red, blue = table.lobby()
    red.press(OK, OK)
    assert [seat.ready for seat in blue.sees.seats] == [True, False]
    red.press(BOTTOM)
    assert [seat.ready for seat in blue.sees.seats] == [False, False]


def test_a_late_press_on_start_does_not_choose_a_picture(table):
    red, blue = table.lobby()
    red.press(OK)
    blue.press(OK, OK)
    table.wait(0.2)
    red.press(OK)
    assert isinstance(red.sees, model.OfferScreen)
    assert red.sees.auto_pick_in_s == 60


def test_the_camera_opens_only_when_all_have_chosen(table):
    red, blue = table.lobby()
    red.press(OK)
    blue.press(OK, OK)
    table.wait(1)
    red.choose(HARD)
    assert (type(red.sees), red.sees.choice.points, red.unit.wants_frames) == (model.WaitingScreen, 7, False)
    blue.choose(EASY)
    assert (type(red.sees), red.unit.wants_frames) == (model.SearchScreen, True)
    assert red.asked(events.Prepare) == [events.Prepare(red.sees.choice.target)]


def test_a_miss_gives_its_reason_and_the_shutter_re_arms_after_a_second(table):
    red, _ = table.start(EASY, HARD)
    red.miss(Miss.BLURRED)
    table.wait(0.99)
    red.press(OK)
    assert (red.sees.miss, red.sees.shutter) == (Miss.BLURRED, Shutter.RESTING)
    table.wait(0.01)
    assert (red.sees.miss, red.sees.shutter) == (Miss.BLURRED, Shutter.ARMED)
    assert len(red.asked(events.Judge)) == 1
    table.wait(2)
    assert red.sees.miss is None


def test_points_show_only_once_the_hub_has_acknowledged_them(table):
    red, _ = table.start(MEDIUM, HARD)
    table.loses = views
    red.shoot()
    table.wait(2)
    assert (red.sees.shutter, red.sees.me.score) == (Shutter.SENDING, 0)
    table.loses = lambda _: False
    table.wait(0.5)
    assert (type(red.sees), red.sees.points, red.sees.me.score) == (model.FoundScreen, 4, 4)


def test_a_thumb_on_the_shutter_does_not_choose_the_next_picture(table):
    red, _ = table.start(EASY, HARD)
    red.shoot()
    red.press(OK, OK, OK)
    table.wait(2)
    assert isinstance(red.sees, model.OfferScreen)


@pytest.mark.parametrize(("waited_s", "works"), [(29.9, False), (30, True)])
def test_the_red_cross_counts_down_thirty_seconds(table, waited_s, works):
    red, _ = table.start(HARD, EASY)
    red.press(TOP)
    table.wait(5)
    red.choose(EASY)
    assert red.sees.abandon_in_s == 30
    table.wait(waited_s)
    assert red.sees.abandon_in_s == (0 if works else 1)
    red.press(TOP)
    assert isinstance(red.sees, model.OfferScreen) == works


def test_the_cross_is_off_while_a_shot_is_judged_or_sent(table):
    red, _ = table.start(HARD, EASY)
    red.press(OK, TOP)
    assert (red.sees.shutter, red.sees.can_abandon, red.unit.pending) == (Shutter.JUDGING, False, None)
    table.loses = commands
    red.judge(Verdict(Miss.ALMOST))
    red.press(TOP)
    table.loses = lambda _: False
    table.wait(1)
    assert red.sees.can_abandon


def test_the_picture_can_be_enlarged_and_ok_then_takes_no_photo(table):
    red, _ = table.start(HARD, EASY)
    red.press(BOTTOM)
    assert (red.sees.enlarged, red.unit.wants_frames) == (True, False)
    red.press(OK)
    assert (red.sees.enlarged, red.asked(events.Judge)) == (False, [])


def test_a_shot_is_judged_as_strictly_as_the_hub_says(table):
    table.order(orders.SetSwitches(Switches(strictness=Strictness.STRICT)))
    red, _ = table.start(HARD, EASY)
    red.press(OK)
    assert red.asked(events.Judge)[0].strictness is Strictness.STRICT


def test_a_shot_that_cannot_be_judged_re_arms_the_shutter_and_reports_nothing(table):
    red, _ = table.start(HARD, EASY)
    sent = len(red.sent)
    red.press(OK)
    red.judge(None)
    assert (red.sees.shutter, red.sees.miss, len(red.sent)) == (Shutter.ARMED, None, sent)


@pytest.mark.parametrize("angle_deg", [float("nan"), float("inf"), -1.0, 200.0])
def test_an_impossible_angle_does_not_lose_the_find(table, angle_deg):
    red, _ = table.start(HARD, EASY)
    red.shoot(Verdict(None, angle_deg))
    assert red.sees.points == 7


def test_hints_are_for_those_who_switched_them_on_and_all_can_see_who(table):
    red, blue = table.start(HARD, EASY, hints=["red"])
    table.wait(1)
    assert [seat.hints for seat in blue.sees.seats] == [True, False]
    assert (bool(red.asked(events.AskHint)), blue.asked(events.AskHint), blue.sees.warmth) == (True, [], None)
    for player in (red, blue):
        player.miss(Miss.ALMOST, Step.LEFT)
    assert (red.sees.step, blue.sees.step) == (Step.LEFT, None)


def test_without_hints_the_way_is_told_where_the_picture_shows_no_gap(table):
    red, blue = table.start(EASY, EASY)
    red.shoot(Verdict(Miss.ALMOST, 10.0, Step.LEFT, looks_whole=True))
    blue.shoot(Verdict(Miss.ALMOST, 10.0, Step.LEFT))
    assert str(red.sees.advice) == "Move a little left"
    assert "joins up" in str(blue.sees.advice)


def test_a_picture_that_is_off_centre_is_to_be_aimed_at_and_not_walked_to(table):
    red, blue = table.start(EASY, EASY, hints=["red"])
    blue.shoot(Verdict(Miss.OFF_CENTRE, 1.0, aim=Step.UP))
    red.hear(events.Hinted(red.sees.choice.target, Hint(0.8, miss=Miss.OFF_CENTRE, aim=Step.UP)))
    assert str(blue.sees.advice) == str(red.sees.warmth.way) == "Aim higher"
    assert str(red.sees.warmth.advice) == "Centre it"


def test_hints_say_warmer_and_colder_but_ignore_a_trembling_hand(table):
    red, _ = table.start(HARD, EASY, hints=["red"])
    trends = []
    for warmth in (0.0, 0.3, 0.27, 0.32, 0.6, 0.45, 0.48, 0.95, 0.7, 0.0):
        red.hear(events.Hinted(red.sees.choice.target, Hint(warmth)))
        trends.append(red.sees.warmth.trend)
    cold, warmer, colder, hot = Trend
    assert trends == [cold, warmer, warmer, warmer, warmer, colder, colder, hot, colder, cold]


def test_no_hint_is_asked_for_while_a_shot_is_judged(table):
    red, _ = table.start(HARD, EASY, hints=["red"])
    red.press(OK)
    red.effects.clear()
    table.wait(2)
    assert red.effects == []


def test_the_hints_key_goes_when_the_hub_forbids_them(table):
    table.order(orders.SetSwitches(Switches(hints_allowed=False)))
    red, _ = table.lobby()
    red.press(TOP)
    assert (red.sees.hints_allowed, red.sees.me.hints) == (False, False)


def test_a_shot_still_being_judged_when_the_game_ends_is_too_late(table):
    red, blue = table.start(EASY, HARD)
    blue.press(OK)
    red.find(EASY, EASY, EASY)
    blue.judge(Verdict(None, 1.0))
    assert blue.sees == NoticeScreen(Notice.TOO_LATE)
    table.wait(3)
    assert (blue.sees.winner.unit, blue.sees.me.score) == ("red", 0)


def test_the_result_survives_a_thumb_on_the_shutter_and_then_offers_a_rematch(table):
    red, blue = table.start(EASY, HARD)
    red.find(EASY, EASY)
    red.choose(EASY)
    red.shoot()
    blue.press(OK)
    assert isinstance(blue.sees, model.ResultScreen)
    table.wait(3)
    blue.press(OK)
    red.press(BOTTOM)
    assert (type(blue.sees), type(red.sees)) == (model.LobbyScreen, model.RoomsScreen)


def test_a_player_who_walks_is_not_idle(table):
    red, blue = table.start(EASY, HARD)
    table.wait(170)
    red.hear(events.Moved())
    table.wait(170)
    assert isinstance(blue.sees, model.SearchScreen)
    table.wait(15)
    assert isinstance(blue.sees, model.StillPlayingScreen)
    red.hear(events.Moved())
    table.wait(2)
    assert isinstance(blue.sees, model.SearchScreen)


def test_hints_that_start_on_stay_off_once_switched_off(table):
    table.lobby(1)
    red = table.switch_on(hints=True)
    red.join()
    assert red.sees.me.hints
    red.press(TOP)
    red.hold(BOTTOM)
    red.press(TOP)
    red.join()
    assert not red.sees.me.hints


def test_a_unit_may_speak_of_neither_hands_nor_power(table):
    red = table.switch_on(lessons=(Lesson.FRAGMENTS, Lesson.GOAL, Lesson.KEYS), power_switch=False)
    red.hold(BOTTOM)
    assert red.sees == model.ConfirmScreen(model.Question.RESTART)
    red.press(TOP)
    assert red.asked(events.PowerOff)
    red.pick(Do.HELP)
    red.press(OK, OK)
    assert red.sees.lesson is Lesson.KEYS
    red.press(OK)
    assert isinstance(red.sees, model.RoomsScreen)


def test_sudden_death_is_announced_has_no_cross_and_is_watched_by_the_rest(table):
    red, blue, yellow = table.start(EASY, MEDIUM, EASY)
    blue.find(MEDIUM)
    red.find(EASY, EASY, EASY)
    assert isinstance(blue.sees, model.SuddenDeathScreen)
    assert {seat.unit for seat in yellow.sees.contenders} == {"red", "blue"}
    table.wait(1)
    blue.press(TOP)
    assert (blue.sees.sudden_death, blue.sees.abandon_in_s) == (True, None)
    blue.find()
    assert {(one.sees.winner.unit, one.sees.sudden_death) for one in (red, blue, yellow)} == {("blue", True)}


def test_leaving_takes_a_held_key_and_a_yes_that_the_shutter_cannot_give(table):
    red, blue = table.start(EASY, HARD)
    red.hold(BOTTOM)
    assert red.sees == model.ConfirmScreen(model.Question.LEAVE)
    red.press(Key.SHUTTER)
    assert isinstance(red.sees, model.SearchScreen)
    red.hold(BOTTOM)
    red.press(TOP)
    assert (type(red.sees), blue.sees.winner.unit) == (model.RoomsScreen, "blue")


def test_a_question_about_leaving_a_lobby_goes_when_the_game_starts(table):
    red, blue = table.lobby(2)
    red.press(OK)
    red.hear(events.Tapped(Do.LEAVE_ROOM))
    assert red.sees == model.ConfirmScreen(model.Question.LEAVE)
    blue.press(OK, OK)
    assert isinstance(red.sees, model.OfferScreen)


def test_two_who_leave_together_make_no_winner(table):
    red, blue = table.start(EASY, HARD)
    for player in (red, blue):
        player.hold(BOTTOM)
    for player in (red, blue):
        player.press(TOP)
    assert [(game.winner, len(game.standings)) for game in table.store.games.values()] == [(None, 2)]


def test_an_unanswered_question_goes_away(table):
    red, _ = table.start(EASY, HARD)
    red.hold(BOTTOM)
    table.wait(10)
    assert isinstance(red.sees, model.SearchScreen)


def test_any_key_answers_still_playing_for_the_whole_room(table):
    red, blue = table.start(EASY, HARD)
    table.wait(185)
    assert isinstance(blue.sees, model.StillPlayingScreen)
    assert 54 <= blue.sees.close_in_s <= 57
    red.press(TOP)
    assert (type(red.sees), type(blue.sees)) == (model.SearchScreen, model.SearchScreen)


def test_keys_that_send_no_command_still_keep_a_room_open(table):
    red, blue = table.start(EASY, HARD)
    for _ in range(2):
        table.wait(120)
        red.press(Key.LEFT)
    assert isinstance(blue.sees, model.SearchScreen)


def test_a_tap_reaches_its_entry_wherever_the_cursor_is(table):
    red, _ = table.start(EASY, HARD)
    red.press(TOP, Key.RIGHT)
    first = red.sees.choices[0]
    red.tap(Choose(red.sees.offer, first.target))
    assert red.sees.choice == first


def test_an_intent_that_the_screen_no_longer_lists_does_nothing(table):
    red, _ = table.start(EASY, HARD)
    of_the_hunt = red.sees.intents()
    red.shoot()
    found, sent, asked = red.sees, len(red.sent), len(red.effects)
    red.tap(*of_the_hunt, *Do)
    assert (red.sees, len(red.sent), len(red.effects)) == (found, sent, asked)
    table.wait(2)
    red.choose(EASY)
    table.wait(30)
    red.tap(*(intent for intent in of_the_hunt if isinstance(intent, Abandon)))
    assert (red.sees.can_abandon, red.unit.view.answer.outcome) == (True, Outcome.DONE)


def test_a_late_tap_on_the_way_out_does_not_offer_to_switch_off(table):
    red, _ = table.lobby()
    red.tap(Do.LEAVE_ROOM, Do.YES, Do.LEAVE_ROOM)
    assert isinstance(red.sees, model.RoomsScreen)


def test_a_double_tap_turns_one_page(table):
    red = table.switch_on()
    red.tap(Do.HELP)
    onward = red.sees.intents()[0]
    red.tap(onward, onward)
    assert red.sees.lesson is Lesson.GOAL
