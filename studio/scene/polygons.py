"""Convex polygons, as arrays with one corner a row."""

import math

import cv2
import numpy as np

from studio.scene.arrays import Floats, Pixels, unit

_SUBPIXEL_BITS = 4


def oblong(length_mm: float, width_mm: float) -> Floats:
    x, y = length_mm / 2, width_mm / 2
    return np.array([[-x, -y], [x, -y], [x, y], [-x, y]])


def regular(corners: int, radius_mm: float, turn_deg: float = 0.0) -> Floats:
    turns = np.linspace(0, math.tau, corners, endpoint=False) + math.radians(turn_deg)
    return np.column_stack([radius_mm * np.cos(turns), radius_mm * np.sin(turns)])


def hull(points: Floats) -> Floats:
    """The convex hull, anticlockwise when y is up."""
    return points[cv2.convexHull(points.astype(np.float32), returnPoints=False).ravel()]


def area(polygon: Floats) -> float:
    """Positive for a polygon that runs anticlockwise when y is up."""
    x, y = polygon.T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def sides(polygon: Floats) -> Floats:
    """Each side as a line (a, b, c), such that ax + by + c is the distance inside it."""
    along = unit(np.roll(polygon, -1, axis=0) - polygon) * np.sign(area(polygon))
    inward = np.column_stack([-along[:, 1], along[:, 0]])
    return np.column_stack([inward, -(inward * polygon).sum(axis=1)])


def clip(polygon: Floats, bounds: Floats) -> Floats:
    """The part of a polygon inside every one of `bounds`: lines in two dimensions, planes in three."""
    heights = polygon @ bounds[:, :-1].T + bounds[:, -1]
    if (heights <= 0).all(axis=0).any():
        return polygon[:0]
    for bound in bounds[(heights < 0).any(axis=0)]:
        height = (polygon @ bound[:-1] + bound[-1]).tolist()
        kept = []
        for index, corner in enumerate(polygon):
            before, here = height[index - 1], height[index]
            if before * here < 0:
                kept.append(corner + (polygon[index - 1] - corner) * (here / (here - before)))
            if here >= 0:
                kept.append(corner)
        if len(kept) < 3:
            return polygon[:0]
        polygon = np.array(kept)
    return polygon


def divide(first: Floats, second: Floats) -> tuple[Floats, float]:
    """The line that best parts two polygons, positive on the side of the first, and the gap across it."""
    lines = np.vstack([sides(first), -sides(second)])
    nearest_first = (first @ lines[:, :2].T).min(axis=0)
    nearest_second = (second @ lines[:, :2].T).max(axis=0)
    best = int(np.argmax(nearest_first - nearest_second))
    middle = (nearest_first[best] + nearest_second[best]) / 2
    return np.append(lines[best, :2], -middle), float(nearest_first[best] - nearest_second[best])


def transform(homography: Floats, points: Floats) -> Floats:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    flat: Floats = mapped[..., :2] / mapped[..., 2:]
    return flat


def fill(image: Pixels, polygon_px: Floats, colour: tuple[float, ...], *, smooth: bool = True) -> None:
    """OpenCV spreads a smooth edge about half a pixel outwards, so that neighbours leave no seam."""
    corners = np.rint(polygon_px * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    cv2.fillConvexPoly(image, corners, colour, cv2.LINE_AA if smooth else cv2.LINE_8, _SUBPIXEL_BITS)
