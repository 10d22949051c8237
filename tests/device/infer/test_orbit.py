"""The geometry alone, on points whose places are known exactly."""

import cv2
import numpy as np
import pytest

from device.infer.optics import turn_towards
from device.infer.orbit import Pairs, solve_orbit
from device.infer.survey import Depths, guess_depths

FOCAL_PX = 265
AHEAD = np.eye(3)


def pairs(
    right_deg, below_deg, distance, *, relief=0.12, slope=0.8, wrong=0, surveyed=False, turn=AHEAD, lens=None
):
    rng = np.random.default_rng(0)
    rays = np.concatenate([rng.uniform(-0.13, 0.13, (35, 2)), rng.uniform(-0.45, 0.45, (75, 2))])
    inverse_depths = 1 + slope * rays[:, 1] + rng.normal(0, relief, len(rays))
    points = np.c_[rays, np.ones(len(rays))] / inverse_depths[:, None]
    orbit = cv2.Rodrigues(np.radians([-below_deg, right_deg, 0]))[0]
    moved = ((points - (0, 0, 1)) @ orbit.T + (0, 0, distance)) @ turn.T
    seen = (lens or 1) * moved[:, :2] / moved[:, 2:] + rng.normal(0, 0.3 / FOCAL_PX, rays.shape)
    seen[len(rays) - wrong :] += rng.uniform(-20, 20, (wrong, 2)) / FOCAL_PX
    depths = guess_depths(rays, np.arange(len(rays)) < 35)
    if surveyed:
        depths = Depths(inverse_depths, np.full(len(rays), 0.01), depths.slack)
    whiten = np.tile(np.eye(2) * FOCAL_PX / 0.5, (len(rays), 1, 1))
    return Pairs(rays, seen, whiten, depths, surveyed, focal_known=lens is None)


@pytest.mark.parametrize("offset_deg", [(0, 0), (3, 0), (0, -4), (-7, 7), (12, 5), (0, 15), (-20, 0)])
@pytest.mark.parametrize("distance", [0.85, 1, 1.2])
@pytest.mark.parametrize("surveyed", [False, True])
def test_the_orbit_is_found_though_a_fifth_of_the_matches_are_wrong(offset_deg, distance, surveyed):
    orbit = solve_orbit(pairs(*offset_deg, distance, wrong=22, surveyed=surveyed), AHEAD, 1 / distance)
    assert orbit.offset_deg == pytest.approx(offset_deg, abs=0.3 if surveyed else 1.2)
    assert orbit.agrees[:-22].mean() > 0.95
    assert orbit.agrees[-22:].mean() < 0.3


@pytest.mark.parametrize("distance", [0.85, 1.2])
def test_a_step_towards_a_sloping_base_is_not_taken_for_a_step_across_an_upright_one(distance):
    assert solve_orbit(pairs(0, 0, distance, relief=0.01, slope=1), AHEAD, 1 / distance).angle_deg < 2


def test_matches_on_the_picture_alone_leave_more_doubt():
    whole = pairs(5, 0, 1)
    middle = whole.only(np.arange(35))
    assert solve_orbit(middle, AHEAD, 1).doubt_deg > 2 * solve_orbit(whole, AHEAD, 1).doubt_deg


@pytest.mark.parametrize("lens", [0.74, 1.3])
@pytest.mark.parametrize("surveyed", [False, True])
def test_a_lens_that_was_guessed_wrong_is_solved_for_though_the_camera_is_aimed_aside(lens, surveyed):
    seen = pairs(3.5, 0, 1.1, surveyed=surveyed, turn=turn_towards(0.15, -0.1, 20), lens=lens)
    orbit = solve_orbit(seen, turn_towards(0.15 * lens, -0.1 * lens, 20), lens / 1.1)
    assert orbit.angle_deg == pytest.approx(3.5, abs=0.3 if surveyed else 1.2)
    assert orbit.roll_deg == pytest.approx(20, abs=1)
    if surveyed:  # Otherwise a step forward has a hollow twin, the step back, which gives the same angle.
        assert (orbit.focal, orbit.distance, *orbit.aim) == pytest.approx((lens, 1.1, 0.15, -0.1), rel=0.03)
