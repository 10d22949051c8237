import os
import unicodedata

import pytest

from formats.errors import GazeError
from formats.spreadsheet import as_text
from studio.intake import read_table
from studio.intake.names import id_for, match_id, name_for

CLEAN = 'target,name\ncat,Chat botté\nowl,"Owl, wise; old"\n'
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "windows": CLEAN.encode("cp1252"),
    "macintosh": CLEAN.replace("\n", "\r").encode("mac_roman"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "unicode text": "target\tname\r\ncat\tChat botté\r\nowl\tOwl, wise; old\r\n".encode("utf-16"),
    "semicolons": 'target;name\ncat;Chat botté\nowl;"Owl, wise; old"'.encode(),
    "sep line": 'sep=;\ntarget;name\ncat;Chat botté\nowl;"Owl, wise; old"'.encode(),
    "title and empty rows": f"Our board, 2026\n,\n\n{CLEAN},\n , \n\x1a".encode(),
    "padding": ' Target\xa0, NAME ,,\n cat ,Chat botté\xa0,,\n"owl", "Owl, wise; old",,\n'.encode(),
    "other columns": ',notes,name,target\n0,"two\nlines",Chat botté,cat\n1,,"Owl, wise; old",owl\n'.encode(),
    "notes with no heading": CLEAN.replace("name", "name,").replace("botté", "botté,redo").encode(),
    "header repeated": CLEAN.replace("owl,", "target,name\nowl,").encode(),
    "alias": CLEAN.replace("target", "File_Name").encode(),
    "protected": CLEAN.replace("cat", '="cat"').encode(),
}


def read(tmp_path, content):
    (tmp_path / "table.csv").write_bytes(content)
    return read_table(tmp_path / "table.csv", ["target"], ["name", "level"], aliases={"file name": "target"})


@pytest.mark.parametrize("how", SAVED)
def test_a_spreadsheets_csv_reads_as_the_clean_one(tmp_path, how):
    assert [row.cells for row in read(tmp_path, SAVED[how])] == [
        {"target": "cat", "name": "Chat botté", "level": ""},
        {"target": "owl", "name": "Owl, wise; old", "level": ""},
    ]


def test_cells_of_several_lines_are_no_stray_quotes(tmp_path):
    (row,) = read(tmp_path, b'target,name,notes\nowl,"Owl,\nwise","one, ""two""\nthree, four, five"\n')
    assert row["name"] == "Owl,\nwise"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["Owl", "Zoé", "Żółw", "Кит", "猫"])
def test_unicode_is_read_without_a_word(tmp_path, caplog, name, encoding):
    assert read(tmp_path, f"target,name\na,{name}\n".encode(encoding))[0]["name"] == name
    assert not caplog.messages


@pytest.mark.parametrize(
    ("names", "encoding", "read_as"),
    [
        ("Crème brûlée, Château, Forêt enchantée", "cp1252", "Windows-1252"),
        ("Un chat très beau", "cp1252", "Windows-1252"),
        ("Crème brûlée, Château, Forêt enchantée", "mac_roman", "MacRoman"),
        ("Żółw, Łódź, Wąż, Książka", "cp1250", "Windows-1250"),
        ("Кит, Сова, Кошка", "cp1251", "Windows-1251"),
    ],
)
def test_a_code_page_is_guessed_and_named(tmp_path, caplog, names, encoding, read_as):
    assert read(tmp_path, f"target;name\na;{names}\n".encode(encoding))[0]["name"] == names
    assert caplog.messages == [
        f"{tmp_path / 'table.csv'} is not Unicode, and was read as {read_as}. "
        "If the names look wrong, save it as UTF-8."
    ]


@pytest.mark.parametrize(("name", "encoding"), [("Zoé", "mac_roman"), ("Żółw", "cp1250"), ("Кит", "cp1251")])
def test_one_word_is_too_little_to_be_sure_of_so_it_is_never_read_silently(tmp_path, caplog, name, encoding):
    read(tmp_path, f"target,name\na,{name}\n".encode(encoding))
    assert "save it as UTF-8" in caplog.text


@pytest.mark.parametrize("heading", ["angle_deg", "Angle deg", "ANGLE-DEG", "off_by"])
def test_a_column_of_two_words_is_found_however_they_are_joined(tmp_path, heading):
    (table := tmp_path / "table.csv").write_text(f"photo,{heading}\na.jpg,2.5\n")
    for required, optional in ((["angle_deg"], []), (["photo"], ["angle_deg"])):
        (row,) = read_table(table, required, optional, aliases={"off_by": "angle_deg"})
        assert row["angle_deg"] == "2.5"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"PK\3\4...", "is a workbook, not a CSV file"),
        (b"cat,Cat\n", "has no header row with the column 'target'"),
        (b"target,name,Name\n", "line 1: there are two columns called 'name'"),
        (b"Title\ntarget,name\n\n,Cat\n", "line 4: the 'target' cell is empty"),
        (b"target,name\nowl,Owl, wise\n", "line 2: more cells than headings"),
        (b'target,name\ncat,"Cat\nowl,Owl\n', "line 2: a quotation mark is opened and never closed"),
        (b'target,name,x\na,"Owl,1\nb,Moth,1\nc,"Keep,2\n', "line 2: a quotation mark is opened"),
        (b'target;name;x\nz;Z;1\na;"Owl;1\nb;Moth";1\n', "line 3: a quotation mark is opened"),
        (b'target,name,x\na,Owl,"tall\nb,Moth,"pale\n', "line 2: a quotation mark is opened"),
        (b'target,name\na,Owl\nb,"Moth', "line 3: a quotation mark is opened"),
        (b"\xef\xbb\xbftarget,name\na,Zo\xe9\n", "is damaged, or is not a CSV file"),
        (b'target,name\ncat,"' + b"x" * 200_000, "line 2: .*quotation mark left open"),
        (b"x" * (11 << 20), "the limit is 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_cannot_be_trusted_is_refused(tmp_path, content, cause):
    with pytest.raises(GazeError, match=f"table.csv.*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize("cell", ["shots/été 1.jpg", ".\\Shots\\ÉTÉ 1.JPG", "{folder}/shots/été 1.jpg"])
def test_a_file_is_found_as_windows_or_macos_would_find_it(tmp_path, cell):
    photo = tmp_path / "shots" / unicodedata.normalize("NFD", "été 1.jpg")
    photo.parent.mkdir()
    photo.touch()
    (row,) = read(tmp_path, f"target\n{cell.format(folder=tmp_path)}".encode())
    assert row.file("target").samefile(photo)


@pytest.mark.parametrize("cell", ["gone.jpg", "x" * 5000, "table.csv/a.jpg"], ids=["gone", "long", "through"])
def test_a_missing_file_is_named_with_its_line(tmp_path, cell):
    (row,) = read(tmp_path, f"target\n{cell}".encode())
    with pytest.raises(GazeError, match="line 2: there is no file"):
        row.file("target")


def test_a_folder_that_may_not_be_listed_is_named(tmp_path, monkeypatch):
    def refuse(_):
        raise PermissionError(1, "Operation not permitted")  # As macOS guards the Desktop.

    (row,) = read(tmp_path, b"target\ngone.jpg")
    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", refuse)
        with pytest.raises(GazeError, match=r"Cannot read .*: Operation not permitted"):
            row.file("target")


@pytest.mark.parametrize("text", ["=1+1", "-x.jpg", "@home", "plain"])
def test_a_written_cell_is_no_formula_and_reads_back(tmp_path, text):
    assert as_text(text)[0] not in "=+-@"
    assert read(tmp_path, f"target\n{as_text(text)}".encode())[0]["target"] == text


STEMS = ["cat", "Crème brûlée", "猫", "007", "St. Paul", "ice_cream", "x" * 90]
NAMES = {id_for(stem): name_for(stem) for stem in STEMS} | {"easy-1": "1", "hard-1": "1", "t9": "Big Ben"}


@pytest.mark.parametrize("stem", STEMS, ids=range(len(STEMS)))
def test_a_target_is_found_by_its_file_name_however_typed(stem):
    for text in (
        stem,
        stem.upper(),
        f"{stem}.JPG",
        f"photos\\{stem}.heic",
        unicodedata.normalize("NFD", stem),
    ):
        assert match_id(NAMES, text) == id_for(stem)


def test_a_target_is_found_by_name_number_or_folder_but_never_guessed():
    found = [match_id(NAMES, text) for text in ("big ben", "7", "hard/1.jpg", "Ice Cream", "creme brulee")]
    assert found == ["t9", "007", "hard-1", "ice_cream", "creme-brulee"]
    with pytest.raises(GazeError, match="'1' could mean the targets easy-1 or hard-1"):
        match_id(NAMES, "1")
    with pytest.raises(GazeError, match=r"There is no target 'cats'\. The targets are: cat, "):
        match_id(NAMES, "cats")
