"""A running loop with its real threads and matcher, on hardware that the test holds."""

import threading
import time
from functools import cache

import cv2
import numpy as np

from device.core.context import Profile
from device.hardware import Frame, Held, Key, Pressed
from device.runtime.loop import Hardware, UnitLoop
from device.runtime.pack_cache import PackCache
from device.screens import model
from formats.game import Colour
from formats.pack import DEFAULT_PACK, read_pack
from formats.settings import Credential, NetworkSettings, UnitSettings
from formats.settings.file import encode_settings
from tests.support.servers import wait_for

PIN = "2071"
RED = Credential(id="red", name="Red", colour=Colour.RED, password="secret-of-red")
GREY = Frame(np.full((480, 640, 3), 128, np.uint8), 62.2)


@cache
def default_pack():
    return read_pack(DEFAULT_PACK, scene=False)


def right_photo(target_id):
    pack = default_pack()
    pixels = cv2.imdecode(np.frombuffer(pack.reference(target_id), np.uint8), cv2.IMREAD_COLOR)
    return Frame(
        pixels, float(np.degrees(2 * np.arctan(pixels.shape[1] / 2 / pack.targets[target_id].camera.fx)))
    )


class Camera:
    """Sees `frame`, or raises it if it is an exception."""

    def __init__(self):
        self.frame = GREY
        self.captures = 0
        self.rotation = 0
        self.is_open = False

    def capture(self):
        self.captures += 1
        if isinstance(frame := self.frame, Exception):
            raise frame
        self.is_open = True
        return Frame(frame.pixels.copy(), frame.hfov_deg)

    def rotate(self, degrees):
        self.rotation = degrees

    def close(self):
        self.is_open = False


class Panel:
    def __init__(self):
        self.first = self.image = self.brightness = None
        self.shown = 0

    def show(self, image):
        self.first, self.image, self.shown = self.first or image, image, self.shown + 1

    def set_brightness(self, level):
        self.brightness = level

    def close(self):
        pass


class Keys:
    def start(self, deliver):
        self.deliver = deliver

    def close(self):
        pass


class Machine:
    def __init__(self):
        self.battery = None
        self.samples = 0
        self.off = False

    def battery_percent(self):
        self.samples += 1
        if isinstance(self.battery, Exception):
            raise self.battery
        return self.battery

    def on_charger(self):
        return False

    def signal_dbm(self):
        return -50

    def power_off(self):
        self.off = True


class Rig:
    """Runs a loop or a service in a thread, inside `with`. What that raises is kept in `error`."""

    def __init__(self):
        self.camera, self.panel, self.keys, self.board = Camera(), Panel(), Keys(), Machine()
        self.hardware = Hardware(self.camera, self.panel, self.keys, self.board)
        self.error = None

    def with_loop(self, data, link=None, profile=None, **options):
        profile = Profile(**{"unit": None, "pack": default_pack().hash} | (profile or {}))
        return self.running(UnitLoop(profile, self.hardware, PackCache(data), link, **options))

    def running(self, runner):
        self.runner = runner
        self.thread = threading.Thread(target=self._run)
        return self

    def _run(self):
        try:
            self.runner.run()
        except Exception as error:
            self.error = error

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.runner.stop()
        self.thread.join()

    @property
    def loop(self):
        return getattr(self.runner, "loop", self.runner)

    def sees(self, kind, **fields):
        def showing():
            screen = self.loop and self.loop.screen
            return (
                isinstance(screen, kind)
                and all(getattr(screen, k) == v for k, v in fields.items())
                and screen
            )

        try:
            return wait_for(showing)
        except AssertionError:
            raise AssertionError(f"no {kind.__name__} {fields}: {self.error or self.loop.screen!r}") from None

    def press(self, *keys):
        for key in keys:
            self.keys.deliver(Pressed(key))

    def hold(self, key):
        self.press(key)
        self.keys.deliver(Held(key))

    def open_task(self, task, pin=PIN):
        self.hold(Key.KEY1)
        for digit in pin:
            self.press(*[Key.UP] * int(digit), Key.PRESS)
        self.press(*[Key.DOWN] * self.sees(model.MenuScreen).tasks.index(task), Key.PRESS)

    def point_at(self, frame):
        """Returns once every frame that a shot could use is of that."""
        self.camera.frame, captures, began_s = frame, self.camera.captures, time.monotonic()
        wait_for(lambda: self.camera.captures > captures + 1 and time.monotonic() > began_s + 0.3)


def card(folder, broker_port, console_port=1, **more):
    """A unit's gaze.toml, for a hub on loopback."""
    network = NetworkSettings(hub_host="127.0.0.1", console_port=console_port, broker_port=broker_port)
    path = folder / "gaze.toml"
    path.write_bytes(encode_settings(UnitSettings(pin=PIN, network=network, unit=RED, **more)))
    return path
