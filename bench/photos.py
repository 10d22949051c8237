"""Real shots, from a table that also has their truth: `expect`, and perhaps `kind` and `angle_deg`."""

from collections.abc import Iterator
from pathlib import Path

from bench.unit.samples import Sample
from formats.errors import GazeError
from formats.pack import Pack
from formats.phrase import english
from studio.intake import Row
from studio.judge import read_entries


def read_samples(pack: Pack, table: Path, hfov_deg: float | None) -> Iterator[Sample]:
    for entry in read_entries(pack, table, ("expect",), ("kind", "angle_deg")):
        row, expect = entry.row, entry.row["expect"].lower()
        if expect not in ("accept", "reject"):
            raise GazeError(f"{english(row.where)}: expect must be accept or reject, not {row['expect']!r}.")
        yield Sample(
            entry.frame(hfov_deg), entry.target_id, expect == "accept", row["kind"] or expect, _angle(row)
        )


def _angle(row: Row) -> float | None:
    if not row["angle_deg"]:
        return None
    try:
        if 0 <= (angle_deg := float(row["angle_deg"].replace(",", "."))) <= 180:
            return angle_deg
    except ValueError:
        pass
    raise GazeError(
        f"{english(row.where)}: angle_deg must be a number from 0 to 180, not {row['angle_deg']!r}."
    )
