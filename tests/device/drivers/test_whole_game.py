"""Two units, started as `gaze unit` starts them, play a game on mock pins through the real hub and Mosquitto.

Players reach a unit only by grounding its pins and by what they put before its lens.
"""

import functools
import math
import threading
from base64 import b64encode
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from device.capture.guard import Limits
from device.capture.module import pi_camera
from device.drivers.display import open_display
from device.hardware import Key
from device.runtime.service import UnitService
from device.screens import model
from device.screens.lcd.render import render
from formats.game import Colour
from formats.hub_key import hub_key
from formats.pack import DEFAULT_PACK, read_pack, write_pack
from formats.settings import (
    PIEZO_PIN,
    CameraSettings,
    Credential,
    DisplaySettings,
    HubSettings,
    KeyPins,
    NetworkSettings,
    UnitSettings,
)
from formats.settings.file import encode_settings
from hub.runtime.service import HubService
from studio.scene import Renderer, Scene
from tests.hub.venue import ShippedMosquitto
from tests.support.hat import Hat
from tests.support.picamera import Rig
from tests.support.ports import reserved_console_port, reserved_port
from tests.support.relay import relay
from tests.support.servers import HUB_PASSWORD, server_context, wait_for

PACK = read_pack(DEFAULT_PACK)
SCENE = Scene.from_pack(PACK)
RENDERER = Renderer(SCENE)
KEPT_BITS = np.array([0xF8, 0xFC, 0xF8], np.uint8)
RED = Credential(id="red", name="Red", colour=Colour.RED, password="red's own password")
BLUE = Credential(id="blue", name="Blue", colour=Colour.BLUE, password="blue's own password")


@functools.lru_cache(maxsize=4)
def on_the_sensor(pose, size, focal_px, rotation):
    """What a camera sees when its frames need turning by `rotation` to be upright."""
    width, height = size[::-1] if rotation % 180 else size
    upright = RENDERER.render(pose, (width, height), math.degrees(2 * math.atan(width / 2 / focal_px)))
    return np.ascontiguousarray(np.rot90(upright, rotation // 90))


class Player:
    def __init__(self, settings, folder):
        folder.mkdir()
        (folder / "gaze.toml").write_bytes(encode_settings(settings))
        self.hat = Hat(settings.keys)
        self.service = UnitService(folder / "gaze.toml", folder / "data")
        self._settings = settings
        self._pose = next(iter(SCENE.viewpoints.values()))
        self._photographed = []

    @contextmanager
    def switched_on(self):
        library = Rig(view=self._view).library
        camera = functools.partial(pi_camera, load_library=library, limits=Limits(60.0, 60.0))
        display = functools.partial(open_display, open_spi=lambda: self.hat.panel)
        thread = threading.Thread(target=self.service.run, daemon=True)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("device.drivers.pins.open_pins", lambda: self.hat.pins)
            patch.setattr("device.drivers.display.open_display", display)
            patch.setattr("device.runtime.assembly.pi_camera", camera)
            thread.start()
            wait_for(lambda: self.service.loop, what="the unit to start")
        try:
            yield self
        finally:
            self.service.stop()
            thread.join()

    def sees(self, kind, that=lambda screen: True):
        def shown():
            screen = self.service.loop.screen
            return isinstance(screen, kind) and not getattr(screen, "busy", False) and that(screen) and screen

        try:
            return wait_for(shown, timeout_s=60)
        except AssertionError:
            pytest.fail(f"waited for a {kind.__name__}, and saw {self.service.loop.screen}")

    def presses(self, key, on, that=lambda screen: True):
        screen = self.sees(on, that)
        self.hat.tap(key)
        return screen

    def shoots(self, key, off_deg=0):
        target = self.sees(model.SearchScreen).choice.target
        self._pose = pose = SCENE.viewpoints[target].orbited(off_deg)
        # A shot reaches back over the last few frames, so they must all be from here.
        wait_for(lambda: self._photographed[-8:] == [pose] * 8, what="the camera to catch up")
        self.presses(key, model.SearchScreen, lambda screen: screen.shutter is model.Shutter.ARMED)

    def has_on_the_glass(self, screen):
        upright = np.rot90(self.hat.panel.picture(), self._settings.display.rotation // 90)
        return np.array_equal(
            upright, np.asarray(render(screen, PACK, None, self._settings.language)) & KEPT_BITS
        )

    def _view(self, size, focal_px):
        self._photographed.append(pose := self._pose)
        return on_the_sensor(pose, size, focal_px, self._settings.camera.rotation)


@pytest.fixture
def heard():
    """All that the units say and are told: as it crosses the `air`, and as the hub's key `opened` it."""
    return {"air": [], "opened": []}


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def network(tmp_path, running, heard):
    """A hub on a board that no unit has, and its own Mosquitto, each behind two relays."""
    write_pack(tmp_path / "mine.gaze", "Mine", PACK.targets.values(), PACK.members)
    own = NetworkSettings(hub_host="127.0.0.1", console_port=0, broker_port=reserved_port())
    card = HubSettings(
        pin="1234", network=own, password=HUB_PASSWORD, operator_password="the operator's", units=(RED, BLUE)
    )
    hub = running.enter_context(HubService(card, tmp_path / "hub", board=tmp_path / "mine.gaze"))
    hub.start()
    config = (tmp_path / "hub/broker/mosquitto.conf").read_text()
    running.enter_context(ShippedMosquitto(tmp_path, config, own.broker_port))

    def overheard(to_port, port):
        inner, opened = running.enter_context(relay(to_port, opened_with=server_context(tmp_path)))
        outer, air = running.enter_context(relay(inner, port))
        heard["opened"].append(opened)
        heard["air"].append(air)
        return outer

    broker_port = overheard(own.broker_port, 0)
    network = NetworkSettings(
        hub_host="127.0.0.1", console_port=reserved_console_port(), broker_port=broker_port
    )
    overheard(hub.https_port, network.https_port)
    return network


@pytest.fixture
def players(network, tmp_path, running):
    """Red is built by the manual. Blue's camera is sideways, its display upside down, its shutter moved.

    Blue also speaks German, has a piezo, and has a file of format 1, which names no key.
    """
    card = {"pin": "1234", "network": network}
    red = UnitSettings(**card, unit=RED, hub_fingerprint=hub_key(HUB_PASSWORD).fingerprint)
    blue = UnitSettings(
        **card,
        format=1,
        unit=BLUE,
        camera=CameraSettings(rotation=90),
        display=DisplaySettings(rotation=180),
        keys=KeyPins(shutter=4),
        language="de",
        piezo_pin=PIEZO_PIN,
    )
    return [
        running.enter_context(Player(each, tmp_path / each.unit.id).switched_on()) for each in (red, blue)
    ]


def secrets_in(relays, pack):
    secrets = {"a view": b'"stage":', "a command": b'"action":', "the pack": pack[len(pack) // 2 :][:32]}
    for unit in (RED, BLUE):
        secrets[f"{unit.id}'s password"] = unit.password.encode()
        secrets[f"{unit.id}'s Basic header"] = b64encode(f"{unit.id}:{unit.password}".encode())
    streams = [stream for streams in relays for stream in streams]
    return {name: any(secret in stream for stream in streams) for name, secret in secrets.items()}


def test_a_whole_game_on_mock_pins_puts_no_secret_on_the_air(players, heard, tmp_path, monkeypatch):
    red, blue = players
    for player in players:
        player.presses(Key.PRESS, model.RoomsScreen)
    for player in players:
        player.presses(Key.KEY2, model.LobbyScreen, lambda lobby: len(lobby.seats) == 2)
    red.presses(Key.KEY2, model.LobbyScreen, lambda lobby: lobby.can_start)

    red.presses(Key.PRESS, model.OfferScreen)
    blue.presses(Key.RIGHT, model.OfferScreen)
    blue.presses(Key.PRESS, model.OfferScreen, lambda offer: offer.selected == 1)

    red.shoots(Key.SHUTTER, off_deg=15)
    red.sees(model.SearchScreen, lambda search: search.miss)
    blue.shoots(Key.SHUTTER)
    blue.sees(model.OfferScreen)

    for shutter in (Key.SHUTTER, Key.KEY2, Key.PRESS):
        red.shoots(shutter)
        red.presses(Key.PRESS, model.OfferScreen)
    red.shoots(Key.SHUTTER)

    for player in players:
        result = player.sees(model.ResultScreen)
        assert result.winner.name == "Red"
        assert {seat.name: seat.score for seat in result.seats} == {"Red": 8, "Blue": 4}
        assert player.has_on_the_glass(result)

    assert [any(one.state for one in each.hat.pins.pin(PIEZO_PIN).states) for each in players] == [
        False,
        True,
    ]

    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    blue.presses(Key.KEY3, model.ResultScreen)
    blue.sees(model.RoomsScreen)
    blue.hat.push(Key.KEY3)
    blue.presses(Key.KEY1, model.ConfirmScreen, lambda screen: screen.question is model.Question.POWER_OFF)
    wait_for((tmp_path / "power-off").exists, what="the request to power off")

    pack = (tmp_path / "mine.gaze").read_bytes()
    opened = secrets_in(heard["opened"], pack)
    assert opened == dict.fromkeys(opened, True)
    assert secrets_in(heard["air"], pack) == dict.fromkeys(opened, False)
    assert sum(len(stream) for streams in heard["air"] for stream in streams) > 2 * len(pack)
