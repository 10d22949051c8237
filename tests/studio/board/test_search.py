"""Layout, placement and proof, on boards of three targets."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.random import RandomState
from PIL import Image, ImageDraw

from formats.errors import GazeError
from formats.game import Difficulty
from formats.pack import parse_pack
from studio.board import search
from studio.board.brief import Brief
from studio.board.paint.grounds import BoardLook
from studio.board.paint.painting import Painter
from studio.board.place import placement
from studio.board.place.layout import lay_out
from studio.board.progress import unwatched
from studio.board.prove.proof import Proof, elsewhere, nearby
from studio.intake.folders import list_images
from studio.intake.pictures import read_picture
from studio.printing import Size
from tests.support import boards

ONE_EACH = Counter(Difficulty)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = boards.draw_pictures(tmp_path_factory.mktemp("pictures"), 3)
    banner, photo, pole = map(read_picture, list_images(folder, noun="picture", at_least=3, at_most=3).images)
    return [
        replace(one, is_whole=False) for one in (banner, replace(photo, difficulty=Difficulty.EASY), pole)
    ]


def design(pictures):
    return search.design(pictures, ONE_EACH, Brief(seed=5), unwatched)


@pytest.fixture(scope="module")
def designed(pictures):
    return design(pictures)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("size", Size)
def test_every_layout_can_be_folded(seed, size):
    boards.assert_can_be_folded(lay_out(RandomState(seed), size))


def test_a_line_drawing_needs_the_room_between_its_strokes_too(pictures):
    cross = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(cross).line([(0, 0), (200, 200), (100, 100), (200, 0), (0, 200)], "black", 3)
    drawn = placement.Subject(replace(pictures[0], image=cross, is_lifted=True))
    assert drawn.bulk > 0.9 > 0.4 > drawn.stencil.covered.mean()


def test_a_seed_fixes_the_layout_and_another_changes_it():
    first, again, other = (
        np.concatenate([solid.vertices_mm for solid in lay_out(RandomState(seed)).solids])
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert np.abs(first - other).mean() > 20


def test_a_layout_shrinks_until_its_nets_fit_the_pages(monkeypatch):
    def plan(solids, side_mm):
        return SimpleNamespace(fits=solids[0].vertices_mm[:, 2].max() < 170)

    monkeypatch.setattr(search, "plan_pages", plan)
    assert 155 < search.printable_layout(RandomState(0), Size.CLASSIC).solids[0].vertices_mm[:, 2].max() < 170


def test_pictures_of_odd_shapes_are_placed_at_the_difficulty_asked(designed):
    pack = parse_pack(designed[0].pack("Three"))
    assert Counter(target.difficulty for target in pack.targets.values()) == ONE_EACH
    assert pack.targets["photo-0"].difficulty is Difficulty.EASY
    for sight in boards.sights(pack):
        boards.assert_can_be_held(sight, 480)
        boards.assert_whole(sight)
        boards.assert_broken_up(sight)
        assert sight.torn_share() >= 0.2


@pytest.fixture(scope="module")
def exhibit(pictures):
    """Only the photo is whole."""
    some = [replace(picture, is_whole=picture.id == "photo-0") for picture in pictures]
    brief = Brief(seed=5, decoys=False, look=BoardLook.PLAIN, highest_eye_mm=150)
    return search.design(some, ONE_EACH, brief, unwatched)[0]


def test_no_eye_is_above_the_limit_and_a_whole_picture_takes_the_room_that_is_left(exhibit):
    assert max(pose.eye_mm[2] for pose in exhibit.scene.viewpoints.values()) <= 150
    spans_deg = {target: placed.span_deg for target, placed in exhibit.placements.items()}
    assert spans_deg.pop("photo-0") > 16 > max(spans_deg.values())
    for sight in boards.sights(parse_pack(exhibit.pack("Three"))):
        boards.assert_can_be_held(sight, 480)
        boards.assert_whole(sight)
        boards.assert_broken_up(sight)


def test_a_plain_board_has_marks_but_no_colour_of_its_own(exhibit):
    painter = Painter(exhibit.scene, [], exhibit.decor, [])
    assert max(np.ptp(painter.paint(face, 1), axis=2).max() for face in exhibit.scene.faces) < 16
    assert sum(len(decor.confetti) for decor in exhibit.decor.values()) > 500


def test_the_proof_notices_a_viewpoint_that_the_matcher_refuses(designed):
    def misplaced(target, viewpoints):
        return nearby(target, {target: viewpoints[target].orbited(12)})

    assert designed[1].fault("photo-0", misplaced) == "refuses it from its viewpoint"


def test_the_proof_notices_another_viewpoint_that_the_matcher_accepts(designed):
    def crowded(target, viewpoints):
        return elsewhere(target, {**viewpoints, "twin": viewpoints[target].orbited(2).turned(40)})

    assert designed[1].fault("photo-0", crowded) == "accepts it from the viewpoint of 'twin'"


def test_a_target_that_fails_is_moved_and_all_are_proved_again(pictures, monkeypatch):
    first_places, passed = {}, []

    def fault(proof, target, trials):
        first_places.update(first_places or proof._board.scene.viewpoints)
        if target == "pole-2" and proof._board.scene.viewpoints[target] == first_places[target]:
            return "refuses it from its viewpoint"
        passed.append((proof, target, trials))
        return None

    monkeypatch.setattr(Proof, "fault", fault)
    board, proof = design(pictures)
    assert [target for target, pose in board.scene.viewpoints.items() if pose != first_places[target]] == [
        "pole-2"
    ]
    assert {(proof, target, trials) for target in first_places for trials in (nearby, elsewhere)} <= set(
        passed
    )


def test_a_picture_that_fails_wherever_it_goes_is_named(pictures, monkeypatch):
    monkeypatch.setattr(search, "_MAX_MOVES", 1)
    monkeypatch.setattr(
        Proof, "fault", lambda _, target, trials: "refuses it" if target == "pole-2" else None
    )
    with pytest.raises(GazeError, match=r"pole 2\.png failed in 2 places.*refuses it"):
        design(pictures)


def test_a_search_that_finds_no_room_ends_with_advice(pictures, monkeypatch):
    monkeypatch.setattr(placement, "_ROUNDS_A_SEAT", 0)
    monkeypatch.setattr(search, "printable_layout", lay_out)
    with pytest.raises(GazeError, match=r"found no room.*banner 1\.png.*other layouts"):
        design(pictures)
