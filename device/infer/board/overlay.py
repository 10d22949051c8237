"""A photo laid over the drawing of the board from a supposed vantage.

Where the two differ by a few pixels, that corrects the vantage. Where they do not agree at all, the vantage
is wrong, or the board is another.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from device.infer.board.model import Model, Rendering
from device.infer.board.vantage import PointPairs, Vantage, fit
from device.infer.network import Floats, Pixels
from device.infer.optics import Photo

SMALLEST_PX = 32
_FEWEST_PIXELS, _MOST_PIXELS = 30_000, 160_000
_MOST_ZOOM = 1.2
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_FAINT = 0.012  # Contrast below this, in log brightness, is mostly noise.
_PATCH = np.mgrid[-4:5, -4:5].reshape(2, 1, -1).astype(np.float32)
_ALIKE = 0.6
_FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.05)
_SPACING_MM = 14
_GLUED_MM = 2.5


class BoardCrop(NamedTuple):
    """The part of a photo that the board is in."""

    vantage: Vantage
    detail: Floats  # (height, width)
    px_per_mm: float  # At the middle of the board.


class Agreement(NamedTuple):
    """Of so many `marks` of the paint that should be in sight, so many were `found` in their places.

    `outer_share` is the share found of the half that lie farthest from the thick of those.
    """

    vantage: Vantage
    marks: int
    found: int = 0
    outer_share: float = 0.0

    @property
    def share(self) -> float:
        return self.found / max(self.marks, 1)


def detail(grey: Pixels) -> Floats:
    """The marks in an image, at about unit strength whatever the light, the ink and the ground."""
    marks = np.asarray(cv2.LUT(grey, _LOG), np.float32)  # In place from here on, for a unit's memory.
    cv2.GaussianBlur(marks, (5, 5), 0.8, marks)
    marks -= cv2.blur(marks, (5, 5))
    strength = np.asarray(cv2.sqrBoxFilter(marks, cv2.CV_32F, (11, 11)), np.float32)
    strength += _FAINT**2
    marks /= cv2.sqrt(strength, strength)
    return marks


def view_of(model: Model, photo: Photo, vantage: Vantage, px_per_mm: float) -> BoardCrop | None:
    """`photo` is grey, and the vantage is its own. The scale gives way to keep the view a useful size."""
    outline = vantage.project(model.corners_mm)
    low, high = np.maximum(outline.min(0), 0), np.minimum(outline.max(0), np.subtract(photo.size, 1))
    if (high - low).min() < SMALLEST_PX:
        return None
    mm_per_px = math.dist(vantage.eye_mm, (0, 0, model.side_mm / 10)) / vantage.focal_px
    least, most = np.sqrt(np.divide((_FEWEST_PIXELS, _MOST_PIXELS), (high - low).prod())).tolist()
    zoom = min(max(px_per_mm * mm_per_px, least), most, _MOST_ZOOM)
    width, height = ((high - low) * zoom).astype(int).tolist()
    if min(width, height) < SMALLEST_PX:
        return None
    source = photo.suited_to(zoom * photo.focal_px)
    warp = source.lens @ np.linalg.inv(photo.lens) @ [[1 / zoom, 0, low[0]], [0, 1 / zoom, low[1]], [0, 0, 1]]
    how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    pixels = cv2.warpAffine(source.pixels, warp[:2], (width, height), None, how, cv2.BORDER_REPLICATE)
    return BoardCrop(
        vantage.cropped(low, (width, height), zoom), detail(np.asarray(pixels)), zoom / mm_per_px
    )


def settle(model: Model, photo: Photo, vantage: Vantage, px_per_mm: float, marks: int) -> Agreement:
    """Follow up to so many marks from the drawing into the photo, and fit the vantage to them."""
    view = view_of(model, photo, vantage, px_per_mm)
    if view is None:
        return Agreement(vantage, 0)
    drawing = model.draw(view.vantage)
    starts = _marks(drawing, marks, _SPACING_MM * view.px_per_mm)
    if not len(starts):
        return Agreement(vantage, 0)
    drawn = detail(drawing.pixels)
    ends = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
        _bytes(drawn), _bytes(view.detail), starts, None, winSize=(12, 12), maxLevel=1, criteria=_FLOW_STOP
    )[0]
    alike = likeness(_patches(drawn, starts), _patches(view.detail, ends)) > _ALIKE
    if alike.sum() < 6:
        return Agreement(vantage, len(starts))
    pairs = PointPairs(model.points_mm(view.vantage, drawing.faces, starts[alike]), ends[alike])
    glued_px = _GLUED_MM * view.px_per_mm
    anchored = np.where(pairs.points_mm[:, 2] < 0.1, glued_px / 2.5, glued_px)  # The base is not glued.
    fitted = fit(view.vantage, pairs, (3 * glued_px, 1.5 * glued_px, anchored))
    found = alike.copy()
    found[alike] = pairs.misses_px(fitted) < 1.5 * glued_px
    if not found.any():
        return Agreement(vantage, len(starts))
    outer = np.argsort(np.hypot(*(starts - np.median(starts[found], 0)).T))[len(starts) // 2 :]
    settled = fitted.through(vantage, fitted.focal_px / view.vantage.focal_px)
    return Agreement(settled, len(starts), int(found.sum()), float(found[outer].mean()))


def likeness(first: Floats, second: Floats) -> Floats:
    """The correlation of details, along the last axis."""
    squares = np.einsum("...k,...k", first, first) * np.einsum("...k,...k", second, second)
    return np.asarray(np.einsum("...k,...k", first, second) / np.sqrt(squares + 1e-6))


def _marks(drawing: Rendering, count: int, spacing_px: float) -> Floats:
    """(n, 2): corners in the paint. Those of the card are no help, since other boards have the same."""
    corners = cv2.goodFeaturesToTrack(drawing.pixels, count, 0.02, spacing_px, mask=drawing.inland(3))
    return np.empty((0, 2), np.float32) if corners is None else np.asarray(corners[:, 0])


def _patches(field: Floats, places: Floats) -> Floats:
    x, y = places.T[..., None] + _PATCH
    return np.asarray(cv2.remap(field, x, y, cv2.INTER_LINEAR))


def _bytes(field: Floats) -> Pixels:
    return np.asarray(cv2.convertScaleAbs(field, alpha=36, beta=128))
