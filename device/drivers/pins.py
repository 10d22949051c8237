"""The 40-pin header: what is wired to it, and the one way that we reach it. Numbers are BCM."""

from typing import Any

from device.faults import Code, Fault

# gpiozero ships no types.
PinFactory = Any

DISPLAY_BACKLIGHT = 24
DISPLAY_DATA_OR_COMMAND = 25
DISPLAY_RESET = 27


def open_pins() -> PinFactory:
    """Through lgpio alone: gpiozero would fall back to libraries whose debouncing loses presses."""
    try:
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory()
    except ImportError as error:
        raise Fault(Code.NO_BUTTONS, f"{error}: a unit needs a Pi, with python3-lgpio from apt") from error
    except FileNotFoundError as error:
        raise Fault(Code.NO_BUTTONS, f"lgpio needs a writable working directory: {error}") from error
    except Exception as error:  # lgpio's own error derives from Exception alone.
        raise Fault(Code.NO_BUTTONS, f"cannot open the pins through lgpio: {error}") from error
