"""On path-traced photos of the quick board."""

import csv
import json
import math
import shutil
from pathlib import Path

import pytest

from cli.main import main
from formats.boards import BUILT_IN
from studio import whole_board
from tests.released.outputs import assert_keys_kept

PHOTOS = Path(__file__).with_name("photos")
QUICK = str(BUILT_IN["quick"])


@pytest.fixture(autouse=True)
def prepared_once(quick, monkeypatch):
    monkeypatch.setattr(whole_board, "Locator", lambda pack: quick.locator)


def test_locate_gives_each_eye_or_empty_cells(classic, tmp_path, capsys):
    poses = list(csv.reader((PHOTOS / "poses.csv").read_text().splitlines()))[1:]
    (other := tmp_path / "other.jpg").write_bytes(classic.pack.reference("cat"))
    photos = [str(PHOTOS / photo) for photo, *_ in poses]
    assert main(["locate", QUICK, *photos, str(tmp_path / "gone.jpg"), str(other)]) == 1
    out, err = capsys.readouterr()
    header, *rows, last = csv.reader(out.splitlines())
    assert header == ["photo", "x_mm", "y_mm", "z_mm", "ms"]
    assert [row[0] for row in rows] == photos
    for row, pose in zip(rows, poses, strict=True):
        assert math.dist(map(float, row[1:4]), map(float, pose[1:])) < 25
    assert last[:4] == [str(other), "", "", ""]
    assert "gone.jpg" in err


def test_only_a_sound_board_exits_with_0(capsys):
    assert main(["board", "check", QUICK, str(PHOTOS / "sound"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"faults": [], "unseen": []}
    assert main(["board", "check", QUICK, str(PHOTOS / "d-turned"), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert [(flaw["solid"], flaw["fault"]) for flaw in report["faults"]] == [("D", "turned")]
    assert_keys_kept("gaze board check", report)


def test_a_fault_is_told_in_words_and_a_damaged_photo_is_passed_over(tmp_path, capsys):
    folder = shutil.copytree(PHOTOS / "d-turned", tmp_path / "walk")
    (folder / "0.jpg").write_bytes(b"not a photo")
    assert main(["board", "check", QUICK, str(folder)]) == 1
    out, err = capsys.readouterr()
    assert out.startswith("D is turned. Lift it and turn it 1 side clockwise, seen from above. It spoils ")
    assert "0.jpg" in err


def test_a_folder_without_photos_is_refused(tmp_path, capsys):
    assert main(["board", "check", QUICK, str(tmp_path)]) == 1
    assert "has no photos" in capsys.readouterr().err
