"""The quick board that ships, as a pack and folded from its pages."""

import hashlib
import json
from collections import Counter

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from cli.main import main
from device.infer import Matcher
from formats.boards import BUILT_IN
from formats.game import PLAYABLE_MINIMUM
from formats.pack import DEFAULT_PACK, read_pack
from studio.board.export import board_json
from studio.board.saved import built_in
from studio.printing import Size, plan_pages
from studio.printing.changes import Painting, changes
from studio.printing.nets import floor_labels
from studio.printing.turn_marks import TurnMark, place_marks
from studio.scene import Scene
from tests.support import boards
from tests.support.folding import Printout, folded, glued_badly


@pytest.fixture(scope="module")
def pack():
    return read_pack(BUILT_IN["quick"])


def test_the_pack_is_the_one_that_people_have_printed():
    digest = hashlib.sha256(BUILT_IN["quick"].read_bytes()).hexdigest()
    assert digest == "10439d48a1d6598fdc890b6f4ed2e16a9fda3d3ed147b7fa75a98faa3b2d8e6e"


def test_it_is_a_full_game_and_a_good_board(pack):
    assert Counter(target.difficulty for target in pack.targets.values()) == Counter(PLAYABLE_MINIMUM)
    boards.assert_good_board(pack)


def test_the_check_for_torn_pictures_catches_one_that_only_leans():
    sights = {sight.target.id: sight for sight in boards.sights(read_pack(DEFAULT_PACK))}
    assert sights["rocket"].torn_share() < 0.1 < 0.3 < sights["cat"].torn_share()


@pytest.mark.soak
def test_the_command_prints_it_from_its_saved_design(tmp_path):
    assert main(["board", "build", "--size", "quick", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "board.gaze").read_bytes() == BUILT_IN["quick"].read_bytes()


@pytest.fixture(scope="module")
def saved():
    return built_in(Size.QUICK).marked()


@pytest.fixture(scope="module")
def printouts(saved, tmp_path_factory):
    """By whether they are grey."""
    path, printouts = tmp_path_factory.mktemp("quick") / "board.pdf", {}
    for is_grey in (True, False):
        saved.is_grey = is_grey
        saved.write_pages(path)
        printouts[is_grey] = Printout(path)
    return printouts


def test_grey_pages_have_no_colour_and_take_less_ink_than_the_others_printed_in_grey(printouts):
    def ink(printout):
        return sum((~cv2.cvtColor(printout.pixels(n), cv2.COLOR_BGR2GRAY)).mean() for n in range(3, 13))

    assert max(np.ptp(printouts[True].pixels(n)[::3, ::3], axis=2).max() for n in range(1, 15)) <= 1
    assert ink(printouts[True]) < 0.8 * ink(printouts[False])
    assert "black-and-white printer" in printouts[True].text(1)
    assert "black and white plays too" in printouts[False].text(1)


def test_each_solid_has_a_mark_whose_halves_meet_and_keep_off_the_pictures(pack, saved, printouts):
    board, sights = folded(printouts[False], Scene.from_pack(pack)), boards.sights(pack)
    near_corners = np.eye(3) * 0.7 + 0.1
    for solid in board.solids:
        (wall, upper), (base, lower) = saved.marks[solid.name].halves(solid, board.base)
        assert upper[:2] == pytest.approx(lower[1::-1])
        for face, points_mm in ((wall, near_corners @ upper), (base, near_corners @ lower)):
            texture = board.textures[face.id]
            x, y = (face.to_flat(points_mm) / face.size_mm * texture.shape[1::-1]).astype(int).T
            assert texture[y, x].max() < 90, face.id
            assert not any(sight.shows(points_mm).any() for sight in sights)


def test_a_mark_stays_where_it_is_on_card_and_its_pages_are_named_if_a_picture_moves_it(pack, saved):
    scene, marks = saved.board.scene, saved.marks
    nudged = marks | {"E": replace(marks["E"], along_mm=marks["E"].along_mm + 0.5)}
    assert place_marks(pack, scene, nudged) == nudged
    whale = next(sight for sight in boards.sights(pack) if sight.target.id == "whale")
    solid = next(solid for solid in scene.solids if solid.name == "D")
    tried = (TurnMark(edge, mm, 7) for edge in floor_labels(solid) for mm in range(12, 80, 4))
    covered = next(
        m for m in tried if any(whale.shows(half).any() for _, half in m.halves(solid, scene.base))
    )
    assert place_marks(pack, scene, marks | {"D": covered}) == marks
    plan = plan_pages(scene.solids, scene.side_mm)
    pages = changes(plan, Painting(pack, scene, marks | {"D": covered}), saved.painting)
    assert (pages.card, pages.solids) == ([6, 10], ["D"])


@pytest.mark.parametrize("is_grey", [False, True])
def test_folded_from_its_pages_by_an_unsteady_hand_it_plays(pack, saved, printouts, is_grey):
    scene, printout = Scene.from_pack(pack), printouts[is_grey]
    plan = plan_pages(scene.solids, scene.side_mm)
    boards.assert_quick_to_make(json.loads(board_json(saved, plan)), printout)
    assert [[piece.solid for piece in page] for page in plan.nets.values()] == [[name] for name in "ABCDEF"]

    board, matcher, random = folded(printout, scene), Matcher(pack), np.random.RandomState(0)
    assert boards.accepted(matcher, board) == set(pack.targets)
    assert boards.accepted(matcher, board, lambda pose: pose.orbited(12)) == set()
    found = [len(boards.accepted(matcher, glued_badly(board, random))) for _ in range(4)]
    assert np.mean(found) >= 0.95 * len(pack.targets)
