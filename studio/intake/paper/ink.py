"""What is ink on an evenly lit sheet. `flat` is the share of the light that each pixel gives back."""

import itertools

import cv2
import numpy as np

from studio.intake.paper.masks import SMALL_PX, Levels, disc, fitted, grown, resized, shrunk
from studio.scene.arrays import Pixels

_FAINT, _PLAIN = 0.045, 0.11  # Shares of the light that ink takes. Faint ink counts near plain ink.
_STRAY_SHARE = 0.012  # Of the ink in the largest mark.
_STRONG = 0.62  # The share of the light that a drawing's firmest ink is made to take.
_DARK = 0.19  # The same in grey, in which yellow is faint however firm.
_LUMINANCE = (0.3, 0.59, 0.11)
_MOST_COATS = 4  # More would bring out the paper's grain.
_BOLD_SHARE = 1 / 90  # Of a drawing's length. A thinner line is lost among the confetti.


def find_ink(flat: Levels, inside: Levels, bare: Levels) -> Levels:
    """`inside` is the sheet, and `bare` some of its paper, whose grain is the measure of a mark."""
    pixel = max(inside.shape) / SMALL_PX
    taken = 1 - np.minimum.reduce(cv2.split(cv2.GaussianBlur(flat, (0, 0), 0.35 * pixel + 0.1)))
    low, middle = np.percentile(taken[bare][::7], [10, 50])
    faint = min(max(_FAINT, middle + 3.5 * (middle - low)), 0.2)
    marks = inside & (taken > faint)
    # A line that hugs the photo's edge is the page's own, even where the drawing touches it.
    inset = _depth_in(np.pad(inside, 1))[1:-1, 1:-1]
    marks &= _depth_in(~marks | (inset < 0.012)) < 0.06
    count, groups = cv2.connectedComponents(grown(marks, round(4 * pixel)).astype(np.uint8))
    area = np.bincount(groups[marks], minlength=count) / pixel**2
    plain = np.bincount(groups[marks & (taken > faint + _PLAIN - _FAINT)], minlength=count) / pixel**2
    kept = (plain > 2) | (area > 40)
    # What lies only along the sheet's edge is the table, a curled corner or a fingertip.
    kept &= np.bincount(groups[marks & (inset > 0.04)], minlength=count) > 0
    kept[0] = False
    return grown(_without_strays(_without_sheets_edge(groups * (kept[groups] & marks), flat), taken), 3)


def _depth_in(mask: Levels) -> Levels:
    """How far each pixel is from any that is not in it, as a share of the image's length."""
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3) / max(mask.shape)


def _without_strays(ink: Levels, taken: Levels) -> Levels:
    """A speck or a crease well away from the drawing would shrink it on the board."""
    count, groups = cv2.connectedComponents(grown(ink, round(0.02 * max(ink.shape))).astype(np.uint8))
    weights = np.bincount(groups[ink], taken[ink] ** 2, count)
    kept = weights > _STRAY_SHARE * weights.max()
    x, y, width, height = cv2.boundingRect(kept[groups].astype(np.uint8))
    kept[groups[y : y + height, x : x + width]] = True
    return ink & kept[groups]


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
    """Hatching or lone lines, which a photographed object has little of, or nothing wider than a pen."""
    depth = fitted((255 * np.clip(taken - 0.02, 0, 1) * ink).astype(np.uint8), SMALL_PX // 2)
    area = resized(ink, depth)
    hatched = cv2.morphologyEx(depth, cv2.MORPH_TOPHAT, disc(7)).sum() / max(depth.sum(), 1)
    in_lines = (area & ~grown(shrunk(area, 15), 21)).sum() / max(area.sum(), 1)
    in_patches = grown(shrunk(area, 27), 27).sum() / max(area.sum(), 1)
    return bool(hatched > 0.3 or in_lines > 0.015 or in_patches < 0.5)


def as_picture(flat: Levels, ink: Levels) -> Pixels:
    """RGBA, firm and bold enough for a board. Closed shapes keep their white paper."""
    length_px = max(cv2.boundingRect(ink.astype(np.uint8))[2:])
    taken = np.clip(1 - flat / 0.98, 0, 0.99) * ink[..., None]
    sample = taken[ink][::5]
    firmest, darkest = np.percentile([sample.max(axis=1), sample @ _LUMINANCE], 95, axis=1).clip(0.02, None)
    lacking_px = round(
        _BOLD_SHARE * length_px - _stroke_px(np.maximum.reduce(cv2.split(taken)) > firmest / 2)
    )
    if lacking_px > 0:
        taken, ink = cv2.dilate(taken, disc(lacking_px + 1)), grown(ink, lacking_px + 1)
    # As if the same pen had gone over it several times, which keeps its hue.
    wanted = max(np.log(1 - _STRONG) / np.log(1 - firmest), np.log(1 - _DARK) / np.log(1 - darkest))
    coats = float(np.clip(wanted, 1, _MOST_COATS))
    taken = 1 - cv2.pow(1 - taken, coats)
    strongest = np.maximum.reduce(cv2.split(taken))
    margin_px = round(0.01 * length_px) + 1  # Also the widest gap that leaves an outline closed.
    outlines = cv2.findContours(
        grown(ink, margin_px).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    shapes = cv2.drawContours(np.zeros(ink.shape, np.uint8), outlines, -1, [1], cv2.FILLED)
    # Outside them, faint ink tints whatever it is printed on. Mixed with white, it would leave a halo.
    body = grown(shrunk(shapes, 5 * margin_px), 2 * margin_px)
    alpha = np.where(body, 1, np.interp(strongest, (0, 0.3, 0.5), (0, 0.35, 1))).astype(np.float32)
    colours = 1 - taken / np.maximum(alpha, 1e-3)[..., None]
    return np.asarray(255 * np.dstack([colours, alpha]).clip(0, 1), np.uint8)


def _stroke_px(firm: Levels) -> float:
    """The width of its marks, were they all strokes of one pen."""
    edge = firm & ~shrunk(firm, 3)
    return float(2 * firm.sum() / max(edge.sum(), 1))
