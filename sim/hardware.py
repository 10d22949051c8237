"""Stand-ins for a unit's panel, keys and board. `sim.cameras` has its camera."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from device.hardware import HOLD_S, SCREEN_PX, Held, Key, Pressed


class MemoryDisplay:
    """`image` is replaced whole, so another thread may read it."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (SCREEN_PX, SCREEN_PX))
        self.brightness = 1.0

    def show(self, image: Image.Image) -> None:
        if (image.mode, image.size) != ("RGB", (SCREEN_PX, SCREEN_PX)):
            raise ValueError(f"The panel cannot show a {image.mode} image of {image.size}")
        self.image = image

    def set_brightness(self, level: float) -> None:
        self.brightness = level

    def close(self) -> None:
        self.brightness = 0.0


class VirtualButtons:
    """Keys that a page or a bot pushes. One that stays down is `Held`, as on the HAT."""

    def __init__(self) -> None:
        self._deliver: Callable[[Pressed | Held], None] = lambda _: None
        self._holds: dict[Key, threading.Timer] = {}
        self._lock = threading.Lock()

    @property
    def keys_down(self) -> tuple[Key, ...]:
        with self._lock:
            return tuple(self._holds)

    def start(self, deliver: Callable[[Pressed | Held], None]) -> None:
        self._deliver = deliver

    def push(self, key: Key) -> None:
        with self._lock:
            if key not in self._holds:
                self._deliver(Pressed(key))
                hold = self._holds[key] = threading.Timer(HOLD_S, self._deliver, [Held(key)])
                hold.daemon = True
                hold.start()

    def release(self, key: Key) -> None:
        with self._lock:
            if (hold := self._holds.pop(key, None)) is not None:
                hold.cancel()

    def close(self) -> None:
        for key in self.keys_down:
            self.release(key)


@dataclass(frozen=True)
class VirtualMachine:
    """A unit on mains power and a wire."""

    switch_off: Callable[[], None]

    def battery_percent(self) -> int | None:
        return None

    def on_charger(self) -> bool:
        return False

    def signal_dbm(self) -> int | None:
        return None

    def power_off(self) -> None:
        self.switch_off()
