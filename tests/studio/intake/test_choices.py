import shutil
from pathlib import Path

import pytest
from PIL import Image

from cli.main import main
from formats.errors import GazeError
from formats.game import Difficulty
from formats.pack import Label
from studio.intake.choices import list_pictures, picture_file
from studio.intake.cutout import Background
from studio.intake.pictures import read_picture
from studio.pictures import DEFAULT_PICTURES


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/hard").mkdir(parents=True)
    shutil.copy(DEFAULT_PICTURES / "cat.svg", tmp_path / "in/Chat botté.svg")
    shutil.copy(DEFAULT_PICTURES / "whale.svg", tmp_path / "in/hard")
    return tmp_path / "in"


def choices(folder, table):
    (folder / "pictures.csv").write_text(table, "utf-8")
    return [(file.difficulty, file.background) for file in list_pictures(folder).images]


@pytest.mark.parametrize(
    "table",
    [
        "picture,difficulty,background\nchat-botte,Easy.,\nhard/whale.svg,,whole",
        "Fichier;Difficulté;Fond\nChat botté.svg;Facile;\nwhale;;entière",
        "Imagen,Dificultad,Fondo\nChat botté,fácil,auto\nwhale,Difícil,Entera",
        "Bild;Schwierigkeit;Hintergrund\nChat botté;leicht;\nwhale;schwer;ganz",
    ],
)
def test_choices_are_read_in_each_language(folder, table, caplog):
    chosen = [(Difficulty.EASY, Background.AUTOMATIC), (Difficulty.HARD, Background.WHOLE)]
    assert (choices(folder, table), caplog.messages) == (chosen, [])
    assert picture_file(folder / "hard/whale.svg").background is Background.WHOLE


def test_a_heading_that_means_something_else_here_is_named_and_not_read(folder, caplog):
    assert choices(folder, "picture,Niveau,Fond\nwhale,CE2,Dupont")[1] == ("hard", "automatic")
    assert "'Niveau', 'Fond'" in caplog.text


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


def test_the_table_that_the_first_studio_saved_is_read_whole(tmp_path, caplog):
    shutil.copy(Path(__file__).with_name("samples") / "pictures-1.csv", tmp_path / "pictures.csv")
    for name in ("crayon-sweet", "garlic", "marker-figure", "pen-figure", "pencil-bug"):
        shutil.copy(DEFAULT_PICTURES / "cat.svg", tmp_path / f"real-{name}.svg")
    sweet, garlic, *_ = list_pictures(tmp_path).images
    assert sweet.name == "Bonbon de Zoë"
    assert sweet.labels == (Label(caption='Très sucré, "vraiment"', credit="Zoë, 7 ans"),)
    assert (sweet.difficulty, garlic.difficulty, caplog.messages) == (None, Difficulty.EASY, [])
