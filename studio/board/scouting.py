"""Trying viewpoints at random, to find sites where a picture would land on the board and break up well."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from studio.board.artwork import Artwork
from studio.board.difficulty import Landing
from studio.board.projection import picture_width
from studio.board.surface import FREE, RIM, Surface
from studio.scene import Pose
from studio.scene.arrays import Flags, Floats, Indices, point, unit
from studio.scene.structure import NOTHING, Structure

# Where a person can hold a unit, each a little inside the limit that docs/board.md promises.
CLEAR_OF_BOARD_MM = (35.0, 190.0)
HEIGHT_MM = (115.0, 385.0)
DOWN_DEG = (8.0, 43.0)
DISTANCE_MM = (205.0, 490.0)  # To every part of the picture.

HALO = 0.035  # Clear space that a picture keeps round itself, in picture widths.
_GRID = 28
_GRID_SIDE = 1 + 2 * HALO
_STEPS = ((np.arange(_GRID) + 0.5) / _GRID - 0.5) * _GRID_SIDE
_CELLS = np.dstack(np.meshgrid(_STEPS, _STEPS))

_AIMS = 80
_COMPASS = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(8) * math.tau / 8])
_CORE = np.vstack([(0, 0), 0.3 * _COMPASS])
_SURROUNDINGS = 0.95 * _COMPASS
_MIN_SURROUNDINGS = 6  # Of those eight must be board: the matcher measures the viewpoint on them too.
_MAX_STRETCH = 4.0  # Paint seen more obliquely is lost to glare and to small errors in gluing.
_MAX_SMEARED_SHARE = 0.03


class Stencil:
    """An artwork as the scout's grid sees it."""

    def __init__(self, artwork: Artwork) -> None:
        self.halo = artwork.halo(HALO)
        self.ink = artwork.opacity(_GRID, _GRID_SIDE)
        self.reach = self.halo.opacity(_GRID, _GRID_SIDE) > 0.25


@dataclass(frozen=True, eq=False)
class Site:
    """A place for the stencil with this index. `rivals` are the claims that it would overprint."""

    stencil: int
    pose: Pose
    landing: Landing
    area_mm2: float
    rivals: frozenset[int]


class Scout:
    def __init__(self, structure: Structure, surface: Surface, random: RandomState) -> None:
        self._structure = structure
        self._surface = surface
        self._random = random

    def eye(self, bearing_deg: float) -> Floats:
        """A place for a unit, in this direction from the middle of the board."""
        outward = np.array([math.cos(math.radians(bearing_deg)), math.sin(math.radians(bearing_deg))])
        reach_mm = self._structure.side_mm / 2 + self._random.triangular(
            CLEAR_OF_BOARD_MM[0], *CLEAR_OF_BOARD_MM
        )
        eye: Floats = np.append(outward * reach_mm / np.abs(outward).max(), self._random.uniform(*HEIGHT_MM))
        return eye.round(1)

    def sites(
        self, eye_mm: Floats, span_deg: float, stencils: Sequence[Stencil], *, intrude: bool
    ) -> Iterator[Site]:
        """Sites seen from one eye, each with the bulkiest stencil that fits. They are unclaimed, unless `intrude`."""
        axes = self._promising_aims(eye_mm, span_deg, intrude)
        if not len(axes):
            return
        rays = _rays(axes, _CELLS.reshape(-1, 2), span_deg)
        depths, faces, points, claims = self._cast(eye_mm, rays)
        distances = depths * np.linalg.norm(rays, axis=-1)
        stretch = 1 / np.maximum(1e-3, -(unit(rays) * self._structure.planes[faces, :3]).sum(axis=-1))
        barred = _barred(claims, intrude) | (distances < DISTANCE_MM[0]) | (distances > DISTANCE_MM[1])

        reach = np.array([stencil.reach.ravel() for stencil in stencils], float)
        ink = np.array([stencil.ink.ravel() / stencil.ink.sum() for stencil in stencils])
        fits = (barred @ reach.T == 0) & ((stretch > _MAX_STRETCH) @ ink.T <= _MAX_SMEARED_SHARE)
        cell_area = (picture_width(span_deg) * _GRID_SIDE / _GRID) ** 2
        for aim in np.flatnonzero(fits.any(axis=1)):
            best = int(np.argmax(fits[aim] * reach.sum(axis=1)))
            covered = reach[best] > 0
            # The picture has no one distance. Its mean parallax is that of the harmonic mean.
            depth_mm = 1 / (ink[best] @ (1 / np.maximum(depths[aim], 1)))
            pose = Pose(point(eye_mm), point((eye_mm + axes[aim, 2] * depth_mm).round(2)))
            grids = (
                values[aim].reshape(_GRID, _GRID, *values.shape[2:]) for values in (faces, points, depths)
            )
            area_mm2 = cell_area * (depths[aim] ** 2 * stretch[aim])[covered].mean() * _GRID**2
            rivals = frozenset(np.unique(claims[aim, covered]).tolist()) - {FREE}
            yield Site(best, pose, Landing(_CELLS, stencils[best].ink, *grids), area_mm2, rivals)

    def _promising_aims(self, eye_mm: Floats, span_deg: float, intrude: bool) -> Floats:
        """The camera axes of those random aims that a few rays find nothing wrong with."""
        half_mm = self._structure.side_mm / 2
        spots = self._random.uniform((-half_mm, -half_mm, 0), (half_mm, half_mm, half_mm / 2), (_AIMS, 3))
        ahead = unit(spots - eye_mm)
        down_deg = np.degrees(np.arcsin(-ahead[:, 2]))
        ahead = ahead[(down_deg > DOWN_DEG[0]) & (down_deg < DOWN_DEG[1])]
        right = unit(np.cross(ahead, (0, 0, 1)))
        axes = np.stack([right, np.cross(ahead, right), ahead], axis=1)

        depths, faces, _, claims = self._cast(
            eye_mm, _rays(axes, np.vstack([_CORE, _SURROUNDINGS]), span_deg)
        )
        core, around = np.s_[:, : len(_CORE)], np.s_[:, len(_CORE) :]
        barred = _barred(claims, intrude) | (depths < DISTANCE_MM[0]) | (depths > DISTANCE_MM[1])
        broken = (faces[core] != faces[:, :1]).any(axis=1)
        surrounded = (faces[around] != NOTHING).sum(axis=1) >= _MIN_SURROUNDINGS
        promising: Floats = axes[~barred[core].any(axis=1) & broken & surrounded]
        return promising

    def _cast(self, eye_mm: Floats, rays: Floats) -> tuple[Floats, Indices, Floats, Indices]:
        """Each ray's depth, face, point and the claim on that point. One that misses counts as on the rim."""
        depths, faces = (
            values.reshape(rays.shape[:-1]) for values in self._structure.cast(eye_mm, rays.reshape(-1, 3))
        )
        depths = np.where(faces == NOTHING, 0, depths)
        points = eye_mm + rays * depths[..., None]
        claims = self._surface.claims[self._surface.cells_at(np.maximum(faces, 0), points)]
        return depths, faces, points, np.where(faces == NOTHING, RIM, claims)


def _rays(axes: Floats, places: Floats, span_deg: float) -> Floats:
    """For each aim, the rays through these places of the picture, each reaching 1 mm ahead."""
    rays: Floats = np.column_stack([places * picture_width(span_deg), np.ones(len(places))]) @ axes
    return rays


def _barred(claims: Indices, intrude: bool) -> Flags:
    barred: Flags = claims == RIM if intrude else claims != FREE
    return barred
