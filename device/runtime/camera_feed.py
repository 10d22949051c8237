"""The camera thread. It keeps the last few frames, and captures only while somebody wants them."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from device.capture.guard import CameraStuck
from device.core.events import CameraFailed, CameraWorks, Event
from device.faults import Code, Fault
from device.hardware import Camera, Frame

log = logging.getLogger(__name__)

FRAMES_KEPT = 5  # 0.9 MB each.
SHOT_REACH_S = 0.25  # How long before the shutter a frame may have been taken, and still be the shot.
FROZEN_AFTER_S = 2.0
RETRY_S = 1.0
_FASTEST_S = 1 / 40  # Leaves a real camera's 30 frames a second alone, and paces one that never waits.


class Demand(Enum):
    CLOSED = auto()  # Spares the battery, but the next frame takes a second.
    READY = auto()
    LIVE = auto()


class CameraFeed:
    """`stuck` is set if only a new process can bring the camera back."""

    def __init__(self, camera: Camera, deliver: Callable[[Event], None]) -> None:
        self._camera = camera
        self._deliver = deliver
        self._changed = threading.Condition()
        self._frames: deque[tuple[float, Frame]] = deque(maxlen=FRAMES_KEPT)  # With when each was asked for.
        self._latest_at_s = 0.0
        self._demand = Demand.READY
        self._turn_to: int | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self.state: CameraWorks | CameraFailed | None = None
        self.stuck: Fault | None = None

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join(FROZEN_AFTER_S + 1)

    def want(self, demand: Demand) -> None:
        with self._changed:
            if demand is not self._demand:
                self._demand = demand
                self._changed.notify_all()

    def turn(self, degrees: int) -> None:
        with self._changed:
            self._turn_to = degrees

    def latest(self) -> Frame | None:
        """None rather than a picture that has stopped moving."""
        with self._changed:
            fresh = self._frames and time.monotonic() - self._latest_at_s < FROZEN_AFTER_S
            return self._frames[-1][1] if fresh else None

    def around(self, moment_s: float, timeout_s: float) -> list[Frame]:
        """The frames from just before that moment on, waiting for one if need be. Empty if none comes."""

        def recent() -> list[Frame]:
            return [frame for asked_s, frame in self._frames if asked_s >= moment_s - SHOT_REACH_S]

        with self._changed:
            self._changed.wait_for(lambda: recent() or self._closing, timeout_s)
            return recent()

    def _run(self) -> None:
        is_open = False
        try:
            while (demand := self._wait_for_work(is_open)) is not None:
                if demand is Demand.CLOSED:
                    self._camera.close()
                    is_open = False
                else:
                    is_open = self._capture()
        finally:
            self._camera.close()

    def _wait_for_work(self, is_open: bool) -> Demand | None:
        content = Demand.READY if is_open else Demand.CLOSED
        with self._changed:
            self._changed.wait_for(lambda: self._closing or self._demand is not content)
            return None if self._closing else self._demand

    def _capture(self) -> bool:
        with self._changed:
            degrees, self._turn_to = self._turn_to, None
        asked_s = time.monotonic()
        try:
            if degrees is not None:
                self._camera.rotate(degrees)
            frame = self._camera.capture()
        except Exception as error:
            self._fail(error)
            return False
        with self._changed:
            self._frames.append((asked_s, frame))
            self._latest_at_s = time.monotonic()
            self._changed.notify_all()
        self._report(CameraWorks())
        self._pause(asked_s + _FASTEST_S - time.monotonic())
        return True

    def _fail(self, error: Exception) -> None:
        fault = error if isinstance(error, Fault) else Fault(Code.CAMERA_UNUSABLE, repr(error))
        with self._changed:
            self._frames.clear()
        if self._report(CameraFailed(fault.code, fault.detail)):
            log.error("%s", fault, exc_info=None if fault is error else error)
        if isinstance(error, CameraStuck):
            self.stuck = error
        self._pause(RETRY_S)

    def _report(self, state: CameraWorks | CameraFailed) -> bool:
        if is_news := state != self.state:
            self.state = state
            self._deliver(state)
        return is_news

    def _pause(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closing, max(0.0, seconds))
