"""Where a sheet's edges are, if a photo shows any: straight steps, with no paper beyond them."""

import cv2
import numpy as np

from studio.intake.paper.masks import SMALL_PX, Levels, closed, grown, logs_of, long_lines
from studio.scene.arrays import Pixels

_STROKE_PX = 11  # What is narrower is no edge of the sheet.
_STEP = 0.1  # Between the logs of the paper's colour and the table's.
_SEEN_SHARE = 0.75  # Of a side. A thumb may hide the rest.
_MIN_SHEET_SHARE = 0.12  # Of the photo.
_USUAL_ASPECTS = (297 / 210, 210 / 297, 11 / 8.5, 8.5 / 11)
_FOCAL_SIDES = 0.8  # A phone's main camera, in lengths of the photo.


def find_sheet(small: Pixels) -> Levels:
    """The corners, (n, 2), of what the photo shows of it. In a close photo, they are the photo's own."""
    logs = logs_of(closed(small, _STROKE_PX))
    steps = cv2.Canny(np.clip(60 * (logs - 1.4), 0, 255).astype(np.uint8), 8, 16) > 0
    near_step = grown(steps, 7)
    height, width = steps.shape
    paper = np.percentile(logs[height // 5 : -height // 5 : 4, width // 5 : -width // 5 : 4], 90, axis=(0, 1))
    sides = [
        line for line in long_lines(steps, 0.15, 20) if _has_no_paper_beyond(line, logs, near_step, paper)
    ]
    frame = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    while True:
        corners = frame
        for side in sides:
            corners = _clipped(corners, side)
        seen = [_seen_share(side, corners, near_step) for side in sides]
        if min(seen, default=1) >= _SEEN_SHARE:
            return corners if cv2.contourArea(corners) > _MIN_SHEET_SHARE * steps.size else frame
        del sides[int(np.argmin(seen))]


def _has_no_paper_beyond(line: Levels, logs: Levels, near_step: Levels, paper: Levels) -> bool:
    """Beyond the straight wall of a painted house, there is paper again."""
    along = np.arange(-1.5 * SMALL_PX, 1.5 * SMALL_PX, 6)[:, None, None] * (line[1], -line[0])
    past = np.array([0, -6, *range(4, SMALL_PX // 2, 3)])[:, None] - line[2]
    x, y = np.moveaxis((along + past * line[:2]).round().astype(int), 2, 0)
    height, width = near_step.shape
    is_shown = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    x, y = x.clip(0, width - 1), y.clip(0, height - 1)
    crossings = is_shown[:, 0] & near_step[y[:, 0], x[:, 0]]
    colours, is_shown = logs[y, x][crossings], is_shown[crossings]
    from_inside, from_table = (np.abs(colours - colours[:, [place]]).max(axis=2) for place in (1, 2))
    is_paper = (from_inside < from_table) | (from_inside[:, [2]] < _STEP)
    unlike_paper = np.abs(colours - paper).max(axis=2)
    is_paper |= unlike_paper < np.maximum(_STEP, unlike_paper[:, [1]] - 2 * _STEP)
    return bool(is_paper[:, 2:][is_shown[:, 2:]].sum() < 0.25 * is_shown[:, 2:].sum())


def _clipped(corners: Levels, line: Levels) -> Levels:
    past = corners @ line[:2] + line[2]
    kept = []
    for here, there in zip(range(len(corners)), np.roll(range(len(corners)), -1), strict=True):
        if past[here] <= 0:
            kept.append(corners[here])
        if past[here] * past[there] < 0:
            share = past[here] / (past[here] - past[there])
            kept.append(corners[here] + share * (corners[there] - corners[here]))
    return np.array(kept, np.float32)


def _seen_share(line: Levels, corners: Levels, near_step: Levels) -> float:
    """How much of the side that `line` gives to `corners` is a step in the photo."""
    ends = corners[np.abs(corners @ line[:2] + line[2]) < 0.01]
    if len(ends) != 2:
        return 1  # Another line hides it, so far.
    x, y = np.linspace(ends[0], ends[1], 100).astype(int).clip(0, np.array(near_step.shape[::-1]) - 1).T
    return float(near_step[y, x].mean())


def straightened(pixels: Pixels, corners: Levels) -> Pixels:
    """As from straight above, if the whole sheet shows."""
    size = np.array(pixels.shape[1::-1])
    if len(corners) != 4 or not ((corners > 1) & (corners < size - 1)).all():
        return pixels
    corners = np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)  # Clockwise from the top left.
    aspect = _true_aspect(corners, size)
    width, height = (max(1, round(size.max() * min(1, share))) for share in (aspect, 1 / aspect))
    square = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    return cv2.warpPerspective(pixels, cv2.getPerspectiveTransform(corners, square), (width, height))


def _true_aspect(corners: Levels, size: Levels) -> float:
    """The sheet's width over its height. The lens is unknown, so A4 or Letter wins if either comes near."""
    # Along the rays through the corners, the depths at which these make a parallelogram.
    rays = np.column_stack([corners - size / 2, np.full(4, _FOCAL_SIDES * size.max())])
    points = rays[1:] * np.linalg.solve((rays[1:] * [[1], [-1], [1]]).T, rays[0])[:, None]
    height, width = np.linalg.norm(np.diff(points, axis=0), axis=1)
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    guesses = width / height, (top + bottom) / (left + right)
    miss, usual = min((abs(guess / usual - 1), usual) for guess in guesses for usual in _USUAL_ASPECTS)
    return float(usual if miss < 0.04 else guesses[0])
