from collections import Counter

import numpy as np
import pytest
from PIL import Image

from formats.errors import GazeError
from formats.game import PLAYABLE_MINIMUM, Difficulty
from studio.board.brief import Brief
from studio.board.build import build_board
from studio.board.paint.grounds import BoardLook
from studio.board.selection import Lot, draw_lot, select_pictures
from studio.intake.choices import list_pictures
from studio.intake.folders import ImageFile
from studio.intake.pictures import Picture
from studio.pictures import DEFAULT_PICTURES
from studio.printing import Size


def select(folder, seed, size=Size.CLASSIC, **more):
    brief = Brief(size, seed, **more)
    return select_pictures(draw_lot(list_pictures(folder).images, brief), brief)


def folder_of(root, **counts):
    """Pictures of random blocks, so that no two are twins."""
    random = np.random.RandomState(0)
    for place, count in counts.items():
        folder = root if place == "loose" else root / place
        folder.mkdir(exist_ok=True)
        for number in range(count):
            image = Image.new("RGBA", (40, 40))
            image.paste(Image.fromarray(random.randint(0, 200, (8, 8), np.uint8)).resize((32, 32), 0), (4, 4))
            image.save(folder / f"{place}{number}.png")
    return root


@pytest.mark.parametrize(
    ("counts", "quota"),
    [
        ({"loose": 18}, (6, 6, 6)),
        ({"loose": 30}, (6, 6, 6)),
        ({"easy": 9, "medium": 7, "hard": 12}, (6, 6, 6)),
        ({"hard": 8, "loose": 10}, (5, 5, 8)),
        ({"hard": 8, "loose": 20}, (6, 6, 6)),
        ({"easy": 4, "medium": 5, "hard": 12}, (4, 5, 9)),
    ],
)
def test_difficulties_follow_the_subfolders_and_are_otherwise_even(tmp_path, counts, quota):
    selection = select(folder_of(tmp_path, **counts), seed=1)
    assert selection.quota == Counter(dict(zip(Difficulty, quota, strict=True)))
    assert len(selection.pictures) == sum(quota)
    left_out = {file.name for file in tmp_path.rglob("*.png")} - {p.path.name for p in selection.pictures}
    assert all(name in "".join(map(str, selection.warnings)) for name in left_out)
    assert bool(selection.warnings) == bool(left_out)


def test_subfolders_that_make_no_game_are_refused(tmp_path):
    with pytest.raises(GazeError, match="a game needs 2 more medium and 4 more hard"):
        select(folder_of(tmp_path, easy=15, medium=3), seed=1)


def test_what_is_skipped_left_out_or_made_harder_is_said_before_any_picture_is_read(tmp_path):
    (folder_of(tmp_path, easy=14) / "logo.psd").write_bytes(b"8BPS")
    said = []

    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_board(tmp_path.with_suffix(".out"), Brief(Size.QUICK), tmp_path, cancel, said.extend)
    skipped, left_out, harder, hint = map(str, said)
    assert "logo.psd" in skipped
    assert "left out: easy" in left_out
    assert "room for only 4 pictures that are easy" in harder
    assert "--share" in hint


@pytest.mark.parametrize(
    ("theirs", "look", "added"),
    [(13, "party", 0), (15, "plain", 0), (12, "party", 6), (12, "plain", 1), (0, "plain", 18)],
)
def test_a_classic_board_needs_none_of_ours_once_it_has_a_game(tmp_path, theirs, look, added):
    files = list_pictures(folder_of(tmp_path, loose=theirs), at_least=0).images
    assert draw_lot(files, Brief(look=BoardLook(look))).added == added


def test_a_picture_that_only_its_colour_shows_is_named_for_grey_pages(tmp_path, monkeypatch):
    def read(file):
        return Picture(file.id, file.name, None, Image.new("RGBA", (90, 90), file.id), file.path)

    monkeypatch.setattr("studio.board.selection.read_picture", read)
    lot = Lot([ImageFile(tmp_path / f"{name}.png", name, name, None) for name in ("yellow", "red")], 0, [])
    for grey in (True, False):
        said = map(str, select_pictures(lot, Brief(grey=grey)).warnings)
        assert ["yellow.png" in line for line in said if "black and white" in line] == [True] * grey


def test_a_picture_that_is_only_a_line_is_refused_by_name(tmp_path):
    Image.new("RGBA", (1000, 80), "navy").crop((-9, -9, 1009, 89)).save(tmp_path / "rule.png")
    with pytest.raises(GazeError, match=r"rule\.png is too slender"):
        select(folder_of(tmp_path, loose=17), seed=1)


def test_the_seed_chooses_among_more_pictures_than_a_board_holds(tmp_path):
    folder = folder_of(tmp_path, loose=22)
    first, again, other = ([p.id for p in select(folder, seed).pictures] for seed in (1, 1, 2))
    assert first == again != other


def test_one_picture_is_made_up_with_ours_and_takes_its_name_from_them(tmp_path):
    (folder_of(tmp_path, hard=1) / "hard" / "hard0.png").rename(tmp_path / "hard" / "Cat.png")
    selection = select(tmp_path, 1, Size.QUICK)
    assert selection.quota == Counter(PLAYABLE_MINIMUM)
    (cat,) = [picture for picture in selection.pictures if picture.id.lower() == "cat"]
    assert (cat.path.name, cat.difficulty) == ("Cat.png", Difficulty.HARD)
    assert all(
        picture.name in str(selection.warnings[0]) for picture in selection.pictures if picture is not cat
    )


@pytest.mark.parametrize(
    ("counts", "moved"),
    [({"easy": 6, "medium": 6, "hard": 6}, 0), ({"easy": 6, "loose": 7}, 2), ({"hard": 13}, 9)],
)
def test_a_quick_board_is_always_a_full_game_and_says_whose_difficulty_gave_way(tmp_path, counts, moved):
    selection = select(folder_of(tmp_path, **counts), 1, Size.QUICK)
    assert selection.quota == Counter(PLAYABLE_MINIMUM)
    named = [line.split(": ")[1] for line in map(str, selection.warnings) if "another difficulty" in line]
    assert sum(len(names.split(", ")) for names in named) == moved


def test_twins_of_theirs_are_named_and_a_twin_of_ours_is_not_added(tmp_path):
    for name in ("kitten.svg", "puss.svg"):
        (folder_of(tmp_path, loose=10) / name).write_bytes((DEFAULT_PICTURES / "cat.svg").read_bytes())
    first_of_ours = {
        list_pictures(DEFAULT_PICTURES).images[np.random.RandomState(s).permutation(18)[0]].id: s
        for s in range(99)
    }
    selection = select(tmp_path, first_of_ours["cat"], Size.QUICK)
    assert "cat" not in [picture.id for picture in selection.pictures]
    assert any("kitten.svg" in line and "puss.svg" in line for line in map(str, selection.warnings))
