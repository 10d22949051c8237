from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.random import RandomState

from studio.board.place.layout import lay_out
from studio.scene import Face, Pose, Renderer, Scene
from studio.scene.structure import NOTHING
from tests.support.scenes import FROM_THE_SOUTH, face_colour, plainly_painted, two_boxes

SIZE = (200, 150)


@pytest.fixture(scope="module")
def town():
    return plainly_painted(lay_out(RandomState(0)))


def poses(scene, reach_mm, height_mm, count=25):
    random = RandomState(1)
    while count:
        eye = (*random.uniform(-reach_mm, reach_mm, 2), random.uniform(*height_mm))
        if not scene.inside(eye, margin_mm=3):
            count -= 1
            yield Pose(eye, (*random.uniform(-150, 150, 2), random.uniform(0, 80)), random.uniform(-40, 40))


@pytest.mark.parametrize(
    ("reach_mm", "height_mm"),
    [(600, (60, 500)), (220, (5, 120)), (100, (200, 300))],
    ids=["round the table", "among the solids", "overhead"],
)
def test_every_pixel_shows_the_face_that_its_ray_meets(town, reach_mm, height_mm):
    renderer = Renderer(town)
    pixels = np.dstack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1]))).reshape(-1, 2)
    for pose in poses(town, reach_mm, height_mm):
        _, faces = town.cast(pose.eye_mm, pose.rays(pixels, SIZE, 80))
        faces = faces.reshape(SIZE[::-1]).astype(np.int16)
        off_edges = cv2.morphologyEx(faces, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) == 0
        checked = off_edges & (faces != NOTHING)
        drawn = renderer.render(pose, SIZE, 80)[checked].astype(float)
        errors = np.abs(
            drawn * 255 / drawn[:, :1] - np.column_stack(np.broadcast_arrays(*face_colour(faces[checked])))
        )
        # A sliver thinner than a pixel can slip between the rays.
        assert (errors.max(axis=1) > 8).sum() <= 0.002 * checked.sum(), pose


def test_paint_appears_where_the_camera_projects_it():
    scene = plainly_painted(two_boxes())
    wall = scene.solids[0].faces[0]
    texture = np.zeros((*wall.size_px(4)[::-1], 3), np.uint8)
    texture[196:204, 296:304] = 255
    pose = FROM_THE_SOUTH.orbited(25).turned(5, roll_deg=15)
    image = Renderer(replace(scene, textures={**scene.textures, wall.id: texture})).render(pose)

    expected = pose.project(wall.frame @ (75, 50, 1))
    left, top = expected.astype(int) - 8
    spot = cv2.moments(image[top : top + 17, left : left + 17, 0])
    assert (left + spot["m10"] / spot["m00"], top + spot["m01"] / spot["m00"]) == pytest.approx(
        expected, abs=0.15
    )


def striped_base(period_px):
    base = Face.base(400)
    stripes = (np.arange(1616) // (period_px // 2) % 2 * 255).astype(np.uint8)
    return Scene(base, (), {"base": np.tile(stripes[None, :, None], (1616, 1, 3))}, {})


def test_detail_finer_than_a_pixel_blends_and_does_not_shimmer():
    middle = Renderer(striped_base(2)).render(Pose((30, -700, 600), (0, 0, 0)))[220:260, 280:360]
    assert np.ptp(middle) < 10


def test_a_face_seen_at_a_slant_stays_sharp_across_it():
    row = Renderer(striped_base(16)).render(Pose((0, -400, 50), (0, 0, 0)))[240, 280:360]
    assert np.ptp(row) > 220


def test_no_seam_shows_between_faces(town):
    white = replace(
        town, textures={face: np.full_like(texture, 255) for face, texture in town.textures.items()}
    )
    assert Renderer(white).render(Pose((0, -200, 420), (0, 0, 40)), hfov_deg=35).min() > 175


@pytest.mark.parametrize(
    "pose",
    [
        Pose((0, 60, 50), (0, 0, 50)),
        Pose((0, 40, 50), (9, 40, 50)),
        Pose((0, 0, -90), (0, 0, 0)),
        Pose((1, 1, 1), (1, 1, 1)),
    ],
    ids=["in a solid", "on a face", "under the table", "aimed at itself"],
)
def test_a_camera_in_an_impossible_place_still_gives_a_frame(pose):
    assert Renderer(plainly_painted(two_boxes())).render(pose, SIZE).shape == (150, 200, 3)


def test_threads_share_a_renderer(town):
    views = list(poses(town, 500, (60, 300), count=8))
    alone = list(map(Renderer(town).render, views))
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(Renderer(town).render, views)), alone)
