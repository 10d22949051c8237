"""The few solids that the case is made of. A span is a (from, to) pair along one axis."""

from collections.abc import Iterable
from itertools import product

from manifold3d import Manifold, OpType

Span = tuple[float, float]
Point = tuple[float, float]

_SIDES = 40


def around(middle: float, size: float) -> Span:
    return middle - size / 2, middle + size / 2


def grown(span: Span, by: float) -> Span:
    return span[0] - by, span[1] + by


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def hull(*solids: Manifold) -> Manifold:
    return Manifold.batch_hull(solids)


def box(x: Span, y: Span, z: Span) -> Manifold:
    return Manifold.hull_points(list(product(x, y, z)))


def rod(at: Point, z: Span, diameter: float, top_diameter: float | None = None) -> Manifold:
    solid = Manifold.cylinder(z[1] - z[0], diameter / 2, (top_diameter or diameter) / 2, _SIDES)
    return solid.translate((*at, z[0]))


def slab(x: Span, y: Span, z: Span, radius: float) -> Manifold:
    """A box whose corners are round as seen from the front."""
    return hull(*(rod(corner, z, 2 * radius) for corner in product(grown(x, -radius), grown(y, -radius))))


def bevelled(x: Span, y: Span, z: Span, radius: float, *, front: float = 0, back: float = 0) -> Manifold:
    """A slab with edges cut at 45°, which a printer manages without supports."""
    bevel = max(front, back)
    core = slab(grown(x, -bevel), grown(y, -bevel), z, radius - bevel)
    return hull(core, slab(x, y, (z[0] + back, z[1] - front), radius))


def through_wall(x: float, y: Span, z: float, diameter: float) -> Manifold:
    """A rod along y."""
    return rod((x, -z), y, diameter).rotate((-90, 0, 0))
