"""What can go wrong with a unit, each with a code that a technician can look up in docs/hardware.md.

This module loads no native library, since the processor is checked before any of them may be.
"""

from enum import StrEnum

from device.words import load_words
from formats.errors import GazeError


class Code(StrEnum):
    """The values are stable. The words for each are in the `fault` table of the words file."""

    WRONG_BOARD = "E01"
    BAD_SETTINGS = "E02"
    CANNOT_STORE = "E03"
    CRASHED = "E04"
    POWER_OFF_FAILED = "E05"
    BATTERY_UNREADABLE = "E06"
    BATTERY_EMPTY = "E07"

    NO_CAMERA = "E12"
    CAMERA_STALLED = "E13"
    CAMERA_UNUSABLE = "E14"

    NO_DISPLAY = "E20"
    NO_BUTTONS = "E21"
    NO_PIEZO = "E22"

    NO_WIFI = "E30"
    NO_HUB = "E31"
    REFUSED = "E32"
    WRONG_PROTOCOL = "E33"
    HUB_CANNOT_SAVE = "E34"
    WRONG_WIFI_PASSWORD = "E35"
    NO_ADDRESS = "E36"
    WIFI_REFUSES = "E37"
    WRONG_HUB = "E38"

    PACK_UNAVAILABLE = "E40"
    PACK_DAMAGED = "E41"
    MATCHER_FAILED = "E42"

    NO_BLUETOOTH = "E50"
    PAIRING_FAILED = "E51"


class Fault(GazeError):
    """Reads as `E01 Wrong board. Use a Pi Zero 2 W.`, then the detail in brackets."""

    def __init__(self, code: Code, detail: str = "") -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = " ".join(detail.split())

    def __str__(self) -> str:
        words = load_words()
        line = f"{self.code} {words(f'fault.{self.code}.what')}. {words(f'fault.{self.code}.do')}"
        return f"{line} ({self.detail})" if self.detail else line
