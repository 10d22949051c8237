"""Accuracy through `gaze enrol` and `gaze judge`, on the photos in samples/.

If GAZE_PHOTOS names a folder of further sets, those are judged too.
"""

import csv
import io
import os
import statistics
from pathlib import Path

import pytest

from cli.main import main
from formats.boards import BUILT_IN
from formats.pack import DEFAULT_PACK

SETS = [Path(__file__).with_name("samples") / f"board-{name}" for name in ("phone", "home", "dusk", "ring")]
if more := os.environ.get("GAZE_PHOTOS"):
    SETS += [Path(more) / folder.name for folder in SETS]
    SETS += [
        pytest.param(Path(more) / name, marks=pytest.mark.soak)
        for name in ("quick-grey", "colour", "ink", "rough", "real")
    ]


@pytest.mark.parametrize("folder", SETS, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_good_shots_are_accepted_and_bad_ones_are_not(folder, tmp_path, capsys):
    name, pack = folder.name, tmp_path / "set.gaze"
    lens = [] if name in ("real", "board-phone") else ["--hfov", "62.2"]
    if name.startswith("board-"):
        pack = DEFAULT_PACK
    elif name.startswith("quick-"):
        pack = BUILT_IN["quick"]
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
