"""Prints and cameras that are not the ones a pack was made with."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from bench.renders import copies, mishaps
from device import pinhole
from device.hardware import Frame
from device.infer import Matcher, Step, Tracker
from formats.game import Miss
from studio.scene import UNIT_HFOV_DEG, Renderer


@pytest.fixture(scope="module")
def grey_print(scene):
    return Renderer(copies.printed_grey(np.random.default_rng(0), scene))


@pytest.fixture(scope="module")
def enrolled(pack):
    return Matcher(replace(pack, geometry=None))


def zoomed(hunt, zoom, *where):
    hfov_deg = pinhole.span_deg(640, zoom * pinhole.focal_px(640, UNIT_HFOV_DEG))
    return Frame(hunt.frame(*where, hfov_deg=hfov_deg).pixels, None)


def sideways(frame, quarters):
    return Frame(np.ascontiguousarray(np.rot90(frame.pixels, quarters)), None)


def test_a_grey_print_is_judged_like_any_other_though_the_photo_is_dim(hunt, scene, grey_print):
    rng = np.random.default_rng(0)
    for off_deg, miss in ((3, None), (11, Miss.ALMOST)):
        pixels = grey_print.render(scene.viewpoints[hunt.target].orbited(off_deg, 40))
        assert hunt.judge(mishaps.dim(rng, cv2.blur(pixels, (5, 1)))).miss is miss


def test_a_picture_whose_colours_all_make_one_grey_is_found_in_colour(easy):
    def without_shades(pixels):
        luma_first = cv2.cvtColor(pixels, cv2.COLOR_BGR2YCrCb)
        luma_first[170:310, 250:390, 0] = 140
        return cv2.cvtColor(luma_first, cv2.COLOR_YCrCb2BGR)

    pixels, name = without_shades(easy.frame().pixels), easy.pack.targets[easy.target].reference
    members = {**easy.pack.members, name: cv2.imencode(".jpg", pixels)[1].tobytes()}
    matcher = Matcher(replace(easy.pack, members=members))
    assert matcher.judge(Frame(pixels, UNIT_HFOV_DEG), easy.target).accepted


@pytest.mark.parametrize("quarters", [1, 3])
def test_a_phone_may_be_held_sideways_under_rotation_lock(hunt, quarters):
    def told(*where, **how):
        return hunt.matcher.judge(sideways(hunt.frame(*where, hfov_deg=72, **how), quarters), hunt.target)

    assert told(3, distance=1.1, roll_deg=15).accepted
    assert (told(11, 0).miss, told(11, 0).step) == (Miss.ALMOST, Step.LEFT)


def test_a_sideways_phone_is_told_to_aim_as_its_player_sees_it(easy):
    for quarters in (1, 3):
        assert easy.matcher.judge(sideways(easy.frame(aim_deg=20), quarters), easy.target).aim is Step.LEFT


def test_a_phone_that_is_upside_down_is_not_level(easy):
    assert easy.matcher.judge(sideways(easy.frame(), 2), easy.target).miss is Miss.NOT_LEVEL


def test_no_long_lens_makes_a_find_of_a_wrong_place_on_an_enrolled_board(hunt, enrolled):
    for zoom, distance in ((2, 2), (2.5, 1.7), (3, 2.8)):
        for towards_deg in range(0, 360, 90):
            assert not enrolled.judge(zoomed(hunt, zoom, 10, towards_deg, distance), hunt.target).accepted


def test_a_shot_at_3x_is_told_to_zoom_out_and_teaches_no_lens(hunt, enrolled):
    tracker = Tracker()
    assert enrolled.judge(zoomed(hunt, 3, 2), hunt.target, tracker=tracker).miss is Miss.ZOOMED
    assert tracker.focal is None


def test_a_unit_that_is_too_near_an_enrolled_board_is_told_so_since_its_lens_is_known(hunt, enrolled):
    assert enrolled.judge(hunt.frame(2, distance=0.55), hunt.target).miss is Miss.TOO_NEAR
