"""Pairing as the console sees it. While the window is closed there is no thread, and the radio is silent."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from formats.errors import GazeError
from formats.pairing.wire import NoBluetooth
from formats.phrase import Text
from formats.settings import UnitSettings
from hub.pairing import status as notes
from hub.pairing.radio import Characteristic, Check, Radio
from hub.pairing.session import PairingSession
from hub.pairing.status import PairingStage, Status

log = logging.getLogger(__name__)

TICK_S = 0.1
LINGER_S = 1.0  # After closing, so that a connected unit can read why.
CHECK_S = 1.0
# BlueZ can crash when a link drops during a read. systemd restarts it, without our advertisement.
RECOVERY_TRIES = 15
RECOVERY_PAUSE_S = 1.0
_SHUTDOWN_S = 5.0


def _bluez(characteristic: Characteristic) -> AbstractAsyncContextManager[Check]:
    try:
        from hub.pairing.peripheral import bluez_peripheral
    except ImportError as error:
        raise NoBluetooth(f"{error.name} is not installed") from error
    return bluez_peripheral(characteristic)


class PairingWindow:
    """Every method may be called from any thread, and all but `shutdown` return at once.

    `issue` stores a new unit and returns its settings, and `withdraw` revokes one by its id. They are called
    from the window's thread, and only after the code is confirmed at both ends.
    """

    def __init__(
        self, issue: Callable[[], UnitSettings], withdraw: Callable[[str], object], *, radio: Radio = _bluez
    ) -> None:
        self._issue = issue
        self._withdraw = withdraw
        self._radio = radio
        self._lock = threading.Lock()
        self._session = PairingSession()
        self._thread: threading.Thread | None = None

    def status(self) -> Status:
        with self._lock:
            return self._session.status(time.monotonic())

    def open(self) -> None:
        with self._lock:
            self._session.open(time.monotonic())
            if self._thread is None:
                self._thread = threading.Thread(
                    target=lambda: asyncio.run(self._run()), name="pairing", daemon=True
                )
                self._thread.start()

    def close(self) -> None:
        self._close()

    def confirm(self, code: str) -> None:
        """`code` is the one that the operator was shown. It counts only if it is still the code."""
        with self._lock:
            self._session.answer(code, same=True)

    def reject(self, code: str) -> None:
        with self._lock:
            self._session.answer(code, same=False)

    def write(self, peer: str, piece: bytes) -> None:
        """This and `read` are for the radio, whose `Characteristic` the window is."""
        with self._lock:
            self._session.write(peer, piece, time.monotonic())

    def read(self, peer: str) -> bytes:
        with self._lock:
            return self._session.read(peer, time.monotonic())

    def shutdown(self) -> None:
        self.close()
        if (thread := self._thread) is not None:
            thread.join(_SHUTDOWN_S)

    def _close(self, note: Text = "", stage: PairingStage = PairingStage.CLOSED) -> None:
        """A window that is closed already goes on showing how it ended."""
        with self._lock:
            if self._session.is_open or not note:
                self._session.close(note, stage)

    async def _run(self) -> None:
        tries_left = 0  # A radio that has never worked is reported at once.
        while True:
            try:
                async with self._radio(self) as check:
                    tries_left = RECOVERY_TRIES
                    await self._attend(check)
            except Exception as error:
                _log("Cannot use Bluetooth", error)
                if tries_left and self._session.is_open:
                    tries_left -= 1
                    await asyncio.sleep(RECOVERY_PAUSE_S)
                else:
                    self._close(notes.CANNOT_ADVERTISE.given(cause=error), PairingStage.UNAVAILABLE)
            await self._withdraw_unwanted()
            with self._lock:
                # It may have been opened again while the radio was being put away.
                if not self._session.is_open:
                    self._thread = None
                    return

    async def _attend(self, check: Check) -> None:
        open_s = checked_s = time.monotonic()
        while (now_s := time.monotonic()) < open_s + LINGER_S or self._session.is_open:
            with self._lock:
                self._session.tick(now_s)
                open_s = now_s if self._session.is_open else open_s
                awaits_settings = self._session.awaits_settings
            await self._withdraw_unwanted()
            if awaits_settings:
                await self._grant()
            if now_s >= checked_s + CHECK_S:
                checked_s = now_s
                await check()
            await asyncio.sleep(TICK_S)

    async def _grant(self) -> None:
        try:
            settings = await asyncio.to_thread(self._issue)
        except Exception as error:
            _log("Cannot add a unit", error)
            self._close(notes.NOT_ISSUED.given(cause=error))
        else:
            with self._lock:
                self._session.grant(settings)

    async def _withdraw_unwanted(self) -> None:
        while self._session.unwanted:
            unit = self._session.unwanted.popleft()
            try:
                await asyncio.to_thread(self._withdraw, unit.id)
            except Exception as error:
                _log("Cannot withdraw a unit", error)
                with self._lock:
                    self._session.note = notes.NOT_WITHDRAWN.given(name=unit.name, cause=error)


def _log(what: str, error: Exception) -> None:
    log.warning("%s: %s", what, error, exc_info=None if isinstance(error, GazeError) else error)
