"""Giving every picture a viewpoint and a patch of the board that no other picture touches.

The circle round the table is cut into one seat per target, with the difficulties interleaved. Seats are
filled hardest first, each with the thriftiest site that meets its grade. A seat that finds no room takes
another's patch, and that one looks again.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from formats.errors import GazeError
from formats.game import Difficulty
from studio.board.artwork import Artwork
from studio.board.difficulty import GRADES, Breakup, scatter
from studio.board.projection import project
from studio.board.scouting import Scout, Site, Stencil
from studio.board.surface import FREE, RIM, Surface
from studio.scene import Pose
from studio.scene.structure import Structure

MIN_EYE_GAP_MM = 70.0
_SEAT_WIDTHS = 0.75  # How far to each side of the middle of its seat an eye may be.
_EYES_A_ROUND = 40
# A seat's rounds: the share of the full span that it asks for, and whether it may take another's patch.
_ROUNDS = ((1.0, False), (1.0, False), (0.94, False), (0.88, False), (0.94, True), (0.88, True))
_CHECKS_A_ROUND = 12
_MAX_TURNS_A_SEAT = 4
_MIN_SPAN_DEG = 11.5


class NoRoom(GazeError):
    """These solids cannot hold these pictures."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A picture to place, with the difficulty that its owner wants for it, if any."""

    id: str
    artwork: Artwork
    difficulty: Difficulty | None


@dataclass(frozen=True, eq=False)
class Placement:
    subject: Subject
    difficulty: Difficulty
    pose: Pose
    span_deg: float
    breakup: Breakup
    scatter: float


class Planner:
    """Holds the placements so far. `quota` says how many targets each difficulty gets."""

    def __init__(
        self,
        structure: Structure,
        subjects: Sequence[Subject],
        quota: Counter[Difficulty],
        random: RandomState,
    ) -> None:
        self._structure = structure
        self._subjects = subjects
        self._stencils = {subject.id: Stencil(subject.artwork) for subject in subjects}
        self._random = random
        self._surface = Surface(structure)
        self._scout = Scout(structure, self._surface, random)
        # More than 18 pictures share the area that 18 take at 15°.
        self._span_deg = 15 * math.sqrt(18 / len(subjects))
        turns = sorted(((n + 0.5) / count, level) for level, count in quota.items() for n in range(count))
        self._seats = {seat: level for seat, (_, level) in enumerate(turns, start=FREE + 1)}
        self._first_bearing_deg = random.uniform(0, 360)
        self._placed: dict[int, Placement] = {}

    def fill(self, progress: Callable[[int], None]) -> list[Placement]:
        """Fill every empty seat, reporting how many are taken. The result is in the subjects' order."""
        for _ in range(_MAX_TURNS_A_SEAT * len(self._seats)):
            progress(len(self._placed))
            if not (empty := [seat for seat in self._seats if seat not in self._placed]):
                return sorted(self._placed.values(), key=lambda placed: self._subjects.index(placed.subject))
            hardest = max(empty, key=lambda seat: GRADES[self._seats[seat]].min_pieces)
            if not any(self._try_round(hardest, share, intrude) for share, intrude in _ROUNDS):
                break
        raise NoRoom("The pictures do not all fit on the board.")

    def remove(self, subject_id: str) -> None:
        """Empty a picture's seat, so that the next `fill` finds it another site."""
        self._vacate(next(seat for seat, placed in self._placed.items() if placed.subject.id == subject_id))

    def _vacate(self, seat: int) -> None:
        del self._placed[seat]
        self._surface.claims[self._surface.claims == seat] = FREE

    def _try_round(self, seat: int, share: float, intrude: bool) -> bool:
        level, span_deg = self._seats[seat], max(_MIN_SPAN_DEG, round(self._span_deg * share, 1))
        subjects = self._waiting(level)
        sites = [
            (site, breakup)
            for site in self._sites(seat, span_deg, subjects, intrude)
            if len(site.rivals) <= 1 and GRADES[level].admits(breakup := Breakup.of(site.landing))
        ]
        sites.sort(key=lambda found: (len(found[0].rivals), found[0].area_mm2))
        low, high = GRADES[level].scatter
        for site, breakup in sites[:_CHECKS_A_ROUND]:
            if low <= (measured := scatter(self._structure, site.pose, site.landing)) <= high:
                placement = Placement(subjects[site.stencil], level, site.pose, span_deg, breakup, measured)
                if self._claim(seat, placement, site.rivals):
                    return True
        return False

    def _waiting(self, level: Difficulty) -> list[Subject]:
        """The unplaced subjects that may take a seat: first those that asked for its difficulty."""
        placed = [placement.subject for placement in self._placed.values()]
        waiting = [subject for subject in self._subjects if subject not in placed]
        return [s for s in waiting if s.difficulty is level] or [s for s in waiting if s.difficulty is None]

    def _sites(self, seat: int, span_deg: float, subjects: list[Subject], intrude: bool) -> Iterator[Site]:
        stencils = [self._stencils[subject.id] for subject in subjects]
        for offset in self._random.uniform(-_SEAT_WIDTHS, _SEAT_WIDTHS, _EYES_A_ROUND):
            eye_mm = self._scout.eye(self._first_bearing_deg + (seat + offset) * 360 / len(self._seats))
            if all(math.dist(eye_mm, other.pose.eye_mm) >= MIN_EYE_GAP_MM for other in self._placed.values()):
                yield from self._scout.sites(eye_mm, span_deg, stencils, intrude=intrude)

    def _claim(self, seat: int, placement: Placement, rivals: frozenset[int]) -> bool:
        """Take the exact patch, which the scout only sampled, if none but `rivals` are in the way."""
        halo = self._stencils[placement.subject.id].halo
        cells = self._surface.cells_under(project(self._structure, halo, placement.pose, placement.span_deg))
        in_the_way = set(np.unique(self._surface.claims[cells]).tolist()) - {FREE}
        if not in_the_way <= rivals - {RIM}:
            return False
        for rival in in_the_way:
            self._vacate(rival)
        self._surface.claims[cells] = seat
        self._placed[seat] = placement
        return True
