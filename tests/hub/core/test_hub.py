"""The protocol: repeats, presence, restarts, game time, and what is dropped."""

import sys

import pytest

from bench.hub import growth
from formats import messages as m
from formats.link import Down, Received, Up
from formats.messages import Outcome
from formats.topics import HUB_PRESENCE, Channel, unit_topic
from hub.core.contact import BURST, Dropped
from hub.core.hub import CUT_OFF_PATIENCE_S, Tick
from tests.hub.table import EASY, HARD, Table, board
from tests.support.memory_store import MemoryStore

RED_COMMANDS = unit_topic("red", Channel.COMMAND)


def cooling_down(table):
    """Red has 20 s of the cross's countdown left."""
    red, blue = table.hunt(HARD, EASY)
    red.abandon()
    red.choose(HARD)
    table.wait(10)
    return red, blue


# Commands


def test_a_repeated_find_is_answered_again_and_counts_once(table):
    red, _ = table.hunt(HARD, EASY)
    red.shoot()
    red.view = None
    assert red.repeat() is Outcome.DONE
    assert (red.view.answer.points, red.seat.score) == (7, 7)


def test_a_delayed_copy_does_not_undo_a_later_command(table):
    red, _ = table.lobby(2)
    red.tick()
    ticked = red.last_command
    red.tick(False)
    table.restart()
    red.repeat(ticked)
    assert not red.seat.ready


def test_a_refusal_is_remembered_too(table):
    red, _ = cooling_down(table)
    red.abandon()
    table.wait(30)
    assert red.repeat() is Outcome.TOO_SOON


def test_a_find_whose_answer_the_power_cut_took_counts_once(table):
    red, _ = table.hunt(HARD, EASY)
    red.online = False
    red.shoot()
    table.store.cut_power()
    red.online = True
    table.restart()
    assert red.repeat() is Outcome.DONE
    assert red.seat.score == 7


def test_commands_that_arrive_together_share_one_commit_and_one_view_each(table, monkeypatch):
    players = table.hunt(HARD, HARD, HARD, HARD)
    saved = []
    monkeypatch.setattr(table.store, "save", saved.append)
    shots = {player.id: m.Command(table.token(), m.Shot(player.sees.hunt, None)) for player in players}
    table.step(*(Received(unit_topic(unit, Channel.COMMAND), m.encode(shot)) for unit, shot in shots.items()))
    assert [(len(batch.answers), batch.synced) for batch in saved] == [(4, True)]
    assert len(table.published) == 4
    assert [seat.score for seat in players[0].sees.seats] == [7, 7, 7, 7]


def test_a_miss_is_answered_without_troubling_the_rivals(table):
    red, _ = table.hunt(HARD, EASY)
    red.miss()
    assert [message.topic for message in table.published] == [unit_topic("red", Channel.VIEW)]


def test_the_same_seed_and_commands_give_the_same_game():
    first, second = (Table(seed=7).tie(3) for _ in range(2))
    assert [player.view for player in first] == [player.view for player in second]


def test_the_work_for_a_command_does_not_grow_with_the_rooms():
    def lines_run(rooms):
        """By the worst command once all have sat down."""
        counts = []

        def count(*_):
            counts[-1] += 1
            return count

        previous = sys.gettrace()
        for number, step in enumerate(growth.play(MemoryStore(), board(), rooms, 4 * rooms * 8)):
            counts.append(0)
            sys.settrace(count if number >= 4 * rooms else previous)
            step()
            sys.settrace(previous)
        return max(counts), sum(counts) / len(counts)

    (worst_of_few, mean_of_few), (worst_of_many, mean_of_many) = lines_run(4), lines_run(64)
    assert mean_of_many < 1.1 * mean_of_few
    assert worst_of_many < 1.1 * worst_of_few


# Views and presence


def test_on_connecting_the_hub_says_so_and_sends_every_unit_a_retained_view(table):
    table.step(Down())
    table.step(Up())
    hello, *views = table.published
    assert (hello.topic, m.decode(hello.payload, m.HubPresence)) == (
        HUB_PRESENCE,
        m.HubPresence(True, (2,), table.hub.epoch),
    )
    assert len(views) == len(table.players)
    assert all(message.retain for message in table.published)


def test_the_hub_beats_once_a_second(table):
    beats = 0
    for _ in range(101):
        table.now_s += 0.1
        table.step(Tick())
        beats += sum(message.topic == HUB_PRESENCE for message in table.published)
    assert beats in (9, 10)


def test_each_start_has_a_new_epoch_and_numbers_rise_within_it(table):
    red, _ = table.lobby(2)
    first = red.view.stamp
    red.tick()
    assert (red.view.stamp.epoch, red.view.stamp.seq > first.seq) == (first.epoch, True)
    table.restart()
    assert red.view.stamp.epoch != first.epoch


def test_a_heartbeat_gets_a_view_only_if_it_names_an_old_one_or_says_hello(table):
    red, _ = table.lobby(2)
    old = red.view
    red.heartbeat()
    assert table.published == []
    red.tick()
    red.view = old
    red.heartbeat()
    assert red.seat.ready
    red.session = "another"
    red.heartbeat()
    assert red.view.session == "another"


def test_five_seconds_of_silence_lose_a_unit(table):
    red, blue = table.hunt(EASY, EASY)
    blue.online = False
    table.wait(4.9)
    assert red.sees.seats[1].online
    table.wait(0.2)
    assert not red.sees.seats[1].online


def test_a_heartbeat_overrides_a_will(table):
    red, blue = table.hunt(EASY, EASY)
    blue.drop_out()
    blue.heartbeat()
    assert red.sees.seats[1].online


def test_the_late_will_of_an_earlier_connection_is_ignored(table):
    red, blue = table.hunt(EASY, EASY)
    will = m.UnitPresence(False, blue.session)
    blue.come_back()
    table.deliver(unit_topic("blue", Channel.PRESENCE), m.encode(will))
    assert red.sees.seats[1].online


def test_a_heartbeat_that_the_broker_kept_brings_nobody_back(table):
    red, blue = table.hunt(EASY, EASY)
    blue.drop_out()
    table.deliver(unit_topic("blue", Channel.PRESENCE), m.encode(m.UnitPresence(True)), retained=True)
    assert not red.sees.seats[1].online


def test_units_in_no_room_see_the_list_change_within_a_tick(table):
    (red,), yellow = table.lobby(1), table.players["yellow"]
    table.step(Tick())
    assert len(yellow.sees.open) == 1
    red.leave()
    table.step(Tick())
    assert yellow.sees.open == ()


# Game time


def test_a_restart_keeps_the_game_and_its_countdowns(table):
    red, blue = cooling_down(table)
    blue.finds(EASY)
    table.wait(0)
    before = red.sees, blue.sees
    table.restart()
    assert (red.sees, blue.sees) == before
    assert red.sees.abandon_in_s == 20


def test_a_power_cut_can_lengthen_a_countdown_but_never_clear_it(table):
    red, _ = cooling_down(table)
    table.store.cut_power()
    table.restart()
    assert 20 <= red.sees.abandon_in_s <= 30


def test_time_stands_still_and_nobody_is_lost_while_the_broker_is_away(table):
    red, _ = cooling_down(table)
    table.step(Down())
    table.wait(1000)
    table.step(Up(), Tick())
    assert red.sees.abandon_in_s == 20
    assert all(seat.online for seat in red.sees.seats)


@pytest.mark.parametrize("jump_s", [3600, -3600])
def test_a_jump_of_the_clock_changes_nothing(table, jump_s):
    red, _ = cooling_down(table)
    table.now_s += jump_s
    table.step(Tick())
    table.wait(1)
    assert red.sees.abandon_in_s == 19
    assert all(seat.online for seat in red.sees.seats)


def test_games_wait_while_the_wifi_is_down():
    table = Table(units=2)
    red, blue = cooling_down(table)
    red.online = blue.online = False
    table.wait(600)
    red.come_back()
    assert red.sees.abandon_in_s == 14  # It took the hub three ticks of 2 s to notice.


def test_a_game_whose_units_were_all_put_away_closes_in_the_end():
    table = Table(units=2)
    red, blue = table.hunt(EASY, EASY)
    red.online = blue.online = False
    table.wait(CUT_OFF_PATIENCE_S + 250)
    assert [game.winner for game in table.store.games.values()] == [None]


def test_after_an_empty_database_units_are_answered_and_can_play_again(table):
    red, _ = table.hunt(EASY, EASY)
    hunt = red.sees.hunt
    table.restart(MemoryStore())
    assert (red.shoot(hunt), red.sees) == (Outcome.STALE, m.Rooms())
    assert red.join() is Outcome.DONE


# A full disk


def test_with_a_full_disk_nothing_is_acknowledged_until_it_is_saved(table):
    red, blue = cooling_down(table)
    table.store.full = True
    assert red.shoot() is None
    table.wait(300)
    assert red.repeat() is None
    assert (red.view.trouble, blue.view.trouble) == (m.Trouble.CANNOT_SAVE,) * 2
    assert (blue.sees.seats[0].score, red.sees.abandon_in_s) == (0, 20)

    table.store.full = False
    table.wait(1)
    assert red.repeat() is Outcome.DONE
    assert (red.seat.score, red.view.trouble, blue.view.trouble) == (7, None, None)


def test_a_unit_lost_while_the_disk_was_full_is_seen_to_be_lost_afterwards(table):
    red, blue = table.hunt(EASY, EASY)
    table.store.full = True
    blue.drop_out()
    table.store.full = False
    table.wait(1)
    assert not red.sees.seats[1].online


def test_a_hub_starts_on_a_full_disk_and_says_so():
    store = MemoryStore()
    store.full = True
    red = Table(store=store).players["red"]
    assert red.view.trouble is m.Trouble.CANNOT_SAVE


# What is dropped


@pytest.mark.parametrize(
    ("topic", "payload", "retained", "why"),
    [
        (RED_COMMANDS, b"", False, Dropped.MALFORMED),
        (RED_COMMANDS, b"\xff{", False, Dropped.MALFORMED),
        (RED_COMMANDS, b'{"id": "a", "action": {"type": "win"}}', False, Dropped.MALFORMED),
        (RED_COMMANDS, b'{"x":' + b"[" * 15_000, False, Dropped.MALFORMED),
        (unit_topic("red", Channel.PRESENCE), b'{"online": 3}', False, Dropped.MALFORMED),
        (RED_COMMANDS, m.encode(m.Command("a", m.Create())) + b" " * 20_000, False, Dropped.OVERSIZED),
        (RED_COMMANDS, m.encode(m.Command("a", m.Shot("nohunt", None))), False, Dropped.OUT_OF_TURN),
        (RED_COMMANDS, m.encode(m.Command("a", m.Create())), True, Dropped.OUT_OF_TURN),
        (
            unit_topic("stranger", Channel.COMMAND),
            m.encode(m.Command("a", m.Create())),
            False,
            Dropped.UNPAIRED,
        ),
        ("gaze/v2/unit/RED/cmd", m.encode(m.Command("a", m.Create())), False, Dropped.UNPAIRED),
    ],
    ids=range(10),
)
def test_a_bad_message_is_counted_and_changes_nothing(table, topic, payload, retained, why):
    table.deliver(topic, payload, retained)
    assert table.hub.dropped == {why: 1}
    assert table.hub.ledger.hall.rooms == {}


def test_only_a_flood_without_a_pause_shuts_a_unit_out_and_only_for_a_minute(table):
    def flood(messages):
        table.step(*[Received(RED_COMMANDS, b"flood")] * messages)

    for _ in range(3):
        flood(400)
        table.wait(3)
    assert table.roster.shut_out == set()
    flood(600)
    table.wait(59)
    assert table.roster.shut_out == {"red"}
    table.wait(2)
    assert table.roster.shut_out == set()


def test_a_flood_is_cut_off_unread_and_other_rooms_do_not_notice(table):
    red, _ = table.lobby(2)
    yellow, green = table.hunt(HARD, EASY)
    table.wait(5)
    greens = green.view
    outcomes = [red.tick(number % 2 == 0) for number in range(1000)]
    assert outcomes.count(Outcome.DONE) == BURST
    assert table.hub.dropped == {Dropped.FLOODING: 1000 - BURST}
    assert green.view is greens
    assert yellow.shoot() is Outcome.DONE
    table.wait(1)
    assert red.repeat() is Outcome.DONE
