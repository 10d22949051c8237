"""The paint on each face, at whatever resolution is asked for: ground, confetti, decoys and pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from msgspec import Struct
from numpy.random import RandomState

from studio.board.paint import grounds
from studio.board.paint.artwork import Artwork
from studio.board.paint.decoys import Decoy, Decoys
from studio.board.paint.grounds import BoardLook
from studio.board.paint.projection import Slide, project
from studio.board.paint.surface import PAINTED, PX_PER_MM, Surface
from studio.scene import Face, polygons
from studio.scene.arrays import Pixels
from studio.scene.structure import Structure

CLEARING = 0.08  # Kept blank round a picture, in picture widths, so that it stands out when it joins.
_GREY_TINT = 0.4  # Of a ground's. With none, white confetti is lost, and the matcher refuses a yellow sun.
# By brightness, which is what the matcher compares. Pale tones keep their strength, and middle ones are
# lightened, since toner spreads.
_GREYS = np.interp(np.arange(256), (0, 128, 222, 250), (25, 165, 220, 255)).round().astype(np.uint8)


class Decor(Struct, frozen=True):
    """All that a face shows besides the pictures."""

    palette: grounds.Palette
    decoys: list[Decoy]
    confetti: list[grounds.Mark]


@dataclass(frozen=True, eq=False)
class Underlay:
    """Paint that survives only as a pack's textures, by face id, and the targets that are in it."""

    textures: Mapping[str, Pixels]
    targets: frozenset[str]


def decorate(
    structure: Structure,
    slides: Sequence[Slide],
    seed: int,
    with_decoys: bool = True,
    look: BoardLook = BoardLook.PARTY,
) -> dict[str, Decor]:
    """By face id. The decoys count their pictures in the order of the slides."""
    surface, decoys = blanks(structure, slides), Decoys([slide.artwork for slide in slides])
    is_plain = look is BoardLook.PLAIN
    palettes = (
        grounds.plain_palettes(structure) if is_plain else grounds.palettes(structure, RandomState(seed))
    )
    decor = {}
    for number, face in enumerate(structure.faces):
        # Each face draws its own numbers, so that moving one target leaves the other faces as they were.
        claims, palette, random = surface.sheet(face), palettes[face.id], RandomState([seed, number])
        scraps = list(decoys.fill(face, claims, random)) if with_decoys else []
        decor[face.id] = Decor(palette, scraps, list(grounds.confetti(face, claims, palette, random)))
    return decor


class Painter:
    def __init__(
        self,
        structure: Structure,
        slides: Sequence[Slide],
        decor: Mapping[str, Decor],
        artworks: Sequence[Artwork],
        underlay: Underlay | None = None,
    ) -> None:
        self._decor, self._underlay = decor, underlay
        self._marks = {face: [(m.outline_mm, m.colour) for m in decor[face].confetti] for face in decor}
        self._marks[structure.base.id] += grounds.frame(structure.base, decor[structure.base.id].palette.look)
        self._fragments = {f.id: [d.on(f, artworks) for d in decor[f.id].decoys] for f in structure.faces}
        for slide in slides:
            for fragment in project(structure, slide):
                self._fragments[fragment.face.id].append(fragment)

    def paint(self, face: Face, px_per_mm: float) -> Pixels:
        """The face's texture, as BGR."""
        return self._on(self._decor[face.id].palette.ground, face, px_per_mm)

    def paint_grey(self, face: Face, px_per_mm: float) -> Pixels:
        """In grey levels, on a paler ground: a tint takes much of the toner, and hides a pale drawing."""
        blue, green, red = (round(255 - (255 - c) * _GREY_TINT) for c in self._decor[face.id].palette.ground)
        return cv2.LUT(
            cv2.cvtColor(self._on((blue, green, red), face, px_per_mm), cv2.COLOR_BGR2GRAY), _GREYS
        )

    def _on(self, ground: grounds.Colour, face: Face, px_per_mm: float) -> Pixels:
        size = face.size_px(px_per_mm)
        if self._underlay:
            texture = cv2.resize(self._underlay.textures[face.id], size, interpolation=cv2.INTER_CUBIC)
        else:
            texture = np.empty((size[1], size[0], 3), np.uint8)
            cv2.rectangle(texture, (0, 0), size, ground, cv2.FILLED)
        for outline_mm, colour in self._marks[face.id]:
            polygons.fill(texture, polygons.transform(face.to_texture(size), outline_mm), colour)
        for fragment in self._fragments[face.id]:
            window, layer = fragment.draw(size)
            clear = cv2.cvtColor(~layer[..., 3], cv2.COLOR_GRAY2BGR)
            under = cv2.multiply(texture[window], clear, scale=1 / 255)
            texture[window] = cv2.add(under, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        return texture


def blanks(structure: Structure, slides: Sequence[Slide]) -> Surface:
    """The surface, free where neither a picture's clearing nor a solid's foot is."""
    surface = Surface(structure)
    for slide in slides:
        clearing = project(structure, replace(slide, artwork=slide.artwork.halo(CLEARING)))
        surface.claims[surface.cells_under(clearing)] = PAINTED
    for solid in structure.solids:
        foot_mm = polygons.hull(structure.base.to_flat(solid.vertices_mm))
        polygons.fill(surface.sheet(structure.base), foot_mm * PX_PER_MM, (PAINTED,))
    return surface
