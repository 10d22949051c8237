"""Projection, difficulty and paint, on two boxes."""

import cv2
import numpy as np
import pytest
from numpy.random import RandomState
from PIL import Image

from studio.board.paint.artwork import Artwork
from studio.board.paint.decoys import Decoys
from studio.board.paint.painting import Painter, decorate
from studio.board.paint.projection import Slide, picture_width, project
from studio.board.paint.surface import PAINTED, Surface
from studio.board.place.difficulty import Breakup, Landing, scatter
from studio.scene import Pose
from tests.support.scenes import two_boxes

BOXES = two_boxes()
RED = Artwork.of(Image.new("RGBA", (100, 100), "red"))
OVER_THE_LOW_BOX = Pose((0, -350, 90), (0, -60, 50))
ON_THE_WALL = Pose((0, -260, 110), (0, 40, 110))


def painted_points_mm(fragment):
    (rows, columns), layer = fragment.draw(fragment.face.size_px(8))
    flat_mm = (np.argwhere(layer[..., 3] > 127)[:, ::-1] + (columns.start, rows.start)) / 8
    return np.column_stack([flat_mm, np.ones(len(flat_mm))]) @ fragment.face.frame.T


def test_a_picture_lands_only_where_its_viewpoint_can_see():
    fragments = project(BOXES, Slide(RED, OVER_THE_LOW_BOX, 10))
    points = {fragment.face.id: painted_points_mm(fragment) for fragment in fragments}
    assert {face for face, painted in points.items() if len(painted)} == {"B1", "B5", "A1"}
    # The low box's far edge throws its shadow 40 * 390 / 310 mm below the eye, and paint runs 1 mm under it.
    assert points["A1"][:, 2].min() == pytest.approx(90 - 40 * 390 / 310 - 1, abs=0.7)


def landing(pose, span_deg=10):
    steps = (np.arange(28) + 0.5) / 28 - 0.5
    cells = np.dstack(np.meshgrid(steps, steps))
    rays = np.dstack([cells * picture_width(span_deg), np.ones((28, 28))]) @ pose.axes
    depths, faces = (found.reshape(28, 28) for found in BOXES.cast(pose.eye_mm, rays.reshape(-1, 3)))
    points = pose.eye_mm + rays * depths[..., None]
    return Landing(cells, np.ones((28, 28)), faces, BOXES.owners[faces], points, depths)


def test_a_picture_square_on_one_face_holds_together_from_anywhere():
    assert Breakup.of(landing(ON_THE_WALL)) == Breakup(1, 1.0, 1, 1.0, 0.0)
    assert scatter(BOXES, ON_THE_WALL, landing(ON_THE_WALL)) < 0.1


def test_a_picture_across_a_gap_falls_apart():
    breakup = Breakup.of(landing(OVER_THE_LOW_BOX))
    assert (breakup.faces, breakup.bodies) == (3, 2)
    assert 80 < breakup.gap_mm < 100  # The boxes are 80 apart, and one cell spans 17 of the low one's top.
    assert scatter(BOXES, OVER_THE_LOW_BOX, landing(OVER_THE_LOW_BOX)) > 0.4


def test_decoys_fill_the_blanks_and_keep_off_what_is_painted():
    claims = Surface(BOXES).sheet(BOXES.base)
    claims[:, :200] = PAINTED
    decoys = list(Decoys([RED]).fill(BOXES.base, claims, RandomState(0)))
    assert len(decoys) >= 8
    assert min(painted_points_mm(decoy.on(BOXES.base, [RED]))[:, 0].min() for decoy in decoys) > 0


@pytest.fixture(scope="module")
def painter():
    slides = [Slide(RED, ON_THE_WALL, 10)]
    return Painter(BOXES, slides, decorate(BOXES, slides, seed=1), [RED])


def test_the_printer_gets_the_same_paint_as_the_pack(painter):
    wall = BOXES.solids[0].faces[0]
    coarse, fine = painter.paint(wall, 3), painter.paint(wall, 300 / 25.4)
    assert cv2.absdiff(cv2.resize(fine, coarse.shape[1::-1], interpolation=cv2.INTER_AREA), coarse).mean() < 3


def test_every_face_has_marks_for_the_matcher(painter):
    for face in BOXES.faces:
        texture = painter.paint(face, 2)
        marked = (np.abs(texture - np.median(texture, axis=(0, 1))).max(axis=2) > 20).mean()
        assert marked > 0.02, face.id


def test_without_decoys_the_blanks_hold_confetti_alone():
    slides = [Slide(RED, ON_THE_WALL, 10)]
    usual, plain = (decorate(BOXES, slides, 1, with_decoys) for with_decoys in (True, False))
    assert usual["base"].decoys
    assert not any(decor.decoys for decor in plain.values())
    assert len(plain["base"].confetti) > len(usual["base"].confetti)


def test_the_rim_is_left_plain_for_the_boards_id(painter):
    texture = painter.paint(BOXES.base, 2)
    texture[18:-18, 18:-18] = texture[0, 0]
    assert np.all(texture == texture[0, 0])
