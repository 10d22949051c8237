"""Where the sheet is in a photo, and how it is lit."""

import cv2
import numpy as np

from studio.intake.paper.masks import SMALL_PX, Levels, disc, grown, hull_of, shrunk
from studio.scene.arrays import Pixels

STROKE_PX = 11  # A mark that is narrower is a stroke, whatever its colour.
_SHARP = 0.011  # The slope of log brightness, a pixel, that a further blur takes from an edge.
_SAME_TINT = 0.17  # Between logs of channel ratios. A shadow is bluer than lit paper by less.
_MIN_SHEET_SHARE = 0.15  # Of the photo.
_USUAL_ASPECTS = (297 / 210, 210 / 297, 11 / 8.5, 8.5 / 11)
_FOCAL_SIDES = 0.8  # A phone's main camera, in lengths of the photo.


def find_sheet(small: Pixels) -> tuple[Levels, Levels] | None:
    """Its convex outline and a stretch of its bare paper, if there is such a thing with straight edges."""
    logs = logs_of(small)
    _, patches, stats, _ = cv2.connectedComponentsWithStats(calm_in(logs).astype(np.uint8), connectivity=4)
    large = [patches == patch for patch in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:5]]
    colours = [np.median(logs[patch][::5], axis=0) for patch in large]
    papers = [
        number
        for number, (red, green, blue) in enumerate(colours)
        if green > np.log(85) and -0.3 < red - blue < 0.6 and abs((red + blue) / 2 - green) < 0.09
        if cv2.contourArea(hull_of(large[number])) > _MIN_SHEET_SHARE * patches.size
    ]
    if not papers:
        return None
    # A pale table lies round the sheet, so of two candidates the inner one is the paper.
    rows, columns = (slice(side // 4, -side // 4) for side in patches.shape)
    main = max(papers, key=lambda number: large[number][rows, columns].sum())
    bare = large[main]
    _, strokes = cv2.connectedComponents(marks_in(small, logs).astype(np.uint8))
    for patch, colour in zip(large, colours, strict=True):
        if np.ptp(colour - colours[main]) < _SAME_TINT and _is_other_light(patch, bare, strokes):
            bare = bare | patch | (grown(bare, STROKE_PX) & grown(patch, STROKE_PX))
    hull = hull_of(bare)
    outlines = cv2.findContours(bare.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    corners = cv2.approxPolyDP(hull, 0.012 * SMALL_PX, closed=True)
    is_straight = len(corners) <= 7 and max(map(cv2.contourArea, outlines)) > 0.6 * cv2.contourArea(hull)
    return (hull, bare) if is_straight else None


def _is_other_light(patch: Levels, bare: Levels, strokes: Levels) -> bool:
    """Paper beyond a hard shadow's edge bites into the outline of the rest, or shares a stroke with it."""
    within, round_patch = (
        cv2.fillConvexPoly(np.zeros(bare.shape, np.uint8), hull_of(each), [1]) > 0 for each in (bare, patch)
    )
    if round_patch[bare].mean() > 0.9 or not (patch & ~shrunk(within, STROKE_PX)).any():
        return False  # It is the table round the sheet, or a part of the drawing.
    here, there = (
        np.bincount(strokes[shrunk(each, 9)], minlength=strokes.max() + 1) for each in (patch, bare)
    )
    return bool(within[patch].mean() > 0.3 or (np.minimum(here, there)[1:] > 20).any())


def straightened(photo: Pixels, hull: Levels, seed: Levels) -> tuple[Pixels, Levels, Levels]:
    """The photo as from straight above, where the sheet is in its small copy, and `seed` there."""
    corners = cv2.approxPolyDP(hull, 0.03 * SMALL_PX, closed=True)[:, 0].astype(np.float32)
    size = np.array(seed.shape[::-1])
    on_sheet = cv2.fillConvexPoly(np.zeros(seed.shape, np.uint8), hull, [1])
    if len(corners) == 4 and ((corners > 1) & (corners < size - 2)).all():
        corners = np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)  # Clockwise from the top left.
        aspect = _true_aspect(corners, size)
        width, height = (max(1, round(SMALL_PX * min(1, share))) for share in (aspect, 1 / aspect))
        square = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
        on_sheet, seed = (
            cv2.warpPerspective(mask, cv2.getPerspectiveTransform(corners, square), (width, height))
            for mask in (on_sheet, seed.astype(np.uint8))
        )
        scale = max(photo.shape) / size.max()
        to_flat = cv2.getPerspectiveTransform(corners * np.float32(scale), square * np.float32(scale))
        photo = cv2.warpPerspective(photo, to_flat, (round(width * scale), round(height * scale)))
    return photo, ~grown(on_sheet == 0, 5), seed > 0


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


def light_on(small: Pixels, on_sheet: Levels, seed: Levels) -> Levels:
    """The colour that bare paper has, or would have, at each place."""
    logs = logs_of(small)
    tint = logs - logs.mean(axis=2, keepdims=True)
    seed = seed & (np.ptp(tint - np.median(tint[seed], axis=0), axis=2) < _SAME_TINT)
    level = cv2.blur(small.astype(np.float32), (3, 3)) + 4
    unmarked = ~grown(marks_in(small, logs), 5) & on_sheet
    # Paper that the drawing encloses is as bright as the paper outside leads one to expect.
    against = logs - _spread(logs, seed)
    enclosed = calm_in(logs) & (against.min(axis=2) > -0.08) & (np.ptp(against, axis=2) < 0.06)
    light = np.maximum(_spread(level, (seed | enclosed) & unmarked) - 4, 8)
    # The dark side of a hard shadow's edge must not pass for a stroke.
    return cv2.min(light, 1.03 * cv2.erode(light, disc(7)))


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


def logs_of(small: Pixels) -> Levels:
    """The log of each channel, with the strokes taken out."""
    unmarked = cv2.morphologyEx(cv2.blur(small, (3, 3)), cv2.MORPH_CLOSE, disc(STROKE_PX))
    return np.log(unmarked.astype(np.float32) + 4)


def calm_in(logs: Levels) -> Levels:
    def slope(blur_px: float) -> Levels:
        smooth = cv2.GaussianBlur(logs, (0, 0), blur_px)
        across, down = (cv2.Sobel(smooth, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        return np.maximum.reduce(cv2.split(cv2.magnitude(across, down)))

    fine = slope(0.6)
    sharp = (fine - slope(3) > _SHARP) | (fine > 0.09)
    return ~grown(sharp, 3)


def marks_in(small: Pixels, logs: Levels) -> Levels:
    return (np.log(cv2.blur(small.astype(np.float32), (3, 3)) + 4) - logs).min(axis=2) < -0.09
