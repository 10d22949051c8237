"""Lifting a drawing off the paper in a phone's photo.

Whatever lies beyond the sheet's edges is cut away. Bare paper tells how each part is lit, and dividing by
that leaves ink on white, from which any ruling is taken out. Sizes in pixels are those of the small copy in
which all this is looked for.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from studio.intake.paper.ink import as_picture, find_ink, hangs_together, has_strokes
from studio.intake.paper.light import light_on
from studio.intake.paper.masks import SMALL_PX, Levels, fitted, grown, resized, shrunk
from studio.intake.paper.ruling import without_ruling
from studio.intake.paper.sheet import find_sheet
from studio.scene.arrays import Pixels

# Shares of the sheet, or of its rim.
_SOME_BARE, _MOSTLY_BARE = 0.2, 0.4
_COVERED_RIM, _INKED_RIM, _DARK_RIM = 0.3, 0.15, 0.1
_GLINTING = 0.06
_WHITER, _WHITE_SHARE = 1.1, 0.05  # Than the paper; and of what lies in or beside the ink.
_SHADOW = 0.3  # The log of the most light on the ink over the least.


@dataclass(frozen=True, eq=False)
class Lifted:
    pixels: Pixels  # (height, width, 4), in the photo's frame.
    evenly_lit: Pixels  # (height, width, 3), with nothing taken out.
    ink: Levels  # (height, width), bool.
    corners: Levels  # (n, 2), the sheet's, in pixels.
    is_on_paper: bool  # And not, say, a town under a grey sky.
    is_mostly_bare: bool
    has_strokes: bool
    is_doubtful: bool  # Something may have been lost, or kept by mistake.


def lift(photo: Pixels) -> Lifted | None:
    """None if there is no paper with anything on it."""
    small = fitted(photo, SMALL_PX)
    if min(small.shape[:2]) < SMALL_PX / 12:
        return None
    corners = find_sheet(small)
    sheet = cv2.fillConvexPoly(np.zeros(small.shape[:2], np.uint8), corners.round().astype(np.int32), [1])
    on_sheet = ~grown(sheet == 0, 9)
    light, bare = light_on(small, on_sheet)
    if bare.sum() < _SOME_BARE * on_sheet.sum() or not _is_white(np.percentile(light[bare][::9], 70, axis=0)):
        return None
    lit = cv2.divide(photo.astype(np.float32), cv2.resize(light, photo.shape[1::-1]))
    unruled = without_ruling(lit, on_sheet)
    flat = lit if unruled is None else unruled
    ink = find_ink(flat, resized(on_sheet, photo), resized(bare, photo))
    if not hangs_together(inked := resized(ink, small)):
        return None

    channels = cv2.split(cv2.resize(flat, small.shape[1::-1], interpolation=cv2.INTER_AREA))
    brightest, dimmest = np.maximum.reduce(channels), np.minimum.reduce(channels)
    solid = grown(shrunk(inked & (dimmest < 0.85), 9), 9)
    rim = on_sheet & ~shrunk(on_sheet, 13)
    is_on_paper = (
        solid[rim].mean() < 2 * _COVERED_RIM
        and (solid & (brightest < 0.45))[rim].mean() < _DARK_RIM
        and (np.mean(channels, axis=0)[on_sheet] > 1.08).mean() < _GLINTING
    )
    is_shadowed = solid.any() and np.ptp(np.log(np.percentile(light[solid, 1], [3, 97]))) > _SHADOW
    # White chalk, or the white part of a thing on a grey table, would go with the paper.
    has_white = (np.mean(channels, axis=0)[grown(inked, 15)] > _WHITER).mean() > _WHITE_SHARE
    is_cut_off = inked[rim].mean() > _INKED_RIM or _has_scraps(inked, rim)
    is_doubtful = unruled is not None or is_shadowed or has_white or is_cut_off
    return Lifted(
        as_picture(flat, ink),
        cv2.convertScaleAbs(lit, alpha=255),
        ink,
        corners * max(photo.shape) / SMALL_PX,
        bool(is_on_paper),
        bool(bare[on_sheet].mean() > _MOSTLY_BARE and solid[rim].mean() < _COVERED_RIM),
        has_strokes(1 - dimmest, inked),
        bool(is_doubtful),
    )


def _is_white(paper: Levels) -> bool:
    """As white or buff paper looks, by daylight or under a lamp."""
    red, green, blue = np.log(paper)
    return bool(paper[1] > 70 and -0.3 < red - blue < 0.6 and abs((red + blue) / 2 - green) < 0.09)


def _has_scraps(ink: Levels, rim: Levels) -> bool:
    """A small mark by itself at the edge may be a sun, or a thumb, or a piece of the next drawing."""
    count, groups = cv2.connectedComponents(grown(ink, 9).astype(np.uint8))
    areas = np.bincount(groups[ink], minlength=count)
    return bool((areas[np.unique(groups[ink & rim])] < 0.15 * areas.max()).any())
