from pathlib import Path

import pytest

from formats.boards import BUILT_IN, find_board, packs_in
from formats.errors import GazeError
from formats.pack import DEFAULT_PACK


def test_a_name_means_a_built_in_board_unless_a_file_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "quick").mkdir()
    assert [find_board(text) for text in ("Quick", "classic", "zoo")] == [
        BUILT_IN["quick"],
        DEFAULT_PACK,
        Path("zoo"),
    ]
    (tmp_path / "classic").touch()
    assert find_board("classic") == Path("classic")


def test_a_folder_means_all_the_boards_of_a_share_in_order(tmp_path):
    with pytest.raises(GazeError, match="holds no board"):
        packs_in(tmp_path)
    packs = [tmp_path / f"board-{number}" / "board.gaze" for number in (1, 2, 10)]
    for pack in packs:
        pack.parent.mkdir()
        pack.touch()
    assert packs_in(tmp_path) == packs
    assert packs_in(packs[1].parent) == packs_in(packs[1]) == [packs[1]]
