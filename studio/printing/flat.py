"""Geometry on paper. A point is a complex number of millimetres: real to the right, imaginary down.

A turn is then a multiplication and a shift an addition. Outlines run anticlockwise as printed, so the
outward side of an edge is its direction times 1j.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from studio.scene.arrays import Floats

Points: TypeAlias = NDArray[np.complex128]

_TOUCHING_MM = 1e-3


@dataclass(frozen=True)
class Move:
    """A turn about the origin, then a shift."""

    turn: complex = 1
    shift: complex = 0

    @classmethod
    def taking(cls, edge: Points, onto: Points) -> "Move":
        """The move that lays one edge on another as long."""
        turn = direction(onto) / direction(edge)
        return cls(turn, complex(onto[0] - edge[0] * turn))

    def __call__(self, points: Points) -> Points:
        return points * self.turn + self.shift

    def back(self, points: Points) -> Points:
        return (points - self.shift) / self.turn


def points_of(xy: Floats) -> Points:
    return np.asarray(xy[:, 0] + 1j * xy[:, 1], complex)


def xy_of(points: Points) -> Floats:
    return np.column_stack([points.real, points.imag])


def direction(edge: Points) -> complex:
    return complex(edge[1] - edge[0]) / length(edge)


def length(edge: Points) -> float:
    return float(abs(edge[1] - edge[0]))


def edges(corners: Points) -> Points:
    """Each side of an outline, as a row of its two ends."""
    return np.column_stack([corners, np.roll(corners, -1)])


def corner_angles_deg(corners: Points) -> Floats:
    back, on = np.roll(corners, 1) - corners, np.roll(corners, -1) - corners
    return np.asarray(np.abs(np.angle(back / on, deg=True)))


def beside(edge: Points, depth_mm: float, start_deg: float = 90, end_deg: float = 90) -> Points:
    """A trapezium outside an edge, with these angles at its ends; shallower if its sides would meet.

    Its last side is the one on the edge.
    """
    start_run, end_run = 1 / np.tan(np.radians([start_deg, end_deg]))
    depth_mm = min(depth_mm, 0.9 * length(edge) / max(start_run + end_run, 1e-9))
    step = direction(edge) * depth_mm
    return np.array([edge[0], edge[0] + step * (1j + start_run), edge[1] + step * (1j - end_run), edge[1]])


def grown(corners: Points, margin_mm: float) -> Points:
    """A convex outline with each side moved out by the margin, and its corners cut off."""
    return np.concatenate([edge + direction(edge) * 1j * margin_mm for edge in edges(corners)])


def overlap(first: Points, second: Points) -> bool:
    """Whether two convex outlines share more than an edge: true unless a side of one keeps the other out."""
    for own, other in ((first, second), (second, first)):
        sides = np.roll(own, -1) - own
        heights = ((other - own[:, None]) * (np.abs(sides) / sides)[:, None]).imag
        if (heights.min(axis=1) > -_TOUCHING_MM).any():
            return False
    return True


def low_corner(points: Points) -> complex:
    return complex(points.real.min(), points.imag.min())


def extent(points: Points) -> complex:
    return complex(np.ptp(points.real), np.ptp(points.imag))


def outline(*corners: complex) -> Points:
    return np.array(corners, complex)


def rectangle(corner: complex, size: complex) -> Points:
    return corner + outline(size.imag * 1j, size, size.real, 0)
