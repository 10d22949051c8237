"""The quick board that ships, as a pack and folded from its pages."""

import hashlib
import json
from collections import Counter

import numpy as np
import pytest

from cli.main import main
from device.infer import Matcher
from formats.boards import BUILT_IN
from formats.game import PLAYABLE_MINIMUM
from formats.pack import DEFAULT_PACK, read_pack
from studio.board.export import board_json
from studio.board.saved import built_in
from studio.printing import Size, plan_pages, write_board_pdf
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


def test_folded_from_its_pages_by_an_unsteady_hand_it_plays(pack, tmp_path):
    saved = built_in(Size.QUICK)
    write_board_pdf(tmp_path / "board.pdf", pack, saved.board.scene, saved.board.paint)
    scene, printout = Scene.from_pack(pack), Printout(tmp_path / "board.pdf")
    plan = plan_pages(scene.solids, scene.side_mm)
    boards.assert_quick_to_make(json.loads(board_json(saved, plan)), printout)
    assert [[piece.solid for piece in page] for page in plan.nets.values()] == [[name] for name in "ABCDEF"]

    board, matcher, random = folded(printout, scene), Matcher(pack), np.random.RandomState(0)
    assert boards.accepted(matcher, board) == set(pack.targets)
    assert boards.accepted(matcher, board, lambda pose: pose.orbited(12)) == set()
    found = [len(boards.accepted(matcher, glued_badly(board, random))) for _ in range(4)]
    assert np.mean(found) >= 0.95 * len(pack.targets)
