"""Fragments that belong to no target, to fill the blanks and to give the matcher something to hold.

Each is a corner of one of the board's pictures, mirrored so that it can never join the real one, then
stretched and cut off as a true fragment is.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import RandomState

from studio.board.artwork import Artwork
from studio.board.placement import Placement
from studio.board.projection import Fragment, project
from studio.board.surface import FREE, PX_PER_MM, Surface
from studio.scene import Face, polygons
from studio.scene.arrays import Floats, Pixels
from studio.scene.structure import Structure

_CLEARING = 0.11  # Kept blank round a picture, in picture widths, so that it stands out when it joins.
_RADIUS_MM = (6.0, 30.0)
_SPACING_MM = 5.0
_TAKEN = 1


def decoys(structure: Structure, placements: Sequence[Placement], seed: int) -> list[Fragment]:
    surface = Surface(structure)
    for placed in placements:
        clearing = project(structure, placed.subject.artwork.halo(_CLEARING), placed.pose, placed.span_deg)
        surface.claims[surface.cells_under(clearing)] = _TAKEN
    base = surface.sheet(structure.base)
    for solid in structure.solids:
        floor = structure.base.to_flat(solid.vertices_mm)
        polygons.fill(base, polygons.hull(floor) * PX_PER_MM, (_TAKEN,))

    artworks = [placed.subject.artwork for placed in placements]
    return [
        decoy
        # Each face draws its own numbers, so that moving one target leaves most of the board as it was.
        for number, face in enumerate(structure.faces)
        for decoy in _fill_face(face, surface.sheet(face), artworks, RandomState([seed, number]))
    ]


def _fill_face(
    face: Face, claims: Pixels, artworks: Sequence[Artwork], random: RandomState
) -> list[Fragment]:
    """Put a decoy in the largest blank, again and again, until only small blanks are left."""
    y, x = (np.indices(claims.shape) + 0.5) / PX_PER_MM
    inside_mm = (np.dstack([x, y, np.ones_like(x)]) @ polygons.sides(face.outline_mm).T).min(axis=2)
    blank = (claims == FREE).astype(np.uint8)
    found = []
    while True:
        room_mm = cv2.distanceTransform(blank, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) / PX_PER_MM
        # A decoy may hang over the edge of its face by half its size.
        room_mm = np.minimum(np.minimum(room_mm, 2 * inside_mm), _RADIUS_MM[1]).round(2)
        if (radius_mm := float(room_mm.max())) < _RADIUS_MM[0]:
            return found
        spots = np.flatnonzero(room_mm >= 0.9 * radius_mm)
        spot = np.unravel_index(spots[int(random.uniform() * len(spots))], claims.shape)
        centre_mm = np.array([x[spot], y[spot]])
        decoy = _shard(face, artworks[random.randint(len(artworks))], centre_mm, room_mm[spot], random)
        found.append(decoy)
        taken = np.zeros_like(blank)
        polygons.fill(taken, decoy.outline_mm * PX_PER_MM, (255,))
        blank[cv2.distanceTransform((taken == 0).astype(np.uint8), cv2.DIST_L2, 3) < _SPACING_MM] = 0
        blank[spot] = 0


def _shard(
    face: Face, artwork: Artwork, centre_mm: Floats, radius_mm: float, random: RandomState
) -> Fragment:
    corners = random.randint(3, 5)
    turns = random.uniform(0, math.tau) + (np.arange(corners) + random.uniform(-0.2, 0.2, corners)) * (
        math.tau / corners
    )
    outline_mm = centre_mm + radius_mm * np.column_stack([np.cos(turns), np.sin(turns)])

    ink = artwork.opacity(16, 1.0)
    rows, columns = np.nonzero(ink >= 0.8 * ink.max())
    pick = random.randint(len(rows))
    source = (np.array([columns[pick], rows[pick]]) + 0.5) / 16 - 0.5
    width_mm = random.uniform(55, 75)
    stretch = np.diag([-1 / width_mm, 1 / (width_mm * random.uniform(1.3, 2.2))])
    linear = _turn(random.uniform(0, math.tau)) @ stretch @ _turn(random.uniform(0, math.tau))
    to_picture = np.vstack([np.column_stack([linear, source - linear @ centre_mm]), (0, 0, 1)])
    return Fragment(face, artwork, to_picture, outline_mm)


def _turn(angle: float) -> Floats:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
