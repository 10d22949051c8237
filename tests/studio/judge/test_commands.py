"""`gaze judge` and `gaze bench matcher`, as they are typed."""

import csv
import io
import json
import os
import subprocess
import sys

import cv2
import pytest
from PIL import Image

from cli.main import main
from formats.pack import DEFAULT_PACK, GEOMETRY, read_pack, write_pack
from studio.scene import Renderer, Scene
from tests.released.outputs import assert_keys_kept


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """A folder with a pack of one target, and shots of it from 0, 6 and 12 degrees off."""
    folder, pack = tmp_path_factory.mktemp("board"), read_pack(DEFAULT_PACK)
    scene, target = Scene.from_pack(pack), pack.targets["cat"]
    members = {name: pack.members[name] for name in (target.picture, target.reference, GEOMETRY)}
    write_pack(folder / "cat.gaze", "Cat", [target], members)
    for name, off_deg in (("good", 0), ("=fair", 6), ("près", 12)):
        pixels = Renderer(scene).render(scene.viewpoints["cat"].orbited(off_deg, 90))
        (folder / f"{name}.jpg").write_bytes(cv2.imencode(".jpg", pixels)[1].tobytes())
    (folder / "torn.jpg").write_bytes(b"\xff\xd8\xff not a photo")
    return folder


@pytest.fixture
def judge(board, capsys):
    def run(table, *options, encoding="utf-8"):
        (board / "shots.csv").write_text(table, encoding=encoding)
        status = main(
            ["judge", str(board / "cat.gaze"), "--shots", str(board / "shots.csv"), *map(str, options)]
        )
        out, err = capsys.readouterr()
        return status, list(csv.reader(io.StringIO(out))), err

    return run


def test_each_shot_gets_a_row_in_the_tables_order(judge):
    status, (header, near, good), err = judge(
        "note,target,photo\nx,cat,près.jpg\n,cat,good.jpg\n", "--hfov", 62.2
    )
    assert (status, err) == (0, "")
    assert header == ["photo", "target", "verdict", "reason", "angle_deg", "ms"]
    assert (near[:4], good[:4]) == (
        ["près.jpg", "cat", "reject", "almost"],
        ["good.jpg", "cat", "accept", ""],
    )
    assert [float(near[4]), float(good[4])] == pytest.approx([12, 0], abs=1)
    assert float(good[5]) > 0


def test_a_spreadsheets_table_is_read_and_no_cell_comes_back_as_a_formula(judge):
    _, (_, row), _ = judge("Photo;Target\r\n=fair.jpg;CAT\r\n", "--threads", 2, encoding="utf-16")
    assert row[:3] == ["'=fair.jpg", "CAT", "accept"]


def test_strictness_moves_the_line(judge):
    assert judge("photo,target\n=fair.jpg,cat\n", "--strictness", "strict")[1][1][2:4] == ["reject", "almost"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            "photo,target\ngood.jpg,cat\ngood.jpg,dog\n",
            "line 3: There is no target 'dog'. The targets are: cat.",
        ),
        ("photo,target\ngood.jpg,cat\nlost.jpg,cat\n", "line 3: there is no file"),
        ("photo\ngood.jpg\n", "no header row"),
    ],
)
def test_a_mistake_in_the_table_is_named_before_any_shot_is_judged(judge, table, cause):
    status, rows, err = judge(table)
    assert (status, rows, err.count("\n")) == (1, [], 1)
    assert cause in err


def test_a_damaged_photo_is_named_and_does_not_cost_the_other_verdicts(judge):
    status, rows, err = judge("photo,target\ntorn.jpg,cat\ngood.jpg,cat\n")
    assert (status, [row[0] for row in rows]) == (1, ["photo", "good.jpg"])
    assert "line 2" in err
    assert "torn.jpg" in err


def test_explain_draws_every_shot_even_a_repeated_or_blank_one(judge, board, tmp_path):
    Image.new("RGB", (20, 90)).save(board / "blank.png")
    judge(
        "photo,target\ngood.jpg,cat\nprès.jpg,cat\ngood.jpg,cat\nblank.png,cat\n",
        "--explain",
        tmp_path / "why",
    )
    drawings = {path.name: Image.open(path).tobytes() for path in sorted((tmp_path / "why").iterdir())}
    assert list(drawings) == ["0002-good.png", "0003-près.png", "0004-good.png", "0005-blank.png"]
    assert drawings["0002-good.png"] == drawings["0004-good.png"] != drawings["0003-près.png"]


def test_explain_says_so_if_it_cannot_make_its_folder(judge, board):
    status, _, err = judge("photo,target\ngood.jpg,cat\n", "--explain", board / "good.jpg")
    assert status == 1
    assert "Cannot make the folder" in err


def test_the_benchmark_scores_the_network_and_its_rivals_on_a_table_with_its_truth(board, capsys):
    table = board / "truth.csv"
    rows = "good.jpg,cat,accept,,0", "près.jpg,cat,reject,,", "good.jpg,cat,reject,mislabelled,"
    table.write_text("\n".join(["photo,target,expect,kind,angle_deg", *rows]), encoding="utf-8")
    options = ["--pack", str(board / "cat.gaze"), "--shots", str(table), "--rivals", "--json"]
    assert main(["bench", "matcher", *options]) == 0
    report = json.loads(capsys.readouterr().out)
    assert_keys_kept("gaze bench matcher --shots", report)
    assert report["speed"]["median_ratio"] == report["speed"]["median_ms"] / report["speed"]["orb_ms"]
    assert list(report["photos"]) == ["int8", "float", "edges"]
    for score in report["photos"].values():
        assert (score["good_accepted"], score["bad"], score["wrong"]) == (1, 2, {"mislabelled": 1})
        assert score["angle_error_deg"] < 1


def test_the_benchmark_runs_without_a_workstations_libraries_and_none_of_the_current_folder(board, tmp_path):
    (tmp_path / "device.py").write_text("raise SystemExit('a stranger')", encoding="utf-8")
    unit = (
        "import sys; sys.modules.update(dict.fromkeys(['studio', 'pillow_heif', 'reportlab', 'resvg_py']));"
        "import cli.commands.bench as command; command._TIMED_SHOTS = 3;"
        "from cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-P", "-c", unit, "bench", "matcher", "--pack", board / "cat.gaze"]
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    report = subprocess.check_output(command, cwd=tmp_path, env=plain, text=True)
    assert "3 good shots, 3 accepted" in report
    refused = subprocess.run([*command, "--shots", "any.csv"], capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "need a workstation" in refused.stderr
