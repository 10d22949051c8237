from pathlib import Path

from formats.boards import BUILT_IN, find_board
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
