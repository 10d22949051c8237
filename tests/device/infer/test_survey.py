"""What the matcher gains from a designed board's shape, and how it does without."""

from dataclasses import replace

import numpy as np
import pytest

from bench.renders import copies, mishaps
from device.hardware import Frame
from device.infer import Matcher
from device.infer.optics import turn_towards
from device.infer.survey import OFF_BOARD, survey
from formats.game import Miss
from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import UNIT_HFOV_DEG, Renderer


@pytest.fixture(scope="module")
def matchers(pack):
    return {"surveyed": Matcher(pack), "photos alone": Matcher(replace(pack, geometry=None))}


def test_a_unit_keeps_the_shape_though_not_the_scene(pack):
    assert read_pack(DEFAULT_PACK, scene=False).geometry == pack.members["scene/scene.json"]


def test_the_depths_are_the_renderers(pack, scene):
    rays, pose = np.dstack(np.meshgrid(*2 * [np.linspace(-0.4, 0.4, 200)])), scene.viewpoints["cat"]
    turn = turn_towards(0.1, -0.05)
    found = survey(pack, "cat", turn, rays)
    reach_mm, _ = scene.cast(pose.eye_mm, np.c_[rays.reshape(-1, 2), np.ones(200**2)] @ turn.T @ pose.axes)
    true = pose.distance_mm / reach_mm.reshape(200, 200)
    assert np.mean((found.owners > OFF_BOARD) == (true > 0)) > 0.98
    assert np.mean(np.abs(found.inverse_depths - true)[true > 0] < 1e-3) > 0.95  # Outlines are widened.


@pytest.mark.parametrize(
    ("old", "new"),
    [(b'"format":1', b'"format":2'), (b"{", b"["), (b'"cat"', b'"dog"'), (b"[[0,1,5,4]", b"[[0,1,5,99]")],
)
def test_a_shape_that_cannot_be_used_leaves_the_photos_to_judge_by(pack, old, new):
    damaged = replace(pack, geometry=pack.geometry.replace(old, new))
    assert survey(damaged, "cat", np.eye(3), np.zeros((2, 2, 2))) is None
    assert survey(pack, "cat", np.eye(3), np.zeros((2, 2, 2))) is not None


@pytest.mark.parametrize("how", ["surveyed", "photos alone"])
def test_the_teapot_from_below_is_not_taken_for_a_shallower_scene(scene, matchers, how):
    rng, pose = np.random.default_rng(0), scene.viewpoints["teapot"].orbited(12.2, 259.5, 0.98)
    pixels = Renderer(scene).render(pose.turned(5, 88, -7))
    for _ in range(8):
        verdict = matchers[how].judge(Frame(mishaps.sensor(rng, pixels), UNIT_HFOV_DEG), "teapot")
        assert verdict.miss is Miss.ALMOST
        assert verdict.angle_deg > 9


def test_solids_that_are_glued_crooked_do_not_move_the_line(scene, matchers):
    rng, viewpoint = np.random.default_rng(0), scene.viewpoints["ice-cream"]
    for _ in range(3):
        renderer = Renderer(copies.home_made(rng, scene))
        for off_deg, miss in ((4, None), (10, Miss.ALMOST)):
            frame = Frame(renderer.render(viewpoint.orbited(off_deg, rng.uniform(0, 180))), UNIT_HFOV_DEG)
            verdict = matchers["surveyed"].judge(frame, "ice-cream")
            assert (verdict.miss, verdict.angle_deg) == (miss, pytest.approx(off_deg, abs=0.7))


@pytest.mark.parametrize(("size", "hfov_deg"), [((640, 480), 78), ((360, 640), 48), ((480, 640), 50)])
def test_a_phones_unknown_lens_does_not_move_the_line(hunt, size, hfov_deg):
    for off_deg, miss in ((3.5, None), (10, Miss.ALMOST)):
        pixels = hunt.frame(off_deg, distance=1.2, aim_deg=10, size=size, hfov_deg=hfov_deg).pixels
        verdict = hunt.matcher.judge(Frame(pixels, None), hunt.target)
        assert (verdict.miss, verdict.angle_deg) == (miss, pytest.approx(off_deg, abs=0.7))
