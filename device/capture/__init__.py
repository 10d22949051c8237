"""Real cameras: a Pi camera module through picamera2, and a USB webcam through OpenCV."""

from device.capture.guard import CameraStuck
from device.capture.module import pi_camera
from device.capture.usb import webcam

__all__ = ["CameraStuck", "pi_camera", "webcam"]
