"""What every real camera needs around it: time limits, reopening after a fault, and turning upright."""

import contextlib
import logging
import queue
import threading
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from device.capture.optics import QUARTER_TURNS, turned
from device.faults import Code, Fault
from device.hardware import Frame

log = logging.getLogger(__name__)

T = TypeVar("T")
_Jobs = queue.SimpleQueue[tuple[Callable[[], Any], futures.Future[Any]] | None]

FAILURES_BEFORE_RESTART = 5


@dataclass(frozen=True)
class Limits:
    open_s: float = 30.0  # Includes importing picamera2 from a cold SD card.
    frame_s: float = 2.0


LIMITS = Limits()


class CameraStuck(Fault):
    """The camera worked, and reopening no longer helps. Only a new process gets a fresh libcamera."""


class Stream(Protocol):
    """An open camera. Either call may raise anything, or never return."""

    def read(self) -> Frame: ...

    def close(self) -> None: ...


class GuardedCamera:
    def __init__(self, open_stream: Callable[[], Stream], rotation: int = 0, limits: Limits = LIMITS) -> None:
        self._open_stream = open_stream
        self._limits = limits
        self._worker = _Worker()
        self._stream: Stream | None = None  # The worker's alone.
        self._streaming = False
        self._has_worked = False
        self._failures = 0
        self.rotate(rotation)

    def capture(self) -> Frame:
        try:
            frame = self._next_frame()
        except Fault as fault:
            self._streaming = False
            self._failures += 1
            # A restart cannot cure a camera that never worked, and would keep a technician out of the menu.
            if self._has_worked and self._failures >= FAILURES_BEFORE_RESTART:
                raise CameraStuck(Code.CAMERA_STALLED, fault.detail) from fault
            raise
        self._has_worked = True
        self._failures = 0
        return turned(frame, self._rotation)

    def rotate(self, degrees: int) -> None:
        if degrees not in QUARTER_TURNS:
            raise ValueError(f"a camera turns by 0, 90, 180 or 270 degrees, not {degrees}")
        self._rotation = degrees

    def close(self) -> None:
        self._streaming = False
        self._worker.finish_with(self._release, self._limits.frame_s)

    def _next_frame(self) -> Frame:
        if not self._streaming:
            if not self._worker.becomes_free(self._limits.frame_s):
                raise Fault(Code.CAMERA_STALLED, "the camera's library does not answer")
            self._call(self._reopen, self._limits.open_s, Code.CAMERA_UNUSABLE)
            self._streaming = True
        return self._call(self._read, self._limits.frame_s, Code.CAMERA_STALLED)

    def _call(self, job: Callable[[], T], limit_s: float, failure: Code) -> T:
        try:
            return self._worker.submit(job).result(limit_s)
        except Fault:
            raise
        except TimeoutError as error:
            raise Fault(Code.CAMERA_STALLED, "no frame came in time") from error
        except Exception as error:
            raise Fault(failure, _first_cause(error)) from error

    def _reopen(self) -> None:
        self._release()
        self._stream = self._open_stream()

    def _read(self) -> Frame:
        assert self._stream is not None
        return self._stream.read()

    def _release(self) -> None:
        stream, self._stream = self._stream, None
        try:
            if stream is not None:
                stream.close()
        except Exception as error:
            log.warning("The camera did not close cleanly: %s", error)


def _first_cause(error: BaseException) -> str:
    """picamera2 wraps "Device or resource busy" in "__init__ sequence did not complete"."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error) or type(error).__name__


class _Worker:
    """Runs jobs in order on a daemon thread. An executor would wait at exit for a job that hangs."""

    def __init__(self) -> None:
        self._jobs: _Jobs | None = None
        self._latest: futures.Future[Any] | None = None

    def submit(self, job: Callable[[], T]) -> futures.Future[T]:
        if self._jobs is None:
            self._jobs = queue.SimpleQueue()
            threading.Thread(
                target=self._work, args=(self._jobs,), name="camera-library", daemon=True
            ).start()
        self._latest = futures.Future()
        self._jobs.put((job, self._latest))
        return self._latest

    def becomes_free(self, limit_s: float) -> bool:
        return self._latest is None or bool(futures.wait([self._latest], limit_s).done)

    def finish_with(self, job: Callable[[], None], limit_s: float) -> None:
        """The thread ends after this job. The next `submit` starts another."""
        if self._jobs is not None:
            last = self.submit(job)
            self._jobs.put(None)
            self._jobs = None
            with contextlib.suppress(TimeoutError):
                last.result(limit_s)

    @staticmethod
    def _work(jobs: _Jobs) -> None:
        for job, outcome in iter(jobs.get, None):
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)
