"""How a sheet is lit. A shadow comes in from the side and keeps the paper's tint. Ink seldom does both."""

import cv2
import numpy as np

from studio.intake.paper.masks import Levels, closed, disc, grown, logs_of, resized, shrunk
from studio.scene.arrays import Pixels

_WIDEST_STROKE_PX = 37  # A felt-tip, from close by.
# These are differences of logs, so nearly shares of the light.
_MARKED, _COLOURED = 0.06, 0.022
_SAME_TINT = 0.033
_DEEPEST_SHADOW = 1.3
_STEEPEST_DOME = 0.5
_TINT_IN_SHADOW = np.array([0.3, 0.08], np.float32)  # The most that it shifts, for its depth.
_TINTS = np.array([[0.7, -0.5], [0, 1], [-0.7, -0.5]], np.float32)  # Warmth and greenness, from RGB.
_GREY = np.full((1, 3), 1 / 3, np.float32)


def light_on(small: Pixels, on_sheet: Levels) -> tuple[Levels, Levels]:
    """The colour that bare paper has, or would have, at each place; and where it is bare."""
    logs = logs_of(small)
    bare = _has_papers_tint(logs, on_sheet) & _is_alike(logs, _without_marks(logs, on_sheet))
    bare = on_sheet & ~grown(on_sheet & ~bare, 5)
    # Paper that the drawing encloses is as bright as the paper outside leads one to expect.
    for _ in range(2):
        bare |= shrunk(_is_alike(logs, _spread(logs, bare)) & on_sheet, 9)
    dome = _dome(logs, bare)
    light = np.maximum(np.exp(_spread(logs - dome, bare) + dome) - 4, 8)
    # The dark side of a hard shadow's edge must not pass for a stroke.
    return cv2.min(light, 1.03 * cv2.erode(light, disc(7))), bare


def _is_alike(logs: Levels, paper: Levels) -> Levels:
    against = logs - paper
    shift = np.abs(cv2.blur(cv2.transform(against, _TINTS.T), (7, 7)))
    return (cv2.transform(against, _GREY) > -_MARKED) & (np.maximum(*cv2.split(shift)) < _COLOURED)


def _has_papers_tint(logs: Levels, on_sheet: Levels) -> Levels:
    """Ink only darkens, so the margin's brightest part is paper. Its tint may drift across the sheet."""
    level, tints = cv2.transform(logs, _GREY), cv2.transform(cv2.blur(logs, (3, 3)), _TINTS.T)
    weakest = np.minimum.reduce(cv2.split(logs))
    margin = on_sheet & ~shrunk(on_sheet, 31)
    paper = margin & (weakest >= np.percentile(weakest[margin], 60))
    depth = np.clip(np.median(level[paper]) - level, 0, None)
    allowed = _SAME_TINT + depth[..., None] * _TINT_IN_SHADOW
    places = np.dstack([*np.indices(level.shape) / max(level.shape) - 0.5, np.ones(level.shape)]).astype(
        np.float32
    )
    expected = np.median(tints[paper], axis=0)
    for _ in range(3):
        alike = (
            on_sheet
            & (np.maximum(*cv2.split(np.abs(tints - expected) - allowed)) < 0)
            & (depth < _DEEPEST_SHADOW)
        )
        sample = (alike | paper)[::4, ::4]
        plane = np.linalg.lstsq(places[::4, ::4][sample], tints[::4, ::4][sample], rcond=0.05)[0]
        expected = cv2.transform(places, plane.T)
    return alike


def _without_marks(logs: Levels, on_sheet: Levels) -> Levels:
    """With every narrow valley filled, and every hollow that does not drain to the sheet's edge."""
    half = cv2.resize(_spread(logs, on_sheet), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    floor = closed(half, _WIDEST_STROKE_PX // 2)
    filled = np.where(shrunk(resized(on_sheet, half), 5)[..., None], floor.max(), floor)
    while ((drained := np.maximum(cv2.erode(filled, np.ones((5, 5), np.uint8)), floor)) < filled).any():
        filled = drained
    return cv2.resize(filled, on_sheet.shape[::-1])


def _dome(logs: Levels, bare: Levels) -> Levels:
    """A lens darkens the corners, so the paper under wide colouring is brighter than that round it."""
    y, x = np.indices(bare.shape, np.float32) / max(bare.shape)
    terms, sample = np.dstack([x**2 + y**2, x, y, np.ones_like(x)]), bare[::4, ::4]
    curve = np.linalg.lstsq(terms[::4, ::4][sample], logs[::4, ::4, 1][sample], rcond=None)[0][0]
    return np.clip(curve, -_STEEPEST_DOME, 0) * ((x - x.mean()) ** 2 + (y - y.mean()) ** 2)[..., None]


def _spread(values: Levels, known: Levels) -> Levels:
    """Smoothed where they are known, and carried smoothly over the rest."""
    weight: Levels = np.repeat(known[..., None], 3, axis=2).astype(np.float32)
    pyramid = [(cv2.blur(values * weight, (5, 5)), cv2.blur(weight, (5, 5)))]
    while min(pyramid[-1][1].shape[:2]) > 2:
        pyramid.append((cv2.pyrDown(pyramid[-1][0]), cv2.pyrDown(pyramid[-1][1])))
    spread: Levels = pyramid[-1][0] / (pyramid[-1][1] + 1e-9)
    for total, weight in reversed(pyramid):
        spread = (total + 0.1 * cv2.resize(spread, total.shape[1::-1])) / (weight + 0.1)
    return spread
