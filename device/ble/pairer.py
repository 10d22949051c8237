"""Pairing as the unit's main loop sees it: a thread that lives only while the unit has no settings."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from queue import SimpleQueue

from device.ble.events import Paired, PairingEvent
from device.ble.radio import Central, Radio
from device.faults import Code, Fault
from formats.pairing.wire import NoBluetooth
from formats.settings import UnitSettings

_CLOSE_S = 5.0
_WATCH_S = 0.05


def _bluez() -> AbstractAsyncContextManager[Central]:
    try:
        from device.ble.central import bluez_central
    except ImportError as error:
        raise NoBluetooth(f"{error.name} is not installed") from error
    return bluez_central()


class Pairer:
    """`keep` stores the settings, whole or not at all, or raises `GazeError`."""

    def __init__(self, keep: Callable[[UnitSettings], None], *, radio: Radio = _bluez) -> None:
        self._keep = keep
        self._radio = radio
        self._answers: SimpleQueue[tuple[str, bool]] = SimpleQueue()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, deliver: Callable[[PairingEvent], None]) -> None:
        """`deliver` is called from another thread, and must only enqueue."""
        self.close()
        self._closing = closing = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._pair(deliver, closing)), name="pairing", daemon=True
        )
        self._thread.start()

    def answer(self, code: str, same: bool) -> None:
        """What the person said of `code`. It counts only if that is still the code."""
        self._answers.put((code, same))

    def close(self) -> None:
        self._closing.set()
        if self._thread is not None:
            self._thread.join(_CLOSE_S)
            self._thread = None

    async def _pair(self, deliver: Callable[[PairingEvent], None], closing: threading.Event) -> None:
        from device.ble.search import HubSearch  # A paired unit never pays for loading cryptography.

        search = HubSearch(self._keep, deliver, self._answers)
        running = asyncio.create_task(search.run(self._radio))
        while not (running.done() or closing.is_set()):
            await asyncio.wait([running], timeout=_WATCH_S)
        running.cancel()
        await asyncio.wait([running])
        if search.kept is not None:
            deliver(Paired(search.kept))


def self_test(*, radio: Radio = _bluez) -> str:
    """Power the adapter and scan for a few seconds. Returns what was heard, or raises `Fault`."""

    async def survey() -> str:
        async with radio() as central:
            return await central.survey()

    try:
        return asyncio.run(survey())
    except NoBluetooth as error:
        raise Fault(Code.NO_BLUETOOTH, str(error)) from error
