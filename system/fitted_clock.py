"""A clock with a battery, such as a Pi 5's or a DS3231. Anybody can read it, and only root can set it."""

import os
from contextlib import suppress
from pathlib import Path

from system.requests import Request, ask_system

EARLIEST_UNIX_S = 1.6e9  # A clock that says less has never been set.
CLOCKS = Path("/sys/class/rtc")
WANTED_FILE = "date"  # Beside the request. It holds the date less the uptime, which does not go stale.


def read() -> float | None:
    """None if there is none, or if it has been without its battery."""
    for file in sorted(CLOCKS.glob("*/since_epoch")):
        with suppress(OSError):  # Some drivers refuse to give a time that they know to be lost.
            if (unix_s := float(file.read_bytes())) >= EARLIEST_UNIX_S:
                return unix_s
    return None


def ask_to_set(unix_offset_s: float) -> None:
    if folder := os.environ.get("GAZE_REQUESTS"):
        (Path(folder) / WANTED_FILE).write_text(str(unix_offset_s), encoding="ascii")
        ask_system(Request.SET_CLOCK)
