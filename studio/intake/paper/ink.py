"""What is ink on an evenly lit sheet. `flat` is the share of the light that each pixel gives back."""

import itertools

import cv2
import numpy as np

from studio.intake.paper.masks import SMALL_PX, Levels, disc, fitted, grown, resized, shrunk
from studio.scene.arrays import Pixels

_FAINT, _PLAIN = 0.045, 0.11  # Shares of the light that ink takes. Faint ink counts near plain ink.


def find_ink(flat: Levels, inside: Levels) -> Levels:
    pixel = max(inside.shape) / SMALL_PX
    taken = 1 - np.minimum.reduce(cv2.split(cv2.GaussianBlur(flat, (0, 0), 0.35 * pixel + 0.1)))
    middle, high = np.percentile(taken[inside][::7], [30, 50]) if inside.any() else (0, 0)
    faint = min(max(_FAINT, high + 7 * (high - middle)), 0.2)  # Clear of the paper's grain.
    marks = inside & (taken > faint)
    count, groups = cv2.connectedComponents(grown(marks, round(4 * pixel)).astype(np.uint8))
    area = np.bincount(groups[marks], minlength=count) / pixel**2
    plain = np.bincount(groups[marks & (taken > faint + _PLAIN - _FAINT)], minlength=count) / pixel**2
    kept = (plain > 2) | (area > 15)
    # What lies only along the sheet's edge is the table, a curled corner or a fingertip.
    inner = resized(shrunk(resized(inside, inside[::4, ::4]), round(0.02 * max(inside.shape))), inside)
    kept &= np.bincount(groups[marks & inner], minlength=count) > 0
    kept[0] = False
    return grown(_without_sheets_edge(groups * (kept[groups] & marks), flat), 3)


def _without_sheets_edge(groups: Levels, flat: Levels) -> Levels:
    """On a table as pale as the paper, its edge shows only as ruled grey lines, well clear of the drawing."""
    side = max(groups.shape)
    rows, columns = np.nonzero(groups)
    order = np.argsort(labels := groups[rows, columns])
    places = np.column_stack([columns, rows])[order].astype(np.int32)
    marks = np.split(places, np.flatnonzero(np.diff(labels[order])) + 1) if len(places) else []
    ruled = [
        np.ptp(flat[mark[:, 1], mark[:, 0]].mean(axis=0)) < 0.1 and _is_ruled(mark, side) for mark in marks
    ]
    ink: Levels = groups > 0
    if any(ruled) and not all(ruled):
        drawing = cv2.convexHull(
            np.vstack([mark for mark, edge in zip(marks, ruled, strict=True) if not edge])
        )
        for mark in itertools.compress(marks, ruled):
            if max(cv2.pointPolygonTest(drawing, each, True) for each in mark[::10].tolist()) < -0.02 * side:
                ink[mark[:, 1], mark[:, 0]] = False
    return ink


def _is_ruled(mark: Levels, side: int) -> bool:
    """A piece of one edge, or several edges with their corners."""
    short, long = sorted(cv2.boundingRect(mark)[2:])
    if long < 0.4 * side or short < 0.25 * long:
        return bool(
            long > 0.015 * side and short < 0.3 * long and min(cv2.minAreaRect(mark)[1]) < 0.006 * side
        )
    corners = cv2.approxPolyDP(cv2.convexHull(mark), 0.01 * side, closed=True)
    off = [abs(cv2.pointPolygonTest(corners, each, True)) for each in mark[::10].tolist()]
    return len(corners) <= 5 and max(off) < 0.012 * side


def hangs_together(ink: Levels) -> bool:
    """A drawing is mostly long marks. Gravel, craters and ripples are specks."""
    stats = cv2.connectedComponentsWithStats(grown(ink, 7).astype(np.uint8))[2][1:]
    lengths, areas = stats[:, 2:4].max(axis=1) / max(ink.shape), stats[:, cv2.CC_STAT_AREA]
    return bool(len(stats) and lengths.max() > 0.15 and areas[lengths > 0.08].sum() > 0.5 * areas.sum())


def has_strokes(taken: Levels, ink: Levels) -> bool:
    """Hatching or lone lines, which a photographed object has little of."""
    depth = fitted((255 * taken.max(axis=2)).astype(np.uint8), SMALL_PX // 2)
    area = resized(ink, depth)
    hatched = cv2.morphologyEx(depth, cv2.MORPH_TOPHAT, disc(7)).sum() / max(depth.sum(), 1)
    return bool(hatched > 0.3 or (area & ~grown(shrunk(area, 7), 11)).sum() > 0.015 * area.sum())


def as_picture(taken: Levels, ink: Levels) -> Pixels:
    """Closed shapes keep their white paper. A lone stroke darkens whatever it is printed on, as ink does."""
    strongest = np.maximum.reduce(cv2.split(taken))
    # Pencil is grey, and a camera adds haze: the darkest ink goes some of the way to black.
    gain = np.clip(0.8 / max(np.percentile(strongest[ink], 98), 0.1), 1, 1.6)
    outlines = cv2.findContours(ink.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    shapes = cv2.drawContours(np.zeros(ink.shape, np.uint8), outlines, -1, [1], cv2.FILLED)
    body = grown(shrunk(shapes, 13), 7)
    alpha = np.where(body, 1, np.clip(1.25 * (strongest * gain) ** 0.75, 0, 1))
    colours = 1 - gain * taken / np.where(body, 1, np.clip(gain * strongest, 1e-3, 1))[..., None]
    return np.asarray(255 * np.dstack([colours, alpha]).clip(0, 1), np.uint8)
