"""The paint on each face, at whatever resolution is asked for: a pale ground, and fragments over it."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.random import RandomState

from studio.board.projection import Fragment
from studio.scene import Face
from studio.scene.arrays import Pixels
from studio.scene.structure import Structure

Colour = tuple[int, int, int]

_PAPER = np.array([247, 252, 255])
# Sugared almonds, as BGR: pale enough for every picture to stand out and for a home printer's ink to last.
_TINTS = np.array(
    [(250, 222, 180), (190, 205, 255), (205, 238, 190), (165, 232, 255), (250, 208, 220), (222, 205, 255)]
)
_STRENGTHS = (1.0, 0.55, 0.8, 0.4, 0.7)


def _grounds(structure: Structure, random: RandomState) -> dict[str, Colour]:
    """A tint for each solid, unlike its neighbours', in a different strength on each of its faces."""
    colours = {structure.base.id: _colour(_PAPER)}
    middles = np.array([solid.footprint_mm.mean(axis=0) for solid in structure.solids])
    nearness = np.zeros((len(_TINTS), len(middles)))
    tints = random.permutation(_TINTS)
    for index, solid in enumerate(structure.solids):
        tint = int(nearness[:, index].argmin())
        nearness[tint] += 1 / (1 + np.linalg.norm(middles - middles[index], axis=1))
        for number, face in enumerate(solid.faces):
            colours[face.id] = _colour(_PAPER + (tints[tint] - _PAPER) * _STRENGTHS[number % len(_STRENGTHS)])
    return colours


class Painter:
    def __init__(self, structure: Structure, fragments: Iterable[Fragment], seed: int) -> None:
        self._grounds = _grounds(structure, RandomState(seed))
        self._fragments = list(fragments)

    def paint(self, face: Face, px_per_mm: float) -> Pixels:
        """The face's texture, as BGR."""
        size = face.size_px(px_per_mm)
        texture = np.empty((size[1], size[0], 3), np.uint8)
        cv2.rectangle(texture, (0, 0), size, self._grounds[face.id], cv2.FILLED)
        for fragment in self._fragments:
            if fragment.face.id == face.id:
                window, layer = fragment.draw(size)
                clear = cv2.cvtColor(~layer[..., 3], cv2.COLOR_GRAY2BGR)
                under = cv2.multiply(texture[window], clear, scale=1 / 255)
                texture[window] = cv2.add(under, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        return texture


def _colour(values: Pixels) -> Colour:
    blue, green, red = np.rint(values).astype(int).tolist()
    return blue, green, red
