"""Giving every picture a viewpoint and a patch of the board that no other picture touches.

The circle round the table is cut into one seat per target, with the difficulties interleaved. Seats are
filled hardest first, each with the thriftiest site that meets its grade. A seat that finds no room looks
further round the table, then takes another's patch, and that one looks again.

A whole picture, such as a painting, has its detail all over and is lost when small. So once all are seated,
those grow into whatever room is left, the smallest first.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import cv2
import numpy as np
from numpy.random import RandomState

from formats.errors import GazeError
from formats.game import Difficulty
from studio.board.paint.artwork import Artwork
from studio.board.paint.projection import Slide, project
from studio.board.paint.surface import FREE, Surface
from studio.board.place.difficulty import GRADES, MIN_TORN_SHARE, Breakup, scatter
from studio.board.place.scouting import Scout, Site, Stencil, Wish, nudged
from studio.intake import Picture
from studio.printing import Size
from studio.scene import Pose
from studio.scene.arrays import Floats, Indices, Point, unit
from studio.scene.structure import Structure

_FULL_SPAN_DEG = 15.0
_WIDEST_SPAN_DEG = 20.0  # Of a whole picture that has grown.
_GROWTH = 1.07
_EYES_BESIDE, _BESIDE_DEG, _NUDGES = 24, 8.0, 8
LEAST_SPAN_DEG = {Size.QUICK: 10.0, Size.CLASSIC: 11.5}
# How many full squares' worth of pictures the solids hold with ease.
_ROOM_AT_FULL_SPAN = {Size.QUICK: 4.8, Size.CLASSIC: 9.5}
_MIN_EYE_GAP_MM = 55.0
_MIN_EYE_GAP_DEG = 14.0  # At either picture, so that nobody stands near enough to both viewpoints.
_MAX_EMPTY_ARC_DEG = 80.0  # Of the table, between two viewpoints.
_REACH_MM = (200.0, 499.0)
_FINE_GRID = 240
_EYES_A_ROUND = 28
_CHECKS_A_ROUND = 12
_DRAWS_A_ROUND = 300  # Of eyes, most of which are too near another by the end.
_ROUNDS_A_SEAT = 7  # On average, before these solids are given up.


@dataclass(frozen=True)
class _Round:
    """One look for a site. Each asks for less than the last."""

    span_share: float
    reach_seats: float  # How far to either side the eye may stray.
    max_rivals: int  # How many other pictures may be turned out.


_ROUNDS = (
    _Round(1.0, 0.6, 0),
    _Round(1.0, 1.5, 0),
    _Round(0.92, 3.0, 0),
    _Round(0.84, 9.0, 0),
    _Round(0.84, 9.0, 0),
    _Round(0.84, 9.0, 1),
    _Round(0.84, 9.0, 1),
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

    @cached_property
    def stencil(self) -> Stencil:
        return Stencil(self.artwork)

    @property
    def bulk(self) -> float:
        """The share of a square that it takes up. No other picture fits between a drawing's strokes."""
        covered = self.stencil.covered.astype(np.uint8)
        if self.picture.is_lifted:
            cv2.fillConvexPoly(covered, cv2.convexHull(cv2.findNonZero(covered)), [1])
        return float(covered.mean())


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
        highest_eye_mm: float | None = None,
    ) -> None:
        self.structure = structure
        self.subjects = subjects
        self._grades = GRADES[size := Size.of(structure.side_mm)]
        self._least_span_deg = LEAST_SPAN_DEG[size]
        self._random = random
        self._surface = Surface(structure)
        self._scout = Scout(structure, self._surface, random, highest_eye_mm)
        bulk = sum(subject.bulk for subject in subjects)
        self._span_deg = _FULL_SPAN_DEG * min(1, math.sqrt(_ROOM_AT_FULL_SPAN[size] / bulk))
        turns = sorted(((n + 0.5) / count, level) for level, count in quota.items() for n in range(count))
        self._seats = {seat: level for seat, (_, level) in enumerate(turns, start=1)}  # 0 claims nothing.
        self._first_bearing_deg = random.uniform(0, 360)
        self._placed: dict[int, Placement] = {}
        self._full_grown: set[Subject] = set()

    def fill(self, progress: Callable[[int], None]) -> list[Placement]:
        """Fill every empty seat, reporting how many are taken. The result is in the subjects' order."""
        rounds_left = _ROUNDS_A_SEAT * len(self._seats)
        while empty := [seat for seat in self._seats if seat not in self._placed] or self._recall_stray():
            seat = max(empty, key=lambda seat: self._grades[self._seats[seat]].scatter)
            for round_ in _ROUNDS:
                progress(len(self._placed))
                if (rounds_left := rounds_left - 1) < 0:
                    raise NoRoom({subject.id for subject in self._unplaced()})
                if self._try(seat, round_):
                    break
        while growing := [seat for seat, placed in self._placed.items() if self._may_grow(placed)]:
            progress(len(self._placed))
            self._grow(min(growing, key=lambda seat: self._placed[seat].span_deg))
        return sorted(self._placed.values(), key=lambda placed: self.subjects.index(placed.subject))

    def remove(self, subject_id: str) -> None:
        """Empty a picture's seat, so that the next `fill` finds it another site."""
        self._vacate(next(seat for seat, placed in self._placed.items() if placed.subject.id == subject_id))

    def _vacate(self, seat: int) -> None:
        self._placed.pop(seat, None)
        self._surface.claims[self._surface.claims == seat] = FREE

    def _recall_stray(self) -> list[int]:
        """If eyes have strayed until one side of the table has none, empty the seat in the middle of it."""
        if (middle_deg := self._empty_arc([placed.pose for placed in self._placed.values()])) is None:
            return []
        seat_deg = 360 / len(self._seats)
        seat = (round((middle_deg - self._first_bearing_deg) / seat_deg) - 1) % len(self._seats) + 1
        self._vacate(seat)
        return [seat]

    def _empty_arc(self, poses: Sequence[Pose]) -> float | None:
        """The bearing of the middle of a side of the table that has no eye, if there is one."""
        eyes_mm = np.array([pose.eye_mm for pose in poses])
        bearings_deg = np.sort(np.degrees(np.arctan2(eyes_mm[:, 1], eyes_mm[:, 0])))
        arcs_deg, seat_deg = np.diff(bearings_deg, append=bearings_deg[0] + 360), 360 / len(self._seats)
        if arcs_deg.max() <= _MAX_EMPTY_ARC_DEG or seat_deg > _MAX_EMPTY_ARC_DEG / 2:  # Too few to spread.
            return None
        return float(bearings_deg[arcs_deg.argmax()] + arcs_deg.max() / 2)

    def _try(self, seat: int, round_: _Round) -> bool:
        level = self._seats[seat]
        span_deg = max(self._least_span_deg, round(self._span_deg * round_.span_share, 1))
        subjects = self._waiting(level)
        wish = Wish([s.stencil for s in subjects], span_deg, self._grades[level], round_.max_rivals > 0)
        return self._take(seat, subjects, wish, self._sites(seat, wish, round_))

    def _may_grow(self, placed: Placement) -> bool:
        is_small = placed.span_deg < _WIDEST_SPAN_DEG
        return placed.subject.picture.is_whole and is_small and placed.subject not in self._full_grown

    def _grow(self, seat: int) -> None:
        """One step, where it is or else anywhere. It is full grown once neither has room."""
        old = self._placed[seat]
        span_deg = min(_WIDEST_SPAN_DEG, round(old.span_deg * _GROWTH, 1))
        wish = Wish([old.subject.stencil], span_deg, self._grades[old.difficulty], False)
        cells = np.flatnonzero(self._surface.claims == seat)
        self._vacate(seat)
        for sites in (self._sites_beside(old.pose, wish), self._sites(seat, wish, _ROUNDS[1])):
            if self._take(seat, [old.subject], wish, (s for s in sites if self._keeps_spread(s.pose))):
                return
        self._surface.claims[cells], self._placed[seat] = seat, old
        self._full_grown.add(old.subject)

    def _sites_beside(self, pose: Pose, wish: Wish) -> Iterator[Site]:
        others = [placed.pose for placed in self._placed.values()]
        for off_deg in np.linspace(0, _BESIDE_DEG, _EYES_BESIDE):
            beside = pose.orbited(off_deg, self._random.uniform(0, 360), self._random.uniform(0.85, 1.05))
            if self._scout.can_hold(beside):
                aims = nudged(beside, _NUDGES, self._random)
                for site in self._scout.sites(np.round(beside.eye_mm, 1), wish, aims):
                    if self._scout.can_hold(site.pose) and all(apart(site.pose, other) for other in others):
                        yield site

    def _keeps_spread(self, pose: Pose) -> bool:
        return self._empty_arc([pose, *(placed.pose for placed in self._placed.values())]) is None

    def _take(self, seat: int, subjects: Sequence[Subject], wish: Wish, sites: Iterable[Site]) -> bool:
        """Seat one of `subjects`, whose stencils are the wish's, at the thriftiest site that is right."""
        level, span_deg = self._seats[seat], wish.span_deg
        likely = (
            (site, breakup)
            for site in sorted(sites, key=lambda site: (len(site.rivals), site.spread_mm2))
            if wish.grade.admits(breakup := Breakup.of(site.landing))
            and site.landing.torn_share(span_deg) >= MIN_TORN_SHARE
        )
        low, high = wish.grade.scatter
        for site, breakup in islice(likely, _CHECKS_A_ROUND):
            measured = scatter(self.structure, site.pose, site.landing)
            if low <= measured <= high:
                placement = Placement(subjects[site.stencil], level, site.pose, span_deg, breakup, measured)
                if within_reach(self.structure, placement) and self._claim(seat, placement, site.rivals):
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
        seats = seat + self._random.uniform(-round_.reach_seats, round_.reach_seats, _DRAWS_A_ROUND)
        eyes_mm = (self._scout.eye(self._first_bearing_deg + s * 360 / len(self._seats)) for s in seats)
        clear = (eye_mm for eye_mm in eyes_mm if all(_clear_of(other, eye_mm) for other in others))
        for eye_mm in islice(clear, _EYES_A_ROUND):
            for site in self._scout.sites(eye_mm, wish):
                if len(site.rivals) <= round_.max_rivals and all(apart(site.pose, o) for o in others):
                    yield site

    def _claim(self, seat: int, placement: Placement, rivals: frozenset[int]) -> bool:
        """Take the exact patch, which the scout only sampled, if none but `rivals` are in the way."""
        cells = patch(self.structure, self._surface, placement)
        in_the_way = set(np.unique(self._surface.claims[cells]).tolist()) - {FREE}
        if not in_the_way <= rivals:
            return False
        for rival in in_the_way:
            self._vacate(rival)
        self._surface.claims[cells] = seat
        self._placed[seat] = placement
        return True


def patch(structure: Structure, surface: Surface, placement: Placement) -> Indices:
    """The cells that a picture keeps to itself."""
    halo = replace(placement.slide, artwork=placement.subject.stencil.halo)
    return surface.cells_under(project(structure, halo))


def within_reach(structure: Structure, placement: Placement) -> bool:
    """Whether no sliver, too thin for the scout's grid, slips between two solids and far away."""
    inked = np.argwhere(placement.subject.artwork.opacity(_FINE_GRID, 1.0) > 0)[:, ::-1]
    rays = placement.pose.rays(inked, (_FINE_GRID, _FINE_GRID), placement.span_deg)
    distances_mm = structure.cast(placement.pose.eye_mm, unit(rays))[0]
    return bool(distances_mm.min() >= _REACH_MM[0] and distances_mm.max() <= _REACH_MM[1])


def apart(first: Pose, second: Pose) -> bool:
    return _clear_of(first, second.eye_mm) and _clear_of(second, first.eye_mm)


def _clear_of(viewpoint: Pose, eye_mm: Floats | Point) -> bool:
    return (
        math.dist(viewpoint.eye_mm, eye_mm) >= _MIN_EYE_GAP_MM
        and viewpoint.angle_to(eye_mm) >= _MIN_EYE_GAP_DEG
    )
