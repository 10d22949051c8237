"""The pack that ships, against every number that docs/board.md promises."""

import hashlib
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from formats.game import Difficulty
from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Renderer, Scene
from tests.support import boards


@pytest.fixture(scope="module")
def pack():
    return read_pack(DEFAULT_PACK)


@pytest.fixture(scope="module")
def scene(pack):
    return Scene.from_pack(pack)


@pytest.fixture(scope="module")
def sights(pack):
    return boards.sights(pack)


def test_it_has_six_targets_of_each_difficulty_in_under_five_megabytes(pack):
    assert Counter(target.difficulty for target in pack.targets.values()) == dict.fromkeys(Difficulty, 6)
    assert DEFAULT_PACK.stat().st_size < 5e6


def test_its_solids_can_be_folded_and_glued(scene):
    boards.assert_can_be_folded(scene)


def test_a_person_can_hold_a_unit_at_every_viewpoint(scene, sights):
    for sight in sights:
        boards.assert_can_be_held(sight, scene.side_mm)
    assert np.median([sight.span_deg for sight in sights]) == pytest.approx(15, abs=0.1)


def test_viewpoints_are_spread_round_the_table(scene):
    boards.assert_spread_round(scene.viewpoints.values())


def test_each_picture_is_whole_upright_and_not_overprinted_from_its_viewpoint(sights):
    for sight in sights:
        boards.assert_whole(sight)


def test_no_picture_is_whole_from_ten_degrees_off(pack, scene):
    moved = replace(scene, viewpoints={target: pose.orbited(10) for target, pose in scene.viewpoints.items()})
    renderer = Renderer(moved)
    for target in pack.targets:
        assert boards.Sight(pack, moved, renderer, target).wrong_share() > 0.03, target


def test_harder_pictures_break_over_more_faces_and_deeper_gaps(sights):
    for sight in sights:
        boards.assert_broken_up(sight)


def test_each_reference_is_the_view_from_its_viewpoint(pack, sights):
    for sight in sights:
        reference = cv2.imdecode(np.frombuffer(pack.reference(sight.target.id), np.uint8), cv2.IMREAD_COLOR)
        assert cv2.absdiff(reference, sight.renderer.render(sight.pose)).mean() < 8


def test_harder_pictures_look_less_like_themselves_from_elsewhere(sights):
    """A second opinion on the designer's scatter: from rendered pixels, where that uses geometry."""

    def likeness(sight, towards):
        whole = sight.renderer.render(sight.pose, (48, 48), sight.span_deg)
        aside = sight.renderer.render(sight.pose.orbited(15, towards), (96, 96), 2 * sight.span_deg)
        return cv2.matchTemplate(aside, whole, cv2.TM_CCOEFF_NORMED).max()

    easy, medium, hard = (
        np.mean(
            [likeness(s, way) for s in sights if s.target.difficulty is level for way in range(0, 360, 45)]
        )
        for level in Difficulty
    )
    assert easy > medium > hard


def test_the_pack_is_the_one_that_people_have_printed():
    digest = hashlib.sha256(DEFAULT_PACK.read_bytes()).hexdigest()
    assert digest == "95e58bc8a0e1fc783ebcc6bb80883bba9d6dc99687d483f724897625024927f3"
