"""All of `gaze unit` on stand-in hardware, with a hurried bot at its keys. Run with FOLDER PLAYERS SEED.

It prints a `Sighting` whenever its screen or its view changes.
"""

import sys
import threading
import time
from pathlib import Path
from random import Random

import cv2
import msgspec

from device.runtime.loop import Hardware
from device.runtime.service import UnitService
from device.screens import model
from formats.messages import View
from formats.pack import DEFAULT_PACK, read_pack
from sim.bot import Bot, Company, Until
from sim.cameras import RenderedCamera
from sim.hardware import MemoryDisplay, VirtualButtons, VirtualMachine
from sim.pace import at_leisure
from sim.stance import Stance, overview
from studio.scene import Renderer, Scene


class Sighting(msgspec.Struct):
    at_s: float
    screen: str
    view: View | None
    found: str | None


def hurried(script):
    """Steps take no time, and every longer pause very little."""
    for pause in script:
        if isinstance(pause, Until):
            yield pause
        elif pause >= 0.5:
            yield 0.05


def main(folder, players, seed):
    cv2.setNumThreads(1)
    scene = Scene.from_pack(read_pack(DEFAULT_PACK))
    camera, buttons = RenderedCamera(Renderer(scene), Stance(scene, overview(scene, 0)), 20), VirtualButtons()
    hardware = Hardware(camera, MemoryDisplay(), buttons, VirtualMachine(sys.exit))
    service = UnitService(folder / "gaze.toml", folder / "data", hardware)

    def look():
        return service.loop.screen if service.loop else model.SplashScreen()

    def report():
        last = None
        while True:
            view = service.loop and service.loop.view  # First, so that the screen is no older than it.
            screen = look()
            if service.loop and (type(screen), view) != last:
                last = type(screen), view
                found = screen.choice.target if isinstance(screen, model.FoundScreen) else None
                sighting = Sighting(time.monotonic(), type(screen).__name__, view, found)
                print(msgspec.json.encode(sighting).decode(), flush=True)
            time.sleep(0.02)

    threading.Thread(target=report, daemon=True).start()
    with at_leisure(hurried(Bot(look, buttons, camera, Company(players), Random(seed)).play())):
        service.run()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
