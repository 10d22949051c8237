"""`gaze unit` from its settings file on, with Debian's Mosquitto and the real hub."""

import functools
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from device.ble.pairer import Pairer, self_test
from device.core.events import Vitals
from device.faults import Code
from device.hardware import Key
from device.runtime import assembly
from device.runtime.bluetooth import Bluetooth
from device.runtime.service import UnitService
from device.runtime.settings import StoredSettings
from device.screens import model
from device.screens.lcd.splash import splash_image
from device.screens.model import FaultScreen, HubLostScreen, PairMeScreen, RoomsScreen, Task
from formats.errors import GazeError
from formats.languages import offered
from formats.pack import parse_pack
from formats.settings import CameraSettings, HubSettings, NetworkSettings
from formats.settings.file import read_settings
from hub.pairing import PairingWindow
from hub.runtime.service import HubService
from system.pulse import Pulse, read_pulse
from tests.device.runtime.rig import PIN, RED, Rig, card
from tests.support.packs import small_pack
from tests.support.ports import reserved_port
from tests.support.radio import Air
from tests.support.servers import HUB_PASSWORD, wait_for

OK, TOP, BOTTOM = Key.PRESS, Key.KEY1, Key.KEY3
ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def air(monkeypatch):
    air = Air()
    monkeypatch.setattr(assembly, "Pairer", functools.partial(Pairer, radio=air.unit()))
    test = functools.partial(self_test, radio=air.unit())
    monkeypatch.setattr(assembly, "Bluetooth", functools.partial(Bluetooth, test=test))
    return air


def unit(folder):
    rig = Rig()
    return rig.running(UnitService(folder / "gaze.toml", folder / "unit", rig.hardware))


def test_a_unit_joins_its_hub_fetches_its_board_and_outlasts_the_broker(tmp_path, mosquitto):
    (board := tmp_path / "board.gaze").write_bytes(small_pack())
    network = NetworkSettings(hub_host="127.0.0.1", console_port=0, broker_port=mosquitto.port)
    settings = HubSettings(
        pin=PIN, network=network, password=HUB_PASSWORD, operator_password="operator", units=(RED,)
    )
    with HubService(settings, tmp_path / "hub", board=board) as hub:
        hub.start()
        card(tmp_path, mosquitto.port, hub.console_port)
        with unit(tmp_path) as rig:
            rig.sees(RoomsScreen, name="Red")
            assert (
                tmp_path / f"unit/packs/{parse_pack(small_pack()).hash}.gaze"
            ).read_bytes() == small_pack()
            rig.press(OK)
            lobby = rig.sees(model.LobbyScreen)
            mosquitto.kill()
            rig.sees(HubLostScreen)
            mosquitto.start()
            assert rig.sees(model.LobbyScreen).number == lobby.number


def test_the_splash_comes_first_and_no_network_is_waited_for(tmp_path):
    card(tmp_path, reserved_port())
    with unit(tmp_path) as rig:
        rig.sees(HubLostScreen)
        rig.press(OK)
        rig.sees(model.OfferScreen)
        assert rig.panel.first.tobytes() == splash_image("en").tobytes()


@pytest.mark.parametrize(
    ("language", "splash", "reading"), [("fr", "fr", "Recherche du hub"), ("ja", "en", "Finding the hub")]
)
def test_a_unit_speaks_its_cards_language_or_warns_of_one_that_it_lacks(
    tmp_path, caplog, language, splash, reading
):
    card(tmp_path, reserved_port(), language=language)
    with unit(tmp_path) as rig:
        rig.sees(HubLostScreen)
        assert rig.loop.reading.startswith(reading)
        assert rig.panel.first.tobytes() == splash_image(splash).tobytes()
    assert (f"On offer: {', '.join(offered())}." in caplog.text) is (language == "ja")


def test_a_mistake_in_the_settings_is_on_the_screen_with_its_line(tmp_path, air):
    path = card(tmp_path, reserved_port())
    lines = path.read_text(encoding="utf-8").replace('colour = "red"', 'colour = "rde"').splitlines()
    path.write_text("\n".join(lines), encoding="utf-8")
    number = next(number for number, line in enumerate(lines, 1) if "rde" in line)
    with unit(tmp_path) as rig:
        assert f"line {number}" in rig.sees(FaultScreen, code=Code.BAD_SETTINGS).detail
        assert air.scanning == set()


def test_a_blank_card_is_paired_and_goes_on_with_its_new_settings(tmp_path, air):
    (elsewhere := tmp_path / "issued").mkdir()
    issued = read_settings(card(elsewhere, reserved_port()))
    window = PairingWindow(lambda: issued, lambda _: None, radio=air.hub())
    try:
        with unit(tmp_path) as rig:
            rig.sees(PairMeScreen)
            window.open()
            code = rig.sees(model.PairCodeScreen, busy=False).code
            rig.press(OK)
            window.confirm(code)
            rig.sees(HubLostScreen)
            assert air.scanning == set()
    finally:
        window.shutdown()
    assert StoredSettings(tmp_path / "gaze.toml", tmp_path / "unit").load() == issued


def test_forgetting_the_hub_leads_to_pair_me(tmp_path, air):
    card(tmp_path, reserved_port())
    with unit(tmp_path) as rig:
        rig.sees(HubLostScreen)
        rig.open_task(Task.FORGET)
        rig.press(BOTTOM)
        rig.sees(PairMeScreen)
        wait_for(lambda: air.scanning)
    assert air.scanning == set()


def test_a_factory_reset_is_asked_of_the_system_or_refused_on_the_screen(tmp_path, monkeypatch):
    card(tmp_path, reserved_port())
    with unit(tmp_path) as rig:
        rig.sees(HubLostScreen)
        rig.open_task(Task.RESET)
        rig.press(BOTTOM)
        rig.sees(FaultScreen, code=Code.CANNOT_STORE)
        monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
        rig.press(OK, OK, BOTTOM)
        wait_for((tmp_path / "factory-reset").exists)


def test_the_systems_word_on_the_wifi_comes_back_as_the_units_status(tmp_path, monkeypatch):
    (tmp_path / "wifi.json").write_text('{"trouble": "wrong-password"}')
    monkeypatch.setenv("GAZE_WIFI", str(tmp_path / "wifi.json"))
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    monkeypatch.setattr("device.runtime.loop.SETTLING_S", 0)
    card(tmp_path, reserved_port())
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        with unit(tmp_path):
            said = next(note for note in iter(lambda: systemd.recv(200), b"") if note.startswith(b"STATUS="))
    assert said.startswith(b"STATUS=E35 Wrong password.")


def test_the_pulse_tells_the_updater_of_the_battery_and_of_a_crash_that_the_unit_survives(
    tmp_path, monkeypatch
):
    def shows(**facts):
        wait_for(lambda: read_pulse(tmp_path / "pulse") == Pulse(linked=False, flat=True, **facts))

    monkeypatch.setenv("GAZE_PULSE", str(tmp_path / "pulse"))
    monkeypatch.setattr("device.runtime.loop.SETTLING_S", 0)
    monkeypatch.setattr("device.runtime.loop.VITALS_EVERY_S", 0.1)
    card(tmp_path, reserved_port())
    with unit(tmp_path) as rig:
        rig.board.battery = 30
        shows(in_use=True, fault="E31")
        rig.loop.tell(Vitals("a bug", None))
        shows(in_use=False, fault="E04")


def test_a_unit_that_has_forgotten_its_hub_is_still_built_as_its_card_says(tmp_path):
    stored = StoredSettings(card(tmp_path, 1, camera=CameraSettings(rotation=180)), tmp_path)
    stored.forget_hub()
    assert (stored.load(), stored.card().camera.rotation) == (None, 180)


def test_the_bluetooth_test_takes_its_turn_and_pairing_goes_on(tmp_path, air):
    with unit(tmp_path) as rig:
        rig.sees(PairMeScreen)
        rig.open_task(Task.BLUETOOTH, pin="")
        rig.sees(model.ReportScreen, findings=(model.Finding(model.Fact.BLUETOOTH, passed=True),))
        wait_for(lambda: air.scanning)


def test_a_saved_rotation_lasts_until_the_card_says_otherwise(tmp_path):
    def rotation():
        return StoredSettings(tmp_path / "gaze.toml", tmp_path / "unit").load().camera.rotation

    card(tmp_path, reserved_port())
    with unit(tmp_path) as rig:
        rig.sees(HubLostScreen)
        rig.open_task(Task.CAMERA)
        rig.press(BOTTOM, OK)
        wait_for(lambda: rig.camera.rotation == rotation() == 90)
    card(tmp_path, 1, camera=CameraSettings(rotation=180))
    assert rotation() == 180
    card(tmp_path, 1)
    assert rotation() == 0


@pytest.mark.parametrize(
    ("record", "rotation"),
    [
        (b'{"format":1,"overrules":0,"rotation":270}', 270),  # As release 1.0 writes it.
        (b'{"format":1,"overrules":0,"rotation":45}', 0),
        (b'{"form\xff', 0),
    ],
)
def test_a_stored_rotation_is_read_or_else_ignored(tmp_path, record, rotation):
    (tmp_path / "camera.json").write_bytes(record)
    assert StoredSettings(card(tmp_path, 1), tmp_path).load().camera.rotation == rotation


def test_a_rotation_stored_by_a_newer_release_is_refused_by_name(tmp_path):
    (tmp_path / "camera.json").write_bytes(b'{"format":2,"overrules":0,"rotation":270}')
    with pytest.raises(GazeError, match=r"camera\.json has format 2 and this Gaze reads up to 1"):
        StoredSettings(card(tmp_path, 1), tmp_path).load()


def test_without_a_pis_hardware_the_command_fails_in_one_line_and_fakes_nothing(tmp_path):
    command = [
        sys.executable,
        "-m",
        "cli",
        "unit",
        "--settings",
        card(tmp_path, reserved_port()),
        "--data",
        tmp_path,
    ]
    mock_offered = os.environ | {"GPIOZERO_PIN_FACTORY": "mock"}
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=mock_offered, check=False)
    assert (done.returncode, done.stderr[:8], done.stderr.count("\n")) == (1, "gaze: E2", 1)


def test_under_systemd_it_says_ready_feeds_the_watchdog_and_stops_cleanly(tmp_path):
    code = (
        "import sys, pathlib, device.runtime.service as service, tests.device.runtime.rig as rig;"
        "service.UnitService(*map(pathlib.Path, sys.argv[1:]), rig.Rig().hardware).run()"
    )
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"{tmp_path}/notify")
        systemd.settimeout(120)
        command = [sys.executable, "-c", code, card(tmp_path, reserved_port()), tmp_path]
        with subprocess.Popen(command, cwd=ROOT, env=os.environ | {"NOTIFY_SOCKET": address}) as process:
            try:
                heard = [systemd.recv(100) for _ in range(3)]
            finally:
                process.send_signal(signal.SIGTERM)
    assert (heard, process.returncode) == ([b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"], 0)


@pytest.mark.soak
@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_unit_that_finds_the_whole_board_stays_small_and_loads_no_web_server(language):
    command = [sys.executable, "-m", "tests.device.runtime.footprint", language]
    footprint = json.loads(subprocess.run(command, capture_output=True, cwd=ROOT, check=True).stdout)
    assert (footprint["faults"], footprint["found"]) == (["B turned"], 18)
    assert footprint["peak_mb"] <= 130
    unwanted = {"aiohttp", "amqtt", "babel", "hub", "studio", "sim", "cryptography", "bleak"}
    assert unwanted & set(footprint["packages"]) == set()


def test_a_rotation_kept_in_format_1_still_holds(tmp_path):
    (tmp_path / "camera.json").write_bytes((Path(__file__).parent / "samples/camera-1.json").read_bytes())
    assert StoredSettings(card(tmp_path, reserved_port()), tmp_path).load().camera.rotation == 270
