"""The kinds of solid that a board is made of, each easy to fold and glue: few faces, and none tiny."""

import math

import numpy as np

from studio.scene import Solid
from studio.scene.arrays import Floats
from studio.scene.polygons import oblong

_UNNAMED = ""


def pyramid(plan: Floats, height_mm: float, apex_mm: tuple[float, float] = (0, 0)) -> Solid:
    count = len(plan)
    vertices = np.vstack([_ring(plan, 0), (*apex_mm, height_mm)])
    return Solid(_UNNAMED, vertices, tuple((n, (n + 1) % count, count) for n in range(count)))


def stump(plan: Floats, height_mm: float, taper: float, slope_deg: float) -> Solid:
    """A column whose top, `taper` times as wide as its foot, is cut off to slope down along x."""
    count, slope = len(plan), math.tan(math.radians(slope_deg))
    # Each upright edge rises until it meets the plane z = height - slope * x.
    rise = (height_mm - slope * plan[:, 0]) / (height_mm + slope * plan[:, 0] * (taper - 1))
    top = np.column_stack([plan * (1 + rise * (taper - 1))[:, None], rise * height_mm])
    return Solid(_UNNAMED, np.vstack([_ring(plan, 0), top]), (*_walls(count), tuple(range(count, 2 * count))))


def obelisk(plan: Floats, height_mm: float, taper: float, cap_mm: float) -> Solid:
    count = len(plan)
    vertices = np.vstack([_ring(plan, 0), _ring(plan * taper, height_mm - cap_mm), (0, 0, height_mm)])
    cap = tuple((count + n, count + (n + 1) % count, 2 * count) for n in range(count))
    return Solid(_UNNAMED, vertices, (*_walls(count), *cap))


def tent(length_mm: float, width_mm: float, height_mm: float, ridge: float) -> Solid:
    """A hipped roof on the ground, whose ridge is `ridge` times its length."""
    ends = [(side * ridge * length_mm / 2, 0, height_mm) for side in (-1, 1)]
    vertices = np.vstack([_ring(oblong(length_mm, width_mm), 0), ends])
    return Solid(_UNNAMED, vertices, ((0, 1, 5, 4), (1, 2, 5), (2, 3, 4, 5), (3, 0, 4)))


def house(length_mm: float, width_mm: float, height_mm: float, roof_mm: float) -> Solid:
    plan = oblong(length_mm, width_mm)
    ends = [(side * length_mm / 2, 0, height_mm) for side in (-1, 1)]
    vertices = np.vstack([_ring(plan, 0), _ring(plan, height_mm - roof_mm), ends])
    walls = (0, 1, 5, 4), (1, 2, 6, 9, 5), (2, 3, 7, 6), (3, 0, 4, 8, 7)
    return Solid(_UNNAMED, vertices, (*walls, (4, 5, 9, 8), (6, 7, 8, 9)))


def _ring(plan: Floats, height_mm: float) -> Floats:
    return np.column_stack([plan, np.full(len(plan), float(height_mm))])


def _walls(count: int) -> tuple[tuple[int, ...], ...]:
    return tuple((n, (n + 1) % count, count + (n + 1) % count, count + n) for n in range(count))
