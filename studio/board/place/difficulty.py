"""How badly a picture breaks up on the board, and how badly each difficulty wants it to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from formats.game import Difficulty
from studio.printing import Size
from studio.scene import Pose
from studio.scene.arrays import Flags, Floats, Indices, unit
from studio.scene.structure import Structure

WRONG_FROM_DEG = 10
MIN_TORN_SHARE = 0.25  # At half of this a picture looks whole. From here up, a piece has plainly come away.
_UNTORN = 0.05  # A slip of less than this much of the picture's width goes unseen.
_TRIPLES = np.random.RandomState(0).uniform(size=(200, 3))  # Of places, through which to try a plane.
_PIECE_SHARE = 0.07  # A face that holds less of the picture does not count as one of its pieces.
_GAP_LENGTH = 0.4  # A gap counts if it runs for this much of the picture's width.
_IN_PLACE = 0.06  # A point within this much of the picture's width of its place still holds.
_SAME_DEPTH = 0.2  # In picture widths.
_SAMPLES = 160
_WRONG_PLACES = [(angle, towards) for angle in (15, 30) for towards in range(0, 360, 45)]
_LOWEST_EYE_MM = 30.0


@dataclass(frozen=True, eq=False)
class Landing:
    """Where the cells of a square grid over a picture come down. Each array has the grid's shape first."""

    cells: Floats  # In picture coordinates.
    ink: Floats
    faces: Indices
    bodies: Indices
    points_mm: Floats
    depths_mm: Floats

    @cached_property
    def inked(self) -> Flags:
        return np.greater_equal(self.ink, self.ink.max() / 2)

    @cached_property
    def samples(self) -> tuple[Indices, Indices]:
        """Rows and columns, spread over the ink."""
        rows, columns = np.nonzero(self.inked)
        chosen = np.linspace(0, len(rows) - 1, min(_SAMPLES, len(rows))).astype(int)
        return rows[chosen], columns[chosen]

    def torn_share(self, span_deg: float) -> float:
        return float(torn_share(self.cells[self.samples], self.depths_mm[self.samples][None], span_deg)[0])


@dataclass(frozen=True)
class Breakup:
    """A body is a solid or the base. Each share is the most of the picture that lies on any one."""

    faces: int
    face_share: float
    bodies: int
    body_share: float
    gap_mm: float

    @classmethod
    def of(cls, landing: Landing) -> "Breakup":
        return cls(
            *_pieces(landing.faces, landing.ink), *_pieces(landing.bodies, landing.ink), _gap_mm(landing)
        )


@dataclass(frozen=True)
class Grade:
    """What a difficulty asks of a target. The search steers `likely_scatter`, which runs low, to `aim`."""

    min_faces: int
    max_face_share: float
    min_bodies: int
    max_body_share: float
    min_gap_mm: float
    scatter: tuple[float, float]
    aim: float

    def admits(self, breakup: Breakup) -> bool:
        return (
            breakup.faces >= self.min_faces
            and breakup.face_share <= self.max_face_share
            and breakup.bodies >= self.min_bodies
            and breakup.body_share <= self.max_body_share
            and breakup.gap_mm >= self.min_gap_mm
        )


# The bands of scatter do not overlap, so every hard target is harder than every medium one, and so on.
GRADES: Mapping[Size, Mapping[Difficulty, Grade]] = {
    Size.CLASSIC: {
        Difficulty.EASY: Grade(2, 0.75, 2, 0.78, 35, scatter=(0.36, 0.51), aim=0.38),
        Difficulty.MEDIUM: Grade(3, 0.60, 2, 0.72, 35, scatter=(0.54, 0.62), aim=0.52),
        Difficulty.HARD: Grade(4, 0.45, 3, 0.58, 45, scatter=(0.65, 1.0), aim=0.70),
    },
    Size.QUICK: {
        Difficulty.EASY: Grade(2, 0.78, 2, 0.78, 35, scatter=(0.36, 0.51), aim=0.38),
        Difficulty.MEDIUM: Grade(2, 0.70, 2, 0.72, 35, scatter=(0.54, 0.62), aim=0.52),
        Difficulty.HARD: Grade(3, 0.55, 2, 0.65, 45, scatter=(0.65, 1.0), aim=0.68),
    },
}


def torn_share(places: Floats, depths_mm: Floats, span_deg: float) -> Floats:
    """For each row of depths at these places in a picture: the share that has come away, seen from 10° off.

    The eye forgives a picture that only leans, as paint on any one plane does. Paint off that plane slips
    by its parallax, whichever way one steps, so this is what lies off the plane that holds the most.
    """
    nearness = 1 / depths_mm
    slip = (
        nearness
        / nearness.mean(axis=1, keepdims=True)
        * math.radians(WRONG_FROM_DEG)
        / math.radians(span_deg)
    )
    terms = np.column_stack([places, np.ones(len(places))])
    triples = (_TRIPLES[: 2 * len(places)] * len(places)).astype(int)
    triples = triples[np.abs(np.linalg.det(terms[triples])) > 1e-6]
    planes = terms @ np.linalg.inv(terms[triples]) @ slip.T[triples]  # By plane, place and row.
    torn: Floats = 1 - (np.abs(planes - slip.T) < _UNTORN).mean(axis=1).max(axis=0, initial=0)
    return torn


def likely_scatter(depths_mm: Floats, span_deg: float) -> Floats:
    """A quick guess at `scatter` for each row of depths: only paint at about one depth moves together."""
    near = np.abs(depths_mm[:, :, None] - depths_mm[:, None])
    together = near < _SAME_DEPTH * math.radians(span_deg) * depths_mm[:, :, None]
    guess: Floats = 1 - together.sum(axis=2).max(axis=1) / depths_mm.shape[1]
    return guess


def scatter(structure: Structure, pose: Pose, landing: Landing) -> float:
    """The share of the picture that does not hold together, on average, from 15° and 30° off its viewpoint.

    From each place, what holds together is the most of the picture that is in view and in its right place
    under any one shift, turn and zoom.
    """
    places, points_mm = landing.cells[landing.samples] @ (1, 1j), landing.points_mm[landing.samples]
    # Any two points fix a shift, turn and zoom. Near pairs find small pieces, and far ones fit large ones.
    first = np.tile(np.arange(0, len(places), 4), 3)
    second = (first + np.repeat([3, 17, 53], len(first) // 3)) % len(places)
    first, second = first[first != second], second[first != second]

    held = []
    for elsewhere in (pose.orbited(*way) for way in _WRONG_PLACES):
        if elsewhere.eye_mm[2] < _LOWEST_EYE_MM:
            continue
        reach, _ = structure.cast(elsewhere.eye_mm, points_mm - elsewhere.eye_mm)
        seen = unit(points_mm - elsewhere.eye_mm) @ elsewhere.axes.T
        seen = seen[:, :2] @ (1, 1j) / seen[:, 2]
        zoom = (places[second] - places[first]) / (seen[second] - seen[first] + 1e-12)
        errors = seen * zoom[:, None] + (places[first] - seen[first] * zoom)[:, None] - places
        in_place = errors.real**2 + errors.imag**2 < _IN_PLACE**2
        held.append((in_place & (reach > 0.999)).mean(axis=1).max(initial=0))
    return 1 - float(np.mean(held))


def _pieces(labels: Indices, ink: Floats) -> tuple[int, float]:
    shares = np.bincount((labels - labels.min()).ravel(), ink.ravel()) / ink.sum()
    return int((shares >= _PIECE_SHARE).sum()), float(shares.max())


def _gap_mm(landing: Landing) -> float:
    """The deepest step, from one face back to another, along a fair length of the picture."""
    steps = []
    for axes in ((0, 1), (1, 0)):
        ink = landing.inked.transpose(axes)
        faces, depths = landing.faces.transpose(axes), landing.depths_mm.transpose(axes)
        across = ink[1:] & ink[:-1] & (faces[1:] != faces[:-1])
        steps.append(np.abs(depths[1:][across] - depths[:-1][across]))
    cell = landing.cells[0, 1, 0] - landing.cells[0, 0, 0]
    # A slender picture has no room for a long gap.
    length = math.ceil(min(_GAP_LENGTH / cell, landing.inked.sum() * cell / 2))
    deepest = np.sort(np.concatenate(steps))[::-1]
    return float(deepest[length - 1]) if len(deepest) >= length else 0.0
