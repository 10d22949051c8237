"""The window and the pairer with their real threads, on Bluetooth in memory."""

import contextlib
import subprocess
import sys
import threading

import pytest

from device.ble import search
from device.ble.events import Compare, Confirmed, Failed, Paired, Searching
from device.ble.pairer import self_test
from device.faults import Code, Fault
from formats.errors import GazeError
from formats.pairing.wire import NoBluetooth, Setback
from hub.pairing import PairingStage, PairingWindow, session
from hub.pairing import window as window_module
from system.bluez import unblock
from system.unit_settings import UnitStore
from tests.pairing.table import Desk, settings_for
from tests.support.radio import Air, Spare
from tests.support.servers import wait_for


@pytest.fixture(autouse=True)
def _no_dawdling(monkeypatch):
    for name in ("POLL_S", "RETRY_S", "FAULT_RETRY_S"):
        monkeypatch.setattr(search, name, 0.02)
    for name in ("TICK_S", "CHECK_S", "RECOVERY_PAUSE_S"):
        monkeypatch.setattr(window_module, name, 0.02)
    monkeypatch.setattr(window_module, "LINGER_S", 0.1)


@pytest.fixture
def air():
    return Air()


@pytest.fixture
def desk(air):
    with Desk(air.hub()) as desk:
        yield desk


def test_a_spare_is_paired_and_then_both_radios_are_silent(air, desk, tmp_path):
    store = UnitStore(tmp_path / "gaze.toml", tmp_path)
    with Spare(air, keep=store.pair) as spare:
        spare.shows(Searching)
        assert not air.advertising
        desk.window.open()
        code = spare.say(same=True)
        spare.shows(Confirmed)
        assert (desk.shows(PairingStage.COMPARE).code, store.load(), desk.units) == (code, None, {})
        desk.window.confirm(code)
        assert spare.shows(Paired).settings == store.load() == settings_for(1)
        assert not air.scanning
    assert desk.shows(PairingStage.PAIRED).unit == "Spare 1"
    wait_for(lambda: not air.advertising and "pairing" not in [t.name for t in threading.enumerate()])


def test_advertising_stops_when_the_window_closes_by_itself(air, desk, monkeypatch):
    monkeypatch.setattr(session, "WINDOW_S", 0.2)
    desk.window.open()
    assert "closed by itself" in str(desk.shows(PairingStage.CLOSED).note)
    wait_for(lambda: not air.advertising)


def test_a_window_opened_again_at_once_still_advertises(air, desk):
    for _ in range(3):
        desk.window.open()
        desk.window.close()
    desk.window.open()
    with Spare(air) as spare:
        desk.pair(spare)


def test_closing_the_pairer_stops_its_scanning(air):
    with Spare(air):
        wait_for(lambda: air.scanning)
    assert not air.scanning


def test_a_dropped_link_is_retried_from_the_start_with_a_new_code(air, desk):
    desk.window.open()
    with Spare(air) as spare:
        first = spare.say(same=True)
        spare.shows(Confirmed)
        air.pieces_until_drop = 8  # In the middle of the settings.
        desk.window.confirm(first)
        wait_for(lambda: Searching(Setback.DROPPED) in spare.events)
        assert spare.kept == []
        desk.pair(spare)
        assert spare.kept == list(desk.units.values()) == [settings_for(2)]


def test_a_unit_that_found_the_wrong_hub_goes_on_to_the_right_one(air):
    with Desk(air.hub("a")) as wrong, Desk(air.hub("b")) as right:
        wrong.window.open()
        right.window.open()
        wait_for(lambda: len(air.advertising) == 2)
        with Spare(air) as spare:
            assert spare.shows(Compare).code == wrong.shows(PairingStage.COMPARE).code
            assert right.window.status().code is None
            spare.say(same=False)
            right.pair(spare)
            assert (wrong.units, spare.kept) == ({}, list(right.units.values()))


def test_of_two_new_units_the_one_that_is_turned_away_makes_room(air, desk):
    desk.window.open()
    with Spare(air, "first") as first:
        code = first.shows(Compare).code
        with Spare(air, "second") as second:
            wait_for(lambda: Searching(Setback.BUSY) in second.events)
            desk.window.reject(code)
            desk.pair(second)
            assert (first.kept, second.kept) == ([], list(desk.units.values()))


def test_an_answer_to_an_old_code_is_not_an_answer_to_the_new_one(air, desk):
    with Spare(air) as spare:
        spare.pairer.answer("no code", same=True)
        spare.pairer.answer("no code", same=False)
        desk.window.open()
        desk.pair(spare)
        assert [type(event) for event in spare.events] == [Searching, Compare, Confirmed, Paired]


def test_a_unit_that_cannot_store_says_so_and_its_credential_is_withdrawn(air, desk, tmp_path):
    (tmp_path / "data").write_text("A file where its folder should be")
    desk.window.open()
    with Spare(air, keep=UnitStore(tmp_path / "gaze.toml", tmp_path / "data").pair) as spare:
        desk.window.confirm(spare.say(same=True))
        wait_for(lambda: Searching(Setback.CANNOT_STORE) in spare.events)
        assert [event.fault.code for event in spare.events if isinstance(event, Failed)] == [
            Code.CANNOT_STORE
        ]
    wait_for(lambda: desk.issued == 1 and not desk.units)
    assert "SD card" in str(desk.window.status().note)


@pytest.mark.parametrize("error", [GazeError("The disk is full."), KeyError("The disk is full.")])
def test_a_hub_that_cannot_store_says_so_and_sends_nothing(air, error):
    def issue():
        raise error

    window = PairingWindow(issue, print, radio=air.hub())
    with contextlib.ExitStack() as stack, Spare(air) as spare:
        stack.callback(window.shutdown)
        window.open()
        window.confirm(spare.say(same=True))
        wait_for(lambda: "The disk is full." in str(window.status().note))
        spare.shows(Searching)
        assert (window.status().stage, spare.kept) == (PairingStage.CLOSED, [])


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_hub_that_cannot_advertise_says_why_and_points_to_the_file(air, desk, from_the_start):
    if not from_the_start:
        desk.window.open()
        wait_for(lambda: air.advertising)
    air.broken["hub"] = "the adapter is blocked"
    if from_the_start:
        desk.window.open()
    note = str(desk.shows(PairingStage.UNAVAILABLE).note)
    assert "the adapter is blocked" in note
    assert "gaze.toml" in note
    air.broken.clear()
    desk.window.open()
    wait_for(lambda: air.advertising)


def test_a_hub_whose_bluez_restarts_advertises_again(air, desk, monkeypatch):
    monkeypatch.setattr(window_module, "RECOVERY_TRIES", 10_000)
    desk.window.open()
    wait_for(lambda: air.advertising)
    air.broken["hub"] = "BlueZ has stopped advertising"
    wait_for(lambda: not air.advertising)
    air.broken.clear()
    with Spare(air) as spare:
        desk.pair(spare)


def test_a_unit_without_bluetooth_shows_the_cause_and_recovers(air):
    air.broken["unit"] = "the adapter is blocked"
    with Spare(air) as spare:
        fault = spare.shows(Failed).fault
        assert (fault.code, fault.detail) == (Code.NO_BLUETOOTH, "the adapter is blocked")
        air.broken.clear()
        spare.shows(Searching)


def test_the_self_test_passes_or_names_the_cause(air):
    assert self_test(radio=air.unit()) == "0 heard"
    assert not air.scanning
    air.broken["unit"] = "there is no adapter"
    with pytest.raises(Fault, match=r"^E50 .*there is no adapter"):
        self_test(radio=air.unit())


def test_the_real_radios_name_a_missing_system_bus(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    with pytest.raises(Fault, match=r"^E50 .*D-Bus cannot be reached"):
        self_test()
    with Desk() as desk:
        desk.window.open()
        assert "D-Bus cannot be reached" in str(desk.shows(PairingStage.UNAVAILABLE).note)


def test_importing_pairing_loads_no_radio_library():
    script = "import sys, device.ble; a = set(sys.modules); import hub.pairing; print(*a, '|', *sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout
    unit, both = (set(names.split()) for names in output.split("|"))
    assert not unit & {"cryptography", "bleak", "dbus_fast"}
    assert not both & {"bleak", "dbus_fast"}


def rfkill(folder, soft, hard):
    (folder / "rfkill3").mkdir()
    for name, value in {"soft": soft, "hard": hard, "index": 3}.items():
        (folder / "rfkill3" / name).write_text(f"{value}\n")


@pytest.mark.parametrize(("soft", "written"), [(0, b""), (1, bytes([3, 0, 0, 0, 2, 2, 0, 0]))])
def test_only_a_blocked_adapter_is_unblocked(tmp_path, soft, written):
    rfkill(tmp_path, soft, hard=0)
    (tmp_path / "device").touch()
    unblock(tmp_path, tmp_path / "device")
    assert (tmp_path / "device").read_bytes() == written


@pytest.mark.parametrize(("hard", "cause"), [(0, "rfkill unblock bluetooth"), (1, "hardware switch")])
def test_a_block_that_cannot_be_lifted_is_named(tmp_path, hard, cause):
    rfkill(tmp_path, 1, hard)
    with pytest.raises(NoBluetooth, match=cause):
        unblock(tmp_path, tmp_path / "out-of-reach")
