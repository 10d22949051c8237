"""From a libcamera buffer to BGR pixels.

libcamera may hand over another format than was asked for, and may pad each row out to a `stride`.
Its names for RGB formats read backwards: "RGB888" holds blue first.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from device.faults import Code, Fault

# Bytes a pixel, and OpenCV's conversion.
_PACKED = {
    "RGB888": (3, None),
    "BGR888": (3, cv2.COLOR_RGB2BGR),
    "XRGB8888": (4, cv2.COLOR_BGRA2BGR),
    "XBGR8888": (4, cv2.COLOR_RGBA2BGR),
    "YUYV": (2, cv2.COLOR_YUV2BGR_YUYV),
}
_PLANAR = {"YUV420": cv2.COLOR_YUV2BGR_I420, "NV12": cv2.COLOR_YUV2BGR_NV12}


@dataclass(frozen=True)
class BufferLayout:
    format: str
    width: int
    height: int
    stride: int

    def __post_init__(self) -> None:
        if self.format not in _PACKED and self.format not in _PLANAR:
            raise Fault(Code.CAMERA_UNUSABLE, f"it offers only {self.format} frames")

    def to_bgr(self, buffer: NDArray[np.uint8]) -> NDArray[np.uint8]:
        if self.format in _PLANAR:
            # The colour planes are padded too, so convert the padding along with the rest, then cut it off.
            planes = self._rows(buffer, self.height * 3 // 2)
            return np.ascontiguousarray(cv2.cvtColor(planes, _PLANAR[self.format])[:, : self.width], np.uint8)
        depth, conversion = _PACKED[self.format]
        rows = self._rows(buffer, self.height)[:, : self.width * depth]
        pixels = rows.reshape(self.height, self.width, depth)
        return np.ascontiguousarray(
            pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8
        )

    def _rows(self, buffer: NDArray[np.uint8], count: int) -> NDArray[np.uint8]:
        return buffer[: count * self.stride].reshape(count, self.stride)
