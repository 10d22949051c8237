"""Giving every picture a viewpoint and a patch of the board that no other picture touches.

The circle round the table is cut into one seat per target, with the difficulties interleaved. Seats are
filled hardest first, each with the thriftiest site that meets its grade. A seat that finds no room takes
another's patch, and that one looks again; failing that, it trades difficulties with a neighbour.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from formats.errors import GazeError
from formats.game import Difficulty
from studio.board.paint.artwork import Artwork
from studio.board.paint.projection import Slide, project
from studio.board.paint.surface import FREE, Surface
from studio.board.place.difficulty import GRADES, Breakup, scatter
from studio.board.place.scouting import Scout, Site, Stencil, Wish
from studio.intake import Picture
from studio.scene import Pose
from studio.scene.structure import Structure

_SPAN_DEG = (11.5, 15.0)
_ROOM_AT_FULL_SPAN = 12.0  # How many full squares' worth of pictures the solids hold with ease.
_MIN_EYE_GAP_MM = 55.0
_MIN_EYE_GAP_DEG = 14.0  # At either picture, so that nobody stands near enough to both viewpoints.
_EYES_A_ROUND = 32
_CHECKS_A_ROUND = 12
_VISITS_A_SEAT = 2
_ROUNDS_A_SEAT = 7  # On average, before these solids are given up.


@dataclass(frozen=True)
class _Round:
    """One look for a site. Each asks for less than the last."""

    span_share: float
    extra_scatter: float  # Above the least that the difficulty allows.
    reach_seats: float  # How far to either side the eye may stray.
    max_rivals: int  # How many other pictures may be turned out.


_ROUNDS = (
    _Round(1.0, 0.04, 0.6, 0),
    _Round(1.0, 0.02, 0.9, 0),
    _Round(1.0, 0.0, 0.9, 0),
    _Round(0.92, 0.0, 1.2, 0),
    _Round(0.84, 0.0, 1.2, 0),
    _Round(0.92, 0.0, 1.2, 1),
    _Round(0.84, 0.0, 1.5, 2),
)


class NoRoom(GazeError):
    """These solids cannot hold these pictures."""

    def __init__(self, unplaced: set[str]) -> None:
        super().__init__(f"The board has no room for {', '.join(sorted(unplaced))}.")
        self.unplaced = unplaced


class Subject:
    """A picture to place, with the difficulty that its owner wants for it, if any."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self.id, self.difficulty = picture, picture.id, picture.difficulty
        self.artwork = Artwork.of(picture.image)


@dataclass(frozen=True, eq=False)
class Placement:
    subject: Subject
    difficulty: Difficulty
    pose: Pose
    span_deg: float
    breakup: Breakup
    scatter: float

    @property
    def slide(self) -> Slide:
        return Slide(self.subject.artwork, self.pose, self.span_deg)


class Planner:
    """Holds the placements so far. `quota` says how many targets each difficulty gets."""

    def __init__(
        self,
        structure: Structure,
        subjects: Sequence[Subject],
        quota: Counter[Difficulty],
        random: RandomState,
    ) -> None:
        self.structure = structure
        self.subjects = subjects
        self._stencils = {subject.id: Stencil(subject.artwork) for subject in subjects}
        self._random = random
        self._surface = Surface(structure)
        self._scout = Scout(structure, self._surface, random)
        bulk = sum(stencil.covered.mean() for stencil in self._stencils.values())
        self._span_deg = _SPAN_DEG[1] * min(1, math.sqrt(_ROOM_AT_FULL_SPAN / bulk))
        turns = sorted(((n + 0.5) / count, level) for level, count in quota.items() for n in range(count))
        self._seats = {seat: level for seat, (_, level) in enumerate(turns, start=1)}  # 0 claims nothing.
        self._first_bearing_deg = random.uniform(0, 360)
        self._placed: dict[int, Placement] = {}

    def fill(self, progress: Callable[[int], None]) -> list[Placement]:
        """Fill every empty seat, reporting how many are taken. The result is in the subjects' order."""
        rounds_left = _ROUNDS_A_SEAT * len(self._seats)
        visits: Counter[int] = Counter()
        while empty := [seat for seat in self._seats if seat not in self._placed]:
            hardest = max(empty, key=lambda seat: GRADES[self._seats[seat]].scatter)
            visits[hardest] += 1
            if visits[hardest] > _VISITS_A_SEAT:
                del visits[hardest]
                self._trade(hardest)
                continue
            for round_ in _ROUNDS:
                progress(len(self._placed))
                if (rounds_left := rounds_left - 1) < 0:
                    raise NoRoom({subject.id for subject in self._unplaced()})
                if self._try(hardest, round_):
                    break
        return sorted(self._placed.values(), key=lambda placed: self.subjects.index(placed.subject))

    def remove(self, subject_id: str) -> None:
        """Empty a picture's seat, so that the next `fill` finds it another site."""
        self._vacate(next(seat for seat, placed in self._placed.items() if placed.subject.id == subject_id))

    def _vacate(self, seat: int) -> None:
        self._placed.pop(seat, None)
        self._surface.claims[self._surface.claims == seat] = FREE

    def _trade(self, seat: int) -> None:
        """Swap difficulties with a neighbour: from this side, the solids offer too little of this one."""
        neighbour = (seat - 1 + (-1, 1)[self._random.randint(2)]) % len(self._seats) + 1
        self._vacate(neighbour)
        self._seats[seat], self._seats[neighbour] = self._seats[neighbour], self._seats[seat]

    def _try(self, seat: int, round_: _Round) -> bool:
        level = self._seats[seat]
        span_deg = max(_SPAN_DEG[0], round(self._span_deg * round_.span_share, 1))
        subjects = self._waiting(level)
        wish = Wish([self._stencils[s.id] for s in subjects], span_deg, GRADES[level], round_.max_rivals > 0)
        sites = [
            (site, breakup)
            for site in self._sites(seat, wish, round_)
            if GRADES[level].admits(breakup := Breakup.of(site.landing))
        ]
        sites.sort(key=lambda found: (len(found[0].rivals), found[0].spread_mm2))
        low, high = GRADES[level].scatter
        for site, breakup in sites[:_CHECKS_A_ROUND]:
            measured = scatter(self.structure, site.pose, site.landing)
            if low + round_.extra_scatter <= measured <= high:
                placement = Placement(subjects[site.stencil], level, site.pose, span_deg, breakup, measured)
                if self._claim(seat, placement, site.rivals):
                    return True
        return False

    def _unplaced(self) -> list[Subject]:
        placed = [placement.subject for placement in self._placed.values()]
        return [subject for subject in self.subjects if subject not in placed]

    def _waiting(self, level: Difficulty) -> list[Subject]:
        """The unplaced subjects that may take a seat: first those that asked for its difficulty."""
        waiting = self._unplaced()
        return [s for s in waiting if s.difficulty is level] or [s for s in waiting if s.difficulty is None]

    def _sites(self, seat: int, wish: Wish, round_: _Round) -> Iterator[Site]:
        others = [placed.pose for placed in self._placed.values()]
        for offset in self._random.uniform(-round_.reach_seats, round_.reach_seats, _EYES_A_ROUND):
            eye_mm = self._scout.eye(self._first_bearing_deg + (seat + offset) * 360 / len(self._seats))
            if any(math.dist(eye_mm, other.eye_mm) < _MIN_EYE_GAP_MM for other in others):
                continue
            if not all(_apart(other, eye_mm) for other in others):
                continue
            for site in self._scout.sites(eye_mm, wish):
                if len(site.rivals) <= round_.max_rivals and all(_apart(site.pose, o.eye_mm) for o in others):
                    yield site

    def _claim(self, seat: int, placement: Placement, rivals: frozenset[int]) -> bool:
        """Take the exact patch, which the scout only sampled, if none but `rivals` are in the way."""
        halo = self._stencils[placement.subject.id].halo
        cells = self._surface.cells_under(project(self.structure, replace(placement.slide, artwork=halo)))
        in_the_way = set(np.unique(self._surface.claims[cells]).tolist()) - {FREE}
        if not in_the_way <= rivals:
            return False
        for rival in in_the_way:
            self._vacate(rival)
        self._surface.claims[cells] = seat
        self._placed[seat] = placement
        return True


def _apart(viewpoint: Pose, eye_mm: ArrayLike) -> bool:
    return viewpoint.angle_to(eye_mm) >= _MIN_EYE_GAP_DEG
