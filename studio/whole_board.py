"""`gaze locate` and `gaze board check`: photos of a whole board in, places and faults out."""

import csv
import math
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import cv2

from device.gluing import Findings, Flaw, Mistake, Taken
from device.infer.board import BoardCheck, Locator
from formats.errors import GazeError
from formats.pack import Pack
from formats.phrase import english
from formats.spreadsheet import as_text
from studio.intake import read_photo
from studio.intake.files import visible_entries
from studio.intake.images import KINDS, SUFFIXES

COLUMNS = ("photo", "x_mm", "y_mm", "z_mm", "ms")
MAX_PHOTOS = 200


def locate_photos(pack: Pack, photos: Iterable[Path], out: TextIO) -> list[GazeError]:
    """Write a row a photo. One that cannot be read gets no row; its error is returned."""
    cv2.setNumThreads(1)
    locator, unreadable = Locator(pack), []
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for path in photos:
        try:
            frame = read_photo(path)
        except GazeError as error:
            unreadable.append(error)
            continue
        start_s = time.perf_counter()
        located = locator.locate(frame)
        ms = 1000 * (time.perf_counter() - start_s)
        eye = [f"{mm:.1f}" for mm in located.vantage.eye_mm] if located else ["", "", ""]
        writer.writerow([as_text(str(path)), *eye, f"{ms:.1f}"])
    return unreadable


def check_folder(pack: Pack, folder: Path) -> tuple[Findings, list[str]]:
    """With the findings comes a warning for each photo that was of no use."""
    photos = [path for path in visible_entries(folder) if path.suffix.lower() in SUFFIXES]
    if not photos:
        raise GazeError(f"{folder} has no photos. Put about eight there, each a {english(KINDS)} file.")
    if len(photos) > MAX_PHOTOS:
        raise GazeError(f"{folder} has {len(photos)} photos, too many: the limit is {MAX_PHOTOS}.")
    cv2.setNumThreads(1)
    check, warnings = BoardCheck(pack, Locator(pack)), []
    for path in photos:
        try:
            if check.add(read_photo(path)).taken is Taken.NO_BOARD:
                warnings.append(f"The board {pack.name!r} is not seen in {path}.")
        except GazeError as error:
            warnings.append(str(error))
    return check.findings(), warnings


def describe(pack: Pack, findings: Findings) -> str:
    lines = []
    for flaw in findings.faults:
        names = ", ".join(pack.targets[target].name for target in flaw.spoils)
        lines.append(f"{flaw.solid} is {flaw.fault}. {_remedy(flaw)} It spoils {names or 'no picture'}.")
    if findings.unseen:
        lines.append(
            f"Could not judge {', '.join(findings.unseen)}. "
            "Add photos from other sides, and see that each stands on its own letter."
        )
    return "\n".join(lines) or "The board is sound."


def _remedy(flaw: Flaw) -> str:
    if flaw.fault is Mistake.MISSING:
        return "Glue it on its letter."
    steps = []
    if flaw.turn_deg:
        sides = abs(flaw.turn_sides)
        amount = f"{sides} side{'s' * (sides > 1)}" if sides else f"{abs(flaw.turn_deg)} degrees"
        steps.append(
            f"turn it {amount} {'anticlockwise' if flaw.turn_deg > 0 else 'clockwise'}, seen from above"
        )
    if any(flaw.slide_mm):
        steps.append(f"move it {math.hypot(*flaw.slide_mm):.0f} mm, back on to its outline")
    return f"Lift it and {', and '.join(steps)}."
