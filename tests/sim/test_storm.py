"""Whatever goes wrong, no point is lost or doubled, and the table comes right once it stops."""

from collections import Counter
from typing import get_args

import pytest
from msgspec.structs import replace

from device.core import uplink
from formats.game import Level, Mode
from hub.core import hosting
from hub.core.ledger import Ledger
from hub.rules import rounds, transitions
from tests.sim.storm import BrokenPromise, weather
from tests.support.memory_store import MemoryStore


def weather_all(seeds, phones=0, **ways):
    return sum((weather(seed, phones, **ways) for seed in seeds), Counter())


def test_three_hundred_games_come_through_every_kind_of_fault():
    tally = weather_all(range(200))
    assert tally["games"] >= 300
    assert tally.keys() >= {
        *("change_the_air", "lose_a_connection", "restart_the_broker", "reboot_a_unit", "reboot_the_hub"),
        *("fill_the_disk", "restore_a_backup", "put_back_an_older_card", "empty_the_database"),
        *("points", "sudden_death", "last_one"),
    }


@pytest.mark.soak
@pytest.mark.parametrize("first", range(1000, 11_000, 500))
def test_ten_thousand_storms(first):
    assert weather_all(range(first, first + 500))["games"] >= 500


@pytest.mark.parametrize("storms", [20, pytest.param(1000, marks=pytest.mark.soak)])
def test_phones_come_through_storms_beside_units(storms):
    tally = sum((weather(seed, phones=1 + seed % 3) for seed in range(storms)), Counter())
    assert tally["games"] >= storms
    assert tally["games that lost their phones"] >= storms // 5
    assert tally.keys() >= {"stop_phones", "let_every_lease_lapse", "damage_the_list_of_phones"}


@pytest.mark.parametrize(
    "storms", [60, pytest.param(2000, marks=[pytest.mark.soak, pytest.mark.timeout(3600)])]
)
def test_every_way_to_play_comes_through_storms_under_a_host(storms):
    tally = sum((weather(seed, phones=seed % 3, every_way=True) for seed in range(storms)), Counter())
    assert tally.keys() >= {
        *Mode,
        *Level,
        *("all_found", "bell", "points", "stopped", "whole boards", "rounds on two boards", "reboot_the_hub"),
        *(order.__name__ for order in get_args(hosting.Order)),
        *("GiveLevel", "ActivateBoard", "SetOut", "SwitchTarget", "EndGame", "RemovePlayer"),
    }


def test_a_round_that_forgets_whoever_comes_back_is_caught(monkeypatch):
    admit = rounds.admit
    monkeypatch.setattr(rounds, "admit", lambda room, *more: admit(replace(room, departed=()), *more))
    with pytest.raises(BrokenPromise, match=r"finds of|a leaver's finds"):
        weather_all(range(200), every_way=True)


def test_a_hub_that_unseats_phones_one_by_one_is_caught(monkeypatch):
    monkeypatch.setattr(transitions, "interrupt", lambda room, _: room)
    with pytest.raises(BrokenPromise, match="a game that lost its phones"):
        weather_all(range(20), phones=2)


def test_a_seed_replays():
    assert weather(7) == weather(7) != weather(8)


def hub_forgets_what_it_has_answered(patch):
    patch.setattr(Ledger, "answer_to", lambda *_: None)


def hub_answers_before_it_has_synced(patch):
    save = MemoryStore.save

    def save_lazily(store, batch):
        batch.synced = False
        save(store, batch)

    patch.setattr(MemoryStore, "save", save_lazily)


def unit_never_sends_a_command_again(patch):
    patch.setattr(uplink, "RESEND_S", float("inf"))


@pytest.mark.parametrize(
    ("plant", "symptom"),
    [
        (hub_forgets_what_it_has_answered, "shots of"),
        (hub_answers_before_it_has_synced, "a game has vanished|finds of|shots of"),
        (unit_never_sends_a_command_again, "is never answered"),
    ],
)
def test_a_planted_bug_is_caught_and_its_seed_named(monkeypatch, plant, symptom):
    plant(monkeypatch)
    with pytest.raises(BrokenPromise, match=rf"seed \d+: .*({symptom})"):
        weather_all(range(200))
