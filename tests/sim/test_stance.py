import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.infer.judgement import MAX_DISTANCE_RATIO
from formats.pack import DEFAULT_PACK, read_pack
from sim.cameras import RenderedCamera
from sim.stance import ROOM_RADIUS_MM, Obstacle, Stance, between, opening, overview
from sim.window import Window
from studio.scene import UNIT_SIZE_PX, Renderer, Scene

SCENE = Scene.from_pack(read_pack(DEFAULT_PACK))
DEGREES = st.floats(-720, 720)


@pytest.fixture
def stance():
    return Stance(SCENE, overview(SCENE, 0))


def test_walking_keeps_the_same_spot_in_sight(stance):
    before = stance.pose
    stance.walk(around_deg=90, rise_deg=10, away=math.log(1.2))
    assert stance.pose.look_at_mm == before.look_at_mm
    assert (stance.pose.bearing_deg, stance.pose.down_deg) == pytest.approx((90, 40))
    assert stance.pose.distance_mm == pytest.approx(1.2 * before.distance_mm)


def test_aiming_puts_the_spot_that_was_clicked_in_the_middle(stance):
    before = stance.pose
    stance.aim(Window().ray(before, 0.6, 0.7))
    assert stance.pose.eye_mm == before.eye_mm
    assert before.project(stance.pose.look_at_mm) / UNIT_SIZE_PX == pytest.approx((0.6, 0.7), abs=0.002)
    assert SCENE.inside(stance.pose.look_at_mm, margin_mm=0.01)


@settings(deadline=None, max_examples=50)
@given(st.lists(st.tuples(DEGREES, DEGREES, st.floats(-1, 1), DEGREES, DEGREES), max_size=20))
def test_no_walk_ends_in_the_card_under_the_table_or_out_of_the_room(moves):
    stance = Stance(SCENE, overview(SCENE, 0))
    for around_deg, rise_deg, away, right_deg, up_deg in moves:
        stance.walk(around_deg, rise_deg, away)
        stance.turn(right_deg, up_deg)
        assert not SCENE.inside(stance.pose.eye_mm)
        assert math.hypot(*stance.pose.eye_mm) < ROOM_RADIUS_MM


def test_a_move_that_is_not_made_says_why(stance):
    assert stance.aim(Window().ray(stance.pose, 0.5, 0)) is Obstacle.NO_BOARD
    assert stance.walk(rise_deg=-60) is Obstacle.TABLE
    assert stance.pose == overview(SCENE, 0)
    assert [stance.walk(away=1) for _ in range(2)] == [None, Obstacle.LIMIT]
    stance.go_home()
    stance.walk(rise_deg=-30, away=0.5)
    assert Obstacle.SOLID in [stance.walk(around_deg=5, away=-0.05) for _ in range(40)]


@pytest.mark.parametrize("turn", [(3, 0), (-3, 0), (0, 3), (0, -3)])
def test_turning_stops_before_the_board_is_out_of_sight(stance, turn):
    assert Obstacle.NO_BOARD in [stance.turn(*turn) for _ in range(30)]


def test_the_opening_view_is_near_enough_to_score():
    for viewpoint in SCENE.viewpoints.values():
        ratio = opening(SCENE, 0).distance_mm / viewpoint.distance_mm
        assert 1 / MAX_DISTANCE_RATIO < ratio < MAX_DISTANCE_RATIO


def test_every_viewpoint_can_be_stood_at(stance):
    for viewpoint in SCENE.viewpoints.values():
        stance.go(between(stance.pose, viewpoint, 1))
        assert stance.pose.eye_mm == pytest.approx(viewpoint.eye_mm)


def test_the_way_between_two_sides_goes_round_the_board():
    half_way = between(overview(SCENE, 170), overview(SCENE, -100), 0.5)
    assert half_way.eye_mm == pytest.approx(overview(SCENE, -145).eye_mm)


def test_the_camera_counts_the_frames_since_its_player_moved(stance):
    camera = RenderedCamera(Renderer(SCENE), stance, frames_per_s=1000)
    first, second = camera.capture(), camera.capture()
    assert camera.steady_frames == 2
    assert (first.pixels == second.pixels).all()
    stance.walk(around_deg=1)
    assert camera.steady_frames == 0
    assert (camera.capture().pixels != first.pixels).any()


def test_a_camera_on_its_side_sees_a_narrower_view(stance):
    camera = RenderedCamera(Renderer(SCENE), stance, frames_per_s=1000)
    camera.rotate(90)
    frame = camera.capture()
    assert (frame.pixels.shape, frame.hfov_deg) == ((640, 480, 3), pytest.approx(48.7, abs=0.1))
