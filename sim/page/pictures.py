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
REST_S = 0.3


class Pictures:
    def __init__(self) -> None:
        self.window = Window()
        self._sent: dict[int, object] = {}  # By channel, what the last picture was made from.
        self._moved_s = 0.0
        self._drawn_for: Window | None = None

    def board(self, camera: RenderedCamera | MirroredCamera) -> list[bytes]:
        if self._is_new(BOARD_CHANNEL, camera.outlook):
            self._moved_s, window = time.monotonic(), self.window.within(MOVING_PIXELS)
        else:
            window = self.window.within(RESTING_PIXELS)
            if window == self._drawn_for or time.monotonic() < self._moved_s + REST_S:
                return []
        self._drawn_for = window
        _, jpeg = cv2.imencode(".jpg", camera.large_view(window), [cv2.IMWRITE_JPEG_QUALITY, 88])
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
