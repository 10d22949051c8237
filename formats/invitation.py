"""The picture that comes together on a TV and on a unit while nobody plays.

It is Gaze's own eye, so it gives away nothing of any board. It is drawn on a square of 100.
"""

import math
from typing import NamedTuple

Points = tuple[tuple[float, float], ...]

SIDE = 100
PAPER = "#f6efe0"


class Shard(NamedTuple):
    """Seen from the wrong spot, it has slid by `slide`, and is sheared and shrunk about its own middle."""

    colour: str
    whole: Points
    slide: tuple[float, float]
    shear: float

    def outline(self, scatter: float) -> Points:
        """From 0, in its place, to 1."""
        middle_x, middle_y = (sum(axis) / len(axis) for axis in zip(*self.whole, strict=True))
        scale, (right, down) = 1 - 0.25 * scatter, self.slide
        return tuple(
            (
                middle_x + scale * (x - middle_x) + scatter * (right + self.shear * (y - middle_y)),
                middle_y + scale * (y - middle_y) + scatter * down,
            )
            for x, y in self.whole
        )


def _lid(from_x: int, to_x: int, side: int) -> Points:
    edge = ((x, 50 + side * 27 * (1 - ((x - 50) / 44) ** 2)) for x in range(from_x, to_x + 1, 2))
    return (from_x, 50), *edge, (to_x, 50)


def _arc(radius: float, from_deg: int, to_deg: int) -> Points:
    angles = map(math.radians, range(from_deg, to_deg + 1, 10))
    return tuple((50 + radius * math.sin(angle), 50 - radius * math.cos(angle)) for angle in angles)


SHARDS = (
    Shard("#56b4e9", _lid(6, 50, -1), (-6, -20), 0.7),
    Shard("#9a7be8", _lid(50, 94, -1), (7, -13), -0.5),
    Shard("#00b386", _lid(6, 50, 1), (-5, 12), -0.6),
    Shard("#e8503a", _lid(50, 94, 1), (4, 22), 0.8),
    Shard("#f0e442", _arc(21, 180, 360), (-2, 27), 0.4),
    Shard("#e69f00", _arc(21, 0, 180), (-10, -22), -0.4),
    Shard("#14161f", _arc(10, 0, 350), (30, 4), 0.9),
)


def invitation_svg() -> str:
    """It loops by itself, so a page needs only an <img>."""

    def polygon(shard: Shard) -> str:
        apart, whole = (" ".join(f"{x:.1f},{y:.1f}" for x, y in shard.outline(by)) for by in (1, 0))
        steps = f'values="{apart};{apart};{whole};{whole};{apart}" keyTimes="0;.15;.45;.9;1"'
        moves = f'<animate attributeName="points" dur="6s" repeatCount="indefinite" {steps}/>'
        return f'<polygon fill="{shard.colour}" points="{whole}">{moves}</polygon>'

    paper = f'<rect width="{SIDE}" height="{SIDE}" rx="10" fill="{PAPER}"/>'
    drawing = paper + "".join(map(polygon, SHARDS))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}">{drawing}</svg>'
