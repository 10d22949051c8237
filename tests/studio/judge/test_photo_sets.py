"""Accuracy through `gaze enrol` and `gaze judge`, on photo sets that are kept beside the checkout."""

import csv
import io
import os
import statistics
from pathlib import Path

import pytest

from cli.main import main
from formats.pack import DEFAULT_PACK

PHOTOS = Path(os.environ.get("GAZE_PHOTOS") or Path(__file__).parents[4] / "shared" / "photos")
ENROLLED = [pytest.param(name, marks=pytest.mark.soak) for name in ("colour", "ink", "rough", "real")]
SETS = ("board-phone", "board-home", "board-dusk", "board-ring", *ENROLLED)


@pytest.mark.parametrize("name", SETS)
def test_good_shots_are_accepted_and_bad_ones_are_not(name, tmp_path, capsys):
    folder, pack = PHOTOS / name, tmp_path / "set.gaze"
    lens = [] if name in ("real", "board-phone") else ["--hfov", "62.2"]
    if not folder.is_dir():
        pytest.skip(f"there is no photo set at {folder}")
    if name.startswith("board-"):
        pack = DEFAULT_PACK
    else:
        assert main(["enrol", str(folder / "references"), "--out", str(pack), *lens]) == 0
    capsys.readouterr()
    assert main(["judge", str(pack), "--shots", str(folder / "truth.csv"), *lens]) == 0

    verdicts = {row["photo"]: row for row in csv.DictReader(io.StringIO(capsys.readouterr().out))}
    truth = list(csv.DictReader((folder / "truth.csv").read_text(encoding="utf-8").splitlines()))
    good, bad = ([row for row in truth if row["expect"] == expect] for expect in ("accept", "reject"))
    assert statistics.fmean(verdicts[row["photo"]]["verdict"] == "accept" for row in good) >= 0.98
    assert not [row["photo"] for row in bad if verdicts[row["photo"]]["verdict"] == "accept"]
    assert all(bool(row["reason"]) == (row["verdict"] == "reject") for row in verdicts.values())
    if lens:
        errors = [
            abs(float(verdicts[row["photo"]]["angle_deg"] or 90) - float(row["angle_deg"])) for row in good
        ]
        assert statistics.median(errors) <= 1
