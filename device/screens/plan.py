"""A designed board from above, turned so that the player stands below it, and marked for a check.

Points are complex numbers in a square from 0 to 1 + 1j, with y downwards. Each face draws them its own way.
"""

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

from device.gluing import Flaw
from formats.geometry import Hull, decode_geometry
from formats.pack import Pack

_MIDDLE = 0.5 + 0.5j
_RING = 0.43  # Where people stand.
_ARC_DEG = 130
_ARROW = 0.17
_BARB = 0.06

Line = tuple[complex, ...]


class Foot(NamedTuple):
    solid: str
    outline: Line
    middle: complex


class BoardPlan:
    """With `ring`, the board leaves room round it for places to stand. It is always drawn whole."""

    def __init__(self, pack: Pack, here_deg: float, *, ring: bool) -> None:
        geometry = decode_geometry(pack.geometry or b"")
        self._turn = cmath.rect(1, math.radians(-90 - here_deg))
        corners = [geometry.side_mm / 2 * (1 + 1j) * 1j**quarter for quarter in range(4)]
        reach_mm = abs(corners[0]) if ring else max((corner * self._turn).real for corner in corners)
        self._scale = (0.36 if ring else 0.48) / reach_mm
        self.base = self._place(corners)
        self.feet = tuple(map(self._foot, geometry.solids))

    def stop(self, bearing_deg: float) -> complex:
        """Where somebody stands."""
        return _MIDDLE + (cmath.rect(_RING, math.radians(bearing_deg)) * self._turn).conjugate()

    def arrow(self, flaw: Flaw) -> tuple[Line, ...]:
        """The strokes of an arrow that shows the remedy: round the solid, or up to it."""
        if (foot := next((foot for foot in self.feet if foot.solid == flaw.solid), None)) is None:
            return ()
        radius = max(abs(corner - foot.middle) for corner in foot.outline) + _BARB / 2
        if flaw.turn_deg:
            inward, sense = cmath.phase(_MIDDLE - foot.middle), -math.copysign(_ARC_DEG, flaw.turn_deg)
            angles = (inward + math.radians(sense * step / 12) for step in range(-6, 7))
            shaft = tuple(foot.middle + cmath.rect(radius, angle) for angle in angles)
        elif any(flaw.slide_mm):
            along = cmath.rect(1, -cmath.phase(complex(*flaw.slide_mm) * self._turn))
            beside = min((foot.middle + along * side * radius for side in (1j, -1j)), key=_from_the_middle)
            shaft = beside - along * _ARROW / 2, beside + along * _ARROW / 2
        else:
            return ()
        tip, back = shaft[-1], cmath.phase(shaft[-2] - shaft[-1])
        return shaft, (tip + cmath.rect(_BARB, back - 0.6), tip, tip + cmath.rect(_BARB, back + 0.6))

    def _foot(self, solid: Hull) -> Foot:
        floor_mm = min(z for _, _, z in solid.vertices_mm)
        corners = [complex(x, y) for x, y, z in solid.vertices_mm if z < floor_mm + 1]
        middle = sum(corners) / len(corners)
        corners.sort(key=lambda corner: cmath.phase(corner - middle))
        return Foot(solid.name, self._place(corners), *self._place([middle]))

    def _place(self, points_mm: Iterable[complex]) -> Line:
        return tuple(_MIDDLE + (point * self._turn).conjugate() * self._scale for point in points_mm)


def _from_the_middle(point: complex) -> float:
    return abs(point - _MIDDLE)
