"""The geometry alone, on points whose places are known exactly."""

import cv2
import numpy as np
import pytest

from device.infer.orbit import Pairs, solve_orbit

FOCAL_PX = 265


def pairs(right_deg, below_deg, distance, *, relief=0.12, slope=0.8, wrong=0):
    rng = np.random.default_rng(0)
    rays = np.concatenate([rng.uniform(-0.13, 0.13, (35, 2)), rng.uniform(-0.45, 0.45, (75, 2))])
    inverse_depths = 1 + slope * rays[:, 1] + rng.normal(0, relief, len(rays))
    points = np.c_[rays, np.ones(len(rays))] / inverse_depths[:, None]
    turn = cv2.Rodrigues(np.radians([-below_deg, right_deg, 0]))[0]
    moved = (points - (0, 0, 1)) @ turn.T + (0, 0, distance)
    seen = moved[:, :2] / moved[:, 2:] + rng.normal(0, 0.3 / FOCAL_PX, rays.shape)
    seen[len(rays) - wrong :] += rng.uniform(-20, 20, (wrong, 2)) / FOCAL_PX
    return Pairs(
        rays, seen, np.tile(np.eye(2) * FOCAL_PX / 0.5, (len(rays), 1, 1)), np.arange(len(rays)) < 35
    )


@pytest.mark.parametrize("offset_deg", [(0, 0), (3, 0), (0, -4), (-7, 7), (12, 5), (0, 15), (-20, 0)])
@pytest.mark.parametrize("distance", [0.85, 1, 1.2])
def test_the_orbit_is_found_though_a_fifth_of_the_matches_are_wrong(offset_deg, distance):
    orbit = solve_orbit(pairs(*offset_deg, distance, wrong=22), 1 / distance, focal_known=True)
    assert orbit.offset_deg == pytest.approx(offset_deg, abs=1.2)
    assert orbit.agrees[:-22].mean() > 0.95
    assert orbit.agrees[-22:].mean() < 0.3


@pytest.mark.parametrize("distance", [0.85, 1.2])
def test_a_step_towards_a_sloping_base_is_not_taken_for_a_step_across_an_upright_one(distance):
    assert (
        solve_orbit(pairs(0, 0, distance, relief=0.01, slope=1), 1 / distance, focal_known=True).angle_deg < 2
    )


def test_matches_on_the_picture_alone_leave_more_doubt():
    whole = pairs(5, 0, 1)
    middle = Pairs(whole.rays[:35], whole.seen[:35], whole.whiten[:35], whole.on_picture[:35])
    assert (
        solve_orbit(middle, 1, focal_known=True).doubt_deg
        > 2 * solve_orbit(whole, 1, focal_known=True).doubt_deg
    )
