"""What a sandboxed service asks of the system. It has no privilege, so it only leaves an empty file.

A path unit in systemd/ waits for each file, removes it and then acts, so no request is lost.
"""

import os
from enum import StrEnum
from pathlib import Path


class Request(StrEnum):
    POWER_OFF = "power-off"  # Hub or unit.
    RELOAD_BROKER = "reload-broker"  # Hub: Mosquitto's passwords have changed.
    SET_CLOCK = "set-clock"  # Hub: it has learnt the date.
    APPLY_NETWORK = "apply-network"  # Unit: it has been paired, or has forgotten its hub.
    FACTORY_RESET = "factory-reset"  # Unit: its technician has confirmed one.
    BATTERY_OFF = "battery-off"  # Unit. No path unit takes this one: it waits for the end of the shutdown.


def ask_system(request: Request) -> bool:
    """False when nobody is listening, as on a workstation."""
    folder = os.environ.get("GAZE_REQUESTS")
    if not folder:
        return False
    (Path(folder) / request).touch()
    return True
