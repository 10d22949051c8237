"""Taking out the printed lines of an exercise book's page."""

from typing import NamedTuple

import cv2
import numpy as np

from studio.intake.paper.masks import SMALL_PX, Levels, disc, grown, long_lines, resized

_THIN_PX = 7
_BAND_PX = 11  # A page is never quite flat.
_FEWEST = 4
_FAINTEST = 0.02  # Of the light.
_SEEN_SHARE = 0.6  # Of the way across the sheet. The drawing hides some of a line.
_DRAWN = 1.5  # A mark that is this much darker than the ruling was drawn.


class _Line(NamedTuple):
    pixels: Levels  # Their rows and their columns.
    reaches_both_edges: bool


def without_ruling(flat: Levels, on_sheet: Levels) -> Levels | None:
    """None if the paper is plain."""
    grey = cv2.resize(flat, on_sheet.shape[::-1], interpolation=cv2.INTER_AREA).mean(axis=2)
    pixel = max(flat.shape) / SMALL_PX
    families = []
    for across in (np.array([1, 0]), np.array([0, 1])):
        smooth = cv2.blur(grey, (1 + 6 * across).tolist())
        depth = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, _bar(across, _THIN_PX)) * on_sheet
        families.append((across, _ruled_lines(depth, on_sheet, across)))
    (rows, ruling), (columns, others) = sorted(families, key=lambda family: -len(family[1]))
    if len(ruling) < _FEWEST:
        return None
    # Across the ruling, a margin or a grid runs from edge to edge, and the wall of a house does not.
    for across, lines in (rows, ruling), (columns, [line for line in others if line.reaches_both_edges]):
        depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, _bar(across, _THIN_PX))
        deepest, usual = cv2.dilate(depth, _bar(across, _THIN_PX)), np.zeros_like(depth)
        for line in lines:  # Each is in its own focus.
            usual[line.pixels] = np.percentile(deepest[line.pixels], 70)
        usual = cv2.dilate(usual, disc(_BAND_PX))
        printed = (usual > 0) & ~grown((usual > 0) & (depth > _DRAWN * usual + _FAINTEST), 5)
        filled = cv2.morphologyEx(flat, cv2.MORPH_CLOSE, _bar(across, round(_THIN_PX * pixel) | 1))
        flat = np.where(resized(printed, flat)[..., None], filled, flat)
    return flat


def _ruled_lines(depth: Levels, on_sheet: Levels, across: Levels) -> list[_Line]:
    """Those that run most of the way across the sheet. Hatching has no gaps beside it."""
    ridges = (depth > _FAINTEST) & (depth == cv2.dilate(depth, _bar(across, _THIN_PX)))
    near, lines = cv2.dilate(depth, _bar(across, 5)), []
    beside = np.minimum(np.roll(near, 6 * across, (0, 1)), np.roll(near, -6 * across, (0, 1)))
    for a, b, c in long_lines(ridges, 0.15, 60):
        along = np.arange(-1.5 * SMALL_PX, 1.5 * SMALL_PX)
        places = np.column_stack([-a * along - b * c, b * along - a * c]).round().astype(int)
        places = places[((places >= 0) & (places < ridges.shape)).all(axis=1)]
        line = tuple(places[on_sheet[tuple(places.T)]].T)
        if abs(across @ (b, a)) > 0.65 and len(line[0]):
            stands_out = near[line] > max(_FAINTEST, 2 * np.median(beside[line]))
            if stands_out.mean() > _SEEN_SHARE:
                lines.append(_Line(line, min(stands_out[:30].mean(), stands_out[-30:].mean()) > 0.6))
    return lines


def _bar(direction: Levels, length_px: int) -> Levels:
    return np.ones(1 + (length_px - 1) * direction, np.uint8)
