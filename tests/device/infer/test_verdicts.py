"""What a player is told, on renders of the default board."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

from bench.renders import mishaps
from device.hardware import Frame
from device.infer import Step, sharpest
from formats.errors import GazeError
from formats.game import Miss, Strictness

CENTRE = np.array([319.5, 239.5])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def picture_px(hunt):
    region = hunt.pack.targets[hunt.target].region
    return max(region.width, region.height)


def smeared(pixels, length_px):
    return cv2.blur(pixels, (length_px, 1))


@pytest.mark.parametrize("distance", [0.85, 1.2])
@pytest.mark.parametrize("roll_deg", [-30, 30])
def test_a_shot_at_every_limit_of_the_tolerance_at_once_is_accepted(hunt, distance, roll_deg):
    verdict = hunt.shoot(4, 45, distance, aim_deg=12, roll_deg=roll_deg)
    assert verdict.accepted
    assert verdict.angle_deg == pytest.approx(4, abs=1)


@pytest.mark.parametrize(
    ("towards_deg", "back"), [(0, Step.LEFT), (90, Step.DOWN), (180, Step.RIGHT), (270, Step.UP)]
)
def test_the_right_picture_from_ten_degrees_off_is_almost_and_shows_the_way_back(hunt, towards_deg, back):
    verdict = hunt.shoot(10, towards_deg)
    assert (verdict.miss, verdict.step) == (Miss.ALMOST, back)
    assert verdict.angle_deg == pytest.approx(10, abs=2.5)


@pytest.mark.parametrize(
    ("off_deg", "accepting"), [(4, "relaxed normal strict"), (6, "relaxed normal"), (8, "relaxed"), (10, "")]
)
def test_the_hub_chooses_where_the_line_lies(easy, off_deg, accepting):
    frame = easy.frame(off_deg)
    assert [
        level for level in Strictness if easy.matcher.judge(frame, easy.target, level).accepted
    ] == accepting.split()


def test_another_target_is_refused(hunts):
    for wanted in hunts.values():
        for shown in hunts.values():
            assert wanted.judge(shown.frame().pixels).accepted == (shown is wanted)


@pytest.mark.parametrize(
    ("how", "miss"),
    [
        ({"roll_deg": 65}, Miss.NOT_LEVEL),
        ({"roll_deg": -90}, Miss.NOT_LEVEL),
        ({"roll_deg": 180}, Miss.NOT_LEVEL),
        ({"distance": 0.58}, Miss.TOO_NEAR),
        ({"distance": 0.45}, Miss.TOO_NEAR),
        ({"distance": 1.7}, Miss.TOO_FAR),
        ({"distance": 2.1}, Miss.TOO_FAR),
        ({"aim_deg": 23}, Miss.OFF_CENTRE),
        ({"aim_deg": -27}, Miss.OFF_CENTRE),
        ({"aim_deg": 150}, Miss.NOT_FOUND),
    ],
    ids=str,
)
def test_a_badly_framed_shot_from_the_right_spot_says_what_to_change(hunt, how, miss):
    assert hunt.shoot(**how).miss is miss


@pytest.mark.parametrize("towards_deg", [90, 270])
def test_a_picture_that_the_frames_edge_cuts_in_half_is_off_centre(hunt, scene, towards_deg):
    pixels = hunt.renderer.render(scene.viewpoints[hunt.target].turned(24, towards_deg))
    assert hunt.judge(pixels).miss is Miss.OFF_CENTRE


def test_a_finger_over_the_picture_is_covered_and_one_beside_it_is_no_matter(hunt, rng):
    pixels, size = hunt.frame(2).pixels, picture_px(hunt)
    assert hunt.judge(mishaps.finger(rng, pixels, CENTRE, -0.2 * size, 0.9 * size)).miss is Miss.COVERED
    assert hunt.judge(mishaps.finger(rng, pixels, CENTRE, 1.2 * size, 0.9 * size)).accepted


def test_the_picture_on_a_card_is_refused_even_from_the_right_spot(hunt, rng):
    picture = Image.open(io.BytesIO(hunt.pack.picture(hunt.target))).convert("RGBA")
    bgra = np.asarray(picture.crop(picture.getbbox()))[..., [2, 1, 0, 3]]

    def held_before(frame):
        return hunt.judge(mishaps.card(rng, frame.pixels, bgra, CENTRE, picture_px(hunt)))

    assert not any(held_before(hunt.frame(off_deg)).accepted for off_deg in (0, 0, 0, 3, 30))
    assert held_before(hunt.frame(aim_deg=120)).miss is Miss.FLAT_COPY


def test_poor_light_and_shake_are_forgiven_while_the_picture_can_be_measured(hunt, rng):
    pixels = hunt.frame(2).pixels
    assert hunt.judge(pixels // 8).accepted
    assert hunt.judge(cv2.convertScaleAbs(pixels, alpha=1.6)).accepted
    assert hunt.judge(smeared(pixels, 9)).accepted


def test_beyond_that_the_reason_is_the_photos_own_fault(hunt, rng):
    pixels = hunt.frame(2).pixels
    assert hunt.judge(pixels // 100 + rng.integers(0, 12, pixels.shape, np.uint8)).miss is Miss.TOO_DARK
    assert hunt.judge(cv2.convertScaleAbs(pixels, alpha=4, beta=200)).miss is Miss.TOO_BRIGHT
    assert hunt.judge(cv2.GaussianBlur(pixels, (0, 0), 9)).miss is Miss.BLURRED
    assert hunt.judge(smeared(pixels, 45)).miss is Miss.BLURRED


@pytest.mark.parametrize(
    ("level", "miss"), [(0, Miss.TOO_DARK), (128, Miss.NOT_FOUND), (255, Miss.TOO_BRIGHT)]
)
def test_a_blank_frame_is_refused(easy, level, miss):
    verdict = easy.judge(np.full((480, 640, 3), level, np.uint8))
    assert (verdict.miss, verdict.angle_deg) == (miss, None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "shape", [(480, 640), (640, 480), (1, 1), (0, 0), (33, 3000), (3000, 33), (40, 40), (1200, 1600)]
)
@pytest.mark.parametrize("hfov_deg", [None, 1, 62.2, 170])
def test_noise_of_any_shape_through_any_lens_is_refused(easy, rng, shape, hfov_deg):
    frame = Frame(rng.integers(0, 256, (*shape, 3), np.uint8), hfov_deg)
    assert not easy.matcher.judge(frame, easy.target).accepted
    assert easy.matcher.hint(frame, easy.target).warmth == 0


@pytest.mark.parametrize(
    ("size", "hfov_deg"),
    [((640, 480), 52), ((640, 360), 66), ((480, 640), 48), ((320, 240), 62.2), ((1280, 960), 102)],
)
def test_a_shot_need_not_have_the_references_size_or_lens(easy, size, hfov_deg):
    assert easy.shoot(3, size=size, hfov_deg=hfov_deg).angle_deg == pytest.approx(3, abs=1)
    assert easy.shoot(11, size=size, hfov_deg=hfov_deg).miss is Miss.ALMOST


def test_a_lens_that_is_not_given_may_differ_a_little_from_the_references(easy):
    for off_deg, miss in ((3, None), (12, Miss.ALMOST)):
        pixels = easy.frame(off_deg, hfov_deg=54).pixels
        assert easy.matcher.judge(Frame(pixels, None), easy.target).miss is miss


def test_a_frame_may_be_a_read_only_view_of_a_cameras_buffer(easy):
    buffer = cv2.cvtColor(easy.frame().pixels, cv2.COLOR_BGR2BGRA)
    buffer.flags.writeable = False
    assert easy.judge(buffer[..., :3]).accepted


def test_a_mistaken_call_names_its_mistake(easy):
    frame = easy.frame()
    with pytest.raises(GazeError, match="has no target 'unicorn'"):
        easy.matcher.judge(frame, "unicorn")
    with pytest.raises(GazeError, match="must be 8-bit BGR"):
        easy.judge(frame.pixels[..., 0])
    with pytest.raises(GazeError, match="field of view must be"):
        easy.matcher.judge(Frame(frame.pixels, float("nan")), easy.target)


@pytest.mark.parametrize("towards_deg", [0, 90, 180])
def test_almost_is_kept_for_twenty_degrees_or_less(hunt, towards_deg):
    assert hunt.shoot(15, towards_deg).miss is Miss.ALMOST
    assert {hunt.shoot(off_deg, towards_deg).miss for off_deg in (22, 33)} == {Miss.NOT_FOUND}


def test_a_miss_says_whether_the_player_has_a_gap_to_go_by(hunts):
    assert hunts["easy"].shoot(10, 0).looks_whole
    assert not hunts["hard"].shoot(12, 0).looks_whole


@pytest.mark.parametrize(("aim_deg", "back"), [(24, Step.LEFT), (-24, Step.RIGHT)])
def test_a_shot_that_is_off_centre_says_which_way_to_aim(easy, aim_deg, back):
    assert easy.shoot(aim_deg=aim_deg).aim is back


def test_the_shutter_takes_the_least_shaken_frame_though_all_are_noisy(easy, rng):
    pixels = easy.frame().pixels
    frames = [
        Frame(mishaps.dim(np.random.default_rng(0), smeared(pixels, px)), None) for px in (9, 5, 1, 3, 15)
    ]
    assert sharpest(frames) is frames[2]
    twins = [Frame(pixels, None), Frame(pixels, None)]
    assert sharpest(twins) is twins[-1]
