"""What a board's folder remembers between commands."""

import shutil
from pathlib import Path

import pytest

from cli.main import main
from formats.errors import GazeError
from formats.languages import load_language
from studio.board.folder import mark_printed, open_notes
from studio.board.notes import Remark, Reprint

SAMPLE = Path(__file__).with_name("samples") / "notes-1.json"


@pytest.fixture
def folder(quick_folder, tmp_path):
    shutil.copy(SAMPLE, shutil.copytree(quick_folder, tmp_path / "board") / "notes.json")
    return tmp_path / "board"


def test_notes_of_format_1_list_their_pages_until_they_are_printed_and_keep_their_warnings(folder, capsys):
    assert main(["board", "reprint", str(folder)]) == 0
    before = capsys.readouterr()
    assert "on card: pages 4, 6." in before.out
    with pytest.raises(GazeError, match="has changed again"):
        mark_printed(folder, "0" * 64)
    assert open_notes(folder).advice_in(load_language("fr"))[0] == "Chat a remplacé Hibou."
    for arguments in (["--done"], []):
        assert main(["board", "reprint", str(folder), *arguments]) == 0
        assert capsys.readouterr() == ("There is nothing to print again.\n", before.err)
    assert "cat.png is too pale" in before.err


def test_a_later_change_adds_its_pages_and_a_warning_goes_only_with_its_picture(folder):
    notes = open_notes(folder).plus([Remark.of("New")], Reprint(card=[3, 6], paper=[13], solids=["A"]))
    assert notes.reprint == Reprint(notes.reprint.changes, [3, 4, 6], [1, 13, 14], ["A", "D"])
    english = load_language("en")
    assert notes.without("whale").warnings_in(english) == ["cat.png is too pale.", "New"]
    assert notes.without("cat").warnings_in(english) == ["New"]


@pytest.mark.parametrize(("text", "cause"), [("{", "cannot be read"), ('{"format": 2}', "has format 2")])
def test_notes_that_cannot_be_read_are_left_as_they_are(folder, text, cause):
    (folder / "notes.json").write_text(text)
    with pytest.raises(GazeError, match=cause):
        mark_printed(folder)
    assert (folder / "notes.json").read_text() == text
