"""What a unit looks through at the virtual table. Each also gives the page its large view."""

import math
import time

import numpy as np

from device.hardware import Camera, Frame
from device.pinhole import focal_px, span_deg
from sim.stance import Stance
from sim.window import Window
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, Renderer, Scene
from studio.scene.arrays import Pixels

SAME_FRAME_S = 1.0


class RenderedCamera:
    """Photographs the scene from a stance. It renders again only when that has moved.

    Until then it gives the same frame for a while, which spares its unit drawing it again. One of a crowd
    renders only `when_still`.
    """

    def __init__(
        self, renderer: Renderer, stance: Stance, frames_per_s: float, *, when_still: bool = False
    ) -> None:
        self.stance = stance
        self._when_still = when_still
        self._renderer = renderer
        self._period_s = 1 / frames_per_s
        self._next_s = 0.0
        self._quarter_turns = 0
        self._pixels: Pixels = np.empty(0, np.uint8)
        self._rendered: Pose | None = None
        self._frame, self._framed_s = Frame(self._pixels, None), -math.inf
        self._held: tuple[Pose | None, int] = (None, 0)  # The last frame's pose, and how many have had it.

    @property
    def steady_frames(self) -> int:
        """How many frames in a row have been taken from where the player stands now."""
        pose, frames = self._held
        return frames if pose is self.stance.pose else 0

    @property
    def outlook(self) -> object:
        """Changes whenever `large_view` would."""
        return self.stance.pose

    def large_view(self, window: Window) -> Pixels:
        return self._renderer.render(self.stance.pose, window.size_px, window.hfov_deg)

    def change_board(self, scene: Scene, renderer: Renderer) -> None:
        """Its player starts afresh. That comes last, since a new pose is what brings a render."""
        self._renderer, self.stance.scene = renderer, scene
        self.stance.go_home()

    def capture(self) -> Frame:
        time.sleep(max(0.0, self._next_s - time.monotonic()))
        self._next_s = time.monotonic() + self._period_s
        pose = self.stance.pose
        last_pose, frames = self._held
        is_still = pose is last_pose
        if pose is not self._rendered and (is_still or not self._when_still or self._rendered is None):
            self._pixels = self._renderer.render(pose, UNIT_SIZE_PX, UNIT_HFOV_DEG)
            self._rendered, self._framed_s = pose, -math.inf
        self._held = pose, frames + 1 if is_still else 1
        if time.monotonic() >= self._framed_s + SAME_FRAME_S:
            pixels = np.ascontiguousarray(np.rot90(self._pixels, -self._quarter_turns))
            hfov_deg = span_deg(pixels.shape[1], focal_px(UNIT_SIZE_PX[0], UNIT_HFOV_DEG))
            self._frame, self._framed_s = Frame(pixels, hfov_deg), time.monotonic()
        return self._frame

    def rotate(self, degrees: int) -> None:
        self._quarter_turns, self._framed_s = degrees // 90, -math.inf

    def close(self) -> None:
        self._held = (None, 0)


class MirroredCamera:
    """A real camera, whose latest frame is also the large view. Its player walks for themselves."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.outlook = Frame(np.zeros((*UNIT_SIZE_PX[::-1], 3), np.uint8), None)

    def large_view(self, _window: Window) -> Pixels:
        return self.outlook.pixels

    def capture(self) -> Frame:
        self.outlook = self._camera.capture()
        return self.outlook

    def rotate(self, degrees: int) -> None:
        self._camera.rotate(degrees)

    def close(self) -> None:
        self._camera.close()
