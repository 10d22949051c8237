"""Places for a new picture on a finished board, as near to the old one's as it will go."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import RandomState

from studio.board.paint.surface import FREE, PAINTED, Surface
from studio.board.place.difficulty import GRADES, MIN_TORN_SHARE, Breakup, scatter
from studio.board.place.placement import LEAST_SPAN_DEG, Placement, Subject, apart, patch, within_reach
from studio.board.place.scouting import Scout, Site, Wish, nudged
from studio.printing import Size
from studio.scene.structure import Structure

_SPANS = 4
_NUDGES = 40  # Aims from the old viewpoint, at each span.
# Then eyes beside the old one, which look at the only large blank that the board is sure to have.
_BESIDE, _BESIDE_DEG, _NUDGES_BESIDE = 400, 14.0, 8
# Then other eyes: how many, and how far round the table from the old one.
_FURTHER = ((60, 20), (200, 60), (600, 180))


def refit(
    structure: Structure,
    kept: Sequence[Placement],
    old: Placement,
    subject: Subject,
    highest_eye_mm: float | None = None,
) -> Iterator[Placement]:
    """Each meets the old picture's difficulty, and touches none of those that are kept."""
    size, surface, random = Size.of(structure.side_mm), Surface(structure), RandomState(0)
    for placed in kept:
        surface.claims[patch(structure, surface, placed)] = PAINTED
    grade = GRADES[size][old.difficulty]
    low, high = grade.scatter
    spans_deg = np.linspace(old.span_deg, min(old.span_deg, LEAST_SPAN_DEG[size]), _SPANS).round(1).tolist()
    wishes = [Wish([subject.stencil], span_deg, grade, False) for span_deg in dict.fromkeys(spans_deg)]
    for site, span_deg in _sites(Scout(structure, surface, random, highest_eye_mm), old, wishes, random):
        if site.pose.eye_mm != old.pose.eye_mm and not all(apart(site.pose, other.pose) for other in kept):
            continue
        if not grade.admits(breakup := Breakup.of(site.landing)):
            continue
        if site.landing.torn_share(span_deg) < MIN_TORN_SHARE:
            continue
        if low <= (measured := scatter(structure, site.pose, site.landing)) <= high:
            placement = Placement(subject, old.difficulty, site.pose, span_deg, breakup, measured)
            is_free = (surface.claims[patch(structure, surface, placement)] == FREE).all()
            if is_free and within_reach(structure, placement):
                yield placement


def _sites(
    scout: Scout, old: Placement, wishes: list[Wish], random: RandomState
) -> Iterator[tuple[Site, float]]:
    eye_mm = np.array(old.pose.eye_mm)
    aims = nudged(old.pose, _NUDGES, random)
    for wish in wishes:
        yield from ((site, wish.span_deg) for site in scout.sites(eye_mm, wish, aims))
    for number, off_deg in enumerate(np.linspace(1, _BESIDE_DEG, _BESIDE)):
        pose = old.pose.orbited(off_deg, random.uniform(0, 360), random.uniform(0.8, 1.1))
        if scout.can_hold(pose):
            wish = wishes[-1 if number % 2 else len(wishes) // 2]
            sites = scout.sites(np.round(pose.eye_mm, 1), wish, nudged(pose, _NUDGES_BESIDE, random))
            yield from ((site, wish.span_deg) for site in sites if scout.can_hold(site.pose))
    bearing_deg = np.degrees(np.arctan2(eye_mm[1], eye_mm[0]))
    for count, reach_deg in _FURTHER:
        for number, offset_deg in enumerate(random.uniform(-reach_deg, reach_deg, count)):
            wish = wishes[-1 if number % 2 else len(wishes) // 2]
            yield from (
                (site, wish.span_deg) for site in scout.sites(scout.eye(bearing_deg + offset_deg), wish)
            )
