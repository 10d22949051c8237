"""The Waveshare 1.3" LCD HAT's panel: an ST7789 controller, on spidev and three pins.

The bus is write-only, so a missing panel cannot be told from a working one. Chip select is the kernel's.
Nothing here imports OpenCV, so that a splash can come early. The glass keeps its picture when the program
stops, so closing blanks it.
"""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from enum import IntEnum
from typing import Any

import numpy as np
from PIL.Image import Image

from device.drivers.pins import DISPLAY_BACKLIGHT, DISPLAY_DATA_OR_COMMAND, DISPLAY_RESET, PinFactory
from device.faults import Code, Fault
from device.hardware import SCREEN_PX, Display

log = logging.getLogger(__name__)

SPI_HZ = 40_000_000
BACKLIGHT_HZ = 400

# The controller may take 120 ms to come out of reset, and as long again before its supplies are steady.
_RESET_PULSE_S = 0.01
_SETTLE_S = 0.12

# spidev would cut a frame at 65,535 bytes, which is in the middle of a pixel.
_HALF_FRAME_BYTES = SCREEN_PX * SCREEN_PX
_WHOLE_SIDE = (0).to_bytes(2) + (SCREEN_PX - 1).to_bytes(2)


class _Command(IntEnum):
    """The data sheet's names."""

    SLPIN = 0x10
    SLPOUT = 0x11
    INVON = 0x21
    DISPOFF = 0x28
    DISPON = 0x29
    CASET = 0x2A
    RASET = 0x2B
    RAMWR = 0x2C
    MADCTL = 0x36
    COLMOD = 0x3A
    PORCTRL = 0xB2
    GCTRL = 0xB7
    VCOMS = 0xBB
    LCMCTRL = 0xC0
    VDVVRHEN = 0xC2
    VRHS = 0xC3
    VDVS = 0xC4
    FRCTRL2 = 0xC6
    PWCTRL1 = 0xD0
    PVGAMCTRL = 0xE0
    NVGAMCTRL = 0xE1


# The glass shows 240 of the controller's 320 rows, so half of the scan directions would need an offset.
# We keep to the HAT's own direction, which needs none, and turn the picture in software.
# Timing, voltages and gamma have the values that SeedSigner runs this same HAT with.
_SET_UP = (
    (_Command.MADCTL, "70"),
    (_Command.COLMOD, "05"),  # 16 bits a pixel.
    (_Command.PORCTRL, "0c 0c 00 33 33"),
    (_Command.GCTRL, "35"),
    (_Command.VCOMS, "19"),
    (_Command.LCMCTRL, "2c"),
    (_Command.VDVVRHEN, "01"),
    (_Command.VRHS, "12"),
    (_Command.VDVS, "20"),
    (_Command.FRCTRL2, "0f"),
    (_Command.PWCTRL1, "a4 a1"),
    (_Command.PVGAMCTRL, "d0 04 0d 11 13 2b 3f 54 4c 18 0d 0b 1f 23"),
    (_Command.NVGAMCTRL, "d0 04 0c 11 13 2c 3f 44 51 2f 1f 1f 20 23"),
    (_Command.INVON, ""),  # This IPS glass shows a negative without it.
)


def _open_spidev() -> Any:
    from spidev import SpiDev

    return SpiDev(0, 0)


def open_display(
    pins: PinFactory, rotation: int = 0, *, open_spi: Callable[[], Any] = _open_spidev
) -> Display:
    """Ready for pictures, which it turns clockwise by `rotation` degrees. It is dark until the first."""
    try:
        return _St7789(pins, rotation, open_spi)
    except FileNotFoundError as error:
        raise Fault(Code.NO_DISPLAY, "no /dev/spidev0.0: add dtparam=spi=on to config.txt") from error
    except PermissionError as error:
        raise Fault(Code.NO_DISPLAY, "may not open /dev/spidev0.0: add the user to group spi") from error
    except Exception as error:  # lgpio's own error derives from Exception alone.
        raise Fault(Code.NO_DISPLAY, str(error)) from error


class _St7789:
    def __init__(self, pins: PinFactory, rotation: int, open_spi: Callable[[], Any]) -> None:
        from gpiozero import OutputDevice, PWMOutputDevice

        self._rotation = rotation
        self._brightness = 1.0
        self._is_on = False
        self._shown = b""
        with ExitStack() as claimed:
            self._spi = open_spi()
            claimed.callback(self._spi.close)
            self._spi.mode = 0
            self._spi.max_speed_hz = SPI_HZ
            self._backlight = claimed.enter_context(
                PWMOutputDevice(DISPLAY_BACKLIGHT, frequency=BACKLIGHT_HZ, pin_factory=pins)
            )
            self._is_data = claimed.enter_context(OutputDevice(DISPLAY_DATA_OR_COMMAND, pin_factory=pins))
            self._running = claimed.enter_context(OutputDevice(DISPLAY_RESET, pin_factory=pins))
            self._wake()
            claimed.callback(self._sleep)
            self._claimed = claimed.pop_all()

    def show(self, image: Image) -> None:
        if image.mode != "RGB" or image.size != (SCREEN_PX, SCREEN_PX):
            raise ValueError(
                f"the panel takes RGB at {SCREEN_PX} px a side, not {image.mode} at {image.size}"
            )
        pixels = to_rgb565(image, self._rotation)
        if pixels == self._shown:
            return
        self._shown = b""  # Until the whole frame is through, the panel holds neither picture.
        try:
            self._send(_Command.CASET, _WHOLE_SIDE)
            self._send(_Command.RASET, _WHOLE_SIDE)
            self._send(_Command.RAMWR, pixels[:_HALF_FRAME_BYTES], pixels[_HALF_FRAME_BYTES:])
            if not self._is_on:  # Only now, since the controller's memory starts as noise.
                self._send(_Command.DISPON)
                self._is_on = True
                self.set_brightness(self._brightness)
        except OSError as error:
            raise Fault(Code.NO_DISPLAY, str(error)) from error
        self._shown = pixels

    def set_brightness(self, level: float) -> None:
        self._brightness = min(max(level, 0.0), 1.0)
        if self._is_on:
            self._backlight.value = self._brightness

    def close(self) -> None:
        try:
            self._claimed.close()
        except Exception as error:  # Everything has been let go all the same.
            log.warning("The display did not close cleanly: %s", error)

    def _wake(self) -> None:
        time.sleep(_RESET_PULSE_S)  # The reset pin was claimed low.
        self._running.on()
        time.sleep(_SETTLE_S)
        self._send(_Command.SLPOUT)
        time.sleep(_SETTLE_S)
        for command, parameters in _SET_UP:
            self._send(command, bytes.fromhex(parameters))

    def _sleep(self) -> None:
        """Left alone, the panel would keep its last picture, and a stopped unit would look frozen."""
        self._backlight.off()
        self._send(_Command.DISPOFF)
        self._send(_Command.SLPIN)

    def _send(self, command: _Command, *blocks: bytes) -> None:
        self._is_data.off()
        self._spi.writebytes2(bytes([command]))
        self._is_data.on()
        for block in filter(None, blocks):
            self._spi.writebytes2(block)


def to_rgb565(image: Image, rotation: int = 0) -> bytes:
    """An RGB image turned clockwise by `rotation` degrees, as big-endian 5-6-5 words, row by row."""
    if rotation:
        image = image.rotate(-rotation, expand=True)
    red, green, blue = (np.frombuffer(image.tobytes("raw", band), np.uint8) for band in "RGB")
    # Whole planes, and arithmetic in place of shifts, which NumPy 1 does not vectorise: five times faster.
    first = (red & 0xF8) | (green // 32)
    second = ((green & 0x1C) * 8) | (blue // 8)
    words = second.astype("<u2")
    words *= 256
    words |= first
    return bytes(words.data)
