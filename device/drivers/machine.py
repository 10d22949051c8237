"""The rest of a real unit: its battery, its Wi-Fi signal and its off switch.

The battery is read straight from I2C, since its maker's daemon listens on the network.
"""

import functools
import statistics
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from device.faults import Code, Fault
from system.requests import Request, ask_system

SAMPLE_EVERY_S = 2.0
WIRELESS = Path("/proc/net/wireless")

_PISUGAR_ADDRESS = 0x57
_PISUGAR_STATUS = 0x02
_PISUGAR_STATUS_PLUGGED_IN = 0x80
_PISUGAR_STATUS_OUTPUT_ON = 0x20
_PISUGAR_OFF_DELAY_S = 0x09
_PISUGAR_WRITE_LOCK = 0x0B
_PISUGAR_UNLOCKED, _PISUGAR_LOCKED = 0x29, 0x00
_PISUGAR_PERCENT = 0x2A
_CUT_AFTER_S = 3

# The gauge goes by voltage, which dips under load; one dip must not switch a unit off.
_READINGS_KEPT = 5
_FAILURES_BEFORE_FAULT = 3


def _open_i2c() -> Any:
    from smbus2 import SMBus

    return SMBus(1)


class PiSugar3:
    """Straight over I2C, since the vendor's daemon would listen on the network."""

    def __init__(self, open_bus: Callable[[], Any] = _open_i2c) -> None:
        self.on_charger = False
        self._open_bus = open_bus
        self._readings: deque[int] = deque(maxlen=_READINGS_KEPT)
        self._percent: int | None = None
        self._failures = 0
        self._trouble = ""

    def sample(self) -> None:
        try:
            percent, self.on_charger = self._read()
        except (ImportError, OSError) as error:
            self._trouble = str(error)
            self._failures += 1
            return
        self._failures = 0
        self._readings.append(percent)
        if len(self._readings) > _READINGS_KEPT // 2:
            self._percent = statistics.median_high(self._readings)

    def percent(self) -> int | None:
        if self._failures >= _FAILURES_BEFORE_FAULT:
            raise Fault(Code.BATTERY_UNREADABLE, self._trouble)
        return self._percent

    def cut_output(self) -> None:
        """For the very end of a shutdown: some firmware is reported to ignore the delay."""
        try:
            with self._open_bus() as bus:
                write = functools.partial(bus.write_byte_data, _PISUGAR_ADDRESS)
                status = bus.read_byte_data(_PISUGAR_ADDRESS, _PISUGAR_STATUS)
                if status == 0xFF:  # Written back, this would switch on every other feature of the board.
                    raise OSError("the status reads as all ones")
                write(_PISUGAR_WRITE_LOCK, _PISUGAR_UNLOCKED)
                try:
                    write(_PISUGAR_OFF_DELAY_S, _CUT_AFTER_S)
                    write(_PISUGAR_STATUS, status & ~_PISUGAR_STATUS_OUTPUT_ON)
                finally:
                    write(_PISUGAR_WRITE_LOCK, _PISUGAR_LOCKED)
        except OSError as error:
            raise Fault(Code.POWER_OFF_FAILED, f"the battery: {error}") from error

    def _read(self) -> tuple[int, bool]:
        with self._open_bus() as bus:
            percent = bus.read_byte_data(_PISUGAR_ADDRESS, _PISUGAR_PERCENT)
            status = bus.read_byte_data(_PISUGAR_ADDRESS, _PISUGAR_STATUS)
        if percent > 100:  # A contact that lifts in mid-transfer reads as all ones.
            raise OSError(f"the gauge reads {percent}%")
        return percent, bool(status & _PISUGAR_STATUS_PLUGGED_IN)


def read_signal_dbm(table: Path = WIRELESS) -> int | None:
    """From the kernel's table: two lines of headings, then `wlan0: status quality level noise ...`."""
    try:
        rows = table.read_text(encoding="ascii", errors="replace").splitlines()[2:]
        levels = [int(float(row.split()[3])) for row in rows]
    except (OSError, IndexError, ValueError):
        return None
    # An interface that is on no network has no row, or a level of 0 or -256.
    return max((level for level in levels if -256 < level < 0), default=None)


class PiMachine:
    """Samples in a thread of its own, since both I2C and the Wi-Fi firmware can keep a caller waiting."""

    def __init__(
        self,
        battery: Literal["none", "pisugar3"],
        *,
        open_bus: Callable[[], Any] = _open_i2c,
        wireless: Path = WIRELESS,
        sample_every_s: float = SAMPLE_EVERY_S,
    ) -> None:
        self._battery = PiSugar3(open_bus) if battery == "pisugar3" else None
        self._wireless = wireless
        self._signal_dbm: int | None = None
        self._closing = threading.Event()
        threading.Thread(target=self._sample, args=(sample_every_s,), name="board", daemon=True).start()

    def battery_percent(self) -> int | None:
        """Raises `Fault` while a battery that the settings name does not answer."""
        return self._battery.percent() if self._battery else None

    def on_charger(self) -> bool:
        return self._battery is not None and self._battery.on_charger

    def signal_dbm(self) -> int | None:
        return self._signal_dbm

    def power_off(self) -> None:
        try:
            if self._battery:
                ask_system(Request.BATTERY_OFF)
            heard = ask_system(Request.POWER_OFF)
        except OSError as error:
            raise Fault(Code.POWER_OFF_FAILED, str(error)) from error
        if not heard:
            raise Fault(Code.POWER_OFF_FAILED, "the unit was not started by its systemd service")

    def close(self) -> None:
        self._closing.set()

    def _sample(self, every_s: float) -> None:
        while not self._closing.is_set():
            if self._battery:
                self._battery.sample()
            self._signal_dbm = read_signal_dbm(self._wireless)
            self._closing.wait(every_s)
