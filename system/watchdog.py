"""Telling systemd that a service is ready and alive (sd_notify). Outside systemd it does nothing."""

import contextlib
import os
import socket
from pathlib import Path

import msgspec

from formats.files import write_atomically
from system.pulse import Pulse

FEED_EVERY_S = 1.0
WELL = "No fault"


class Watchdog:
    """Only a main loop may feed it, so that a stuck loop gets its service restarted."""

    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET")
        self._next_feed_s = float("-inf")
        self._status = ""
        self._pulse_file = os.environ.get("GAZE_PULSE")
        self._pulse: Pulse | None = None

    def ready(self) -> None:
        self._notify(b"READY=1")

    def feed(self, now_s: float) -> None:
        if now_s >= self._next_feed_s:
            self._next_feed_s = now_s + FEED_EVERY_S
            self._notify(b"WATCHDOG=1")

    def say(self, status: str) -> None:
        """One line, for `systemctl status` and the card's status file."""
        if status != self._status:
            self._status = status
            self._notify(f"STATUS={status}".encode())

    def show(self, pulse: Pulse) -> None:
        """To the card's updater."""
        if self._pulse_file and pulse != self._pulse:
            with contextlib.suppress(OSError):
                write_atomically(Path(self._pulse_file), msgspec.json.encode(pulse))
                self._pulse = pulse

    def _notify(self, state: bytes) -> None:
        if self._address:
            address = "\0" + self._address[1:] if self._address.startswith("@") else self._address
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, contextlib.suppress(OSError):
                channel.setblocking(False)
                channel.sendto(state, address)
