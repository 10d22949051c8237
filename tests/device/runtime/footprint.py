"""A whole unit in a process of its own, beside a hub. It checks a misbuilt default board, and then finds all
its pictures with hints on, each after a hint from the far side. In between it photographs another board.

`python -m tests.device.runtime.footprint [LANGUAGE]` prints its peak memory and the packages it has loaded.
"""

import json
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import cv2

from device.core import game
from device.core.events import Tapped
from device.hardware import Frame, Key
from device.runtime.service import UnitService
from device.screens import model
from device.screens.intents import Do
from formats import languages
from formats.messages import GoOn
from tests.device.runtime.rig import RED, Rig, card, default_pack
from tests.support.servers import HUB_PASSWORD, Mosquitto, hub_key, wait_for

STRIDE_DEG = 45
SERVICE = Path(__file__).parents[3] / "systemd" / "gaze-unit.service"


def photo(folder, name):
    return Frame(cv2.imread(str(folder / f"{name}.jpg")), 62.2)


def check(rig, folder):
    rig.open_task(model.Task.BOARD)
    screen, bearing_deg = rig.sees(model.WalkScreen), 0
    while isinstance(screen, model.WalkScreen):
        bearing_deg += STRIDE_DEG * round((screen.walk_deg or 0) / STRIDE_DEG)
        rig.point_at(photo(folder, bearing_deg % 360))
        rig.press(Key.SHUTTER)
        screen = wait_for(lambda was=screen: is_news(now := rig.loop.screen, was) and now)
    rig.hold(Key.KEY3)
    rig.sees(model.MenuScreen)
    rig.press(Key.KEY1)
    return [f"{flaw.solid} {flaw.fault}" for flaw in screen.findings.faults]


def is_news(screen, before):
    return screen != before and not getattr(screen, "judging", False)


def hunt(rig, folder, bearings_deg):
    """Returns the name of the other board."""
    rig.sees(model.RoomsScreen)
    rig.loop.tell(Tapped(Do.ALONE))
    for found in range(len(bearings_deg)):
        if found == 4:
            rig.loop.tell(Tapped(GoOn(rig.sees(model.ResultScreen, busy=False).game)))
        if found:
            rig.sees(model.OfferScreen, busy=False)
            rig.press(Key.PRESS)
        target = rig.sees(model.SearchScreen).choice.target
        rig.point_at(photo(folder, STRIDE_DEG * round((bearings_deg[target] + 180) / STRIDE_DEG) % 360))
        wait_for(lambda: rig.loop.screen.warmth.far)
        if found == 9:
            rig.point_at(photo(folder, "other"))
            rig.press(Key.SHUTTER)
            other = wait_for(lambda: rig.loop.screen.astray).name
        rig.point_at(photo(folder, target))
        rig.sees(model.SearchScreen, shutter=model.Shutter.ARMED)
        rig.press(Key.SHUTTER)
    return other


def play(folder, ports, fingerprint, language, bearings_deg):
    game.FOUND_SHOWN_S, languages.FOLDER = 0.0, folder / "languages"
    rig, file = Rig(), card(folder, *ports, hub_fingerprint=fingerprint, language=language)
    with rig.running(UnitService(file, folder / "data", rig.hardware)):
        rig.sees(model.RoomsScreen)
        faults, other = check(rig, folder), hunt(rig, folder, bearings_deg)
        found = rig.sees(model.ResultScreen).me.finds
    peak_kb = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    packages = sorted({name.partition(".")[0] for name in sys.modules} - sys.stdlib_module_names)
    peak_mb = round(int(peak_kb) * 1024 / 1e6, 1)
    return {"faults": faults, "other": other, "found": found, "peak_mb": peak_mb, "packages": packages}


def main(folder, language="en"):
    """This process is the hub, renders the photos and compiles the catalogues, which no unit does."""
    from unittest.mock import patch

    from msgspec.structs import replace

    from formats.languages.catalogue import compile_into
    from hub.rules.state import Board
    from hub.runtime.service import HubService
    from tests.hub.venue import settings
    from tests.support.ports import reserved_port
    from tests.support.walks import from_bearing, renderer

    compile_into(shutil.copytree(languages.FOLDER, folder / "languages"))
    cv2.imwrite(str(folder / "other.jpg"), from_bearing(renderer("quick"), 0).pixels)
    for target in default_pack().targets:
        (folder / f"{target}.jpg").write_bytes(default_pack().reference(target))
    for bearing_deg in range(0, 360, STRIDE_DEG):
        cv2.imwrite(
            str(folder / f"{bearing_deg}.jpg"), from_bearing(renderer("classic", B=90), bearing_deg).pixels
        )
    card = replace(settings(reserved_port()), units=(RED,))
    variables = re.search("Environment=(.*MALLOC.*)", SERVICE.read_text())[1].split()
    with (
        Mosquitto(folder, port=card.network.broker_port) as broker,
        HubService(card, folder / "hub") as hub,
        patch.dict(os.environ, (pair.split("=") for pair in variables)),
        multiprocessing.get_context("spawn").Pool(1) as unit,
    ):
        hub.start()
        ports, bearings_deg = (broker.port, hub.console_port), Board.of(default_pack()).bearings_deg
        return unit.apply(play, (folder, ports, hub_key(HUB_PASSWORD).fingerprint, language, bearings_deg))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(main(Path(scratch), *sys.argv[1:])))
