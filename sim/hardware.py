"""Stand-ins for a unit's hardware: a camera that sees the virtual board, a panel in memory, and keys."""

import threading
import time
from collections.abc import Callable

import numpy as np
from PIL import Image

from device.hardware import HOLD_S, SCREEN_PX, Frame, Held, Key, Pressed
from sim.stance import Stance
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, Renderer, focal_px


class RenderedCamera:
    """Photographs the scene from a stance. It renders again only when that has moved."""

    def __init__(self, renderer: Renderer, stance: Stance, frames_per_s: float) -> None:
        self._renderer = renderer
        self._stance = stance
        self._period_s = 1 / frames_per_s
        self._next_s = 0.0
        self._quarter_turns = 0
        self._pixels = np.empty(0, np.uint8)
        self._held: tuple[Pose | None, int] = (None, 0)  # The last frame's pose, and how many have had it.

    @property
    def steady_frames(self) -> int:
        """How many frames in a row have been taken from where the player stands now."""
        pose, frames = self._held
        return frames if pose == self._stance.pose else 0

    def capture(self) -> Frame:
        time.sleep(max(0.0, self._next_s - time.monotonic()))
        self._next_s = time.monotonic() + self._period_s
        pose = self._stance.pose
        last_pose, frames = self._held
        if pose != last_pose:
            self._pixels, frames = self._renderer.render(pose, UNIT_SIZE_PX, UNIT_HFOV_DEG), 0
        self._held = pose, frames + 1
        pixels = np.ascontiguousarray(np.rot90(self._pixels, -self._quarter_turns))
        half_width = pixels.shape[1] / 2 / focal_px(UNIT_SIZE_PX[0], UNIT_HFOV_DEG)
        return Frame(pixels, float(np.degrees(2 * np.arctan(half_width))))

    def rotate(self, degrees: int) -> None:
        self._quarter_turns = degrees // 90

    def close(self) -> None:
        self._held = (None, 0)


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


class VirtualBoard:
    """A unit on mains power and a wire. `switched_off` tells its owner to stop it."""

    def __init__(self) -> None:
        self.switched_off = threading.Event()

    def battery_percent(self) -> int | None:
        return None

    def on_charger(self) -> bool:
        return False

    def signal_dbm(self) -> int | None:
        return None

    def power_off(self) -> None:
        self.switched_off.set()
