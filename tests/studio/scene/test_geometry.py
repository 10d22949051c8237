import numpy as np
import pytest

from studio.scene import Face, Pose, polygons
from studio.scene.structure import NOTHING
from tests.support.scenes import FROM_THE_SOUTH, box, two_boxes

LEVEL = Pose((0, -300, 100), (0, 0, 100))


def test_east_is_right_and_up_is_up_for_a_camera_that_looks_north():
    ahead, east, above = LEVEL.project([(0, 0, 100), (300, 0, 100), (0, 0, 175)], (640, 480), 90)
    assert ahead == pytest.approx((319.5, 239.5))
    assert east == pytest.approx((639.5, 239.5))
    assert above == pytest.approx((319.5, 159.5))


def test_rolling_the_camera_clockwise_lifts_the_right_of_the_view():
    assert LEVEL.turned(0, roll_deg=90).project([(75, 0, 100)], (640, 480), 90)[0] == pytest.approx(
        (319.5, 159.5)
    )


def test_a_camera_may_look_straight_down():
    axes = Pose((0, 0, 500), (0, 0, 0)).axes
    assert axes[2] == pytest.approx((0, 0, -1))
    assert np.linalg.det(axes) == pytest.approx(1)


def test_rays_lead_back_to_their_pixels():
    pose, pixels = FROM_THE_SOUTH.turned(7, 40, roll_deg=20), np.array([(0, 0), (500, 111.5)])
    assert pose.project(pose.eye_mm + 250 * pose.rays(pixels)) == pytest.approx(pixels, abs=1e-6)


@pytest.mark.parametrize("towards", [0, 90, 200])
def test_an_orbit_is_measured_at_the_target(towards):
    moved = FROM_THE_SOUTH.orbited(10, towards, distance=1.2)
    assert FROM_THE_SOUTH.angle_to(moved.eye_mm) == pytest.approx(10)
    assert moved.distance_mm == pytest.approx(1.2 * FROM_THE_SOUTH.distance_mm)


def test_orbits_and_turns_go_right_at_0_and_up_at_90():
    assert LEVEL.orbited(90).eye_mm == pytest.approx((300, 0, 100))
    assert LEVEL.orbited(30, 90).down_deg == pytest.approx(30)
    assert LEVEL.turned(90).look_at_mm == pytest.approx((300, -300, 100))
    assert LEVEL.turned(30, 90).down_deg == pytest.approx(-30)


def test_the_base_lies_in_its_texture_with_north_at_the_top():
    base = Face.base(400)
    assert base.size_mm == pytest.approx((404, 404))
    assert base.to_flat((-200, 200, 0)) == pytest.approx((2, 2))
    assert base.frame @ (402, 402, 1) == pytest.approx((200, -200, 0))


def test_a_moved_solid_carries_its_paint_with_it():
    solid = box("A", (10, 20), (60, 40, 50))
    moved = solid.moved((5, 0), 90)
    assert moved.footprint_mm.mean(axis=0) == pytest.approx((15, 20))
    assert moved.faces[0].normal == pytest.approx((1, 0, 0))
    assert moved.faces[0].outline_mm == pytest.approx(solid.faces[0].outline_mm)


@pytest.mark.parametrize(
    ("origin", "direction", "met"),
    [
        ((0, -300, 25), (0, 2, 0), (0, -80, 25)),
        ((0, -300, 100), (0, 1, 0), (0, 40, 100)),
        ((0, -60, 300), (0, 0, -1), (0, -60, 50)),
        ((150, 0, 100), (0, 1, -1), (150, 100, 0)),
        ((0, -60, 25), (0, 1, 0), (0, 40, 25)),
        ((0, -300, 200), (0, 1, 0), None),
        ((0, -300, 25), (0, -1, 0), None),
        ((0, -300, 50), (0, 1, -1), None),
    ],
)
def test_a_ray_stops_at_the_first_thing_that_it_meets(origin, direction, met):
    assert two_boxes().hit(origin, direction) == (met and pytest.approx(met))


def test_a_cast_names_the_faces():
    structure = two_boxes()
    reach, faces = structure.cast((0, -300, 100), np.array([(0, 1, 0), (0, 240, -50), (0, 0, 1.0)]))
    assert [structure.faces[face].id for face in faces[:2]] == ["A1", "B5"]
    assert (reach.tolist(), faces[2]) == ([pytest.approx(340), pytest.approx(1), np.inf], NOTHING)


def test_solids_and_the_table_have_an_inside():
    structure = two_boxes()
    assert structure.inside((0, 60, 100))
    assert structure.inside((900, 0, -1))
    assert not structure.inside((0, 30, 100))
    assert structure.inside((0, 30, 100), margin_mm=11)


def test_polygons_are_clipped_and_parted():
    square = np.array([(0, 0), (2, 0), (2, 2), (0, 2.0)])
    assert polygons.area(polygons.clip(square, polygons.sides(square[::-1] + 1))) == pytest.approx(1)
    assert not len(polygons.clip(square, polygons.sides(square + 2)))
    line, gap = polygons.divide(square, square + np.array([5, 1]))
    assert (line.tolist(), gap) == (pytest.approx([-1, 0, 3.5]), pytest.approx(3))
