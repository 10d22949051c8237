"""The Waveshare 1.3" LCD HAT's panel. Nothing here imports OpenCV, so that a splash can come early."""

from device.drivers.display.rgb565 import to_rgb565
from device.drivers.display.st7789 import open_display

__all__ = ["open_display", "to_rgb565"]
