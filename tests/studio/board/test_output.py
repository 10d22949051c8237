from pathlib import Path

import pytest

from formats.errors import GazeError
from studio.board.output import all_or_nothing

BEFORE = {"board.gaze": "old", "board.pdf": "old", "notes.txt": "mine"}


@pytest.fixture
def out(tmp_path):
    for name, text in BEFORE.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def contents(folder):
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


def rebuild(out, then=None):
    with all_or_nothing(out) as draft:
        for name in ("board.gaze", "board.pdf", "proof.png"):
            (draft / name).write_text("new", "utf-8")
        if then:
            raise then


def test_a_build_replaces_the_last_and_leaves_other_files(out):
    rebuild(out)
    assert contents(out) == {"board.gaze": "new", "board.pdf": "new", "proof.png": "new", "notes.txt": "mine"}


def test_ctrl_c_leaves_everything_as_it_was(out):
    for folder in (out, out / "new" / "board"):
        with pytest.raises(KeyboardInterrupt):
            rebuild(folder, then=KeyboardInterrupt)
    assert contents(out) == BEFORE


def test_a_full_disk_is_reported(out):
    with pytest.raises(GazeError, match="No space left"):
        rebuild(out, then=OSError(28, "No space left on device"))
    assert contents(out) == BEFORE


def test_a_pdf_that_a_viewer_holds_open_undoes_the_whole_build(out, monkeypatch):
    replace = Path.replace

    def as_on_windows(source, destination):
        if source == out / "board.pdf":
            raise PermissionError(13, "In use")
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(GazeError, match=r"board\.pdf\. Close it"):
        rebuild(out)
    assert contents(out) == BEFORE


def test_a_folder_is_never_replaced(out):
    (out / "proof.png").mkdir()
    with pytest.raises(GazeError, match=r"proof\.png is a folder"):
        rebuild(out)
    assert (out / "board.pdf").read_text("utf-8") == "old"
