"""Clearing a new picture's place in paint that is already on card, and touching as little else as can be."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import RandomState

from studio.board.paint import grounds
from studio.board.paint.artwork import Artwork
from studio.board.paint.painting import CLEARING, Decor, blanks
from studio.board.paint.projection import Slide, project
from studio.board.paint.surface import FREE, PAINTED, PX_PER_MM, room_mm
from studio.scene.arrays import Pixels
from studio.scene.structure import Structure

_EDGE = 0.02  # Round a picture in an underlay, in picture widths: as far as its blurred edge may reach.


def mend_decor(
    structure: Structure,
    decor: Mapping[str, Decor],
    artworks: Sequence[Artwork],
    kept: Sequence[Slide],
    old: Slide,
    new: Slide,
) -> dict[str, Decor]:
    """Without whatever is in the new picture's way, and with confetti in the blanks that this leaves."""
    surface, before, after = (
        blanks(structure, [*kept, new]),
        blanks(structure, [old]),
        blanks(structure, [new]),
    )
    untouched, mended = blanks(structure, []), {}
    for number, face in enumerate(structure.faces):
        vacated, wanted = (slide.sheet(face) != untouched.sheet(face) for slide in (before, after))
        room, decoys, marks = room_mm(~wanted), [], []
        for decoy in decor[face.id].decoys:
            window, layer = decoy.on(face, artworks).draw(face.size_px(PX_PER_MM))
            if wanted[window][inked := layer[..., 3] > 0].any():
                vacated[window] |= inked
            else:
                decoys.append(decoy)
                surface.sheet(face)[window][inked] = PAINTED
        for mark in decor[face.id].confetti:
            column, row = (round(mm * PX_PER_MM) for mm in mark.centre_mm)
            if room[row, column] > mark.radius_mm:
                marks.append(mark)
        claims = np.where(vacated, surface.sheet(face), PAINTED).astype(np.uint8)
        if (claims == FREE).any():
            marks += grounds.confetti(face, claims, decor[face.id].palette, RandomState(number))
        mended[face.id] = Decor(decor[face.id].palette, decoys, marks)
    return mended


def mend_underlay(
    structure: Structure,
    textures: Mapping[str, Pixels],
    decor: Mapping[str, Decor],
    kept: Sequence[Slide],
    old: Slide,
    new: Slide,
) -> dict[str, Pixels]:
    """The textures with bare ground over the old picture, and where the new one goes."""
    wiped = {face: np.zeros(texture.shape[:2], bool) for face, texture in textures.items()}
    for slide, margin in [(old, _EDGE), (new, CLEARING), *((slide, _EDGE) for slide in kept)]:
        for fragment in project(structure, replace(slide, artwork=slide.artwork.halo(margin))):
            height, width = wiped[fragment.face.id].shape
            window, layer = fragment.draw((width, height))
            wiped[fragment.face.id][window][layer[..., 3] > 0] = slide in (old, new)
    return {
        face: np.where(wiped[face][..., None], np.array(decor[face].palette.ground, np.uint8), texture)
        for face, texture in textures.items()
    }
