from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from device.hardware import Frame, reference_frame
from device.infer.board import Locator, way_to
from device.infer.network import Network
from formats.boards import BUILT_IN
from formats.pack import PackError, read_pack
from studio.scene import Pose, Renderer

AFAR = Pose((300, -260, 280), (0, 0, 30))


@pytest.fixture(scope="module")
def renderer(quick):
    return Renderer(quick.scene)


@pytest.mark.parametrize(
    ("pose", "size", "hfov_deg"),
    [
        (AFAR, (640, 480), 62),
        (AFAR, (360, 640), 40),
        (AFAR.turned(10, 40, roll_deg=28), (640, 480), 70),
        (AFAR.turned(0, 0, roll_deg=90), (480, 640), 55),
        (AFAR.orbited(0, 0, distance=2.6), (640, 480), 25),
        (AFAR.orbited(0, 0, distance=0.7), (640, 480), 100),
        (Pose((20, 60, 520), (0, 0, 0)), (640, 480), 62),
        (Pose((-400, 50, 120), (0, 0, 40)), (1280, 960), 62),
    ],
    ids=["level", "upright", "rolled", "sideways", "zoomed", "wide", "overhead", "low"],
)
def test_a_camera_is_located_through_an_unknown_lens(quick, renderer, pose, size, hfov_deg):
    vantage = quick.locator.locate(Frame(renderer.render(pose, size, hfov_deg), None)).vantage
    assert vantage.angle_deg(pose.eye_mm) < 1.5
    assert np.linalg.norm(vantage.eye_mm) == pytest.approx(np.linalg.norm(pose.eye_mm), rel=0.12)


def test_the_same_picture_on_another_board_tells_that_board(quick, classic):
    for target in ("cat", "whale", "castle"):
        here, there = reference_frame(quick.pack, target), reference_frame(classic.pack, target)
        assert (quick.locator.locate(there), classic.locator.locate(here)) == (None, None)
    assert None not in (quick.locator.locate(here), classic.locator.locate(there))


def test_the_same_solids_with_other_paint_are_another_board(quick):
    mirrored = {face: np.ascontiguousarray(paint[:, ::-1]) for face, paint in quick.scene.textures.items()}
    assert (
        quick.locator.locate(Frame(Renderer(replace(quick.scene, textures=mirrored)).render(AFAR), 62.2))
        is None
    )


@pytest.mark.parametrize("shape", [(480, 640, 3), (1, 1, 3), (33, 640, 3)])
@pytest.mark.parametrize("levels", [1, 256])
def test_a_photo_of_nothing_shows_no_board(quick, shape, levels):
    pixels = np.random.default_rng(0).integers(0, levels, shape, np.uint8)
    assert quick.locator.locate(Frame(pixels, None)) is None


def test_a_stale_vantage_does_not_mislead(quick, renderer):
    near = quick.locator.locate(Frame(renderer.render(AFAR), 62.2)).vantage
    for pose in (AFAR.orbited(2), AFAR.orbited(70)):
        assert (
            quick.locator.locate(Frame(renderer.render(pose), 62.2), near).vantage.angle_deg(pose.eye_mm) < 1
        )


@pytest.mark.parametrize("round_deg", [-150, -40, 60, 170])
def test_the_way_to_a_viewpoint_is_the_shorter_way_round(quick, renderer, round_deg):
    viewpoint = quick.scene.viewpoints["cat"]
    bearing = np.radians(viewpoint.bearing_deg - round_deg)
    eye_mm = np.add(viewpoint.look_at_mm, (380 * np.cos(bearing), 380 * np.sin(bearing), 380))
    vantage = quick.locator.locate(Frame(renderer.render(Pose(tuple(eye_mm), (0, 0, 30))), 62.2)).vantage
    way = way_to(quick.locator.model, vantage, "cat")
    expected = round_deg, viewpoint.down_deg - 45, viewpoint.angle_to(eye_mm)
    assert (way.round_deg, way.up_deg, way.off_deg) == pytest.approx(expected, abs=1.5)


def test_a_pack_without_a_whole_scene_is_refused(quick):
    cut = quick.pack.members | {"scene/base.png": quick.pack.members["scene/base.png"][:5000]}
    for pack, cause in [
        (replace(quick.pack, geometry=None), "does not hold its board's shape"),
        (read_pack(BUILT_IN["quick"], scene=False), "'scene/base.png' is missing"),
        (replace(quick.pack, members=cut), "not a whole PNG"),
    ]:
        with pytest.raises(PackError, match=cause):
            Locator(pack)


def test_a_cache_saves_the_drawing(quick, renderer, tmp_path):
    network, frame = Mock(wraps=Network()), Frame(renderer.render(AFAR), None)
    network.name = "counted"
    drawn = Locator(quick.pack, network, tmp_path)
    network.reset_mock()
    cached = Locator(quick.pack, network, tmp_path)
    network.describe.assert_not_called()
    assert (cached.locate(frame).vantage.eye_mm == drawn.locate(frame).vantage.eye_mm).all()
