"""A unit on a network that loses, repeats and delays, and under a hub that comes and goes."""

import msgspec
import pytest
from msgspec.structs import replace

from device.core import events
from device.faults import Code
from device.hardware import Key
from device.infer import Verdict
from device.screens import model
from device.screens.model import FaultScreen, HubLostScreen, LoadingScreen, SearchScreen
from formats import messages
from formats.link import Down, LinkRefusal, Received
from formats.messages import CameraState, Command, HubPresence, UnitPresence, decode, encode
from formats.topics import HUB_PRESENCE
from hub.core import orders
from hub.rules.state import Board
from tests.device.core.table import BOTTOM, EASY, HARD, OK, TOP, commands, pack, views
from tests.support.memory_store import MemoryStore


def heartbeats(player):
    return [decode(one.payload, UnitPresence) for one in player.sent if one.topic.endswith("/presence")]


def sent_commands(player):
    return [decode(one.payload, Command) for one in player.sent if commands(one)]


def keep_views_of(table, player):
    """The list to which each view for that player is added as it goes by."""
    kept = []
    table.loses = lambda one: (
        one.topic.endswith(f"{player.id}/view") and kept.append(Received(one.topic, one.payload))
    )
    return kept


def test_a_heartbeat_each_second_tells_of_battery_signal_camera_and_keys(table):
    red = table.switch_on()
    red.hear(events.Vitals(80, -61))
    red.hear(events.CameraFailed(Code.NO_CAMERA))
    red.press(Key.UP)
    red.sent.clear()
    table.wait(5)
    beats = heartbeats(red)
    assert len(beats) == 5
    last = beats[-1]
    assert (last.battery_percent, last.signal_dbm, last.camera, last.presses) == (
        80,
        -61,
        CameraState.FAULT,
        1,
    )
    assert last.seen == red.unit.view.stamp


def test_a_lost_command_is_resent_under_its_id_and_counts_once(table):
    red, _ = table.start(HARD, EASY)
    red.sent.clear()
    table.loses = commands
    red.shoot()
    table.wait(2)
    table.loses = lambda _: False
    table.wait(3)
    resent = sent_commands(red)
    assert len(resent) > 3
    assert (len(set(resent)), red.unit.pending, red.sees.me.score) == (1, None, 7)
    assert not any(message.retain for message in red.sent)


def test_only_one_command_is_in_flight(table):
    red, _ = table.lobby()
    red.sent.clear()
    table.loses = commands
    red.press(OK, TOP, OK)
    table.wait(2)
    assert {type(command.action) for command in sent_commands(red)} == {messages.Ready}


def test_a_find_made_out_of_range_waits_unsent_and_then_counts(table):
    red, _ = table.start(HARD, EASY)
    red.press(OK)
    red.drop_out()
    red.sent.clear()
    red.judge(Verdict(None))
    table.wait(90)
    assert red.sent == []
    red.come_back()
    assert red.sees.points == 7


def test_a_restarted_unit_is_back_in_the_same_hunt_with_its_countdown(table):
    red, _ = table.start(HARD, EASY)
    red.press(TOP)
    red.choose(EASY)
    table.wait(10)
    before = red.sees
    red.boot()
    assert (replace(red.sees, coaching=before.coaching), red.sees.abandon_in_s) == (before, 20)


def test_a_view_kept_by_the_broker_is_not_believed(table):
    red, _ = table.start(HARD, EASY)
    kept = keep_views_of(table, red)
    red.miss()
    table.kill_hub()
    red.boot()
    red.hear(kept[-1])
    assert red.sees == HubLostScreen(None)


@pytest.mark.parametrize("restart", [False, True])
def test_late_views_never_take_the_screen_back(table, restart):
    red, _ = table.start(HARD, EASY)
    kept = keep_views_of(table, red)
    red.miss()
    table.wait(1)
    late = list(kept)
    if restart:
        table.start_hub()
    red.find()
    table.wait(1)
    offer = red.sees
    for view in late:
        red.hear(view)
        assert red.sees == offer
    assert (bool(late), type(offer)) == (True, model.OfferScreen)


def test_a_lost_first_view_is_sent_again(table):
    table.loses = views
    red = table.switch_on()
    table.loses = lambda _: False
    table.wait(1)
    assert isinstance(red.sees, model.RoomsScreen)


def test_the_hub_is_lost_after_five_seconds_of_silence(table):
    red, _ = table.start(HARD, EASY)
    table.kill_hub(will=False)
    table.wait(4.9)
    assert isinstance(red.sees, SearchScreen)
    table.wait(0.1)
    assert red.sees == HubLostScreen(None, in_game=True)
    table.wait(10)
    assert red.sees == HubLostScreen(Code.NO_HUB, in_game=True)


def test_a_heartbeat_overrides_the_hubs_will(table):
    red, _ = table.start(HARD, EASY)
    red.hear(Received(HUB_PRESENCE, encode(HubPresence(False))))
    assert isinstance(red.sees, HubLostScreen)
    table.wait(1)
    assert isinstance(red.sees, SearchScreen)


def test_the_cross_stands_still_while_the_hub_is_down(table):
    red, _ = table.start(HARD, EASY)
    red.press(TOP)
    red.choose(EASY)
    table.wait(10)
    table.kill_hub()
    table.wait(100)
    table.start_hub()
    assert red.sees.abandon_in_s in (20, 21)


def test_a_hub_that_has_forgotten_the_game_answers_the_pending_shot(table):
    red, _ = table.start(HARD, EASY)
    red.press(OK)
    table.kill_hub()
    red.judge(Verdict(None))
    table.store = MemoryStore()
    table.start_hub()
    assert red.sees == model.NoticeScreen(model.Notice.ROOM_GONE)
    table.wait(3)
    assert (type(red.sees), red.unit.pending) == (model.RoomsScreen, None)


def test_play_pressed_as_the_hub_died_does_not_seat_the_unit_long_after(table):
    red = table.switch_on()
    table.kill_hub(will=False)
    red.press(OK)
    table.wait(70)
    table.start_hub()
    table.wait(1)
    assert (type(red.sees), red.unit.pending) == (model.RoomsScreen, None)


@pytest.mark.parametrize(
    ("news", "code"),
    [
        ([Down()], Code.NO_WIFI),
        ([Down(), events.Vitals(None, -50)], Code.NO_HUB),
        ([Down(), events.Vitals(None, None, wifi_fault=Code.WRONG_WIFI_PASSWORD)], Code.WRONG_WIFI_PASSWORD),
        ([Down(), events.Vitals(None, -50, wifi_fault=Code.NO_ADDRESS)], Code.NO_ADDRESS),
        ([Down(LinkRefusal.PASSWORD)], Code.REFUSED),
        ([Down(LinkRefusal.WRONG_HUB)], Code.WRONG_HUB),
        (
            [Received(HUB_PRESENCE, encode(HubPresence(True, (1, 3), "e")), retained=True)],
            Code.WRONG_PROTOCOL,
        ),
    ],
)
def test_a_unit_says_why_it_has_no_hub(table, news, code):
    table.kill_hub()
    red = table.switch_on()
    for event in news:
        red.hear(event)
    table.wait(10)
    assert red.sees == HubLostScreen(code)


def test_a_revoked_unit_says_so_even_if_the_broker_lets_it_stay(table):
    red, _ = table.start(HARD, EASY)
    table.order(orders.RevokeUnit("red"))
    table.wait(3)
    assert red.sees.code is Code.REFUSED


@pytest.mark.parametrize("payload", [b"", b"{", b"[]", b"\xff", b'{"online": 3}', b" " * 20_000])
def test_nonsense_from_the_broker_changes_nothing(table, payload):
    red, _ = table.start(HARD, EASY)
    before = red.sees
    for topic in (HUB_PRESENCE, "gaze/v2/unit/red/view", "elsewhere"):
        red.hear(Received(topic, payload))
    assert red.sees == before


def test_another_units_view_is_ignored(table):
    red = table.switch_on()
    newer = msgspec.structs.replace(
        red.unit.view, stamp=messages.Stamp(red.unit.view.stamp.epoch, 99), name="Blue"
    )
    red.hear(Received("gaze/v2/unit/blue/view", encode(newer)))
    assert red.sees.name == "Red"


def test_a_hub_that_cannot_save_gives_no_points_until_it_can(table):
    red, _ = table.start(HARD, EASY)
    table.store.full = True
    red.shoot()
    table.wait(2)
    assert red.sees == FaultScreen(Code.HUB_CANNOT_SAVE)
    table.store.full = False
    table.wait(4)
    assert red.sees.me.score == 7


def activate(table, new):
    table.order(orders.AddBoard(Board.of(new)))
    table.order(orders.ActivateBoard(new.hash))
    table.wait(1)


def test_a_new_pack_is_fetched_by_hash_with_progress_and_retried(table):
    red, new = table.switch_on(), pack("New board")
    activate(table, new)
    assert red.asked(events.OpenPack)[1:] == [events.OpenPack(new.hash)]
    red.hear(events.PackProgress(new.hash, 40))
    red.press(OK)
    assert (red.sees, red.unit.pending) == (LoadingScreen(40), None)
    red.hear(events.PackFailed(new.hash, Code.PACK_UNAVAILABLE, "cut off"))
    assert red.sees == FaultScreen(Code.PACK_UNAVAILABLE, "cut off", can_switch_off=True)
    red.packs[new.hash] = new
    table.wait(2)
    assert isinstance(red.sees, model.RoomsScreen)


def test_with_the_hub_lost_in_mid_fetch_a_game_alone_is_on_the_last_board(table):
    red = table.switch_on()
    activate(table, pack("New board"))
    table.kill_hub()
    red.press(OK)
    assert isinstance(red.sees, model.OfferScreen)


def test_with_the_hub_lost_in_mid_fetch_a_hunt_asks_nothing_of_the_last_board(table):
    table.order(orders.AddBoard(Board.of(new := pack("New board"))))
    red, blue = table.lobby()
    red.press(OK)
    blue.press(OK)
    blue.packs[new.hash] = new
    table.order(orders.ActivateBoard(new.hash))
    blue.press(OK)
    table.wait(61)
    assert isinstance(red.unit.view.stage, messages.Hunt)
    table.kill_hub()
    table.wait(1)
    assert red.asked(events.Prepare) == []


def test_a_running_game_keeps_its_pack(table):
    red, _ = table.start(HARD, EASY)
    activate(table, pack("New board"))
    assert (type(red.sees), len(red.asked(events.OpenPack))) == (SearchScreen, 1)


def test_identify_blinks_until_it_is_over_or_a_key_is_pressed(table):
    red, blue = table.start(HARD, EASY)
    for unit in ("red", "blue"):
        table.order(orders.IdentifyUnit(unit))
    first = red.sees
    table.wait(0.5)
    assert (first.name, red.sees.lit) == ("Red", not first.lit)
    blue.press(TOP)
    blue.miss()
    assert (type(blue.sees), type(red.sees)) == (SearchScreen, model.IdentifyScreen)
    table.wait(10)
    assert isinstance(red.sees, SearchScreen)


def test_leaving_while_the_hub_is_lost_frees_the_unit_at_once(table):
    red, blue = table.start(HARD, EASY)
    table.kill_hub()
    red.hold(BOTTOM)
    red.press(TOP)
    assert not red.sees.in_game
    table.start_hub()
    assert (type(red.sees), blue.sees.winner.unit) == (model.RoomsScreen, "blue")
