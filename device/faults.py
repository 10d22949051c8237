"""What can go wrong with a unit, each with a code that a technician can look up in docs/hardware.md.

This module loads no native library, since the processor is checked before any of them may be.
"""

from formats.errors import GazeError
from formats.phrase import Worded, english, short


class Code(Worded):
    """The values are stable."""

    WRONG_BOARD = "E01", short("Wrong board"), short("Use a Pi Zero 2 W.")
    BAD_SETTINGS = "E02", short("Settings mistake"), short("Correct gaze.toml on the card.")
    CANNOT_STORE = "E03", short("Cannot save"), short("Restart. If it comes back, flash a new card.")
    CRASHED = "E04", short("Program fault"), short("Press OK to carry on. Tell the staff.")
    POWER_OFF_FAILED = "E05", short("Cannot switch off"), short("Cut the power instead.")
    BATTERY_UNREADABLE = "E06", short("No battery level"), short("Check the battery board's contacts.")
    BATTERY_EMPTY = "E07", short("Battery empty"), short("Switching off. Please charge me.")

    NO_CAMERA = "E12", short("No camera"), short("Switch off, then reseat the ribbon at both ends.")
    CAMERA_STALLED = "E13", short("Camera stopped"), short("Retrying. Check its ribbon and the power.")
    CAMERA_UNUSABLE = "E14", short("Camera unusable"), short("Restart. Fit a Camera Module 2 or 3.")

    NO_DISPLAY = "E20", short("No display"), short("Reseat the HAT, and switch SPI on.")
    NO_BUTTONS = "E21", short("Keys not working"), short("Check the pins in gaze.toml.")
    NO_PIEZO = "E22", short("Piezo not working"), short("Check piezo_pin in gaze.toml.")

    NO_WIFI = "E30", short("Wi-Fi not found"), short("Switch the hub on, or move nearer.")
    NO_HUB = "E31", short("No hub"), short("Restart the hub.")
    REFUSED = "E32", short("Hub says no"), short("Forget the hub, then pair this unit again.")
    WRONG_PROTOCOL = "E33", short("Versions differ"), short("Leave it on to update, or see the console.")
    HUB_CANNOT_SAVE = "E34", short("Hub cannot save"), short("Tell the staff. See the hub's console.")
    WRONG_WIFI_PASSWORD = "E35", short("Wrong password"), short("Correct the Wi-Fi password in gaze.toml.")
    NO_ADDRESS = "E36", short("No address"), short("Restart the hub, or the Wi-Fi router.")
    WIFI_REFUSES = "E37", short("Wi-Fi says no"), short("It may be full. Or move nearer.")
    WRONG_HUB = "E38", short("Wrong hub"), short("Switch other hubs off, or pair this unit again.")

    PACK_UNAVAILABLE = "E40", short("Board not sent"), short("Retrying. See the hub's console.")
    PACK_DAMAGED = "E41", short("Board damaged"), short("Upload it to the hub again.")
    MATCHER_FAILED = "E42", short("Cannot judge"), short("Restart. If it comes back, flash a new card.")

    NO_BLUETOOTH = "E50", short("No Bluetooth"), short("Restart, or copy a gaze.toml to the card.")
    PAIRING_FAILED = "E51", short("Pairing failed"), short("Open pairing on the hub and try again.")


class Fault(GazeError):
    """Reads as `E01 Wrong board. Use a Pi Zero 2 W.`, then the detail in brackets."""

    def __init__(self, code: Code, detail: str = "") -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = " ".join(detail.split())

    def __str__(self) -> str:
        line = f"{self.code} {english(self.code.what)}. {english(self.code.more)}"
        return f"{line} ({self.detail})" if self.detail else line
