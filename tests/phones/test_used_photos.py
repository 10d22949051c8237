"""A photo finds a picture once, however it is saved again."""

import cv2
import numpy as np
import pytest

from device.hardware import Frame
from formats.errors import GazeError
from phones import used_photos
from phones.used_photos import UsedPhotos
from tests.phones.table import PACK, SAMPLES, scene_and_renderer

TARGETS = list(PACK.targets)[::6]


def saved(pixels, quality=88, scale=1.0):
    resized = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imdecode(
        cv2.imencode(".jpg", resized, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR
    )


def shot(target, tremor_deg=0.0, towards_deg=0):
    scene, renderer = scene_and_renderer()
    pixels = renderer.render(scene.viewpoints[target].turned(tremor_deg, towards_deg), (640, 480), 68)
    noise = np.random.default_rng(towards_deg).normal(0, 3, pixels.shape)
    return Frame(saved(np.clip(pixels + noise, 0, 255).astype(np.uint8)), None)


def noise(seed):
    return Frame(np.random.default_rng(seed).integers(0, 256, (120, 160, 3), np.uint8), None)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "used-photos"


@pytest.mark.parametrize("target", TARGETS)
def test_a_copy_is_refused_and_another_shot_from_the_same_spot_counts(file, target):
    first = shot(target)
    assert UsedPhotos(file).use(first)
    used, pixels = UsedPhotos(file), first.pixels
    for copy in (pixels, saved(pixels, 40), saved(pixels, 75, 0.5), saved(pixels, 75, 1.7), np.rot90(pixels)):
        assert not used.use(Frame(saved(copy), None))
    assert all(used.use(shot(target, 0.2, towards_deg)) for towards_deg in (90, 210, 330))


def test_only_the_latest_are_kept_and_only_128_bytes_of_each(file, monkeypatch):
    monkeypatch.setattr(used_photos, "MAX_PHOTOS", 10)
    used = UsedPhotos(file)
    assert all(used.use(noise(seed)) for seed in range(25))
    assert len(file.read_bytes().partition(b"\n")[2]) == 10 * 128
    assert [UsedPhotos(file).use(noise(seed)) for seed in (24, 15, 14)] == [False, False, True]


def test_a_torn_write_or_a_failed_one_forgets_no_other_photo(file):
    UsedPhotos(file).use(noise(0))
    file.write_bytes(file.read_bytes() + b"torn")
    used = UsedPhotos(file)
    assert used.use(noise(1))
    away = file.parent.rename(file.parent.with_suffix(".away"))
    assert (used.use(noise(2)), used.use(noise(2))) == (True, False)
    away.rename(file.parent)
    assert used.use(noise(3))
    assert not any(UsedPhotos(file).use(noise(seed)) for seed in range(4))


def test_format_1_opens_and_a_newer_one_is_left_alone(file):
    rings = np.add.outer(np.arange(120) ** 2, np.arange(160) ** 2) // 40 % 256
    file.write_bytes((SAMPLES / "used-photos-1").read_bytes())
    assert not UsedPhotos(file).use(Frame(np.dstack([rings] * 3).astype(np.uint8), None))
    file.write_bytes(b'{"format":2}\n')
    with pytest.raises(GazeError, match="has format 2"):
        UsedPhotos(file)
