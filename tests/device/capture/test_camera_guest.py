"""The driver on the real picamera2 and libcamera. The guest runs tests/support/virtual_camera.py."""

import json

import cv2
import pytest

from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Renderer, Scene
from tests.support.guest import Guest
from tests.support.picamera import PICAMERA2_MB

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]

# libcamera 0.4's virtual pipeline never sets a buffer's status, and picamera2 drops any that is not 0.
ZEROED_HEAP = "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=255"
PIPELINE = "/usr/share/libcamera/pipeline/virtual"
VIRTUAL_CAMERA = """\
"Virtual0":
  supported_formats:
    - {width: 640, height: 480, frame_rates: [30, 30]}
  frames: {path: "/mnt/share/photos/"}
  location: "CameraLocationBack"
  model: "Virtual"
"""


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("share")) as guest:
        # A Pi has a heap of this name, which picamera2 opens whatever the allocator.
        guest.run(f"ln -s system /dev/dma_heap/vidbuf_cached; mkdir -p {PIPELINE}")
        yield guest


def run_driver(guest, set_up, target_id=""):
    script = f"{set_up}; {ZEROED_HEAP} python3 -m tests.support.virtual_camera {target_id}"
    return json.loads(guest.run(script, timeout_s=1500))


@pytest.fixture(scope="module")
def found(guest):
    scene = Scene.from_pack(read_pack(DEFAULT_PACK))
    target_id, viewpoint = next(iter(scene.viewpoints.items()))
    (guest.share / "photos").mkdir()
    for number, pose in enumerate([viewpoint.orbited(1.5).turned(3, roll_deg=5), viewpoint.orbited(15)]):
        cv2.imwrite(str(guest.share / f"photos/{number}.jpg"), Renderer(scene).render(pose))
    (guest.share / "virtual.yaml").write_text(VIRTUAL_CAMERA)
    return run_driver(guest, f"cp virtual.yaml {PIPELINE}", target_id)


@pytest.fixture(scope="module")
def found_without(guest):
    return run_driver(guest, f"rm -f {PIPELINE}/virtual.yaml")


def test_a_board_photo_through_the_real_camera_stack_is_accepted(found):
    from_the_viewpoint, from_15_degrees_off = found["photos"]
    assert from_the_viewpoint["accepted"]
    assert not from_15_degrees_off["accepted"]
    # In grey levels, on average. Not 0, since this pipeline ignores the range of YUV that is asked for.
    assert from_the_viewpoint["error"] < 15


def test_the_cards_picamera2_fits_in_the_memory_allowed_for_it(found, capsys):
    with capsys.disabled():
        print(f"\npicamera2 {found['version']} adds {found['added_mb']:.0f} MB")
    assert found["version"] == "0.3.31"
    assert found["added_mb"] < PICAMERA2_MB


def test_a_stalled_camera_is_timed_out_and_reopened(found):
    assert found["stalling"] == ["E13", None]
    assert found["still_open"] == [False, False]


def test_a_missing_camera_is_e12_at_every_try(found_without):
    assert found_without["codes"] == ["E12", "E12"]


def test_the_camera_stand_in_has_the_real_signatures(found_without):
    signatures = found_without["signatures"]
    assert {"__init__", "create_video_configuration", "capture_buffers"} <= signatures.keys()
    assert [name for name, same in signatures.items() if not same] == []
