"""Where the solids stand: a few towers in the middle, and lower shapes round them.

Seen from any side, a low shape then stands before a tall one with bare base between, which is what breaks
a picture across depth.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import RandomState

from studio.board.place.solids import house, obelisk, pyramid, stump, tent
from studio.printing import Size
from studio.scene import Face, Solid, polygons
from studio.scene.polygons import oblong, regular
from studio.scene.structure import Structure

MIN_GAP_MM = 22.0  # Room to press a glue tab down beside a neighbour.
_EDGE_MM = 20.0
_TRIES = 60
_NAMES = "ABCDEFGHJKL"  # No I, which reads as a 1.

_Shape = Callable[[Callable[[float, float], float]], Solid]

_TOWERS: tuple[_Shape, ...] = (
    lambda any_: obelisk(regular(4, any_(54, 58)), any_(178, 190), 0.76, any_(40, 48)),
    lambda any_: stump(regular(5, any_(51, 55)), any_(128, 138), 0.82, any_(26, 32)),
    lambda any_: house(any_(74, 82), any_(68, 74), any_(140, 152), any_(38, 46)),
)
_LOW_SHAPES: tuple[_Shape, ...] = (
    lambda any_: pyramid(regular(4, any_(58, 64)), any_(95, 110)),
    lambda any_: pyramid(regular(5, any_(52, 57)), any_(100, 115), (any_(0, 12), 0)),
    lambda any_: pyramid(regular(3, any_(60, 66)), any_(90, 105), (any_(-10, 10), 0)),
    lambda any_: tent(any_(100, 112), any_(62, 70), any_(66, 76), any_(0.45, 0.6)),
    lambda any_: house(any_(68, 76), any_(52, 58), any_(72, 80), any_(28, 34)),
    lambda any_: stump(regular(4, any_(48, 52)), any_(62, 70), 0.78, any_(20, 26)),
    lambda any_: stump(regular(3, any_(54, 60), 60), any_(68, 76), 0.85, any_(22, 28)),
    lambda any_: stump(oblong(any_(76, 84), any_(52, 58)), any_(50, 54), 1.0, any_(28, 32)),
)

# Each is one piece on one sheet, with few corners to bring together: 30 tabs in all.
_QUICK_TOWERS: tuple[_Shape, ...] = (
    lambda any_: pyramid(regular(4, any_(51, 54)), any_(146, 154)),
    lambda any_: stump(regular(3, any_(41, 43), 60), any_(114, 120), 0.85, any_(22, 26)),
)
_QUICK_LOW_SHAPES: tuple[_Shape, ...] = (
    lambda any_: pyramid(regular(3, any_(57, 61)), any_(120, 132)),
    lambda any_: pyramid(regular(3, any_(60, 64)), any_(100, 110)),
    lambda any_: pyramid(regular(4, any_(54, 57)), any_(105, 118)),
    lambda any_: tent(any_(86, 92), any_(54, 58), any_(90, 100), any_(0.6, 0.7)),
)
# Each ring's shapes, and how far from the middle they may stand.
_RINGS = {
    Size.CLASSIC: ((_TOWERS, (72, 92)), (_LOW_SHAPES, (160, 205))),
    Size.QUICK: ((_QUICK_TOWERS, (45, 65)), (_QUICK_LOW_SHAPES, (105, 145))),
}


def lay_out(random: RandomState, size: Size = Size.CLASSIC, scale: float = 1.0) -> Structure:
    """The solids, named from the tallest down. `scale` shrinks them, to take less card."""
    while True:
        solids: list[Solid] = []
        if all(_ring(solids, *ring, size.side_mm, scale, random) for ring in _RINGS[size]):
            break
    solids.sort(key=lambda solid: -solid.vertices_mm[:, 2].max())
    named = (replace(solid, name=name) for solid, name in zip(solids, _NAMES, strict=False))
    return Structure(Face.base(size.side_mm), tuple(named))


def _ring(
    solids: list[Solid],
    shapes: tuple[_Shape, ...],
    radii_mm: tuple[float, float],
    side_mm: float,
    scale: float,
    random: RandomState,
) -> bool:
    """Add one of each shape round a circle, unless one of them finds no room."""
    start = random.uniform(0, 1)
    for place, index in enumerate(random.permutation(len(shapes))):
        shape = shapes[index](random.uniform)
        shape = replace(shape, vertices_mm=shape.vertices_mm * scale)
        for _ in range(_TRIES):
            turn = math.tau * (start + (place + random.uniform(-0.2, 0.2)) / len(shapes))
            radius_mm = random.uniform(*radii_mm)
            solid = shape.moved(
                (radius_mm * math.cos(turn), radius_mm * math.sin(turn)), random.uniform(0, 360)
            )
            if _has_room(solid, solids, side_mm):
                # Rounded, so that the last bits of one machine's sines do not reach the pack.
                solids.append(replace(solid, vertices_mm=solid.vertices_mm.round(4) + 0.0))
                break
        else:
            return False
    return True


def _has_room(solid: Solid, others: list[Solid], side_mm: float) -> bool:
    return np.abs(solid.footprint_mm).max() <= side_mm / 2 - _EDGE_MM and all(
        polygons.divide(solid.footprint_mm, other.footprint_mm)[1] >= MIN_GAP_MM for other in others
    )
