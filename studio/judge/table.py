"""`gaze judge`: a table of photos in, a table of verdicts out."""

import csv
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import cv2

from device.bench.samples import Sample
from device.hardware import Frame
from device.infer.matcher import Examiner
from device.infer.network import Network
from formats.errors import GazeError
from formats.game import Strictness
from formats.pack import Pack
from formats.spreadsheet import as_text
from studio.explain import Explainer
from studio.intake import Row, find_target, read_photo, read_table

COLUMNS = ("photo", "target", "verdict", "reason", "angle_deg", "ms")


@dataclass(frozen=True, slots=True)
class _Entry:
    row: Row
    photo: Path
    target_id: str

    def frame(self, hfov_deg: float | None) -> Frame:
        try:
            photo = read_photo(self.photo, hfov_deg=hfov_deg)
        except GazeError as error:
            raise GazeError(f"{self.row.where}: {error}") from error
        return Frame(photo.pixels, photo.hfov_deg)


def judge_table(
    pack: Pack,
    table: Path,
    out: TextIO,
    *,
    hfov_deg: float | None = None,
    threads: int = 1,
    strictness: Strictness = Strictness.NORMAL,
    explain: Path | None = None,
) -> list[GazeError]:
    """Write a row a shot, as it is judged. A photo that cannot be read gets no row; its error is returned."""
    entries = _read_entries(pack, table)
    cv2.setNumThreads(threads)
    examiner = Examiner(pack, Network(threads))
    explainer = Explainer(pack, explain, strictness) if explain else None
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    unreadable = []
    for entry in entries:
        try:
            frame = entry.frame(hfov_deg)
        except GazeError as error:
            unreadable.append(error)
            continue
        reference = examiner.reference(entry.target_id)  # A unit does this when the picture is chosen.
        start_s = time.perf_counter()
        examination = examiner.examine(frame, entry.target_id, strictness)
        ms = 1000 * (time.perf_counter() - start_s)
        verdict = examination.verdict
        angle = "" if verdict.angle_deg is None else f"{verdict.angle_deg:.2f}"
        answer = "accept" if verdict.accepted else "reject", verdict.miss or "", angle, f"{ms:.1f}"
        writer.writerow([as_text(entry.row["photo"]), as_text(entry.row["target"]), *answer])
        if explainer:
            name = f"{entry.row.line:04}-{entry.photo.stem[:100]}"
            explainer.draw(name, frame.pixels, entry.target_id, reference, examination)
    return unreadable


def read_samples(pack: Pack, table: Path, hfov_deg: float | None) -> Iterator[Sample]:
    """The shots of a table that also has their truth: `expect`, and perhaps `kind` and `angle_deg`."""
    for entry in _read_entries(pack, table, ("expect",), ("kind", "angle_deg")):
        row, expect = entry.row, entry.row["expect"].lower()
        if expect not in ("accept", "reject"):
            raise GazeError(f"{row.where}: expect must be accept or reject, not {row['expect']!r}.")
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
    raise GazeError(f"{row.where}: angle_deg must be a number from 0 to 180, not {row['angle_deg']!r}.")


def _read_entries(
    pack: Pack, table: Path, required: tuple[str, ...] = (), optional: tuple[str, ...] = ()
) -> list[_Entry]:
    """The whole table is checked before any shot is judged."""
    entries = []
    for row in read_table(table, ("photo", "target", *required), optional):
        try:
            target_id = find_target(pack, row["target"])
        except GazeError as error:
            raise GazeError(f"{row.where}: {error}") from error
        entries.append(_Entry(row, row.file("photo"), target_id))
    return entries
