"""The bare board: what a ray meets, and which solid stands before which."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from studio.scene import polygons
from studio.scene.arrays import Flags, Floats, Indices, Point, point
from studio.scene.shapes import Face, Solid

NOTHING = -1


@dataclass(frozen=True, eq=False)
class Structure:
    """Solids on a square base. Seen from above, no two of them overlap."""

    base: Face
    solids: tuple[Solid, ...]

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        """The base, then each solid's faces."""
        return (self.base, *(face for solid in self.solids for face in solid.faces))

    @cached_property
    def owners(self) -> Indices:
        """For each face, the index of its solid; NOTHING for the base."""
        return np.array([NOTHING, *(index for index, solid in enumerate(self.solids) for _ in solid.faces)])

    @cached_property
    def planes(self) -> Floats:
        return np.array([face.plane for face in self.faces])

    @property
    def side_mm(self) -> float:
        return float(np.ptp(self.base.corners_mm[:, 0]))

    def inside(self, point_mm: ArrayLike, margin_mm: float = 0.0) -> bool:
        """Whether a point is in a solid or under the table top, or within about `margin_mm` of that."""
        position = np.append(point_mm, 1.0)
        in_solid = any((solid.planes @ position).max() < margin_mm for solid in self.solids)
        return in_solid or bool(position[2] < margin_mm)

    def hit(self, origin_mm: ArrayLike, direction: ArrayLike) -> Point | None:
        """Where a ray first meets the board, if it does."""
        origin, ray = np.asarray(origin_mm, float), np.asarray(direction, float)
        (reach,), (face,) = self.cast(origin, ray[None])
        return None if face == NOTHING else point(origin + ray * reach)

    def cast(self, origin_mm: ArrayLike, directions: Floats) -> tuple[Floats, Indices]:
        """For rays (n, 3) from one origin: how many of its own lengths each travels, and to which face.

        A ray that meets nothing travels for ever, to NOTHING.
        """
        origin = np.asarray(origin_mm, float)
        heights = self.planes @ np.append(origin, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            # Inverse distances: along a ray, a plane that is never met is simply one at or below zero.
            nearness = (self.planes[:, :3] / -heights[:, None]) @ directions.T
            ground = origin[:2] + directions[:, :2] / nearness[0, :, None]
            on_base = (heights[0] > 0) & (nearness[0] > 0) & (np.abs(ground).max(axis=1) <= self.side_mm / 2)
            nearest = np.maximum(nearness[0], 0)  # The table stops a ray as the base does.
            faces = np.where(on_base, 0, NOTHING)
            for first, end in itertools.pairwise(self._first_faces):
                front = first + (heights[first:end] > 0).nonzero()[0]
                back = first + (heights[first:end] < 0).nonzero()[0]
                if not front.size:  # The ray starts inside, and sees out.
                    continue
                entry, leaving = nearness[front].min(axis=0), nearness[back].max(axis=0, initial=0)
                if (met := ((entry > leaving) & (entry > nearest)).nonzero()[0]).size:
                    nearest[met] = entry[met]
                    faces[met] = front[nearness[front[:, None], met].argmin(axis=0)]
            return np.where(faces == NOTHING, np.inf, 1 / nearest), faces

    def before(self, eye_mm: ArrayLike) -> Flags:
        """At [i, j], whether solid i is the one in front wherever it and solid j are in line with the eye."""
        x, y, _ = np.asarray(eye_mm, float)
        in_front: Flags = self._dividers @ (x, y, 1) > 0
        return in_front

    @cached_property
    def _first_faces(self) -> list[int]:
        return list(itertools.accumulate((len(solid.faces) for solid in self.solids), initial=1))

    @cached_property
    def _dividers(self) -> Floats:
        lines = np.zeros((len(self.solids), len(self.solids), 3))
        for (i, first), (j, second) in itertools.combinations(enumerate(self.solids), 2):
            lines[i, j], _ = polygons.divide(first.footprint_mm, second.footprint_mm)
            lines[j, i] = -lines[i, j]
        return lines
