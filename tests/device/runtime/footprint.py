"""A whole unit in a process of its own, which finds every picture of the default board with hints on.

`python -m tests.device.runtime.footprint [LANGUAGE]` prints its peak memory and the packages it has loaded.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from device.core import selftests
from device.hardware import Key
from device.runtime.service import UnitService
from device.screens import model
from tests.device.runtime.rig import Rig, card, default_pack, right_photo
from tests.support.servers import Mosquitto


def main(folder, language="en"):
    with Mosquitto(folder) as broker:
        rig = Rig()
        with rig.running(
            UnitService(card(folder, broker.port, language=language), folder / "data", rig.hardware)
        ):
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


if __name__ == "__main__":
    selftests.FOUND_SHOWN_S = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(main(Path(scratch), *sys.argv[1:])))
