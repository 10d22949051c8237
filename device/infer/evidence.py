"""Everything that can be measured in a shot: the steps of the method, in order. Nothing is decided here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from device.infer.locate import USUAL, WIDER, Sighting, TemplateSearch, locate
from device.infer.network import Describer, Floats, log_levels, white_level
from device.infer.optics import VIEW_CENTRE, VIEW_SIZE, Photo, carry
from device.infer.orbit import Orbit, Pairs, solve_orbit
from device.infer.patches import Matches, follow
from device.infer.reference import Reference

# Chance reaches about 9. Under this, the usual search's sighting waits its turn among the rest.
LIKELY_SCORE = 9.8
MOST_SIGHTINGS = 2
CONVINCING_SHARE = 0.45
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
    """One row a landmark. `places` are where they were found in the shot's `photo`, and `homes` where they
    would be from the viewpoint.

    A landmark is `visible` if the frame reaches its home, `matched` if something near there looks like it,
    and `agrees` if one camera position explains it along with the rest.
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

    @cached_property
    def agreeing(self) -> int:
        return int(np.count_nonzero(self.agrees))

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
        self._describer, self._whole, self._reference = describer, photo, reference
        self._focal_known = focal_known
        self._photo = photo.suited_to(reference.focal_px)
        self._white = white_level(self._photo.pixels)
        self._globes: dict[tuple[int, float], Floats] = {}

    def gather(self) -> Evidence:
        """The best evidence from the likeliest few sightings. A fair shot needs only the first."""
        tried: list[tuple[Sighting, Evidence]] = []
        for sighting in self._sightings():
            if any(sighting.is_like(earlier) for earlier, _ in tried):
                continue
            evidence = self._measure(sighting)
            tried.append((sighting, evidence))
            if len(tried) == MOST_SIGHTINGS or evidence.agreeing > CONVINCING_SHARE * len(evidence.agrees):
                break
        return max((evidence for _, evidence in tried), key=lambda evidence: evidence.agreeing)

    def _sightings(self) -> Iterator[Sighting]:
        usual = self._search(USUAL)
        if usual.score >= LIKELY_SCORE:
            yield usual
        yield from sorted([usual, *map(self._search, WIDER)], key=lambda sighting: -sighting.score)

    def _search(self, search: TemplateSearch) -> Sighting:
        key, focal_px = (search.side_px, search.zoom), self._reference.focal_px / 2 / search.zoom
        if key not in self._globes:
            pixels, framed = self._whole.globe(focal_px, search.side_px)
            self._globes[key] = self._describer.describe(log_levels(pixels, self._white)).coarse
            self._globes[key][~framed] = 0
        return locate(self._globes[key], self._reference.templates[search.poses], search, focal_px)

    def _measure(self, sighting: Sighting) -> Evidence:
        landmarks, photo = self._reference.landmarks, self._photo
        turn, focal_px = sighting.turn, self._reference.focal_px / sighting.zoom
        levels = log_levels(self._whole.view(turn, focal_px, VIEW_SIZE), self._white)
        matches = follow(landmarks, self._describer.describe(levels))
        warp = photo.warp(turn, focal_px, VIEW_SIZE)
        homes, places = carry(warp, landmarks.places), carry(warp, matches.places)
        matched = (matches.likeness > LEAST_LIKENESS) & (matches.context > LEAST_CONTEXT)
        matched &= photo.shows(places, _EDGE_PX)

        pairs = self._pairs(matches, places, focal_px * turn[2, 2] * turn[:2, :2].T)
        orbit, agrees = None, np.zeros_like(matched)
        if np.count_nonzero(matched) >= LEAST_MATCHES:
            orbit = solve_orbit(pairs.only(matched), turn, sighting.zoom)
            agrees[matched] = orbit.agrees
        visible = photo.shows(homes, _EDGE_PX)
        return Evidence(photo, homes, places, landmarks.reach, visible, matched, agrees, pairs, orbit)

    def _pairs(self, matches: Matches, places: Floats, to_view: Floats) -> Pairs:
        """`to_view` turns a small step in the shot's rays into pixels of the view."""
        reference, landmarks = self._reference, self._reference.landmarks
        noise_px = np.sqrt(
            NOISE_PX**2 + NOISE_GAIN * (1.02 - matches.likeness[:, None]) * landmarks.looseness
        )
        whiten = (landmarks.axes.reshape(-1, 2) @ to_view).reshape(-1, 2, 2) / noise_px[..., None]
        rays = (landmarks.places - VIEW_CENTRE) / reference.focal_px
        return Pairs(
            rays, self._photo.rays(places), whiten, reference.depths, reference.surveyed, self._focal_known
        )


def _share(agrees: NDArray[np.bool_]) -> float:
    return np.count_nonzero(agrees) / max(len(agrees), 1)
