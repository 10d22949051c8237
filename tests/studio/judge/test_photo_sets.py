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
RENDERED = (["--hfov", "62.2"], 0.98, 0.01)
SETS = {"colour": RENDERED, "ink": RENDERED, "rough": RENDERED, "real": ([], 0.94, 0.02)}
SETS |= {f"board-{name}": (RENDERED[0], 0.98, 0) for name in ("home", "dusk", "ring")}
SETS["board-phone"] = ([], 0.98, 0)


@pytest.mark.parametrize("name", SETS)
def test_good_shots_are_accepted_and_bad_ones_are_not(name, tmp_path, capsys):
    folder, pack, (lens, least_good, most_bad) = PHOTOS / name, tmp_path / "set.gaze", SETS[name]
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
    assert statistics.fmean(verdicts[row["photo"]]["verdict"] == "accept" for row in good) >= least_good
    assert statistics.fmean(verdicts[row["photo"]]["verdict"] == "accept" for row in bad) <= most_bad
    assert all(bool(row["reason"]) == (row["verdict"] == "reject") for row in verdicts.values())
    if lens:
        errors = [
            abs(float(verdicts[row["photo"]]["angle_deg"] or 90) - float(row["angle_deg"])) for row in good
        ]
        assert statistics.median(errors) <= 1
