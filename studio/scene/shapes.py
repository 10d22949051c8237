"""Flat faces, and the convex card solids that are folded from them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from formats.geometry import BLEED_MM
from studio.scene import polygons
from studio.scene.arrays import Floats, unit


@dataclass(frozen=True, eq=False)
class Face:
    """A convex polygon whose corners run anticlockwise, seen from outside.

    Its texture, at any resolution, covers the rectangle `size_mm`: the face and its bleed, with the first
    edge along the bottom. Flat coordinates are millimetres right and down from that rectangle's top left.
    """

    id: str
    corners_mm: Floats

    @classmethod
    def base(cls, side_mm: float) -> "Face":
        return cls("base", np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * side_mm / 2)

    @cached_property
    def normal(self) -> Floats:
        spokes = self.corners_mm - self.corners_mm[0]
        return unit(np.cross(spokes[:-1], spokes[1:]).sum(axis=0))

    @cached_property
    def plane(self) -> Floats:
        """(a, b, c, d), such that ax + by + cz + d is the height above the face."""
        return np.append(self.normal, -self.normal @ self.corners_mm[0])

    @cached_property
    def frame(self) -> Floats:
        """The matrix that takes flat (x, y, 1) to the board's frame."""
        right = unit(self.corners_mm[1] - self.corners_mm[0])
        axes = np.column_stack([right, np.cross(right, self.normal)])
        top_left = ((self.corners_mm - self.corners_mm[0]) @ axes).min(axis=0) - BLEED_MM
        return np.column_stack([axes, self.corners_mm[0] + axes @ top_left])

    @cached_property
    def outline_mm(self) -> Floats:
        return self.to_flat(self.corners_mm)

    @cached_property
    def size_mm(self) -> tuple[float, float]:
        width, height = (self.outline_mm.max(axis=0) + BLEED_MM).tolist()
        return width, height

    def size_px(self, px_per_mm: float) -> tuple[int, int]:
        width, height = self.size_mm
        return max(1, round(width * px_per_mm)), max(1, round(height * px_per_mm))

    def to_flat(self, points_mm: ArrayLike) -> Floats:
        flat: Floats = np.subtract(points_mm, self.frame[:, 2]) @ self.frame[:, :2]
        return flat

    def to_texture(self, size_px: tuple[int, int]) -> Floats:
        """The matrix that takes flat (x, y, 1) to the pixels of a texture of this size."""
        across, down = size_px[0] / self.size_mm[0], size_px[1] / self.size_mm[1]
        return np.array([[across, 0, -0.5], [0, down, -0.5], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Solid:
    """A convex solid that stands on the base and is open underneath. `loops` index its vertices by face."""

    name: str
    vertices_mm: Floats
    loops: tuple[tuple[int, ...], ...]

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        return tuple(
            Face(f"{self.name}{number}", self.vertices_mm[list(loop)])
            for number, loop in enumerate(self.loops, start=1)
        )

    @cached_property
    def planes(self) -> Floats:
        return np.array([face.plane for face in self.faces])

    @cached_property
    def footprint_mm(self) -> Floats:
        """Its outline from above, anticlockwise."""
        return polygons.hull(self.vertices_mm[:, :2])

    def moved(self, shift_mm: tuple[float, float], turn_deg: float = 0.0) -> "Solid":
        """Turned anticlockwise about its own middle, then slid over the base."""
        cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
        middle = np.append(self.footprint_mm.mean(axis=0), 0)
        turned = (self.vertices_mm - middle) @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return Solid(self.name, turned + middle + (*shift_mm, 0), self.loops)
