import shutil
from dataclasses import replace

import pytest

from formats.errors import GazeError
from formats.game import Difficulty
from studio.intake.choices import list_pictures, picture_file, save_choices
from studio.intake.cutout import Background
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
        ("pictures - Sheet1.csv", "picture,background\nwhale,whole", "Rename it pictures.csv"),
    ],
)
def test_a_choice_is_never_silently_lost(folder, name, table, cause):
    (folder / name).write_text(table)
    with pytest.raises(GazeError, match=cause):
        list_pictures(folder)
