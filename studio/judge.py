"""`gaze judge`: a table of photos in, a table of verdicts out."""

import csv
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import cv2

from device.hardware import Frame
from device.infer import Matcher
from device.infer.network import Network
from formats.errors import GazeError
from formats.game import Strictness
from formats.pack import MAX_TARGETS, Pack
from formats.phrase import english
from formats.spreadsheet import as_text
from studio.explain import Explainer
from studio.intake import Row, find_target, read_photo, read_table

COLUMNS = ("photo", "target", "verdict", "reason", "angle_deg", "ms")


@dataclass(frozen=True, slots=True)
class Entry:
    row: Row
    photo: Path
    target_id: str

    def frame(self, hfov_deg: float | None) -> Frame:
        try:
            return read_photo(self.photo, hfov_deg=hfov_deg)
        except GazeError as error:
            raise GazeError(f"{english(self.row.where)}: {error}") from error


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
    entries = read_entries(pack, table)
    cv2.setNumThreads(threads)
    matcher = Matcher(pack, describer=Network(threads), keep=MAX_TARGETS)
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
        matcher.prepare(entry.target_id)  # A unit does this when the picture is chosen.
        start_s = time.perf_counter()
        examination = matcher.examine(frame, entry.target_id, strictness)
        ms = 1000 * (time.perf_counter() - start_s)
        verdict = examination.verdict
        angle = "" if verdict.angle_deg is None else f"{verdict.angle_deg:.2f}"
        answer = "accept" if verdict.accepted else "reject", verdict.miss or "", angle, f"{ms:.1f}"
        writer.writerow([as_text(entry.row["photo"]), as_text(entry.row["target"]), *answer])
        if explainer:
            name = f"{entry.row.line:04}-{entry.photo.stem[:100]}"
            explainer.draw(name, frame.pixels, entry.target_id, examination)
    return unreadable


def read_entries(
    pack: Pack, table: Path, required: tuple[str, ...] = (), optional: tuple[str, ...] = ()
) -> list[Entry]:
    """The whole table is checked before any shot is judged."""
    entries = []
    for row in read_table(table, ("photo", "target", *required), optional):
        try:
            target_id = find_target(pack, row["target"])
        except GazeError as error:
            raise GazeError(f"{english(row.where)}: {error}") from error
        entries.append(Entry(row, row.file("photo"), target_id))
    return entries
