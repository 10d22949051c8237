import shutil
from dataclasses import replace

import pytest
from PIL import Image

from cli.main import main
from formats.errors import GazeError
from formats.game import Difficulty
from studio.intake.choices import list_pictures, picture_file, save_choices
from studio.intake.cutout import Background
from studio.intake.pictures import read_picture
from studio.pictures import DEFAULT_PICTURES


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/hard").mkdir(parents=True)
    shutil.copy(DEFAULT_PICTURES / "cat.svg", tmp_path / "in/Chat botté.svg")
    shutil.copy(DEFAULT_PICTURES / "whale.svg", tmp_path / "in/hard")
    return tmp_path / "in"


def test_choices_are_kept_with_the_pictures(folder):
    cat, whale = list_pictures(folder).images
    chosen = [
        replace(cat, name='=Zoé, "1"', difficulty=Difficulty.EASY),
        replace(whale, background=Background.WHOLE),
    ]
    save_choices(folder, chosen)
    assert list_pictures(folder).images == chosen
    assert picture_file(whale.path) == chosen[1]


@pytest.mark.parametrize(
    ("name", "table", "cause"),
    [
        ("Pictures.CSV", "File;Background\nwhale.svg;hole", "line 2: the background 'hole' is not whole"),
        ("pictures.csv", "picture,background\nwale,whole", "line 2: There is no target 'wale'"),
    ],
)
def test_a_choice_is_never_silently_lost(folder, name, table, cause):
    (folder / name).write_text(table)
    with pytest.raises(GazeError, match=cause):
        list_pictures(folder)


def test_a_table_under_its_exported_name_is_named(folder, caplog):
    (folder / "pictures - Sheet1.csv").write_text("picture,background\nwhale,whole")
    list_pictures(folder)
    assert "Sheet1.csv was not read. To use it, rename it pictures.csv" in caplog.text


def test_board_pictures_writes_what_it_can_and_names_the_rest(folder, tmp_path, capsys):
    shutil.copy(DEFAULT_PICTURES / "cat.svg", folder / "kitten.svg")
    (folder / "broken.svg").write_text("<svg")
    (folder / "empty.png").touch()
    assert main(["board", "pictures", str(folder), "--out", str(tmp_path / "out")]) == 1
    twins, broken, empty = capsys.readouterr().err.replace(f"{folder}/", "").splitlines()
    assert twins.startswith("warning: Chat botté.svg and kitten.svg are near twins")
    assert broken.startswith("gaze: broken.svg is damaged")
    assert empty.startswith("gaze: empty.png is empty")
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["_contact-sheet.png", "chat-botte.png", "kitten.png", "whale.png"]
    printed = read_picture(picture_file(folder / "hard/whale.svg")).image
    assert Image.open(tmp_path / "out/whale.png").tobytes() == printed.tobytes()


def test_previews_never_replace_the_pictures(folder, capsys):
    assert main(["board", "pictures", str(folder), "--out", str(folder / "hard")]) == 1
    assert "Choose another --out" in capsys.readouterr().err
