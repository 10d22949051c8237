import cv2
import numpy as np
import pytest

from device.hardware import Frame
from device.runtime.motion import Motion
from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Renderer, Scene

SCENE = Scene.from_pack(read_pack(DEFAULT_PACK))
VIEWPOINTS = list(SCENE.viewpoints.values())[::3]
render = Renderer(SCENE).render


def is_a_move(*views):
    motion = Motion()
    first, second = (motion.sees_a_move(Frame(pixels, None)) for pixels in views)
    assert not first
    return second


def noisy(pixels):
    return np.clip(pixels + np.random.default_rng(0).normal(0, 12, pixels.shape), 0, 255).astype(np.uint8)


def dimmed(pixels):
    return cv2.convertScaleAbs(pixels, alpha=0.7)


def passed_by(pixels):
    return cv2.rectangle(pixels.copy(), (200, 0), (360, 480), (20, 20, 20), cv2.FILLED)


def test_a_step_round_the_board_is_a_move():
    assert all(is_a_move(render(pose), render(pose.orbited(25).turned(3))) for pose in VIEWPOINTS)


@pytest.mark.parametrize("change", [noisy, dimmed, passed_by])
def test_a_unit_left_lying_has_not_moved(change):
    assert not any(is_a_move(view, change(view)) for view in map(render, VIEWPOINTS))
