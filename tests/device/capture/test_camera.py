import math
import sys

import numpy as np
import pytest

from device.capture.guard import FAILURES_BEFORE_RESTART, CameraStuck, Limits
from device.capture.module import pi_camera
from device.faults import Code, Fault
from formats.settings import CameraSettings
from tests.support import picamera
from tests.support.picamera import SCENE_BGR, SPOT_DEG, Rig

PATIENT = Limits(open_s=60.0, frame_s=60.0)


@pytest.fixture
def attach():
    cameras = []

    def attach(rig, limits=PATIENT, **settings):
        cameras.append(pi_camera(CameraSettings(**settings), load_library=rig.library, limits=limits))
        return cameras[-1]

    yield attach
    for camera in cameras:
        camera.close()


def spot_deg(frame):
    """How far right of the axis and above it the white spot is, going by the frame's own field of view."""
    height, width, _ = frame.pixels.shape
    rows, columns = np.nonzero(frame.pixels.min(axis=2) > 200)
    focal_px = width / 2 / math.tan(math.radians(frame.hfov_deg / 2))
    offsets = (columns.mean() - width / 2, height / 2 - rows.mean())
    return tuple(math.degrees(math.atan(offset / focal_px)) for offset in offsets)


def fault_of(camera):
    with pytest.raises(Fault) as caught:
        camera.capture()
    return caught.value


@pytest.mark.parametrize(
    ("module", "mode", "hfov_deg"),
    [
        (picamera.MODULE_1, (1296, 972), 53.5),
        (picamera.MODULE_2, (1640, 1232), 62.2),
        (picamera.MODULE_3, (2304, 1296), 51.9),
        (picamera.MODULE_3_NOIR, (2304, 1296), 51.9),
        (picamera.MODULE_3_WIDE, (2304, 1296), 62.2),
    ],
    ids=lambda value: getattr(value, "model", ""),
)
def test_each_module_runs_in_its_full_field_mode_and_knows_its_angle(attach, module, mode, hfov_deg):
    rig = Rig(module)
    frame = attach(rig).capture()
    assert rig.camera.mode == mode
    assert frame.pixels.shape == (480, 640, 3)
    assert frame.hfov_deg == pytest.approx(hfov_deg, abs=0.1)
    assert spot_deg(frame) == pytest.approx(SPOT_DEG, abs=0.15)


@pytest.mark.parametrize(("module", "hfov_deg"), [(picamera.MODULE_2, 26.5), (picamera.MODULE_3, 36.0)])
def test_the_angle_is_that_of_the_actual_crop(attach, module, hfov_deg):
    frame = attach(Rig(module, honours_sensor_mode=False)).capture()
    assert frame.hfov_deg == pytest.approx(hfov_deg, abs=0.1)
    assert spot_deg(frame) == pytest.approx(SPOT_DEG, abs=0.15)


def test_an_unknown_lens_has_no_angle(attach):
    rig = Rig(picamera.HIGH_QUALITY)
    assert attach(rig).capture().hfov_deg is None
    assert rig.camera.mode == (2028, 1520)


@pytest.mark.parametrize(
    ("rotation", "shape", "spot"),
    [
        (0, (480, 640), (12, 7)),
        (90, (640, 480), (7, -12)),
        (180, (480, 640), (-12, -7)),
        (270, (640, 480), (-7, 12)),
    ],
)
def test_frames_are_turned_clockwise_and_keep_a_true_angle(attach, rotation, shape, spot):
    from_settings, from_menu = attach(Rig(), rotation=rotation), attach(Rig(), rotation=90)
    from_menu.rotate(rotation)
    for frame in (from_settings.capture(), from_menu.capture()):
        assert frame.pixels.shape[:2] == shape
        assert spot_deg(frame) == pytest.approx(spot, abs=0.15)


@pytest.mark.parametrize("padding_px", [0, 64])
@pytest.mark.parametrize("name", ["RGB888", "BGR888", "XRGB8888", "XBGR8888", "YUV420", "NV12", "YUYV"])
def test_whatever_format_comes_is_made_bgr_without_its_padding(attach, name, padding_px):
    frame = attach(Rig(only_format=name, padding_px=padding_px)).capture()
    assert frame.pixels.shape == (480, 640, 3)
    assert frame.pixels.flags.c_contiguous
    assert np.abs(frame.pixels[200:].astype(int) - SCENE_BGR).max() <= 2
    assert spot_deg(frame) == pytest.approx(SPOT_DEG, abs=0.15)


def test_a_format_that_we_cannot_read_is_named(attach):
    rig = Rig(only_format="MJPEG")
    fault = fault_of(attach(rig))
    assert (fault.code, fault.detail) == (Code.CAMERA_UNUSABLE, "it offers only MJPEG frames")
    assert not rig.camera.is_open


def test_one_small_configuration_serves_every_frame(attach):
    rig = Rig()
    camera = attach(rig)
    for rotation in (0, 180, 0):
        camera.rotate(rotation)
        camera.capture()
    assert [opened.configure_count for opened in rig.opened] == [1]
    configuration = rig.camera.camera_configuration()
    assert (configuration["raw"], configuration["queue"]) == (None, False)


@pytest.mark.parametrize("module", [picamera.MODULE_2, picamera.MODULE_3])
@pytest.mark.parametrize(("mains_hz", "period_us"), [(50, 10_000), (60, 8333)])
def test_exposure_is_one_flash_of_the_lamps_as_the_room_dims_and_brightens(
    attach, module, mains_hz, period_us
):
    """A Module 3 needs 10 ms at about 1000 lux, and 40 ms at 250."""
    rig = Rig(module)
    camera = attach(rig, mains_hz=mains_hz)
    for rig.needs_us in (10_100, 14_000, 19_000, 24_000, 60_000, 24_000, 19_000, 14_000, 10_100):
        for _ in range(2):
            camera.capture()
            assert rig.camera.exposure_us == pytest.approx(period_us, rel=0.1)
    assert rig.camera.controls["AeFlickerMode"] == 1
    assert rig.camera.controls["FrameDurationLimits"] == (33_333, 33_333)


def test_a_lens_with_a_motor_is_focused_on_the_table(attach):
    motor, by_hand = Rig(picamera.MODULE_3), Rig(picamera.MODULE_2)
    for rig in (motor, by_hand):
        attach(rig, focus_cm=25).capture()
    assert (motor.camera.controls["AfMode"], motor.camera.controls["LensPosition"]) == (0, 4.0)
    assert "LensPosition" not in by_hand.camera.controls


def test_a_missing_camera_is_e12_until_there_is_one(attach):
    rig = Rig(module=None)
    camera = attach(rig)
    faults = [fault_of(camera) for _ in range(2 * FAILURES_BEFORE_RESTART)]
    assert {(type(fault), fault.code) for fault in faults} == {(Fault, Code.NO_CAMERA)}
    rig.module = picamera.MODULE_3
    fault_of(camera)  # This try makes libcamera look again.
    assert camera.capture().pixels.any()


def test_a_camera_in_use_gives_the_first_cause(attach):
    fault = fault_of(attach(Rig(busy=True)))
    assert fault.code is Code.CAMERA_UNUSABLE
    assert "Device or resource busy" in fault.detail


def test_without_picamera2_there_is_a_fault_and_no_fall_back(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    camera = pi_camera(CameraSettings())
    fault = fault_of(camera)
    camera.close()
    assert fault.code is Code.CAMERA_UNUSABLE
    assert "picamera2" in fault.detail


def test_after_a_timeout_on_the_ribbon_the_camera_is_reopened(attach):
    rig = Rig()
    camera = attach(rig)
    for _ in range(2 * FAILURES_BEFORE_RESTART):
        camera.capture()
        rig.camera.timed_out = True
        fault = fault_of(camera)
        assert (type(fault), fault.code) == (Fault, Code.CAMERA_STALLED)
    assert camera.capture().pixels.any()
    assert [opened.is_open for opened in rig.opened] == [False] * 2 * FAILURES_BEFORE_RESTART + [True]


def test_when_reopening_does_not_help_a_restart_is_asked_for(attach):
    rig = Rig()
    camera = attach(rig)
    camera.capture()
    rig.dead_ribbon = True
    kinds = [type(fault_of(camera)) for _ in range(FAILURES_BEFORE_RESTART)]
    assert kinds == [Fault] * (FAILURES_BEFORE_RESTART - 1) + [CameraStuck]


def test_a_library_that_hangs_holds_up_neither_capture_nor_close(attach):
    rig = Rig()
    camera = attach(rig)
    camera.capture()
    rig.camera.timed_out = True
    fault_of(camera)
    rig.answering.clear()
    camera._limits = Limits(open_s=0.02, frame_s=0.02)
    faults = [fault_of(camera) for _ in range(FAILURES_BEFORE_RESTART - 1)]
    camera.close()
    assert {fault.code for fault in faults} == {Code.CAMERA_STALLED}
    assert isinstance(faults[-1], CameraStuck)

    rig.answering.set()
    camera._limits = PATIENT
    assert camera.capture().pixels.any()
    assert sum(opened.is_open for opened in rig.opened) == 1


def test_closing_frees_the_sensor_and_a_capture_takes_it_again(attach):
    rig = Rig()
    camera = attach(rig)
    camera.capture()
    camera.close()
    assert not rig.camera.is_open
    camera.capture()
    assert rig.camera.is_open
