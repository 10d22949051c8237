"""A whole unit in a process of its own, which finds every picture of the default board with hints on.

`python -m tests.device.runtime.footprint [LANGUAGE]` prints its peak memory and the packages it has loaded.
"""

import json
import multiprocessing
import re
import shutil
import sys
import tempfile
from pathlib import Path

from device.core import selftests
from device.hardware import Key
from device.runtime.service import UnitService
from device.screens import model
from formats import languages
from tests.device.runtime.rig import RED, Rig, card, default_pack, right_photo
from tests.support.servers import HUB_PASSWORD, Mosquitto, hub_key


def play(folder, broker_port, fingerprint, language):
    selftests.FOUND_SHOWN_S, languages.FOLDER = 0.0, folder / "languages"
    rig, file = Rig(), card(folder, broker_port, hub_fingerprint=fingerprint, language=language)
    with rig.running(UnitService(file, folder / "data", rig.hardware)):
        rig.sees(model.HubLostScreen)
        rig.open_task(model.Task.BOARD)
        targets = list(default_pack().targets)
        for number, target in enumerate(targets, 1):
            rig.sees(model.SearchScreen, checking=(number, len(targets)))
            rig.point_at(right_photo(target))
            rig.press(Key.SHUTTER)
        found = int(rig.sees(model.ReportScreen).findings[0].value)
    peak_kb = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    packages = sorted({name.partition(".")[0] for name in sys.modules} - sys.stdlib_module_names)
    return {"found": found, "peak_mb": round(int(peak_kb) * 1024 / 1e6, 1), "packages": packages}


def main(folder, language="en"):
    """This process makes the broker's key and compiles the catalogues, which no unit does."""
    from formats.languages.catalogue import compile_into

    compile_into(shutil.copytree(languages.FOLDER, folder / "languages"))
    with Mosquitto(folder) as broker, multiprocessing.get_context("spawn").Pool(1) as unit:
        footprint = unit.apply(play, (folder, broker.port, hub_key(HUB_PASSWORD).fingerprint, language))
        broker.wait_for_client(RED.id)
    return footprint


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(main(Path(scratch), *sys.argv[1:])))
