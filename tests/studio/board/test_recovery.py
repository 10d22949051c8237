"""Folders from before designs were saved."""

import cv2
import pytest

from formats.errors import GazeError
from studio.board.folder import open_folder
from studio.board.saved import encode_design, same_paint
from studio.printing import Paper
from studio.scene import Scene
from tests.support.boards import built_by_1_0_0


def test_a_board_of_our_pictures_comes_back_at_full_sharpness(tmp_path):
    saved = open_folder(built_by_1_0_0(tmp_path, own_pictures=False))
    assert saved.board.underlay is None
    assert same_paint(saved.board.scene, Scene.from_pack(saved.pack))
    assert (saved.printed_id, saved.paper) == ("ed3e15e4", Paper.A4)


def test_a_board_of_other_pictures_comes_back_from_its_textures_and_can_be_saved(tmp_path):
    saved = open_folder(built_by_1_0_0(tmp_path, own_pictures=True))
    (tmp_path / "board.design").write_bytes(encode_design(saved))
    board, scene = open_folder(tmp_path).board, Scene.from_pack(saved.pack)
    assert board.underlay.targets == saved.pack.targets.keys()
    face = scene.solids[0].faces[0]
    printed = cv2.resize(board.paint(face, 12), face.size_px(3), interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(printed, scene.textures[face.id]).mean() < 2


def test_a_pack_alone_is_not_enough(tmp_path):
    (built_by_1_0_0(tmp_path, own_pictures=False) / "board.json").unlink()
    with pytest.raises(GazeError, match=r"needs .*board\.json"):
        open_folder(tmp_path)
