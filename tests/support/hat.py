"""The Waveshare HAT on gpiozero's mock pins: keys to press, and a model of its ST7789 to look at."""

import time

import numpy as np
from gpiozero.pins.mock import MockFactory, MockPWMPin

from formats.settings import KeyPins

ZERO_2_W = "902120"

# The HAT's wiring, on purpose not imported from the driver.
DATA_OR_COMMAND, RESET, BACKLIGHT = 25, 27, 24

_MIRROR_ROWS, _MIRROR_COLUMNS, _EXCHANGE, _BLUE_FIRST = 0x80, 0x40, 0x20, 0x08
_PARAMETER_COUNTS = {0x10: 0, 0x11: 0, 0x20: 0, 0x21: 0, 0x28: 0, 0x29: 0, 0x2A: 4, 0x2B: 4, 0x36: 1, 0x3A: 1}
_PARAMETER_COUNTS |= {0xB2: 5, 0xB7: 1, 0xBB: 1, 0xC0: 1, 0xC2: 1, 0xC3: 1, 0xC4: 1, 0xC6: 1, 0xD0: 2}
_PARAMETER_COUNTS |= {0xE0: 14, 0xE1: 14}
_WRITE_MEMORY = 0x2C


class Hat:
    def __init__(self, keys=None):
        self.pins = MockFactory(revision=ZERO_2_W, pin_class=MockPWMPin)
        self.panel = St7789(self.pins)
        self._keys = keys or KeyPins()

    def pin(self, key):
        return self.pins.pin(getattr(self._keys, key))

    def push(self, key):
        self.pin(key).drive_low()

    def release(self, key):
        self.pin(key).drive_high()

    def tap(self, key):
        self.push(key)
        self.release(key)


class St7789:
    """Takes the place of `spidev.SpiDev`, and makes of the bytes what the controller would.

    Its memory is 240 columns by 320 rows, of which the glass shows the first 240 rows, as a negative unless
    inversion is on. The glass is mounted a quarter turn round in the HAT.
    """

    def __init__(self, pins):
        self.mode = self.max_speed_hz = None
        self.bytes_received = 0
        self.is_open = True
        self.broken = False
        self.lit_noise = False
        self._pins = pins
        self._resets_seen = 0
        self._memory = np.random.default_rng(0).integers(0, 2**16, (320, 240), np.uint16)
        self._written = np.zeros((320, 240), bool)
        self._registers = None

    @property
    def brightness(self):
        return self._pins.pin(BACKLIGHT).state

    @property
    def is_showing(self):
        return bool(self._registers and self._registers["awake"] and self._registers["on"])

    def picture(self):
        """RGB, as a player sees it with the stick on the left and the three keys on the right."""
        if not (self.is_showing and self.brightness):
            return np.zeros((240, 240, 3), np.uint8)
        words = self._memory[:240] if self._registers["inverted"] else ~self._memory[:240]
        channels = [(words >> 11) << 3, (words >> 5 & 0x3F) << 2, (words & 0x1F) << 3]
        order = -1 if self._registers["scan"] & _BLUE_FIRST else 1
        return np.rot90(np.dstack(channels[::order])).astype(np.uint8)

    def writebytes2(self, values):
        assert self.is_open
        if self.broken:
            raise OSError(5, "Input/output error")
        assert self.mode == 0
        assert self.max_speed_hz <= 62_500_000, "the shortest write cycle is 16 ns"
        self._notice_reset()
        self.bytes_received += len(values)
        if self._pins.pin(DATA_OR_COMMAND).state:
            self._take_data(bytes(values))
        else:
            for command in bytes(values):
                self._take_command(command)
        self.lit_noise |= self.is_showing and not self._written[:240].all()

    def close(self):
        self.is_open = False

    def _notice_reset(self):
        pin = self._pins.pin(RESET)
        assert pin.state, "the controller is held in reset"
        if len(pin.states) != self._resets_seen:
            self._resets_seen = len(pin.states)
            self._reset_at_s = pin._last_change
            self._registers = {"awake": False, "on": False, "inverted": False, "scan": 0, "format": 0x66}
            self._registers |= {"columns": (0, 239), "rows": (0, 319)}
            self._command, self._parameters, self._busy_until_s = None, b"", 0

    def _take_command(self, command):
        assert command in _PARAMETER_COUNTS or command == _WRITE_MEMORY, f"unknown command {command:#x}"
        assert len(self._parameters) == _PARAMETER_COUNTS.get(self._command, 0), "parameters are missing"
        assert time.monotonic() >= self._busy_until_s, "too soon after waking"
        self._command, self._parameters, self._next_pixel = command, b"", 0
        if command == 0x11:
            assert time.monotonic() - self._reset_at_s >= 0.12, "woken too soon after reset"
            self._busy_until_s = time.monotonic() + 0.005
        for name, (off, on) in {"awake": (0x10, 0x11), "inverted": (0x20, 0x21), "on": (0x28, 0x29)}.items():
            if command in (off, on):
                self._registers[name] = command == on

    def _take_data(self, data):
        if self._command == _WRITE_MEMORY:
            self._take_pixels(data)
            return
        self._parameters += data
        first, second = int.from_bytes(self._parameters[:2]), int.from_bytes(self._parameters[2:])
        if self._command in (0x2A, 0x2B):
            self._registers["columns" if self._command == 0x2A else "rows"] = (first, second)
        elif self._command in (0x36, 0x3A):
            self._registers["scan" if self._command == 0x36 else "format"] = first

    def _take_pixels(self, data):
        assert self._registers["format"] & 0x07 == 0x05, "not in the 16-bit format"
        assert len(data) <= 65_535, "spidev would split this write in the middle of a pixel"
        words = np.frombuffer(data, ">u2")
        (left, right), (top, bottom) = self._registers["columns"], self._registers["rows"]
        down, across = np.divmod(self._next_pixel + np.arange(len(words)), right - left + 1)
        self._next_pixel += len(words)
        column, row = left + across, top + down % (bottom - top + 1)
        scan = self._registers["scan"]
        if scan & _EXCHANGE:
            column, row = row, column
        if scan & _MIRROR_COLUMNS:
            column = 239 - column
        if scan & _MIRROR_ROWS:
            row = 319 - row
        self._memory[row, column] = words
        self._written[row, column] = True
