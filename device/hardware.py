"""What a unit is handed. The entry point alone chooses between real drivers and stand-ins."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from device import pinhole
from device.cues import Cue
from formats.image import open_image
from formats.pack import Pack

SCREEN_PX = 240


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """An upright BGR photo, about 640x480, and the angle that its width spans, if known."""

    pixels: NDArray[np.uint8]
    hfov_deg: float | None


def reference_frame(pack: Pack, target_id: str) -> Frame:
    """A target's reference photo, as if a camera had just taken it."""
    photo = open_image(pack.reference(target_id))
    pixels = np.frombuffer(photo.convert("RGB").tobytes("raw", "BGR"), np.uint8).reshape(photo.height, -1, 3)
    return Frame(pixels, pinhole.span_deg(photo.width, pack.targets[target_id].camera.fx))


class Camera(Protocol):
    """Used from the camera thread alone. It opens itself on the first capture, and again after a fault."""

    def capture(self) -> Frame:
        """Wait for the next frame, for a limited time. Raises `device.faults.Fault`."""

    def rotate(self, degrees: int) -> None:
        """Turn later frames clockwise by 0, 90, 180 or 270 degrees from the sensor's own way up."""

    def close(self) -> None: ...


class Display(Protocol):
    def show(self, image: Image) -> None:
        """Put up an RGB image of SCREEN_PX a side."""

    def set_brightness(self, level: float) -> None:
        """From 0 (dark) to 1."""

    def close(self) -> None: ...


class Key(StrEnum):
    """The HAT's stick and its three keys, top to bottom, and the shutter on its own pin."""

    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"
    PRESS = "press"
    KEY1 = "key1"
    KEY2 = "key2"
    KEY3 = "key3"
    SHUTTER = "shutter"


HOLD_S = 1.5


@dataclass(frozen=True, slots=True)
class Pressed:
    """A key went down. There is no event for its release, which a debouncer can lose."""

    key: Key


@dataclass(frozen=True, slots=True)
class Held:
    """A key is still down HOLD_S after it was `Pressed`. Sent once."""

    key: Key


class Buttons(Protocol):
    def start(self, deliver: Callable[[Pressed | Held], None]) -> None:
        """`deliver` is called from another thread, and must only enqueue."""

    def close(self) -> None: ...


class Sounder(Protocol):
    """Both calls return at once."""

    def play(self, cue: Cue, *, audible: bool) -> None:
        """After what is playing. One that is not `audible` may still be felt."""

    def tick(self, every_s: float | None) -> None:
        """From now on, between the cues. None stops it."""


class Machine(Protocol):
    """The rest of the machine. Every call returns at once."""

    def battery_percent(self) -> int | None:
        """None without a battery. Raises `device.faults.Fault` if one is fitted and does not answer."""

    def on_charger(self) -> bool: ...

    def signal_dbm(self) -> int | None:
        """Of the Wi-Fi network that the unit is on; None if it is on none."""

    def power_off(self) -> None: ...
