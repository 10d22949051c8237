"""A stand-in for picamera2 and the Raspberry Pi pipeline beneath it, with their signatures and traps.

The guest test compares these signatures with the real library's.
"""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

# The scene is one colour, with a white spot this far right of the lens's axis and this far above it.
SCENE_BGR = (40, 110, 200)
SPOT_DEG = (12.0, 7.0)

# What the real library may add to a unit's memory, with libcamera and four buffers. The guest test checks it.
PICAMERA2_MB = 90


@dataclass(frozen=True)
class Module:
    model: str
    hfov_deg: float
    modes: dict  # From a mode's size to the part of the sensor that it reads, smallest mode first.
    dioptres: float | None = None

    @property
    def resolution(self):
        return max(self.modes)


_IMX708_MODES = {
    (1536, 864): (768, 432, 3072, 1728),
    (2304, 1296): (0, 0, 4608, 2592),
    (4608, 2592): (0, 0, 4608, 2592),
}
MODULE_1 = Module(
    "ov5647",
    53.5,
    {
        (640, 480): (16, 0, 2560, 1920),
        (1296, 972): (0, 0, 2592, 1944),
        (1920, 1080): (348, 434, 1928, 1080),
        (2592, 1944): (0, 0, 2592, 1944),
    },
)
MODULE_2 = Module(
    "imx219",
    62.2,
    {
        (640, 480): (1000, 752, 1280, 960),
        (1640, 1232): (0, 0, 3280, 2464),
        (1920, 1080): (680, 692, 1920, 1080),
        (3280, 2464): (0, 0, 3280, 2464),
    },
)
MODULE_3 = Module("imx708", 66, _IMX708_MODES, dioptres=15.0)
MODULE_3_NOIR = Module("imx708_noir", 66, _IMX708_MODES, dioptres=15.0)
MODULE_3_WIDE = Module("imx708_wide", 102, _IMX708_MODES, dioptres=32.0)
HIGH_QUALITY = Module(
    "imx477",
    55,
    {
        (1332, 990): (696, 528, 2664, 1980),
        (2028, 1080): (0, 440, 4056, 2160),
        (2028, 1520): (0, 0, 4056, 3040),
        (4056, 3040): (0, 0, 4056, 3040),
    },
)


@dataclass
class Rig:
    """What is on the end of the ribbon, and what goes wrong with it. `rig.library()` is the class."""

    module: Module | None = MODULE_3
    # In place of the white spot: the BGR picture of a given size and focal length in pixels.
    view: Callable | None = None
    only_format: str | None = None
    padding_px: int = 0
    honours_sensor_mode: bool = True
    busy: bool = False
    dead_ribbon: bool = False
    # How dim the scene is: the exposure that it needs with no gain.
    needs_us: float = 40_000
    opened: list = field(default_factory=list)
    # While this is clear, stop() does not return, as when libcamera's own thread is stuck.
    answering: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self):
        self.answering.set()
        self.reset()

    def reset(self):
        """libcamera knows only of the cameras that were there when it last looked."""
        self._found = [{"Model": self.module.model, "Id": "/base/soc/i2c0mux"}] if self.module else []

    def library(self):
        members = {"_rig": self, "_cm": self, "global_camera_info": staticmethod(lambda: self._found)}
        return type("Picamera2", (Picamera2,), members)

    @property
    def camera(self):
        return self.opened[-1]


class Picamera2:
    _rig = None

    @staticmethod
    def global_camera_info():
        return []

    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        self._module = self._rig.module
        self.global_camera_info()[camera_num]
        if self._rig.busy or any(camera.is_open for camera in self._rig.opened):
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self._rig.opened.append(self)
        self.sensor_resolution = self._module.resolution
        self.camera_properties = {"Model": self._module.model}
        self.camera_controls = {"ScalerCrop": ((0, 0, 0, 0), (65535,) * 4, (0, 0, 0, 0))}
        self.is_open, self.started, self.configure_count = True, False, 0
        self.controls = {}
        self.timed_out = False  # Once it has, libcamera sends no more frames.
        self._waiting_jobs = 0

    @property
    def sensor_modes(self):
        self.configure_count += len(self._module.modes)
        return [{"size": size, "crop_limits": crop} for size, crop in self._module.modes.items()]

    def create_video_configuration(
        self,
        main={},  # noqa: B006
        lores=None,
        raw={},  # noqa: B006
        transform=None,
        colour_space=None,
        buffer_count=6,
        controls={},  # noqa: B006
        display="main",
        encode="main",
        queue=True,
        sensor={},  # noqa: B006
        use_case="video",
    ):
        assert set(main) <= {"format", "size", "stride", "preserve_ar"}
        assert set(sensor) <= {"output_size", "bit_depth"}
        main = {"format": "XBGR8888", "size": (1280, 720)} | main
        return {"main": main, "raw": raw, "buffer_count": buffer_count, "queue": queue, "sensor": sensor}

    def configure(self, camera_config=None):
        assert not self.started, "Camera must be stopped before configuring"
        self._config = camera_config
        self.configure_count += 1
        main = camera_config["main"]
        main["format"] = self._rig.only_format or main["format"]
        main["stride"] = (main["size"][0] + self._rig.padding_px) * _BYTES_A_PIXEL.get(main["format"], 1)
        asked = camera_config["sensor"].get("output_size") if self._rig.honours_sensor_mode else None
        self.mode = min(self._module.modes, key=lambda size: math.dist(size, asked or main["size"]))
        self._offer_controls(main["size"])

    def _offer_controls(self, size):
        field_of_mode = left, top, width, height = self._module.modes[self.mode]
        scale = min(width / size[0], height / size[1])
        kept_width, kept_height = int(size[0] * scale), int(size[1] * scale)
        crop = (left + (width - kept_width) // 2, top + (height - kept_height) // 2, kept_width, kept_height)
        self.camera_controls = {
            "AeExposureMode": (0, 3, 0),
            "AeFlickerMode": (0, 1, 0),
            "AeFlickerPeriod": (100, 1_000_000, None),
            "FrameDurationLimits": (17_849, 112_075_593, 33_333),
            "ScalerCrop": ((0, 0, 128, 128), field_of_mode, crop),
        }
        if self._module.dioptres:
            self.camera_controls |= {"AfMode": (0, 2, 0), "LensPosition": (0.0, self._module.dioptres, 1.0)}
        self.controls = {"ScalerCrop": crop}  # Configuring forgets whatever was set before.

    def camera_configuration(self):
        return self._config

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.controls |= controls

    def start(self, config=None, show_preview=False):
        self.started = True

    def capture_buffers(self, names=["main"], wait=None, signal_function=None):  # noqa: B006
        assert self.started
        self.timed_out |= self._rig.dead_ribbon
        if self.timed_out:
            assert type(wait) is float, "without a time limit, this would block for ever"
            self._waiting_jobs += 1
            raise TimeoutError
        main = self._config["main"]
        buffer = _encode(self._picture(main["size"]), main["format"], self._rig.padding_px)
        return [buffer], {"ScalerCrop": self.controls["ScalerCrop"], "ExposureTime": self.exposure_us}

    @property
    def exposure_us(self):
        """Time and gain rise by turns. Then the time is cut to whole periods, if it has one."""
        stages = _SHORT if self.controls["AeExposureMode"] else _NORMAL.get(self._module.model, _USUAL_NORMAL)
        time_us, gain = 100, 1
        for most_us, most_gain in stages:
            time_us = max(time_us, min(most_us, self._rig.needs_us / gain, 33_333))
            gain = most_gain
        period_us = self.controls["AeFlickerPeriod"]
        return int((time_us // period_us * period_us or time_us) * 0.999)  # In whole lines of the sensor.

    def _picture(self, size):
        sensor_width, sensor_height = self._module.resolution
        focal_px = sensor_width / 2 / math.tan(math.radians(self._module.hfov_deg / 2))
        right, up = (focal_px * math.tan(math.radians(angle)) for angle in SPOT_DEG)
        left, top, width, height = self.controls["ScalerCrop"]
        if self._rig.view:
            return self._rig.view(size, focal_px * size[0] / width)
        x = (sensor_width / 2 + right - left) * size[0] / width
        y = (sensor_height / 2 - up - top) * size[1] / height
        picture = np.full((size[1], size[0], 3), SCENE_BGR, np.uint8)
        return cv2.circle(picture, (round(x), round(y)), 6, (255, 255, 255), cv2.FILLED)

    def cancel_all_and_flush(self):
        self._waiting_jobs = 0

    def stop(self):
        assert not self._waiting_jobs, "stopping would wait for ever behind the capture that timed out"
        self._rig.answering.wait()
        self.started = False

    def close(self):
        self.stop()
        self.is_open = False


# Each stage's longest time and greatest gain, as in Raspberry Pi's tuning files.
_SHORT = ((5000, 2), (10_000, 4), (20_000, 6), (66_666, 8))
_USUAL_NORMAL = ((10_000, 2), (30_000, 4), (60_000, 6))
_NORMAL = {"imx708": ((15_000, 1), (30_000, 2), (60_000, 4))}
_BYTES_A_PIXEL = {"RGB888": 3, "BGR888": 3, "XRGB8888": 4, "XBGR8888": 4, "YUYV": 2}


def _encode(bgr, format_name, padding_px):
    """The buffer that libcamera fills. The padding is magenta, to show wherever it leaks."""
    bgr = cv2.copyMakeBorder(bgr, 0, 0, 0, padding_px, cv2.BORDER_CONSTANT, value=(255, 0, 255))
    if format_name == "RGB888":
        return bgr.ravel()
    blue, green, red = cv2.split(bgr)
    height, width = blue.shape
    planes = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420).ravel()
    y, (u, v) = planes[: height * width], planes[height * width :].reshape(2, height // 2, width // 2)
    unused = np.full_like(blue, 255)
    in_memory = {
        "BGR888": lambda: np.dstack([red, green, blue]),
        "XRGB8888": lambda: np.dstack([blue, green, red, unused]),
        "XBGR8888": lambda: np.dstack([red, green, blue, unused]),
        "YUV420": lambda: planes,
        "NV12": lambda: np.concatenate([y, np.dstack([u, v]).ravel()]),
        "YUYV": lambda: np.column_stack([y, np.dstack([u, v]).repeat(2, axis=0).ravel()]),
    }
    return in_memory[format_name]().ravel()
