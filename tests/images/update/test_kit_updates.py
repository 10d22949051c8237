"""From the operator's upload to every card, through a real hub."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from formats.settings.file import parse_settings
from formats.update import UpdateStep
from formats.update.file import encode_head
from images.card.update import updater
from images.card.update.line import HubLine, NoAnswer
from system.pulse import read_pulse
from tests.hub.venue import Browser, Host
from tests.images.update.cards import ANOTHER_KEY, FLASHED, UPDATE_KEY, Update
from tests.support.servers import wait_for

NEW, NEWER = Update("2.1.0"), Update("2.10.0")


def test_the_hub_waits_for_its_game_and_then_units_follow_when_they_can(hub):
    red, blue, in_cupboard = hub.unit(0), hub.unit(1), hub.unit(2)
    host = Host(hub.venue)
    host.post("rounds/seat")
    host.round("start")
    wait_for(lambda: read_pulse(hub.data / "pulse.json").in_use)
    assert (hub.takes(NEW), red.passes()) == ("2.0.0", "2.0.0")
    assert hub.shown["hub"]["note"] == "Version 2.1.0 waits until nobody is playing."

    host.round("bell")
    wait_for(lambda: not read_pulse(hub.data / "pulse.json").in_use)
    assert (hub.passes(0), hub.step, red.passes()) == ("2.1.0", UpdateStep.ON_TRIAL, "2.0.0")
    assert "on trial" in hub.is_asked("upload", NEWER.file).json["error"]
    hub.passes()

    red.feels, blue.feels = replace(red.feels, in_use=True), replace(blue.feels, flat=True)
    assert (red.passes(), blue.passes(), red.files, blue.files) == ("2.0.0", "2.0.0", {}, {})
    assert {unit: card["step"] for unit, card in hub.shown["units"].items()} == {
        red.id: "in_use",
        blue.id: "flat",
    }
    red.feels = blue.feels = in_cupboard.feels
    assert (red.passes(), blue.passes(), hub.takes(NEWER)) == ("2.1.0", "2.1.0", "2.10.0")
    assert {card.boots().passes() for card in (red, blue, in_cupboard)} == {"2.10.0"}
    done = {"version": "2.10.0", "step": None, "note": None, "trouble": False}
    units = dict.fromkeys((red.id, blue.id, in_cupboard.id), done)
    assert hub.shown == {"hub": done, "units": units, "previous": "2.1.0"}
    assert set(red.files) == {"state.json", "current", NEW.release.file_name, NEWER.release.file_name}


def test_each_wrong_file_is_refused_with_its_cause_and_changes_nothing(hub, monkeypatch):
    def refusal(file):
        answer = hub.is_asked("upload?name=gaze.update", file)
        assert (answer.status >= 400, hub.passes(), hub.files) == (True, "2.1.0", files)
        assert (hub.shown["hub"]["note"], list(hub.venue.data.glob(".*.part"))) == (None, [])
        return answer.json["error"]

    hub.takes(NEW)
    files, next_one = hub.files, Update("2.2.0")
    wrong = {
        "not signed by this kit": Update("2.2.0", key=ANOTHER_KEY).file,
        "Version 2.2.0 was not signed": encode_head(replace(next_one.release, signature="")) + next_one.image,
        "Version 2.3.0 was not signed": next_one.file.replace(b"2.2.0", b"2.3.0", 1),
        "has changed since it was signed": next_one.file[:-1] + b"!",
        "'gaze.update' has been cut short": next_one.file[:-1],
        "is not a Gaze update": b"PK\x03\x04" * 999,
        "of a later kind": next_one.file.replace(b'"format":1', b'"format":2', 1),
        "needs another base system": Update("2.2.0", base="trixie.1.2").file,
        "is older than": Update("2.0.9").file,
    }
    assert [cause for cause, file in wrong.items() if cause not in refusal(file)] == []

    usage = shutil.disk_usage(hub.data)
    for free in (1_000_000, 30_000_000):  # Too little for the upload, and then for the slot.
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: usage._replace(free=free))
        assert "has no room" in refusal(next_one.file)


def test_the_kit_goes_back_only_when_asked_and_as_far_as_its_flashed_copy(hub):
    red, in_cupboard = hub.unit(0), hub.unit(1)
    assert "no earlier version" in hub.is_asked("back").json["error"]
    assert (hub.takes(NEWER), red.passes(), in_cupboard.passes()) == ("2.10.0",) * 3
    assert hub.is_asked("back").json == {"version": "2.0.0"}
    assert (hub.passes(), red.passes(), "current" in red.files) == ("2.0.0", "2.0.0", False)

    assert hub.is_asked("upload", Update("1.9.0").file).status == 409
    assert (hub.takes(Update("1.9.0"), "?back"), red.passes(), in_cupboard.passes()) == ("1.9.0",) * 3


def test_a_hub_that_crashes_after_a_migration_is_dropped_and_has_all_its_data(hub):
    def stored():
        status = (browser := hub.venue.operator()).get("/api/status").json
        named = [one["name"] for kind in ("units", "boards") for one in status[kind]]
        return named, browser.get("/api/games").json

    def migrate():
        if hub.does == "work":
            return start_a_hub()
        with closing(sqlite3.connect(hub.venue.data / "games.db")) as database:
            database.executescript("DROP TABLE games; PRAGMA user_version = 99")
        for path in (*hub.venue.data.glob("pairings*"), *hub.venue.data.glob("packs/*")):
            path.unlink()
        return None

    host, red, hub.restarts = Host(hub.venue), hub.unit(), True
    host.sets_out("East wing")
    host.plays({})
    spare = parse_settings(host.browser.post("/api/units/new").body)
    assert spare.update_key == UPDATE_KEY
    before, start_a_hub, hub.starts = stored(), hub.starts, migrate
    assert {"East wing", spare.unit.name} <= set(before[0])
    assert before[1]["games"]
    wait_for(lambda: not read_pulse(hub.data / "pulse.json").in_use)

    assert (hub.takes(Update("2.1.0", "crash")), red.passes(), stored()) == ("2.0.0", "2.0.0", before)
    assert hub.boots().passes() == "2.0.0"
    assert hub.shown["hub"]["note"] == "Version 2.1.0 crashed or hung, and was dropped for the last good one."
    assert (set(hub.files), red.files) == ({"state.json"}, {})
    assert (hub.takes(NEW), stored(), hub.shown["hub"]["trouble"]) == ("2.1.0", before, False)


def test_a_unit_says_why_it_stays_behind_and_tries_again_after_another_upload(hub):
    odd = {
        UpdateStep.NO_KEY: hub.unit(0, update_key=None),
        UpdateStep.OTHER_BASE: hub.unit(1, flashed=replace(FLASHED, version="1.0.0", base="bookworm.0.2")),
        UpdateStep.OLDER: hub.unit(2, flashed=replace(FLASHED, version="2.2.0")),
    }
    red = hub.unit(3, flashed=replace(FLASHED, version="1.9.0"))
    assert (red.passes(), red.step) == ("1.9.0", UpdateStep.NO_FILE)
    hub.takes(NEW)
    for step, card in odd.items():
        assert (card.passes(), card.step, card.files) == (card.flashed.version, step, {})

    red.feels = replace(red.feels, linked=False)
    assert (red.passes(600), red.step) == ("1.9.0", UpdateStep.UNWELL)
    red.feels = replace(red.feels, linked=True)
    assert (red.boots().passes(), hub.shown["units"][red.id]["trouble"]) == ("1.9.0", True)
    assert (hub.takes(NEW), red.passes(), red.step) == ("2.1.0", "2.1.0", None)


def test_a_unit_stops_fetching_for_a_player_and_goes_on_from_there(hub, monkeypatch):
    def image(line, release, start):
        starts.append(start)
        for chunk in whole(line, release, start):
            yield chunk
            shown.append(hub.shown["units"][red.id]["note"])
            red.feels = replace(red.feels, in_use=len(starts) == 1)

    hub.takes(NEW)
    red, whole, starts, shown = hub.unit(), HubLine.image, [], []
    monkeypatch.setattr(updater, "TELL_EVERY_S", 0)
    monkeypatch.setattr(HubLine, "image", image)
    assert (red.passes(), red.step, shown) == ("2.0.0", UpdateStep.IN_USE, ["Fetching version 2.1.0: 37%."])
    red.feels = replace(red.feels, in_use=False)
    assert (red.passes(), starts) == ("2.1.0", [0, 512 << 10])


def test_only_the_kits_cards_are_served(hub):
    hub.takes(NEW)
    red, stranger = hub.unit(), Browser(hub.venue.service.console_port)
    assert stranger.post("/updates/report").status == 401
    assert stranger.get(f"/updates/images/{NEW.release.sha256}").status == 401
    assert b"".join(red.line.image(NEW.release, 0)) == NEW.image
    Host(hub.venue).browser.post("/api/units/revoke", {"unit": red.id})
    with pytest.raises(NoAnswer):
        next(red.line.image(NEW.release, 0))
