"""Everything that can be measured in a shot: the steps of the method, in order. Nothing is decided here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from device.infer.locate import SIDEWAYS, USUAL, WIDER, Sighting, TemplateSearch, locate
from device.infer.network import Describer, Floats, log_levels, white_level
from device.infer.optics import Photo, carry
from device.infer.orbit import Orbit, Pairs, long_lens_orbit, solve_orbit
from device.infer.patches import Landmarks, Matches, follow
from device.infer.reference import Aspect, Reference

# Chance reaches about 9. Under this, the usual search's sighting waits its turn among the rest.
LIKELY_SCORE = 9.8
CONVINCING_SHARE = 0.45
CLEAR_PICTURE, CLEAR_BOARD = 0.6, 0.35  # Shares of their landmarks.
CLEAR_DEG = 6
FAVOUR = 1.1  # To a closer look, and to colour. On a grey print, colour finds about half of what grey does.
# Through lenses of 1.5x to 3x, a true 10 degrees reads as 5 or more, and no angle as under a third of itself.
SAFE_DEG = 3.5
LOOMING = 1.5
ZOOMED_FOCAL = 2.1
BELIEVED_LOSS, RULED_OUT_LOSS = 8, 18
LEAST_LIKENESS = 0.65
LEAST_CONTEXT = 0.4
LEAST_MATCHES = 8
# A match's error: a floor for pieces that are glued a little off, and more where it is loose and unlike.
NOISE_PX = 0.33
NOISE_GAIN = 0.06
RING_LANDMARKS = 12
RING_FROM = 1.25  # Of the picture's half size. A patch any nearer still sees the picture itself.

_EDGE_PX = 6


@dataclass(frozen=True)
class Evidence:
    """One row a landmark. `places` are where they were found in the shot's `photo`, and `homes` where
    they would be from the viewpoint.

    A landmark is `visible` if the frame reaches its home, `matched` if something near there looks like it,
    and `agrees` if one camera position explains it along with the rest. `zoomed` is another reading of
    the same matches, through a long lens, if there is reason to believe it.
    """

    photo: Photo
    homes: Floats
    places: Floats
    reach: Floats
    visible: NDArray[np.bool_]
    matched: NDArray[np.bool_]
    agrees: NDArray[np.bool_]
    pairs: Pairs
    orbit: Orbit | None
    zoomed: Orbit | None = None

    @cached_property
    def agreeing(self) -> int:
        return int(np.count_nonzero(self.agrees))

    @property
    def shows_board(self) -> bool:
        return self.agreeing >= 2 * LEAST_MATCHES

    @property
    def clear(self) -> bool:
        """Whether a closer look could hardly change the verdict."""
        if self.orbit is None or self.picture_share < CLEAR_PICTURE or self.board_share < CLEAR_BOARD:
            return False
        near = self.orbit.angle_deg + 2 * self.orbit.doubt_deg < CLEAR_DEG
        return self.ring_share > 2 / RING_LANDMARKS and (near or self.pairs.surveyed)

    @property
    def may_be_sideways(self) -> bool:
        return _may_be_sideways(self.photo, self.pairs.focal_known)

    @property
    def dissenting(self) -> int:
        return int(np.count_nonzero(self.matched)) - self.agreeing

    @cached_property
    def picture_share(self) -> float:
        """How much of the picture agrees."""
        return _share(self.agrees[self.reach <= 1])

    @cached_property
    def ring_share(self) -> float:
        """How much of the board next to the picture agrees. A card would hide it."""
        return _share(self.agrees[self.visible & (self.reach > RING_FROM)][:RING_LANDMARKS])

    @cached_property
    def board_share(self) -> float:
        """How much of the board agrees, but for the nearest quarter, where a large picture may spill over."""
        around = self.agrees[self.visible & (self.reach > 1)]
        return _share(around[len(around) // 4 :])

    @property
    def tear_deg(self) -> float:
        """How far the picture's pieces lie from any whole copy of it, however slanted: a root mean square."""
        pieces = self.agrees & (self.reach <= 1)
        homes, seen = np.c_[self.pairs.rays, np.ones(len(pieces))][pieces], self.pairs.seen[pieces]
        errors = seen - homes @ np.linalg.lstsq(homes, seen, rcond=None)[0]
        return math.degrees(math.sqrt((errors**2).sum() / max(len(errors), 1)))


class ShotPhoto:
    """A photo to be measured against one reference. Its lens may be only a guess."""

    def __init__(
        self, describer: Describer, photo: Photo, reference: Reference, *, focal_known: bool
    ) -> None:
        self._describer, self._reference, self._focal_known = describer, reference, focal_known
        self._whole, self._photo = photo, photo.suited_to(reference.colour.focal_px)
        self._white = white_level(self._photo.pixels)
        self._globes: dict[tuple[int, float], Floats] = {}

    def gather(self) -> Evidence:
        evidence = self._fullest_look()
        if evidence.orbit is None or self._focal_known or self._reference.surveyed:
            return evidence
        return replace(evidence, zoomed=_zoomed(evidence.pairs.only(evidence.matched), evidence.orbit))

    def _fullest_look(self) -> Evidence:
        """A fair shot needs one quick look in grey, which is the same whichever printer printed the board."""
        searches = [USUAL, SIDEWAYS] if _may_be_sideways(self._photo, self._focal_known) else [USUAL]
        usual = max(map(self._search, searches), key=lambda sighting: sighting.score)
        if usual.score < LIKELY_SCORE:
            return self._closer_look(self._wider(usual))
        quick = self._measure(usual, self._reference.quick)
        if quick.clear:
            return quick
        likely = [_corrected(usual, quick)] if quick.orbit else []
        closer = self._closer_look(chain(likely, self._wider(usual)))
        return closer if closer.shows_board and not self._reference.grey else _fuller(quick, closer)

    def _closer_look(self, sightings: Iterator[Sighting]) -> Evidence:
        """At most two, which keeps a verdict within 100 MMAC.

        If the first shows the board, the second is better aimed, or else for the other print. If not, it is
        at another sighting.
        """
        reference, sighting = self._reference, next(sightings)
        first = self._measure(sighting, aspect := reference.aspect(grey=sighting.grey))
        if first.clear or (not reference.grey and _share(first.agrees) > CONVINCING_SHARE):
            return first
        if (corrected := _corrected(sighting, first)) is not sighting:
            return _fuller(first, self._measure(corrected, aspect))
        if first.shows_board and reference.grey:
            second = self._measure(sighting, reference.aspect(grey=not sighting.grey))
            return _fuller(first, second) if sighting.grey else _fuller(second, first)
        if (another := next((other for other in sightings if not other.is_like(sighting)), None)) is None:
            return first
        second = self._measure(another, reference.aspect(grey=another.grey))
        return max(first, second, key=lambda each: each.agreeing)

    def _wider(self, usual: Sighting) -> Iterator[Sighting]:
        """The likeliest first. Nothing is searched until one is asked for."""
        yield from sorted([usual, *map(self._search, WIDER)], key=lambda sighting: -sighting.score)

    def _search(self, search: TemplateSearch) -> Sighting:
        key, focal_px = (search.side_px, search.zoom), self._reference.colour.focal_px / 2 / search.zoom
        if key not in self._globes:
            pixels, framed = self._whole.globe(focal_px, search.side_px)
            self._globes[key] = self._describer.describe(log_levels(pixels, self._white)).coarse
            self._globes[key][~framed] = 0
        return locate(self._globes[key], self._reference.templates[search.poses], search, focal_px)

    def _measure(self, sighting: Sighting, aspect: Aspect) -> Evidence:
        landmarks, photo = aspect.landmarks, self._photo
        turn, focal_px = sighting.turn, aspect.focal_px / sighting.zoom
        source = self._whole if aspect is self._reference.colour else self._whole.suited_to(focal_px).grey
        levels = log_levels(source.view(turn, focal_px, aspect.size), self._white)
        matches = follow(landmarks, self._describer.describe(levels))
        warp = photo.warp(turn, focal_px, aspect.size)
        homes, places = carry(warp, landmarks.places), carry(warp, matches.places)
        matched = (matches.likeness > LEAST_LIKENESS) & (matches.context > LEAST_CONTEXT)
        matched &= photo.shows(places, _EDGE_PX)

        whiten = _whiten(landmarks, matches, focal_px * turn[2, 2] * turn[:2, :2].T)
        known = self._reference.surveyed, self._focal_known
        pairs = Pairs(aspect.rays, photo.rays(places), whiten, aspect.depths, *known)
        orbit, agrees = None, np.zeros_like(matched)
        if np.count_nonzero(matched) >= LEAST_MATCHES:
            orbit = solve_orbit(pairs.only(matched), turn, sighting.zoom)
            agrees[matched] = orbit.agrees
        visible = photo.shows(homes, _EDGE_PX)
        return Evidence(photo, homes, places, landmarks.reach, visible, matched, agrees, pairs, orbit)


def _may_be_sideways(photo: Photo, focal_known: bool) -> bool:
    """Rotation lock turns a phone's frames. A unit's are wider than high, and always give their lens."""
    width, height = photo.size
    return height > width or not focal_known


def _corrected(sighting: Sighting, evidence: Evidence) -> Sighting:
    """As it was measured there, if that differs much from what the search said."""
    if (orbit := evidence.orbit) is None or not evidence.shows_board:
        return sighting
    x, y = orbit.aim
    truer = replace(
        sighting, ray=(orbit.focal * x, orbit.focal * y), roll_deg=orbit.roll_deg, zoom=orbit.zoom
    )
    return sighting if truer.is_like(sighting) else truer


def _fuller(other: Evidence, favoured: Evidence) -> Evidence:
    """Mostly by the board's share, so that a covered picture does not get two chances."""
    if not other.shows_board:
        return max(favoured, other, key=lambda each: each.agreeing)
    less, more = (each.picture_share + 2 * each.board_share for each in (other, favoured))
    return favoured if FAVOUR * more >= less else other


def _zoomed(pairs: Pairs, orbit: Orbit) -> Orbit | None:
    """A picture that looms large is itself a sign of a long lens, which must then be ruled out."""
    if orbit.angle_deg < SAFE_DEG and 1 / LOOMING < orbit.distance < LOOMING:
        return None
    zoomed = long_lens_orbit(pairs, orbit)
    if orbit.zoom > LOOMING:
        return zoomed if zoomed.loss < orbit.loss + RULED_OUT_LOSS else None
    return zoomed if zoomed.loss < orbit.loss - BELIEVED_LOSS and zoomed.focal > ZOOMED_FOCAL else None


def _whiten(landmarks: Landmarks, matches: Matches, to_view: Floats) -> Floats:
    """As `Pairs` has it. `to_view` (2, 2) turns a small step in the shot's rays into pixels of the view."""
    noise_px = np.sqrt(NOISE_PX**2 + NOISE_GAIN * (1.02 - matches.likeness[:, None]) * landmarks.looseness)
    return np.asarray((landmarks.axes.reshape(-1, 2) @ to_view).reshape(-1, 2, 2) / noise_px[..., None])


def _share(agrees: NDArray[np.bool_]) -> float:
    return np.count_nonzero(agrees) / max(len(agrees), 1)
