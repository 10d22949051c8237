"""One card, whose hub always gives the same order: trials, damage, and a failure at each write."""

import errno
import itertools
import os
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from formats.update import Order, Report, UpdateStep
from images.card.update.line import NoAnswer
from images.card.update.slots import MAX_TRIES, read_state
from tests.images.update.cards import FLASHED, UPDATE_KEY, Card, Update

SAMPLES = Path(__file__).with_name("samples")
NEW, NEWER = Update("2.1.0", size=99), Update("2.2.0", size=99)
DATA = {"unit/pairing.json": b"as paired", "unit/packs/one.gaze": b"a board", "hub/games.db": b"history"}


class Offering:
    update_key, is_on = UPDATE_KEY, True

    def __init__(self, update):
        self._update = update

    def tell(self, report):
        if not self.is_on:
            raise NoAnswer
        return Order(self._update.release, "first")

    def image(self, release, start):
        yield self._update.image[start:]


def updated(folder, *updates):
    card = Card(folder).boots()
    for update in updates:
        card.line = Offering(update)
        assert card.passes() == update.release.version
    return card


def on_trial(folder, feels=None):
    card = Card(folder, Offering(NEW)).boots()
    card.feels = replace(card.feels, **feels or {})
    assert (card.passes(0), card.step) == ("2.1.0", UpdateStep.ON_TRIAL)
    return card


@pytest.mark.parametrize(
    ("before", "after", "runs"), [("E12", "E12", "2.1.0"), ("E12", "E04", "2.0.0"), ("", "E12", "2.0.0")]
)
def test_only_a_fault_that_is_new_counts_against_a_version(tmp_path, before, after, runs):
    card = on_trial(tmp_path, {"fault": before})
    card.feels = replace(card.feels, fault=after)
    assert (card.boots().passes(600), card.slots.state.trial) == (runs, None)


def test_a_version_is_not_kept_if_the_flashed_copy_ran_in_its_place(tmp_path):
    card = on_trial(tmp_path)
    card.runs = FLASHED.version
    assert (card.passes(600), card.step) == ("2.0.0", UpdateStep.UNWELL)


def test_a_units_trial_waits_for_a_hub_that_is_switched_off(tmp_path):
    card = on_trial(tmp_path)
    card.line.is_on = False
    assert (card.passes(6000), card.step) == ("2.1.0", UpdateStep.ON_TRIAL)
    card.line.is_on = True
    assert (card.passes(), card.step) == ("2.1.0", None)


def test_a_version_that_takes_the_machine_down_each_time_is_dropped(tmp_path):
    card = on_trial(tmp_path)
    assert [card.boots().runs for _ in range(MAX_TRIES)] == ["2.1.0", "2.1.0", "2.0.0"]
    assert (card.passes(), card.step) == ("2.0.0", UpdateStep.INTERRUPTED)


def test_damage_falls_back_to_the_other_slot_then_to_the_flashed_copy_and_is_mended(tmp_path):
    card = updated(tmp_path, NEW, NEWER)
    for update, runs in ((NEWER, "2.1.0"), (NEW, "2.0.0")):
        with (tmp_path / "slots" / update.release.file_name).open("ab") as image:
            image.write(b"rot")
        assert (card.boots().runs, card.step) == (runs, UpdateStep.DAMAGED)
    assert card.passes() == "2.2.0"
    (tmp_path / "slots/state.json").write_bytes(b"\0" * 99)
    assert (card.boots().runs, card.passes()) == ("2.0.0", "2.2.0")


def test_what_a_power_cut_left_of_a_fetch_is_not_held_against_the_file(tmp_path):
    card = Card(tmp_path, Offering(NEW)).boots()
    card.slots.draft(NEW.release).write_bytes(bytes(50))
    assert card.passes() == "2.1.0"


@pytest.mark.parametrize(
    ("flashed", "runs"),
    [({"version": "2.0.1"}, "2.1.0"), ({"version": "2.2.0"}, "2.2.0"), ({"base": "trixie.1.2"}, "2.0.0")],
)
def test_data_that_is_carried_to_another_image_keeps_its_update_only_if_that_is_newer(
    tmp_path, flashed, runs
):
    updated(tmp_path, NEW)
    assert Card(tmp_path, flashed=replace(FLASHED, **flashed)).boots().runs == runs


def test_the_copy_of_the_data_keeps_modes_follows_no_link_and_goes_once_a_version_is_kept(tmp_path):
    (tmp_path / "hub").mkdir(0o710)
    (tmp_path / "hub/games.db").touch(0o600)
    (tmp_path / "machine-id").touch()
    (tmp_path / "hub/link").symlink_to(tmp_path / "machine-id")
    card, before = on_trial(tmp_path), tmp_path / "slots/before"
    modes = {
        path.name: path.stat().st_mode & 0o777 for path in (before, *before.glob("hub"), *before.glob("*/*"))
    }
    assert modes == {"before": 0o700, "hub": 0o710, "games.db": 0o600}
    card.passes()
    assert not before.exists()


class PowerCut(BaseException):
    pass


class Migrating(Card):
    """Its new version rewrites all the data. Any version must find that whole, in a format it reads."""

    failing = False

    def starts(self):
        was, self.failing = self.failing, False
        files = (path for name in ("hub", "phones", "unit") for path in (self.data / name).rglob("*"))
        found = {
            path.relative_to(self.data).as_posix(): path.read_bytes() for path in files if path.is_file()
        }
        migrated = {name: data + b", migrated" for name, data in DATA.items()} | {"phones/new": b""}
        assert found in ([DATA] if self.runs == FLASHED.version else [DATA, migrated])
        for name, data in (migrated if self.runs != FLASHED.version else {}).items():
            write(self.data / name, data)
        self.failing = was


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".gaze":  # As the store of packs does, it makes a new file.
        path.unlink(missing_ok=True)
    path.write_bytes(data)


@pytest.mark.parametrize("failure", [PowerCut(), OSError(errno.ENOSPC, "No space")], ids=["cut", "full"])
@pytest.mark.parametrize(("does", "ends_on"), [("work", "2.1.0"), ("crash", "2.0.0")])
def test_whichever_write_fails_the_card_plays_on_whole_data(tmp_path, monkeypatch, failure, does, ends_on):
    def failing(call):
        def write(*arguments, **options):
            if card.failing and next(writes) >= failing_from:  # So nothing is tidied either.
                raise failure
            return call(*arguments, **options)

        return write

    update, card = Update("2.1.0", does, size=99), Migrating(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    for name in ("replace", "fsync", "unlink", "rmdir", "mkdir", "symlink", "link", "chown"):
        monkeypatch.setattr(os, name, failing(getattr(os, name)))
    for failing_from in itertools.count():
        writes, card = itertools.count(), Migrating(tmp_path / "card", Offering(update))
        for name, data in DATA.items():
            write(card.data / name, data)
        card.boots().failing = True
        try:
            card.passes()
        except type(failure):
            pass
        card.failing = False
        assert card.boots().runs
        assert (card.passes(), card.slots.state.next) == (ends_on, None)
        assert set(card.files) - {"state.json", "current"} == (
            {update.release.file_name} if does == "work" else set()
        )
        shutil.rmtree(card.data)
        if next(writes) <= failing_from:
            break
    assert failing_from > 40


def test_the_first_state_and_messages_still_open(tmp_path):
    (tmp_path / "slots").mkdir()
    shutil.copy(SAMPLES / "slots-1.json", tmp_path / "slots/state.json")
    state = read_state(tmp_path)
    assert (state.flashed, state.previous, state.good.release) == (FLASHED, FLASHED, NEW.release)
    assert (state.trial, state.excused) == (Order(NEWER.release, "first"), "E12")

    text = (SAMPLES / "report-1.json").read_bytes()
    report = msgspec.json.decode(text, type=Report)
    assert (report.good, report.progress.step) == (state.good, UpdateStep.ON_TRIAL)
    # The first updaters read an order with these keys, so each must still be sent.
    first, now = msgspec.json.decode(text)["good"], msgspec.to_builtins(report.good)
    assert first.keys() <= now.keys()
    assert first["release"].items() <= now["release"].items()
