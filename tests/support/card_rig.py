"""A unit on a bench: the real service and drivers, a model of the HAT, and a camera that is fed frames.

Run as a module in a booted card, it takes the place of `gaze unit`, as the same user in the same sandbox,
and the test calls its methods over a port. So it may import only what a card has.
"""

import logging
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Client, Listener
from pathlib import Path

import numpy as np

from device.drivers.buttons import GpioButtons
from device.drivers.display import open_display
from device.drivers.machine import PiMachine
from device.hardware import HOLD_S, Frame
from device.runtime import camera_feed, judge
from device.runtime.loop import Hardware
from device.runtime.service import UnitService
from formats.settings import KeyPins
from tests.support.hat import Hat

PORT = 7000
FRAME_S = 0.8  # Drawing the viewfinder any faster would leave an emulated processor no time to judge.


class FedCamera:
    def __init__(self):
        self.sees = np.full((480, 640, 3), 128, np.uint8), 62.2

    def capture(self):
        time.sleep(FRAME_S)
        pixels, hfov_deg = self.sees
        return Frame(pixels.copy(), hfov_deg)

    def rotate(self, degrees):
        assert degrees == 0

    def close(self):
        pass


class Rig:
    def __init__(self, card_file, data):
        self._hat, self._camera = Hat(), FedCamera()
        display = open_display(self._hat.pins, open_spi=lambda: self._hat.panel)
        hardware = Hardware(self._camera, display, GpioButtons(self._hat.pins, KeyPins()), PiMachine("none"))
        self.service = UnitService(card_file, data, hardware)

    def screen(self):
        return self.service.loop and self.service.loop.screen

    def picture(self):
        return self._hat.panel.picture()

    def tap(self, key):
        self._hat.tap(key)

    def hold(self, key):
        self._hat.push(key)
        time.sleep(2 * HOLD_S)
        self._hat.release(key)

    def show(self, pixels, hfov_deg):
        self._camera.sees = pixels, hfov_deg


class RemoteRig:
    """The `Rig` in a booted card. It answers None while the unit is not running."""

    def __init__(self, port):
        self._port = port

    def __getattr__(self, method):
        def call(*arguments):
            with suppress(EOFError, ConnectionError), Client(("127.0.0.1", self._port)) as guest:
                guest.send((method, arguments))
                return guest.recv()

        return call


def _answer(rig):
    with Listener(("", PORT), backlog=8) as listener:
        while True:
            with suppress(EOFError, ConnectionError), listener.accept() as test:
                method, arguments = test.recv()
                test.send(getattr(rig, method)(*arguments))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    # An emulated processor on a busy host is many times slower than these limits allow for.
    camera_feed.FROZEN_AFTER_S, judge.FRAME_WAIT_S, judge.STUCK_AFTER_S = 30.0, 60.0, 900.0
    rig = Rig(*map(Path, sys.argv[1:]))
    threading.Thread(target=_answer, args=[rig], daemon=True).start()
    rig.service.run()
