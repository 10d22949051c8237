"""Looking over the board from one spot after another, for sites where a picture would break up well."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from studio.board.paint.artwork import Artwork
from studio.board.paint.projection import picture_width
from studio.board.paint.surface import FREE, RIM, Surface
from studio.board.place.difficulty import MIN_TORN_SHARE, Grade, Landing, likely_scatter, torn_share
from studio.scene import Pose
from studio.scene.arrays import Flags, Floats, Indices, point, unit
from studio.scene.structure import NOTHING, Structure

# Where a person can hold a unit, each a little inside the limit that docs/board.md promises.
_CLEAR_OF_BOARD_MM = (35.0, 170.0)
_HEIGHT_MM = (110.0, 340.0)
_LOW_BAND_MM = 50.0  # Under a limit on height, eyes may still be this much lower.
_DOWN_DEG = (8.0, 44.0)
_DISTANCE_MM = (203.0, 495.0)  # To every part of the picture.

_HALO = 0.035  # Clear space that a picture keeps round itself, in picture widths.
_MAX_STRETCH = 4.0  # Paint seen more obliquely is lost to glare and to small errors in gluing.
_MAX_SMEARED_SHARE = 0.03
_MIN_SURROUNDINGS = 6  # Of eight spots round a picture must be board: the matcher measures on them too.

_GRID = 28
_GRID_SIDE = 1 + 2 * _HALO
_STEPS = ((np.arange(_GRID) + 0.5) / _GRID - 0.5) * _GRID_SIDE
_CELLS = np.dstack(np.meshgrid(_STEPS, _STEPS))

# A sweep has this many rays across a picture. Offsets in it are (down, across).
_SWEEP = 7
_SWEEP_WIDTH_DEG = 110
_SURROUNDINGS = np.array([(0, 6), (4, 4), (6, 0), (4, -4), (0, -6), (-4, -4), (-6, 0), (-4, 4)])
_AIMS_A_SWEEP = 5
_AIMS_TO_TEAR = 60  # So many of the best are tried for a tear.
_MAX_SHORTFALL = 0.2  # An aim that misses its grade by more, in shares of the picture, is not looked into.
_NUDGE_DEG = 3.0
_INTRUSION_COST = 0.1
_BASE_COST = 0.4  # Of paint on the base, against the same on a solid, where room runs out first.


class Stencil:
    """An artwork as the scout's grid sees it."""

    def __init__(self, artwork: Artwork) -> None:
        self.halo = artwork.halo(_HALO)
        self.ink = artwork.opacity(_GRID, _GRID_SIDE)
        self.covered = self.halo.opacity(_GRID, _GRID_SIDE) > 0.25
        coarse = self.halo.opacity(_SWEEP, _GRID_SIDE)
        self.sweep_offsets = np.argwhere(coarse >= 0.7 * coarse.max()) - _SWEEP // 2


@dataclass(frozen=True)
class Wish:
    """What to look for. A site that `intrudes` may lie on another picture's patch."""

    stencils: Sequence[Stencil]
    span_deg: float
    grade: Grade
    intrudes: bool


@dataclass(frozen=True, eq=False)
class Site:
    """A place for the stencil with this index. `rivals` are the claims that it would overprint."""

    stencil: int
    pose: Pose
    landing: Landing
    spread_mm2: float  # What a full square would cost in room, stretched as this picture is.
    rivals: frozenset[int]


@dataclass(frozen=True, eq=False)
class _Hits:
    """What an array of rays met. One that missed the board has no reach, and counts as on the rim."""

    reach: Floats
    faces: Indices
    points_mm: Floats
    claims: Indices
    stretch: Floats
    barred: Flags


class Scout:
    def __init__(
        self, structure: Structure, surface: Surface, random: RandomState, highest_eye_mm: float | None = None
    ) -> None:
        self._structure = structure
        self._surface = surface
        self._random = random
        highest_mm = min(_HEIGHT_MM[1], math.floor(highest_eye_mm or _HEIGHT_MM[1]))
        self._height_mm = min(_HEIGHT_MM[0], highest_mm - _LOW_BAND_MM), highest_mm

    def eye(self, bearing_deg: float) -> Floats:
        """A place for a unit in this direction from the middle. Near and low ones find the most room."""
        outward = np.array([math.cos(math.radians(bearing_deg)), math.sin(math.radians(bearing_deg))])
        (near_mm, far_mm), (low_mm, high_mm) = _CLEAR_OF_BOARD_MM, self._height_mm
        clear_mm = self._random.triangular(near_mm, near_mm, far_mm)
        height_mm = self._random.triangular(low_mm, min(_HEIGHT_MM[0], high_mm), high_mm)
        ground = outward / np.abs(outward).max() * (self._structure.side_mm / 2 + clear_mm)
        return np.append(ground, height_mm).round(1)

    def can_hold(self, pose: Pose) -> bool:
        """Whether a person can hold a unit so."""
        x, y, z = pose.eye_mm
        clear_mm = max(abs(x), abs(y)) - self._structure.side_mm / 2
        spans = (clear_mm, _CLEAR_OF_BOARD_MM), (z, self._height_mm), (pose.down_deg, _DOWN_DEG)
        return all(low <= value <= high for value, (low, high) in spans)

    def sites(self, eye_mm: Floats, wish: Wish, aims: Floats | None = None) -> Iterator[Site]:
        """Sites seen from one eye, each with the bulkiest stencil that fits it. `aims` are unit rays."""
        ahead = self._promising_aims(eye_mm, wish) if aims is None else aims
        if not len(ahead):
            return
        right = unit(np.cross(ahead, (0, 0, 1)))
        axes = np.stack([right, np.cross(ahead, right), ahead], axis=1)
        width = picture_width(wish.span_deg)
        hits = self._cast(eye_mm, np.dstack([_CELLS * width, np.ones((_GRID, _GRID))]) @ axes[:, None], wish)

        covered = np.array([stencil.covered for stencil in wish.stencils], float)
        ink = np.array([stencil.ink / stencil.ink.sum() for stencil in wish.stencils])
        fits = _overlap(hits.barred, covered) == 0
        fits &= _overlap(hits.stretch > _MAX_STRETCH, ink) <= _MAX_SMEARED_SHARE
        for aim in np.flatnonzero(fits.any(axis=1)):
            best = int(np.argmax(fits[aim] * covered.sum(axis=(1, 2))))
            stencil, faces, depths_mm = wish.stencils[best], hits.faces[aim], hits.reach[aim]
            # The picture has no one distance. Its mean parallax is that of the harmonic mean.
            depth_mm = 1 / (ink[best] / np.maximum(depths_mm, 1)).sum()
            yield Site(
                best,
                Pose(point(eye_mm), point((eye_mm + ahead[aim] * depth_mm).round(2))),
                Landing(
                    _CELLS, stencil.ink, faces, self._structure.owners[faces], hits.points_mm[aim], depths_mm
                ),
                float(
                    ((width * depths_mm) ** 2 * hits.stretch[aim] * np.where(faces, 1, _BASE_COST))[
                        stencil.covered
                    ].mean()
                ),
                frozenset(np.unique(hits.claims[aim][stencil.covered]).tolist()) - {FREE},
            )

    def _promising_aims(self, eye_mm: Floats, wish: Wish) -> Floats:
        """The best few directions, judged by sliding one of the stencils over a coarse sweep."""
        rays, downs_deg = self._sweep(eye_mm, wish.span_deg * _GRID_SIDE / (_SWEEP - 0.5))
        hits = self._cast(eye_mm, rays, wish)
        usable = ~hits.barred & (hits.stretch < _MAX_STRETCH)
        rows, columns = np.nonzero(
            usable & ((downs_deg > _DOWN_DEG[0]) & (downs_deg < _DOWN_DEG[1]))[:, None]
        )

        def around(offsets: Indices) -> tuple[Indices, Indices]:
            across = np.rint(offsets[:, 1] / np.cos(np.radians(downs_deg[rows, None]))).astype(np.intp)
            return (
                np.clip(rows[:, None] + offsets[:, 0], 0, rays.shape[0] - 1),
                np.clip(columns[:, None] + across, 0, rays.shape[1] - 1),
            )

        shape = wish.stencils[self._random.randint(len(wish.stencils))].sweep_offsets
        good = usable[around(shape)].all(axis=1)
        good &= (hits.faces[around(_SURROUNDINGS)] != NOTHING).sum(axis=1) >= _MIN_SURROUNDINGS
        rows, columns = rows[good], columns[good]
        core = around(shape)
        faces = hits.faces[core]
        promise = -np.abs(likely_scatter(hits.reach[core], wish.span_deg) - wish.grade.aim)
        promise -= np.maximum(0, _largest_share(faces) - wish.grade.max_face_share)
        promise -= np.maximum(0, _largest_share(self._structure.owners[faces]) - wish.grade.max_body_share)
        promise -= (hits.claims[core] != FREE).mean(axis=1) * _INTRUSION_COST
        best = np.argsort(-promise.round(6), kind="stable")[:_AIMS_TO_TEAR]
        torn = torn_share(shape.astype(float), hits.reach[core][best], wish.span_deg)
        best = best[torn >= MIN_TORN_SHARE][:_AIMS_A_SWEEP]
        best = best[promise[best] > -_MAX_SHORTFALL]
        aims: Floats = rays[rows[best], columns[best]]
        return aims

    def _sweep(self, eye_mm: Floats, step_deg: float) -> tuple[Floats, Floats]:
        """Unit rays by row and column, and how far each row looks down."""
        downs_deg = np.arange(_DOWN_DEG[0] - step_deg * _SWEEP, _DOWN_DEG[1] + step_deg * _SWEEP, step_deg)
        turns_deg = np.arange(-_SWEEP_WIDTH_DEG / 2, _SWEEP_WIDTH_DEG / 2, step_deg)
        turn, down = np.meshgrid(
            np.radians(turns_deg) + math.atan2(-eye_mm[1], -eye_mm[0]), np.radians(downs_deg)
        )
        return np.dstack([np.cos(turn) * np.cos(down), np.sin(turn) * np.cos(down), -np.sin(down)]), downs_deg

    def _cast(self, eye_mm: Floats, rays: Floats, wish: Wish) -> _Hits:
        reach, faces = self._structure.cast(eye_mm, rays.reshape(-1, 3))
        reach, faces = reach.reshape(rays.shape[:-1]), faces.reshape(rays.shape[:-1])
        missed = faces == NOTHING
        reach[missed] = 0
        points_mm = eye_mm + rays * reach[..., None]
        claims = np.where(
            missed, RIM, self._surface.claims[self._surface.cells_at(faces * ~missed, points_mm)]
        )
        lengths = np.sqrt(np.einsum("...i,...i", rays, rays))
        stretch = lengths / np.maximum(1e-3, -np.einsum("...i,...i", rays, self._structure.planes[faces, :3]))
        barred = claims == RIM if wish.intrudes else claims != FREE
        barred |= (reach * lengths < _DISTANCE_MM[0]) | (reach * lengths > _DISTANCE_MM[1])
        return _Hits(reach, faces, points_mm, claims, stretch, barred)


def nudged(pose: Pose, count: int, random: RandomState) -> Floats:
    """Unit rays round the camera's own, the nearest first."""
    nudges = zip(np.linspace(0, _NUDGE_DEG, count), random.uniform(0, 360, count), strict=True)
    return np.array([pose.turned(*nudge).axes[2] for nudge in nudges])


def _overlap(flags: Flags, weights: Floats) -> Floats:
    """For each aim and each stencil, the weight of the cells that are flagged."""
    return np.tensordot(flags, weights, axes=((1, 2), (1, 2)))


def _largest_share(labels: Indices) -> Floats:
    shares: Floats = (labels[:, :, None] == labels[:, None]).sum(axis=2).max(axis=1) / labels.shape[1]
    return shares
