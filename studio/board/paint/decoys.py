"""Fragments that belong to no target, to fill the blanks and lead the eye astray.

Each is one end of one of the board's pictures, mirrored so that it can never join the real one, then
stretched and cut off as a true fragment is.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.random import RandomState

from studio.board.paint.artwork import Artwork
from studio.board.paint.projection import Fragment
from studio.board.paint.surface import FREE, PAINTED, PX_PER_MM, depth_inside_mm, room_mm
from studio.scene import Face, polygons
from studio.scene.arrays import Floats, Pixels

_SHARE = (0.22, 0.42)  # Of its picture: enough to look like something, too little to be taken for it.
_WIDTHS_MM = (84, 72, 62, 54, 47)  # Of the whole picture, as true ones are. The largest that fits is taken.
_STRETCH = (1.3, 2.1)
_MM2_A_SPOT = 200
_INSET_MM = 6.0  # A decoy's middle is on its face, though the rest may hang over an edge.
_MIN_ROOM_MM, _AMPLE_ROOM_MM = 16.0, 26.0
_MIN_AREA_MM2 = 260.0
_SPACING_MM = 6.0
_SHAPES_A_SPOT = 2
_INK_GRID = 16


class Decoy(Struct, frozen=True, array_like=True):
    """The part of one of the board's pictures that is inside `outline`, and its way on to a face."""

    picture: int
    outline: list[tuple[float, float]]
    to_flat: list[tuple[float, float, float]]

    def on(self, face: Face, artworks: Sequence[Artwork]) -> Fragment:
        to_flat = np.array([*self.to_flat, (0, 0, 1)])
        outline_mm = polygons.transform(to_flat, np.array(self.outline))
        return Fragment(face, artworks[self.picture], np.linalg.inv(to_flat), outline_mm)


class Decoys:
    def __init__(self, artworks: Sequence[Artwork]) -> None:
        self._artworks = artworks
        self._places = [_inked_places(artwork) for artwork in artworks]

    def fill(self, face: Face, claims: Pixels, random: RandomState) -> Iterator[Decoy]:
        """Try spots all over a face, those in wide blanks first, and mark each decoy in `claims`."""
        inside_mm, room = depth_inside_mm(face), room_mm(claims == FREE)
        darts = random.uniform(size=(round(claims.size / PX_PER_MM**2 / _MM2_A_SPOT), 2)) * claims.shape
        spots = [
            (row, column) for row, column in darts.astype(int).tolist() if inside_mm[row, column] > _INSET_MM
        ]
        for spot in sorted(spots, key=lambda spot: bool(room[spot] < _AMPLE_ROOM_MM)):
            if room[spot] < _MIN_ROOM_MM:
                continue
            for decoy in self._candidates(np.array(spot[::-1]) / PX_PER_MM, random):
                window, layer = decoy.on(face, self._artworks).draw(face.size_px(PX_PER_MM))
                inked = (layer[..., 3] > 0) & (inside_mm[window] > -1)
                if inked.sum() >= _MIN_AREA_MM2 * PX_PER_MM**2 and room[window][inked].min() > _SPACING_MM:
                    claims[window][inked] = PAINTED
                    room = room_mm(claims == FREE)
                    yield decoy
                    break

    def _candidates(self, centre_mm: Floats, random: RandomState) -> Iterator[Decoy]:
        shapes = [self._shape(random) for _ in range(_SHAPES_A_SPOT)]
        for width_mm in _WIDTHS_MM:
            for picture, outline, middle, stretch in shapes:
                linear = stretch * width_mm
                to_flat = np.column_stack([linear, centre_mm - linear @ middle])
                yield Decoy(picture, outline.tolist(), to_flat.tolist())

    def _shape(self, random: RandomState) -> tuple[int, Floats, Floats, Floats]:
        """A picture, the part that one straight cut leaves of it, that part's middle, and its distortion."""
        places = self._places[picture := random.randint(len(self._places))]
        outward = _turn(random)[0]
        along = places @ outward
        cut = np.quantile(along, 1 - random.uniform(*_SHARE)) - 1e-6
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.55
        outline = polygons.clip(square, np.append(outward, -cut)[None])
        stretch = random.uniform(*_STRETCH)
        distortion = _turn(random) @ np.diag([-(stretch**-0.3), stretch**0.7]) @ _turn(random)
        return picture, outline, places[along >= cut].mean(axis=0), distortion


def _inked_places(artwork: Artwork) -> Floats:
    ink = artwork.opacity(_INK_GRID, 1.0)
    places: Floats = (np.argwhere(ink >= ink.max() / 2)[:, ::-1] + 0.5) / _INK_GRID - 0.5
    return places


def _turn(random: RandomState) -> Floats:
    angle = random.uniform(0, math.tau)
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
