"""A class's pictures, over several boards. The builds are in test_build.py."""

import json
from collections import Counter

import pytest

from formats.errors import GazeError
from formats.game import Difficulty
from studio.board import build
from studio.board.brief import Brief
from studio.board.progress import BuildStage, standing
from studio.board.selection import select_pictures
from studio.board.sharing import share
from studio.intake.choices import list_pictures
from studio.printing import Size
from tests.studio.board.test_selection import folder_of

QUICK = Brief(Size.QUICK)


def shared(folder, brief=QUICK, table=None):
    if table:
        (folder / "pictures.csv").write_text(table)
    return share(list_pictures(folder).images, brief)


@pytest.mark.parametrize(
    ("size", "count", "theirs", "added"),
    [
        (Size.QUICK, 28, [10, 9, 9], [3, 4, 4]),
        (Size.QUICK, 26, [13, 13], [0, 0]),
        (Size.QUICK, 5, [5], [8]),
        (Size.CLASSIC, 28, [14, 14], [0, 0]),
    ],
)
def test_every_picture_is_on_one_of_as_few_boards_as_hold_them(tmp_path, size, count, theirs, added):
    lots = shared(folder_of(tmp_path, loose=count), Brief(size))
    assert ([len(lot.files) for lot in lots], [lot.added for lot in lots]) == (theirs, added)
    assert len({file.id for lot in lots for file in lot.files}) == count


def test_each_difficulty_is_spread_so_that_none_need_give_way(tmp_path):
    for lot in shared(folder_of(tmp_path, easy=12, hard=9, loose=7)):
        levels = Counter(file.difficulty for file in lot.files)
        assert (levels[Difficulty.EASY], levels[Difficulty.HARD], lot.warnings) == (4, 3, [])


def test_a_pinned_picture_goes_on_its_board(tmp_path):
    table = "picture,Plateau\nloose0,3\nloose1,3\nloose2,\n"
    lots = shared(folder_of(tmp_path, loose=15), table=table)
    assert [len(lot.files) for lot in lots] == [5, 5, 5]
    assert {"loose0", "loose1"} <= {file.id for file in lots[2].files}


def test_too_many_pins_are_refused_and_a_column_of_the_owners_own_pins_nothing(tmp_path):
    rows = "".join(f"loose{number},1\n" for number in range(14))
    with pytest.raises(GazeError, match="holds 13 pictures, and more than that are pinned to board 1"):
        shared(folder_of(tmp_path, loose=14), table=f"picture,board\n{rows}")
    assert len(shared(tmp_path, table="picture,board\nloose0,Oak panel\nloose1,7\n")) == 2


def test_sister_boards_are_made_up_with_different_pictures_of_ours(tmp_path):
    (lot,) = shared(folder_of(tmp_path, loose=10))
    first = {picture.id for picture in select_pictures(lot, QUICK).pictures}
    assert (
        len(first | {picture.id for picture in select_pictures(lot, QUICK, elsewhere=first).pictures}) == 16
    )


def test_a_share_replaces_the_whole_of_an_earlier_one_or_none_of_it(tmp_path, monkeypatch):
    def named(folder, lot, brief, *_):
        if brief.name == "Torn 2/3":
            raise GazeError("No room.")
        (folder / "board.json").write_text(json.dumps({"name": brief.name, "seed": brief.seed}))

    def boards():
        return [tuple(json.loads(file.read_text()).values()) for file in sorted(out.glob("*/board.json"))]

    monkeypatch.setattr(build, "_build", named)
    out, pictures = tmp_path / "out", tmp_path / "zoo"
    pictures.mkdir()
    build.build_shared(out, QUICK, folder_of(pictures, loose=28))
    build.build_shared(out, Brief(name="Mine"), after=3)
    with pytest.raises(GazeError, match="No room"):
        build.build_shared(out, Brief(Size.QUICK, name="Torn"), pictures)
    assert boards() == [("Zoo 1/3", 1), ("Zoo 2/3", 2), ("Zoo 3/3", 3), ("Mine", 1)]
    build.build_shared(out, Brief(), pictures)
    assert boards() == [("Zoo 1/2", 1), ("Zoo 2/2", 2), ("Mine", 1)]
    assert not (out / "board-3").exists()


def test_progress_runs_once_over_all_the_boards():
    words, percent = standing(BuildStage.READING, 0, 2, 4)
    assert (str(words), percent) == ("Board 2 of 4: Reading the pictures", 25)
