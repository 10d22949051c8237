"""The paint on each face, at whatever resolution is asked for: ground, confetti, decoys and pictures."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import RandomState

from studio.board.paint import grounds
from studio.board.paint.decoys import Decoys
from studio.board.paint.projection import Fragment, Slide, project
from studio.board.paint.surface import PAINTED, PX_PER_MM, Surface
from studio.scene import Face, polygons
from studio.scene.arrays import Pixels
from studio.scene.structure import Structure

_CLEARING = 0.08  # Kept blank round a picture, in picture widths, so that it stands out when it joins.


class Painter:
    def __init__(self, structure: Structure, slides: Sequence[Slide], seed: int) -> None:
        surface = _blanks(structure, slides)
        decoys = Decoys([slide.artwork for slide in slides])
        self._palettes = grounds.palettes(structure, RandomState(seed))
        self._fragments: dict[str, list[Fragment]] = {}
        self._marks: dict[str, list[grounds.Mark]] = {}
        for number, face in enumerate(structure.faces):
            # Each face draws its own numbers, so that moving one target leaves the other faces as they were.
            claims, random = surface.sheet(face), RandomState([seed, number])
            self._fragments[face.id] = list(decoys.fill(face, claims, random))
            self._marks[face.id] = list(grounds.confetti(face, claims, self._palettes[face.id], random))
        self._marks[structure.base.id] += grounds.frame(structure.base)
        for slide in slides:
            for fragment in project(structure, slide):
                self._fragments[fragment.face.id].append(fragment)

    def paint(self, face: Face, px_per_mm: float) -> Pixels:
        """The face's texture, as BGR."""
        size = face.size_px(px_per_mm)
        texture = np.empty((size[1], size[0], 3), np.uint8)
        cv2.rectangle(texture, (0, 0), size, self._palettes[face.id].ground, cv2.FILLED)
        for mark in self._marks[face.id]:
            polygons.fill(texture, polygons.transform(face.to_texture(size), mark.outline_mm), mark.colour)
        for fragment in self._fragments[face.id]:
            window, layer = fragment.draw(size)
            clear = cv2.cvtColor(~layer[..., 3], cv2.COLOR_GRAY2BGR)
            under = cv2.multiply(texture[window], clear, scale=1 / 255)
            texture[window] = cv2.add(under, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        return texture


def _blanks(structure: Structure, slides: Sequence[Slide]) -> Surface:
    """The surface, free where neither a picture's clearing nor a solid's foot is."""
    surface = Surface(structure)
    for slide in slides:
        clearing = project(structure, replace(slide, artwork=slide.artwork.halo(_CLEARING)))
        surface.claims[surface.cells_under(clearing)] = PAINTED
    for solid in structure.solids:
        foot_mm = polygons.hull(structure.base.to_flat(solid.vertices_mm))
        polygons.fill(surface.sheet(structure.base), foot_mm * PX_PER_MM, (PAINTED,))
    return surface
