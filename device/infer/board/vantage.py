"""A camera in the board's frame, and how to fit one to points that it sees.

Lengths are millimetres, the origin is the centre of the base, and z is up.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from device.infer.network import Floats

NEAREST_MM = 10.0
_FOCAL_DOUBT = 0.5  # The standard deviation of its log. Even a recorded one is wrong for a cropped photo.


@dataclass(frozen=True, eq=False)
class Vantage:
    """A pinhole camera, and the width and height of its image."""

    eye_mm: Floats  # (3,)
    axes: Floats  # (3, 3): its right, down and ahead, as rows.
    lens: Floats  # (3, 3), with pixel centres at whole numbers.
    size: tuple[int, int]

    @classmethod
    def level(
        cls, eye_mm: ArrayLike, look_at_mm: ArrayLike, lens: Floats, size: tuple[int, int]
    ) -> "Vantage":
        ahead = np.subtract(look_at_mm, eye_mm)
        bearing = math.atan2(ahead[1], ahead[0])
        right = np.array([math.sin(bearing), -math.cos(bearing), 0])
        ahead = ahead / max(math.hypot(*ahead), 1e-9)
        return cls(np.array(eye_mm, float), np.array([right, np.cross(ahead, right), ahead]), lens, size)

    @property
    def focal_px(self) -> float:
        return float(self.lens[0, 0])

    @property
    def bearing_deg(self) -> float:
        """Where it stands round the board: anticlockwise from the x axis, seen from above."""
        return math.degrees(math.atan2(self.eye_mm[1], self.eye_mm[0]))

    def angle_deg(self, eye_mm: ArrayLike) -> float:
        """Between this eye and another, as seen from the centre of the base."""
        other = np.asarray(eye_mm, float)
        return math.degrees(math.atan2(math.hypot(*np.cross(self.eye_mm, other)), self.eye_mm @ other))

    @cached_property
    def matrix(self) -> Floats:
        """(3, 3): from an offset from the eye to a pixel's (x, y, 1) times its depth."""
        return self.lens @ self.axes

    def project(self, points_mm: Floats) -> Floats:
        """(n, 3) to pixels (n, 2). What is behind the camera lands far outside the image."""
        seen = (points_mm - self.eye_mm) @ self.matrix.T
        return np.asarray(seen[:, :2] / np.maximum(seen[:, 2:], 1e-3))

    def rays(self, places: Floats) -> Floats:
        """Pixels (n, 2) to directions (n, 3), each of unit depth."""
        back = np.linalg.inv(self.matrix)
        return np.asarray(places @ back[:, :2].T + back[:, 2])

    def cropped(self, corner_px: ArrayLike, size: tuple[int, int], zoom: float = 1.0) -> "Vantage":
        """With an image of `size` that begins at this pixel, enlarged by `zoom`."""
        x, y = -zoom * np.asarray(corner_px)
        return replace(self, lens=np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]]) @ self.lens, size=size)

    def through(self, other: "Vantage", zoom: float) -> "Vantage":
        """In this place, with the other's image and `zoom` times its focal length."""
        return Vantage(self.eye_mm, self.axes, _zoomed(other.lens, zoom), other.size)


class PointPairs(NamedTuple):
    """Points of the board, and where an image shows them."""

    points_mm: Floats  # (n, 3)
    places: Floats  # (n, 2), in pixels.

    def misses_px(self, vantage: Vantage) -> Floats:
        """(n,): how far from its place the camera would show each point."""
        return np.asarray(np.hypot(*(vantage.project(self.points_mm) - self.places).T))


def fit(start: Vantage, pairs: PointPairs, slack_px: Iterable[float | Floats]) -> Vantage:
    """Gauss-Newton on place, turn and focal length, with one step for each `slack_px`.

    A pair that misses by much more than the slack, which may be its own, hardly counts.
    """
    axes, log_zoom = start.axes, 0.0
    offset = -axes @ start.eye_mm
    wanted = (pairs.places - start.lens[:2, 2]).T / start.focal_px
    slopes = np.zeros((7, 2, len(pairs.places)))  # By turn, shift and log zoom.
    for slack in slack_px:
        a, b, c = turned = axes @ pairs.points_mm.T
        seen = turned + offset[:, None]
        depth = np.maximum(seen[2], NEAREST_MM)
        x, y = seen[:2] / depth
        zoom = math.exp(log_zoom)
        slopes[:, 0] = -x * b, c + x * a, -b, depth / depth, 0 * x, -x, x * depth
        slopes[:, 1] = -c - y * b, y * a, a, 0 * x, depth / depth, -y, y * depth
        misses = (wanted - zoom * seen[:2] / depth) * (start.focal_px / slack)
        weights = 1 / (1 + (misses**2).sum(0))
        rows = (slopes * (weights * zoom * start.focal_px / slack / depth)).reshape(7, -1)
        normal, pull = rows @ rows.T + 1e-6 * np.eye(7), rows @ (misses * weights).ravel()
        normal[6, 6] += _FOCAL_DOUBT**-2
        pull[6] -= log_zoom * _FOCAL_DOUBT**-2
        step = np.linalg.solve(normal, pull)
        axes, offset = cv2.Rodrigues(step[:3])[0] @ axes, offset + step[3:6]
        log_zoom += math.log1p(min(max(step[6], -0.5), 1))  # In step with the distance.
    return Vantage(-offset @ axes, axes, _zoomed(start.lens, math.exp(log_zoom)), start.size)


def _zoomed(lens: Floats, zoom: float) -> Floats:
    return np.asarray(lens * (zoom, zoom, 1))
