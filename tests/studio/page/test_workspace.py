"""The studio's folder, which its owner also changes by hand."""

import shutil
import time
from contextlib import closing
from pathlib import Path

import pytest

from formats.boards import BUILT_IN
from formats.errors import GazeError
from formats.game import Difficulty
from formats.pack import Label
from studio.board.folder import open_notes
from studio.page.album import Choices
from studio.page.stored import BuildOptions, Exhibit
from studio.page.workspace import Workspace
from tests.support.pictures import encoded

SAMPLES = Path(__file__).with_name("samples")
PNG, JPEG = encoded("PNG"), encoded("JPEG")
THEIRS = [
    "Class 3;;;;",
    "",
    "Élève;Fichier;Difficulté;description;Note",
    'Ann;cat.png;facile;"Tom; a cat";=1+1',
    "Bob;owl.png;;Wise;7",
]


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path, [])) as workspace:
        workspace.album.add("cat.png", PNG)
        workspace.album.add("owl.png", JPEG)
        (tmp_path / "pictures/pictures.csv").write_text("\n".join(THEIRS), "utf-8")
        workspace.state()
        yield workspace


def table(work):
    return (work / "pictures/pictures.csv").read_text("utf-8-sig").splitlines()


def captions(workspace):
    cards = workspace.state()["pictures"]
    return {card.file: "".join(label.caption for label in card.labels) for card in cards}


def with_boards(work, *numbers):
    for number in numbers:
        (folder := work / f"board-{number}").mkdir()
        shutil.copy(BUILT_IN["quick"], folder / "board.gaze")
        (folder / "board.json").write_text(f'{{"name": "Zoo {number}"}}')


def test_a_choice_changes_its_own_cell_and_nothing_else_of_the_table(workspace, tmp_path):
    workspace.album.choose("owl", Choices(difficulty=Difficulty.HARD, label=Label(caption="Old")))
    assert table(tmp_path) == [*THEIRS[:4], "Bob;owl.png;hard;Old;7"]
    workspace.album.add("-x.png", PNG + b"1")
    workspace.album.choose("x", Choices(name='=Zoé, "1"'))
    assert table(tmp_path)[2:4] == [f"{THEIRS[2]};name", THEIRS[3]]
    assert workspace.album.file("x").name == '=Zoé, "1"'
    (remark,) = workspace.state()["remarks"]
    assert "does not read these columns of pictures.csv: 'Élève', 'Note'" in remark


def test_a_removed_picture_comes_back_with_its_whole_row_even_beside_a_namesake(workspace, tmp_path):
    for _ in range(2):
        workspace.album.remove("cat")
        assert table(tmp_path) == [*THEIRS[:3], THEIRS[4]]
        workspace.album.put_back(workspace.state()["removed"][0][0])
        assert table(tmp_path) == [*THEIRS[:3], THEIRS[4], THEIRS[3]]
    workspace.album.remove("cat")
    workspace.album.add("cat.png", PNG + b"another")
    workspace.album.put_back(1)
    assert captions(workspace) == {"cat.png": "", "cat 2.png": "Tom; a cat", "owl.png": "Wise"}
    workspace.album.remove("owl")
    workspace.album.delete_removed()
    assert not list((tmp_path / "removed").iterdir())


def test_a_picture_deleted_by_hand_leaves_the_others_and_its_row_waits_for_it_alone(workspace, tmp_path):
    (tmp_path / "pictures/cat.png").unlink()
    assert captions(workspace) == {"owl.png": "Wise"}
    assert "line 4: no picture here goes with the row for 'cat.png'" in workspace.state()["remarks"][0]
    workspace.close()
    with closing(Workspace(tmp_path, [])) as again:
        again.album.add("cat.png", PNG + b"another")
        again.album.add("tom.png", PNG)
        (tmp_path / "pictures/owl.png").rename(tmp_path / "pictures/hibou.png")
        assert captions(again) == {"cat 2.png": "", "tom.png": "Tom; a cat", "hibou.png": "Wise"}


def test_a_table_that_cannot_be_read_hides_no_picture_and_is_not_written_over(workspace, tmp_path):
    (tmp_path / "pictures/pictures.csv").write_text("picture,difficulty\ncat,fiendish")
    assert captions(workspace) == {"cat.png": "", "owl.png": ""}
    with pytest.raises(GazeError, match="fiendish"):
        workspace.album.choose("owl", Choices(name="Hibou"))
    assert table(tmp_path) == ["picture,difficulty", "cat,fiendish"]


def test_pins_are_kept_in_the_table_and_the_forecast_follows_them(workspace, tmp_path):
    workspace.album.choose("owl", Choices(board=2))
    assert table(tmp_path)[2:] == [f"{THEIRS[2]};board", THEIRS[3], f"{THEIRS[4]};2"]
    assert workspace.state()["forecast"].places == {"cat": 1, "owl": 2}
    workspace.album.choose("owl", Choices(board=3))
    assert "leaves none for board 2" in workspace.state()["forecast"].refusal
    workspace.album.choose("owl", Choices(board=None))
    assert (workspace.state()["forecast"].boards, workspace.state()["forecast"].added) == (1, 11)


def test_a_width_and_a_table_give_the_highest_eye_or_are_refused_before_the_build(workspace):
    options = BuildOptions(exhibit=Exhibit(120, 70))
    assert options.brief("en").highest_eye_mm == 156
    workspace.set_options({"exhibit": {"width_cm": 200, "table_cm": 90}})
    assert "narrower" in workspace.state()["forecast"].refusal


def test_a_failure_goes_when_it_is_closed_or_the_pictures_change_and_the_next_try_differs(
    workspace, tmp_path
):
    def fail():
        (tmp_path / "pictures/torn.png").write_text("?")
        workspace.build("en")
        while (state := workspace.state())["job"]:
            time.sleep(0.01)
        return state["problems"]

    (line,) = fail()
    workspace.dismiss("Another line", "en")
    assert workspace.state()["problems"] == [line]
    workspace.dismiss(line, "en")
    assert workspace.state()["problems"] == []
    assert fail() == [line]
    (tmp_path / "pictures/torn.png").unlink()
    assert (workspace.state()["problems"], workspace.state()["options"].seed) == ([], 3)


def test_a_second_studio_is_refused_until_the_first_has_closed(workspace, tmp_path):
    with pytest.raises(GazeError, match="Another studio is using"):
        Workspace(tmp_path, [])
    workspace.close()
    Workspace(tmp_path, []).close()


def test_boards_are_found_on_disk_after_the_advice_for_a_damaged_file(tmp_path):
    with_boards(tmp_path, 2, 10)
    (tmp_path / "studio.json").write_text("{")
    with pytest.raises(GazeError, match="Delete it"):
        Workspace(tmp_path, [])
    (tmp_path / "studio.json").unlink()
    with closing(Workspace(tmp_path, [])) as workspace:
        assert workspace.state()["boards"] == [(2, "Zoo 2"), (10, "Zoo 10")]
        assert workspace.state()["board"]["number"] == 10
        shutil.rmtree(tmp_path / "board-10")
        assert workspace.state()["board"]["number"] == 2


@pytest.mark.parametrize("sample", ["studio-1.json", "studio-2.json", "studio-3.json"])
def test_work_of_each_format_opens(tmp_path, sample):
    with_boards(tmp_path, 1, 2)
    shutil.copy(SAMPLES / sample, tmp_path / "studio.json")
    with closing(Workspace(tmp_path, [])) as workspace:
        state = workspace.state()
    assert (state["options"].paper, state["board"]["number"], state["problems"]) == ("letter", 1, [])
    assert state["options"].seed == 2  # Another board must not be the last one again.


def test_what_format_1_said_of_a_board_goes_into_that_boards_folder_once(tmp_path):
    with_boards(tmp_path, 1)
    shutil.copy(SAMPLES / "studio-1-swapped.json", tmp_path / "studio.json")
    with closing(Workspace(tmp_path, [])) as workspace:
        reprint, board = open_notes(tmp_path / "board-1").reprint, workspace.state("fr")["board"]
        assert (reprint.card, reprint.paper, reprint.solids) == ([4, 6, 10, 12], [1, 13, 14], ["D", "F"])
        assert "remplac" in board["advice"][0]
        workspace.mark_printed(workspace.board().pack.hash)
    with closing(Workspace(tmp_path, [])) as workspace:
        board = workspace.state()["board"]
    assert (board["advice"], board["warnings"][0][:22]) == ([], "Mirrored scraps of Owl")


def test_work_of_a_newer_format_is_left_alone(tmp_path):
    (tmp_path / "studio.json").write_text('{"format": 4}')
    with pytest.raises(GazeError, match="has format 4 and this Gaze reads up to 3"):
        Workspace(tmp_path, [])
