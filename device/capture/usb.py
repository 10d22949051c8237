"""A USB webcam, through OpenCV, for trying a printed board with a laptop."""

import logging
import sys
import time

import cv2
import numpy as np

from device.capture.guard import LIMITS, GuardedCamera, Limits
from device.faults import Code, Fault
from device.hardware import Camera, Frame
from formats.errors import GazeError

log = logging.getLogger(__name__)

SIZE = (640, 480)

# OpenCV reads a larger number as the name of a back end.
HIGHEST_NUMBER = 99

# On macOS, OpenCV asks for permission and fails at once, without waiting for the answer.
PERMISSION_TRIES, PERMISSION_PAUSE_S = 10, 3


def webcam(number: int, *, limits: Limits = LIMITS) -> Camera:
    """Call this on the main thread: it opens the camera, and macOS asks for permission only there."""
    if not 0 <= number <= HIGHEST_NUMBER:
        raise GazeError(f"Cameras are numbered from 0 to {HIGHEST_NUMBER}, so there is no camera {number}.")
    try:
        return _Webcam(number, limits)
    except Fault as fault:
        raise GazeError(
            f"Camera {number} gives no picture. The first camera is number 0. Check that it is plugged in, "
            "that no other program is using it, and that the privacy settings let this terminal use it."
        ) from fault


class _Webcam(GuardedCamera):
    """Opening is slow, so the stream that showed the camera to work is the first one that is read."""

    def __init__(self, number: int, limits: Limits) -> None:
        unread = self._unread = [_open_when_allowed(number)]
        super().__init__(lambda: unread.pop() if unread else _WebcamStream(number), limits=limits)

    def close(self) -> None:
        super().close()
        if self._unread:
            self._unread.pop().close()


def _open_when_allowed(number: int) -> "_WebcamStream":
    for tried in range(PERMISSION_TRIES if sys.platform == "darwin" else 0):
        try:
            return _WebcamStream(number)
        except Fault:
            if tried == 0:
                log.warning("Waiting for camera %d. If macOS asks whether it may be used, allow it.", number)
            time.sleep(PERMISSION_PAUSE_S)
    return _WebcamStream(number)


class _WebcamStream:
    def __init__(self, number: int) -> None:
        self._name = f"webcam {number}"
        self._video = _open_quietly(number)
        try:
            if not self._video.isOpened():
                raise Fault(Code.NO_CAMERA, self._name)
            # Wishes only: a camera that has no such size keeps its own.
            self._video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
            self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
            self.read()  # The first frame can take seconds.
        except BaseException:
            self.close()
            raise

    def read(self) -> Frame:
        """A webcam does not say how wide it sees."""
        delivered, pixels = self._video.read()
        if not delivered:
            raise Fault(Code.CAMERA_STALLED, self._name)
        shrink = max(SIZE) / max(pixels.shape[:2])
        if shrink < 1:
            pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        return Frame(np.asarray(pixels, np.uint8), None)

    def close(self) -> None:
        self._video.release()


def _open_quietly(number: int) -> cv2.VideoCapture:
    """Each of OpenCV's back ends would print a complaint of its own about a missing camera."""
    # These two functions are in cv2 itself in OpenCV 4.11, and in cv2.utils.logging by 4.14.
    logs = getattr(cv2.utils, "logging", cv2)
    level = logs.getLogLevel()
    logs.setLogLevel(0)
    try:
        return cv2.VideoCapture(number)
    finally:
        logs.setLogLevel(level)
