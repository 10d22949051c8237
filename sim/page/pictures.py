"""The pictures that one browser has yet to see, each as a channel byte and an image file."""

import io
import time
from collections.abc import Sequence

import cv2

from sim.cameras import MirroredCamera, RenderedCamera
from sim.unit import VirtualUnit
from sim.window import Window

BOARD_CHANNEL = 255  # Any other is the place of the unit whose panel it is.
# A frame's time goes with its pixels, so the board is drawn coarsely in motion, and again once it rests.
MOVING_PIXELS = 300_000
RESTING_PIXELS = 1_500_000
REST_S = 0.2
REST_FRAMES = 5  # Longer on a slow computer, where a fine frame would hold up a drag that has only paused.


class Pictures:
    def __init__(self) -> None:
        self.window = Window()
        self._sent: dict[int, object] = {}  # By channel, what the last picture was made from.
        self._rests_at_s = 0.0
        self._drawn_for: Window | None = None

    def board(self, camera: RenderedCamera | MirroredCamera) -> list[bytes]:
        began_s, has_moved = time.monotonic(), self._is_new(BOARD_CHANNEL, camera.outlook)
        window = self.window.within(MOVING_PIXELS if has_moved else RESTING_PIXELS)
        if not has_moved and (window == self._drawn_for or began_s < self._rests_at_s):
            return []
        self._drawn_for = window
        _, jpeg = cv2.imencode(".jpg", camera.large_view(window), [cv2.IMWRITE_JPEG_QUALITY, 88])
        if has_moved:
            self._rests_at_s = began_s + REST_S + REST_FRAMES * (time.monotonic() - began_s)
        return [bytes([BOARD_CHANNEL]) + jpeg.tobytes()]

    def panels(self, units: Sequence[VirtualUnit]) -> list[bytes]:
        """Their own pixels. On loopback, compressing them would cost more than it saves."""
        pictures = []
        for place, unit in enumerate(units):
            if self._is_new(place, image := unit.display.image):
                image.save(file := io.BytesIO(), "BMP")
                pictures.append(bytes([place]) + file.getvalue())
        return pictures

    def _is_new(self, channel: int, source: object) -> bool:
        last, self._sent[channel] = self._sent.get(channel), source
        return source is not last
