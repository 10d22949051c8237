"""A Raspberry Pi camera module, through picamera2 0.3.31 or later.

One configuration, with four buffers and no raw stream, serves viewfinder and shot: switching modes can use up
a Zero's buffer memory until a reboot. libcamera may change the format and pad the rows, so both are read
back, and only the reported crop is believed (left to itself, a Module 2 shows 26 degrees). picamera2 raises
on a control that is not offered. Focus is fixed, since autofocus would also start from 1 m.
"""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from device import pinhole
from device.capture import optics
from device.capture.buffers import BufferLayout
from device.capture.guard import LIMITS, GuardedCamera, Limits
from device.faults import Code, Fault
from device.hardware import Camera, Frame
from formats.settings import CameraSettings

log = logging.getLogger(__name__)

SIZE = (640, 480)

# No exposure can outlast its frame, so 30 frames a second also bounds the blur of a shaking hand.
FRAME_US = 33_333

# Any wider, and a target covers too few pixels. Only the Module 3 Wide is cropped by this.
WIDEST_DEG = 62.2

# libcamera's values for AeExposureModeEnum, AeFlickerModeEnum.Manual and AfModeEnum.Manual.
_EXPOSURE_NORMAL, _EXPOSURE_SHORT = 0, 1
_FLICKER_MANUAL = 1
_FOCUS_MANUAL = 0

# Each control's least, greatest and default value.
Offered = Mapping[str, tuple[Any, Any, Any]]


def _import_picamera2() -> Any:
    from picamera2 import Picamera2

    return Picamera2


def pi_camera(
    settings: CameraSettings, *, load_library: Callable[[], Any] = _import_picamera2, limits: Limits = LIMITS
) -> Camera:
    """Nothing is imported or opened until the first capture."""
    return GuardedCamera(lambda: _ModuleStream(load_library(), settings, limits), settings.rotation, limits)


class _ModuleStream:
    def __init__(self, picamera2: Any, settings: CameraSettings, limits: Limits) -> None:
        # Asked first, since the constructor's error differs between releases, and each failure leaks a pipe.
        if not picamera2.global_camera_info():
            # We start early in the boot, perhaps before the sensor's driver. This is picamera2's only way to
            # make libcamera look again.
            picamera2._cm.reset()
            raise Fault(Code.NO_CAMERA)
        # After a timeout on the ribbon, libcamera goes quiet for good. Giving up before the guard does
        # leaves its worker free to close the camera.
        self._wait_s = limits.frame_s / 2
        self._flicker_us = _flicker_us(settings)
        self._exposure_mode: int | None = None
        self._camera = picamera2()
        try:
            self._configure(settings)
            self._camera.start()
            # The first frame is held back until the exposure has settled.
            self._camera.capture_buffers(["main"], wait=limits.frame_s * 2)
        except BaseException:
            self.close()
            raise

    def read(self) -> Frame:
        (buffer,), metadata = self._camera.capture_buffers(["main"], wait=self._wait_s)
        self._suit_the_light(metadata.get("ExposureTime"))
        crop = metadata.get("ScalerCrop")  # The part of the sensor that this very frame shows.
        hfov_deg = pinhole.span_deg(crop[2], self._focal_px) if crop and self._focal_px else None
        return Frame(self._layout.to_bgr(buffer), hfov_deg)

    def close(self) -> None:
        # A capture that timed out is still first in the queue, and stopping would wait behind it.
        self._camera.cancel_all_and_flush()
        try:
            self._camera.stop()
        finally:
            self._camera.close()

    def _suit_the_light(self, exposure_us: int | None) -> None:
        """libcamera avoids flicker only by rounding an exposure down to whole periods of the lamps.

        The short mode spares a shaking hand in dim light, but in a bright room it exposes for less than one
        period. The normal mode keeps to a whole one for as long as the sensor can.
        """
        if exposure_us is None or self._exposure_mode is None:
            return
        periods = exposure_us / self._flicker_us  # A little short of whole: a sensor counts in lines.
        mode = (
            _EXPOSURE_NORMAL if periods < 0.9 else _EXPOSURE_SHORT if periods > 1.9 else self._exposure_mode
        )
        if mode != self._exposure_mode:
            self._exposure_mode = mode
            self._camera.set_controls({"AeExposureMode": mode})

    def _configure(self, settings: CameraSettings) -> None:
        """Once, for viewfinder and shot alike: switching modes runs a Zero out of buffer memory."""
        camera = self._camera
        # Left to itself, a small picture gets a mode that reads only the middle of the sensor. Every module
        # has a full-field mode at half size. (Merely reading `sensor_modes` would configure each in turn.)
        width, height = camera.sensor_resolution
        camera.configure(
            camera.create_video_configuration(
                main={"format": "RGB888", "size": SIZE},
                sensor={"output_size": (width // 2, height // 2)},
                raw=None,
                buffer_count=4,
                queue=False,  # Never a frame that was finished before it was asked for.
                display=None,
                encode=None,
            )
        )
        main = camera.camera_configuration()["main"]
        self._layout = BufferLayout(main["format"], main["size"][0], main["size"][1], main["stride"])
        model = camera.camera_properties.get("Model", "")
        self._focal_px = optics.module_focal_px(model)
        controls = _controls(camera.camera_controls, settings, self._focal_px)
        camera.set_controls(controls)
        self._exposure_mode = controls.get("AeExposureMode")
        log.info("Camera %s: %s, %s", model, self._layout, controls)


def _controls(offered: Offered, settings: CameraSettings, focal_px: float | None) -> dict[str, Any]:
    """Only those that this camera offers in this mode: picamera2 raises on any other."""
    wanted: dict[str, Any] = {
        "AeExposureMode": _EXPOSURE_NORMAL,
        "AeFlickerMode": _FLICKER_MANUAL,
        "AeFlickerPeriod": _flicker_us(settings),
        "AfMode": _FOCUS_MANUAL,  # Autofocus would hunt between fragments at different depths.
    }
    if "FrameDurationLimits" in offered:
        wanted["FrameDurationLimits"] = (_within(offered["FrameDurationLimits"], FRAME_US),) * 2
    if "LensPosition" in offered:
        wanted["LensPosition"] = _within(offered["LensPosition"], 100 / settings.focus_cm)  # Dioptres.
    if "ScalerCrop" in offered and focal_px:
        wanted["ScalerCrop"] = _narrowed(offered["ScalerCrop"][2], focal_px)
    return {name: value for name, value in wanted.items() if name in offered}


def _flicker_us(settings: CameraSettings) -> int:
    return 1_000_000 // (2 * settings.mains_hz)  # Lamps flash twice a cycle.


def _within(control: tuple[Any, Any, Any], value: float) -> Any:
    least, greatest, _ = control
    return min(max(value, least), greatest)


def _narrowed(crop: tuple[int, int, int, int], focal_px: float) -> tuple[int, int, int, int]:
    """The middle of `crop`, no wider than WIDEST_DEG."""
    left, top, width, height = crop
    share = min(1.0, focal_px / pinhole.focal_px(width, WIDEST_DEG))
    new_width, new_height = round(width * share), round(height * share)
    return left + (width - new_width) // 2, top + (height - new_height) // 2, new_width, new_height
