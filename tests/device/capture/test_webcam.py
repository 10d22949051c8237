"""The real `cv2.VideoCapture` reads a short film in place of a device."""

import subprocess
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from device.capture import usb
from device.capture.guard import Limits
from device.capture.usb import webcam
from device.faults import Fault
from formats.errors import GazeError

ORANGE = (40, 110, 200)
PATIENT = Limits(open_s=60.0, frame_s=60.0)
VideoCapture = cv2.VideoCapture


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def plug_in(size, frames, refusals=0):
        path = str(tmp_path / "film.avi")
        film = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"MJPG"), 30, size)
        for _ in range(frames):
            film.write(np.full((size[1], size[0], 3), ORANGE, np.uint8))
        film.release()
        opened = []

        def open_camera(number):
            opened.append(VideoCapture(path if number == 0 and len(opened) >= refusals else ""))
            return opened[-1]

        monkeypatch.setattr(cv2, "VideoCapture", open_camera)
        return opened

    return plug_in


@pytest.mark.parametrize(
    ("size", "shape"), [((640, 480), (480, 640)), ((1280, 720), (360, 640)), ((320, 240), (240, 320))]
)
def test_frames_are_bgr_and_no_larger_than_the_matcher_needs(plug_in, size, shape):
    plug_in(size, frames=2)
    with closing(webcam(0, limits=PATIENT)) as camera:
        frame = camera.capture()
    assert frame.pixels.shape == (*shape, 3)
    assert np.abs(frame.pixels.astype(int) - ORANGE).max() <= 4
    assert frame.hfov_deg is None


def test_a_webcam_that_stops_is_reopened(plug_in):
    plug_in((320, 240), frames=2)
    with closing(webcam(0, limits=PATIENT)) as camera:
        camera.capture()
        with pytest.raises(Fault, match=r"E13 .*webcam 0"):
            camera.capture()
        assert camera.capture().pixels.any()


def test_a_read_that_never_returns_has_a_time_limit(plug_in, monkeypatch):
    plug_in((320, 240), frames=2)
    unplugged = threading.Event()
    camera = webcam(0, limits=Limits(open_s=0.02, frame_s=0.02))
    monkeypatch.setattr("device.capture.usb._WebcamStream.read", lambda _: unplugged.wait())
    with closing(camera), pytest.raises(Fault, match="E13"):
        camera.capture()
    unplugged.set()


def test_a_missing_webcam_is_one_clear_line(plug_in, capfd):
    plug_in((320, 240), frames=2)
    with pytest.raises(GazeError, match="Camera 1 gives no picture"):
        webcam(1)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("number", [-1, 100])
def test_a_number_that_opencv_would_misread_is_refused(number):
    with pytest.raises(GazeError, match="numbered from 0 to 99"):
        webcam(number)


@pytest.mark.parametrize("captures", [0, 2])
def test_a_webcam_is_opened_once_and_let_go(plug_in, captures):
    opened = plug_in((320, 240), frames=3)
    with closing(webcam(0, limits=PATIENT)) as camera:
        for _ in range(captures):
            camera.capture()
    assert [video.isOpened() for video in opened] == [False]


def test_macos_is_given_half_a_minute_to_ask_for_permission(plug_in, monkeypatch, caplog):
    pauses = []
    monkeypatch.setattr(usb, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(usb, "time", SimpleNamespace(sleep=pauses.append))
    plug_in((320, 240), frames=2, refusals=3)
    with closing(webcam(0, limits=PATIENT)) as camera:
        assert camera.capture().pixels.any()
    assert caplog.text.count("If macOS asks") == 1

    pauses.clear()
    with pytest.raises(GazeError, match="privacy settings"):
        webcam(1)
    assert sum(pauses) == 30


def test_windows_slow_start_is_switched_off_before_opencv_is_loaded():
    program = """
import atexit, os, sys
name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
os.environ.pop(name, None)
from cli.main import main
assert "cv2" not in sys.modules
atexit.register(lambda: print(os.environ[name]))
main(["--version"])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split()[-1] == "0"
