"""Runs inside the guest: our driver on the real picamera2, over libcamera's virtual pipeline.

`python3 -m tests.support.virtual_camera [TARGET]` prints its findings as JSON. With no target, it expects
no camera.
The shims make up for what Debian and that pipeline lack. None stands between picamera2 and the driver.
"""

import importlib.metadata
import inspect
import json
import mmap
import re
import sys
import types
from contextlib import closing
from pathlib import Path

import cv2

from device.capture.guard import Limits
from device.capture.module import pi_camera
from device.faults import Fault
from device.infer import Matcher
from formats.pack import DEFAULT_PACK, read_pack
from formats.settings import CameraSettings
from tests.support import picamera as stand_in

# Emulation is slow, and slower still on a busy machine.
EMULATED = Limits(open_s=400.0, frame_s=30.0)


class WholeBuffer:
    """The virtual pipeline reports that it used no bytes, so picamera2's own mapping comes out empty."""

    def __init__(self, allocator, buffer, write):
        self._planes = buffer.planes

    def __enter__(self):
        return mmap.mmap(self._planes[0].fd, sum(plane.length for plane in self._planes))

    def __exit__(self, *_):
        pass


def shim_picamera2():
    """Returns the list to which each opened camera is added."""
    # Debian has no kms++, which picamera2 imports only to name the formats of a preview that we never open.
    formats = ("RGB888", "BGR888", "XRGB8888", "XBGR8888", "YUV420", "YVU420", "NV12", "ABGR8888")
    sys.modules["pykms"] = types.SimpleNamespace(PixelFormat=types.SimpleNamespace(**dict.fromkeys(formats)))
    import picamera2
    from picamera2.allocators import LibcameraAllocator

    opened = []

    class VirtualCamera(picamera2.Picamera2):
        """The pipeline has no raw stream, and aborts on buffers that it did not allocate."""

        def __init__(self):
            super().__init__()
            self.allocator = LibcameraAllocator(self.camera)
            self.allocator.sync = WholeBuffer
            opened.append(self)

        def _get_raw_modes(self):
            return [{"format": "NV12", "size": (640, 480)}]

    picamera2.Picamera2 = VirtualCamera
    return opened


def code_of_capture(camera):
    try:
        camera.capture()
    except Fault as fault:
        return fault.code
    return None


def stand_in_signatures():
    """For each of the stand-in's methods, whether it has the real one's parameters."""
    import picamera2

    def parameters(library, name):
        listed = inspect.signature(getattr(library, name)).parameters.values()
        # The default transform is one of libcamera's own objects.
        return [(each.name, each.kind, each.name == "transform" or each.default) for each in listed]

    return {
        name: parameters(picamera2.Picamera2.__base__, name) == parameters(stand_in.Picamera2, name)
        for name, _ in inspect.getmembers(stand_in.Picamera2, inspect.isfunction)
        if name == "__init__" or not name.startswith("_")
    }


def judge_both_photos(camera, target_id):
    """The virtual camera shows them by turns."""
    photos = [cv2.imread(f"photos/{number}.jpg") for number in range(2)]
    matcher = Matcher(read_pack(DEFAULT_PACK, scene=False))
    judged = [None] * len(photos)
    while None in judged:
        frame = camera.capture()
        error, number = min((cv2.absdiff(frame.pixels, photo).mean(), n) for n, photo in enumerate(photos))
        judged[number] = judged[number] or {
            "error": error,
            "accepted": matcher.judge(frame, target_id).accepted,
        }
    return judged


def stall(camera, library):
    """With all its buffers taken, libcamera goes as quiet as after a timeout on the ribbon."""
    buffers = range(library.camera_configuration()["buffer_count"])
    taken = [library.capture_request(wait=EMULATED.frame_s) for _ in buffers]
    stalled = code_of_capture(camera)
    while taken:
        taken.pop().release()
    return [stalled, code_of_capture(camera)]


def without_a_camera(camera):
    return {"codes": [code_of_capture(camera) for _ in range(2)], "signatures": stand_in_signatures()}


def resident_mb():
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def with_a_camera(camera, opened, target_id, before_mb):
    for _ in range(8):
        camera.capture()
    found = {"added_mb": resident_mb() - before_mb, "version": importlib.metadata.version("picamera2")}
    found |= {"photos": judge_both_photos(camera, target_id), "stalling": stall(camera, opened[0])}
    camera.close()
    return found | {"still_open": [each.is_open for each in opened]}


def main(target_id=None):
    before_mb = resident_mb()
    opened = shim_picamera2()
    with closing(pi_camera(CameraSettings(), limits=EMULATED)) as camera:
        found = with_a_camera(camera, opened, target_id, before_mb) if target_id else without_a_camera(camera)
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
