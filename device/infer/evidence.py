"""Everything that can be measured in a shot: the steps of the method, in order. Nothing is decided here."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from device import pinhole
from device.hardware import Frame
from device.infer.locate import BADLY_FRAMED, SEARCH_SIZE, SURROUNDINGS, USUAL, Search, Sighting, locate
from device.infer.network import Describer, Floats, log_levels, white_level
from device.infer.optics import VIEW_CENTRE, VIEW_SIZE, Photo, carry, centred_lens
from device.infer.orbit import Orbit, Pairs, solve_orbit
from device.infer.patches import Matches, follow
from device.infer.reference import Reference

SURE_SCORE = 0.75  # Chance gives up to about 0.7.
SURROUNDINGS_START = 0.2  # They span more, and are partly plain, so chance gives them this much less.
LEAST_LIKENESS = 0.65
LEAST_CONTEXT = 0.4
LEAST_MATCHES = 8
# A match's error: a floor for pieces that are glued a little off, and more where it is loose and unlike.
NOISE_PX = 0.4
NOISE_GAIN = 0.08
RING_LANDMARKS = 12
RING_FROM = 1.25  # Of the picture's half size. A patch any nearer still sees the picture itself.

_EDGE_PX = 6
_STRAIGHT_AHEAD = np.eye(3)


@dataclass(frozen=True, slots=True)
class Evidence:
    """One row a landmark. `places` are in the view, which `warp` carries to the shot's `photo`.

    A landmark is `visible` if the frame reaches its place, `matched` if something near there looks like it,
    and `agrees` if one camera position explains it along with the rest.
    """

    sighting: Sighting
    photo: Photo
    warp: Floats
    places: Floats
    reach: Floats
    visible: NDArray[np.bool_]
    matched: NDArray[np.bool_]
    agrees: NDArray[np.bool_]
    orbit: Orbit | None

    @property
    def picture_share(self) -> float:
        """How much of the picture agrees."""
        return _share(self.agrees[self.reach <= 1])

    @property
    def ring_share(self) -> float:
        """How much of the board next to the picture agrees. A card would hide it."""
        return _share(self.agrees[self.visible & (self.reach > RING_FROM)][:RING_LANDMARKS])

    @property
    def board_share(self) -> float:
        """How much of the board agrees, but for the nearest quarter, where a large picture may spill over."""
        around = self.agrees[self.visible & (self.reach > 1)]
        return _share(around[len(around) // 4 :])


class Shot:
    """A frame, shrunk to the reference's scale and described coarsely."""

    def __init__(self, describer: Describer, frame: Frame, reference: Reference) -> None:
        self._describer, self._reference = describer, reference
        self._focal_known = frame.hfov_deg is not None
        height, width = frame.pixels.shape[:2]
        if frame.hfov_deg is None:
            focal_px = reference.diagonal_focal * math.hypot(width, height)
        else:
            focal_px = pinhole.focal_px(width, frame.hfov_deg)
        whole = Photo(frame.pixels, centred_lens(focal_px, (width, height)))
        self._photo = whole.shrunk(reference.focal_px / focal_px)
        self._levels = Photo(
            log_levels(self._photo.pixels, white_level(self._photo.pixels)), self._photo.lens
        )
        small = self._levels.shrunk(0.5).view(_STRAIGHT_AHEAD, reference.focal_px / 2, SEARCH_SIZE)
        self._coarse = describer.describe(small).coarse

    def sight(self) -> Sighting:
        """Where the picture most likely is. A fair shot needs only the first search."""
        usual = self._search(USUAL)
        if usual.score >= SURE_SCORE and not usual.at_limit:
            return usual
        best = max(usual, *map(self._search, BADLY_FRAMED), key=lambda sighting: sighting.score)
        if best.score >= SURE_SCORE:
            return best
        around = self._search(SURROUNDINGS)
        return around if around.score + SURROUNDINGS_START > usual.score else usual

    def measure(self, sighting: Sighting) -> Evidence:
        landmarks, photo = self._reference.landmarks, self._photo
        turn, focal_px = sighting.turn, self._reference.focal_px / sighting.zoom
        matches = follow(landmarks, self._describer.describe(self._levels.view(turn, focal_px, VIEW_SIZE)))
        warp = photo.warp(turn, focal_px, VIEW_SIZE)
        visible = photo.shows(carry(warp, landmarks.places), _EDGE_PX)
        matched = (matches.likeness > LEAST_LIKENESS) & (matches.context > LEAST_CONTEXT)
        matched &= photo.shows(carry(warp, matches.places), _EDGE_PX)

        orbit, agrees = None, np.zeros_like(matched)
        if matched.sum() >= LEAST_MATCHES:
            pairs = self._pairs(matches, matched, focal_px)
            orbit = solve_orbit(pairs, sighting.zoom, focal_known=self._focal_known)
            agrees[matched] = orbit.agrees
        return Evidence(
            sighting, photo, warp, matches.places, landmarks.reach, visible, matched, agrees, orbit
        )

    def _search(self, search: Search) -> Sighting:
        return locate(self._coarse, self._reference.templates[search], search, self._reference.focal_px / 2)

    def _pairs(self, matches: Matches, matched: NDArray[np.bool_], focal_px: float) -> Pairs:
        landmarks = self._reference.landmarks
        unlike = 1.02 - matches.likeness[:, None]
        noise_px = np.sqrt(NOISE_PX**2 + NOISE_GAIN * unlike * landmarks.looseness)
        whiten = landmarks.axes * (focal_px / noise_px)[..., None]
        rays = (landmarks.places - VIEW_CENTRE) / self._reference.focal_px
        seen = (matches.places - VIEW_CENTRE) / focal_px
        return Pairs(rays[matched], seen[matched], whiten[matched], landmarks.on_picture[matched])


def _share(agrees: NDArray[np.bool_]) -> float:
    return np.count_nonzero(agrees) / max(len(agrees), 1)
