"""What lies under the fragments: a pale tint on each face, and confetti or quiet flecks in its blanks.

The marks are there for the matcher, which needs marks at many depths round a picture to tell where the
camera stands. They are scattered because a regular pattern would match itself from the wrong place.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import cycle
from typing import Annotated, NamedTuple

import cv2
import numpy as np
from msgspec import Meta, Struct
from numpy.random import RandomState

from studio.board.paint.surface import FREE, PX_PER_MM, RIM_MM, depth_inside_mm, room_mm
from studio.scene import Face, polygons
from studio.scene.arrays import Floats, Pixels
from studio.scene.structure import Structure

Colour = tuple[int, int, int]

_PAPER = np.array([249, 253, 255])
# Sky, coral, mint, sun, violet and rose, as BGR. Confetti takes them as they are, and faces a thin wash:
# pale enough for every picture to stand out, and for a home printer's ink to last.
_HUES = np.array(
    [(232, 160, 70), (95, 130, 250), (150, 190, 60), (30, 180, 245), (228, 135, 160), (175, 125, 240)]
)
_WASHES = (0.40, 0.24, 0.33, 0.17, 0.29)
# The plain look's one colour, a warm stone, and how strong each face has it.
_STONE = np.array([118, 126, 131])
_STONE_WASHES = (0.20, 0.09, 0.15, 0.05, 0.12)
_FLECK_WASHES = (0.30, 0.42)  # Over their ground's.
_FRAME_WIDTH_MM = 1.8
_DARTS_PER_MM2 = 0.01


class BoardLook(StrEnum):
    PARTY = "party"
    PLAIN = "plain"


class _Style(NamedTuple):
    radii_mm: tuple[float, ...]
    spacing_mm: float
    shapes: tuple[tuple[int, float], ...]  # The corners of each, and its share of the radius.
    frame: Colour  # Not black, so that nobody takes it for the line to cut along.


_STYLES = {
    BoardLook.PARTY: _Style((4.6, 3.4, 2.4), 7.0, ((32, 0.8), (32, 0.8), (3, 1.1), (4, 1.0)), (95, 130, 250)),
    BoardLook.PLAIN: _Style((2.2, 1.5), 8.0, ((32, 0.8),), (150, 156, 160)),
}


class Mark(Struct, frozen=True, array_like=True):
    """A piece of confetti: a regular polygon."""

    corners: Annotated[int, Meta(ge=3, le=32)]
    radius_mm: float
    turn_deg: float
    centre_mm: tuple[float, float]
    colour: Colour

    @property
    def outline_mm(self) -> Floats:
        return polygons.regular(self.corners, self.radius_mm, self.turn_deg) + self.centre_mm


class Palette(Struct, frozen=True, omit_defaults=True):
    ground: Colour
    confetti: tuple[Colour, ...]
    look: BoardLook = BoardLook.PARTY


def palettes(structure: Structure, random: RandomState) -> dict[str, Palette]:
    """By face id. Each solid has a hue unlike its neighbours', washed differently on each of its faces."""
    found = {structure.base.id: Palette(_wash(_PAPER, 1), tuple(_wash(hue, 0.85) for hue in _HUES))}
    middles = np.array([solid.footprint_mm.mean(axis=0) for solid in structure.solids])
    hues = random.permutation(_HUES)
    nearness = np.zeros((len(hues), len(middles)))
    for index, solid in enumerate(structure.solids):
        chosen = int(nearness[:, index].argmin())
        nearness[chosen] += 1 / (100 + np.linalg.norm(middles - middles[index], axis=1))
        confetti = _wash(hues[chosen] * 0.9, 1), _wash(hues[chosen], 1), _wash(_PAPER, 1)
        for number, face in enumerate(solid.faces):
            found[face.id] = Palette(_wash(hues[chosen], _WASHES[number % len(_WASHES)]), confetti)
    return found


def plain_palettes(structure: Structure) -> dict[str, Palette]:
    """By face id. Only their depth of tone tells a solid's faces apart."""
    washes = {structure.base.id: 0.0}
    for solid in structure.solids:
        washes |= dict(zip((face.id for face in solid.faces), cycle(_STONE_WASHES), strict=False))
    return {
        face: Palette(
            _wash(_STONE, wash), tuple(_wash(_STONE, wash + more) for more in _FLECK_WASHES), BoardLook.PLAIN
        )
        for face, wash in washes.items()
    }


def confetti(face: Face, claims: Pixels, palette: Palette, random: RandomState) -> Iterator[Mark]:
    """The look's marks, the largest first, wherever the face is still free."""
    style = _STYLES[palette.look]
    room = np.minimum(room_mm(claims == FREE), depth_inside_mm(face))
    height, width = room.shape
    crowded = np.zeros(room.shape, np.uint8)
    for radius_mm in style.radii_mm:
        darts = random.uniform(size=(round(room.size / PX_PER_MM**2 * _DARTS_PER_MM2 * 3 / radius_mm), 5))
        for x, y, shape, turn, colour in darts.tolist():
            column, row = int(x * width), int(y * height)
            if room[row, column] > radius_mm + 1.5 and not crowded[row, column]:
                cv2.circle(
                    crowded,
                    (column, row),
                    round((2 * radius_mm + style.spacing_mm) * PX_PER_MM),
                    (1,),
                    cv2.FILLED,
                )
                corners, size = style.shapes[int(shape * len(style.shapes))]
                centre_mm, ink = (column / PX_PER_MM, row / PX_PER_MM), int(colour * len(palette.confetti))
                yield Mark(corners, radius_mm * size, turn * 360, centre_mm, palette.confetti[ink])


def frame(base: Face, look: BoardLook) -> Iterator[tuple[Floats, Colour]]:
    """The four bars of a line round the base, just outside the part that is painted."""
    reach_mm = base.corners_mm.max() - RIM_MM + 0.6 + _FRAME_WIDTH_MM / 2
    bar = polygons.oblong(2 * reach_mm + _FRAME_WIDTH_MM, _FRAME_WIDTH_MM)
    for side in (-1, 1):
        shifted = bar + np.array([0, side * reach_mm])
        for outline_mm in (shifted, shifted[:, ::-1]):
            yield outline_mm + np.array(base.size_mm) / 2, _STYLES[look].frame


def _wash(hue: Floats, strength: float) -> Colour:
    blue, green, red = np.rint(_PAPER + (hue - _PAPER) * strength).astype(int).tolist()
    return blue, green, red
