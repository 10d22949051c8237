"""Everything that can be measured in a shot: the steps of the method, in order. Nothing is decided here."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from device.hardware import Frame
from device.infer.locate import SEARCH_SIZE, UNUSUAL, USUAL, Sighting, locate
from device.infer.network import Describer, Floats, log_levels, white_level
from device.infer.optics import VIEW_CENTRE, VIEW_SIZE, Photo, carry, centred_lens
from device.infer.orbit import Orbit, solve_orbit
from device.infer.patches import follow
from device.infer.reference import Reference

SURE_SCORE = 0.5
LEAST_SCORE = 0.2
LEAST_LIKENESS = 0.7
LEAST_CONTEXT = 0.4
LEAST_MATCHES = 8
NOISE_PX = 0.25
NOISE_GAIN = 0.05
_EDGE_PX = 6
_STRAIGHT_AHEAD = np.eye(3)


@dataclass(frozen=True, slots=True)
class Evidence:
    """One row a landmark. `places` are in the view, which `warp` carries to the shrunk photo.

    A landmark is `visible` if the frame reaches its place, `matched` if something there looks like it, and
    `agrees` if one camera position explains it along with the rest.
    """

    sighting: Sighting
    warp: Floats
    places: Floats
    on_picture: NDArray[np.bool_]
    visible: NDArray[np.bool_]
    matched: NDArray[np.bool_]
    agrees: NDArray[np.bool_]
    orbit: Orbit | None

    @property
    def picture_share(self) -> float:
        return float((self.agrees & self.on_picture).sum() / max(self.on_picture.sum(), 1))

    @property
    def board_share(self) -> float:
        around = self.visible & ~self.on_picture
        return float((self.agrees & around).sum() / max(around.sum(), 1))


class Shot:
    """A frame, shrunk to the reference's scale and described coarsely."""

    def __init__(self, describer: Describer, frame: Frame, reference: Reference) -> None:
        self._describer, self._reference = describer, reference
        self._focal_known = frame.hfov_deg is not None
        height, width = frame.pixels.shape[:2]
        if frame.hfov_deg is None:
            focal_px = reference.diagonal_focal * math.hypot(width, height)
        else:
            focal_px = width / 2 / math.tan(math.radians(frame.hfov_deg / 2))
        whole = Photo(frame.pixels, centred_lens(focal_px, (width, height)))
        self.photo = whole.shrunk(reference.focal_px / focal_px)
        self.white = white_level(self.photo.pixels)
        self._levels = Photo(log_levels(self.photo.pixels, self.white), self.photo.lens)
        small = self._levels.shrunk(0.5).view(_STRAIGHT_AHEAD, reference.focal_px / 2, SEARCH_SIZE)
        self._coarse = describer.describe(small).coarse

    def sight(self) -> Sighting:
        reference = self._reference
        return locate(self._coarse, reference.templates[0], USUAL, reference.focal_px / 2)

    def sight_widely(self) -> Sighting:
        searches = zip(self._reference.templates[1:], UNUSUAL, strict=True)
        sightings = (locate(self._coarse, *search, self._reference.focal_px / 2) for search in searches)
        return max(sightings, key=lambda sighting: sighting.score)

    def measure(self, sighting: Sighting) -> Evidence:
        landmarks, focal_px = self._reference.landmarks, self._reference.focal_px
        turn, zoomed_px = sighting.turn, focal_px / sighting.zoom
        matches = follow(landmarks, self._describer.describe(self._levels.view(turn, zoomed_px, VIEW_SIZE)))
        warp = self.photo.warp(turn, zoomed_px, VIEW_SIZE)
        visible = self.photo.shows(carry(warp, landmarks.places), _EDGE_PX)
        matched = (matches.likeness > LEAST_LIKENESS) & (matches.context > LEAST_CONTEXT)
        matched &= self.photo.shows(carry(warp, matches.places), _EDGE_PX)

        orbit, agrees = None, np.zeros_like(matched)
        if matched.sum() >= LEAST_MATCHES:
            unlike = (1.02 - matches.likeness[matched])[:, None, None]
            covariance = NOISE_PX**2 * np.eye(2) + NOISE_GAIN * unlike * np.linalg.inv(
                landmarks.firmness[matched]
            )
            whiten = np.linalg.inv(np.linalg.cholesky(covariance)) * zoomed_px
            rays = (landmarks.places[matched] - VIEW_CENTRE) / focal_px
            seen = (matches.places[matched] - VIEW_CENTRE) / zoomed_px
            orbit = solve_orbit(
                rays,
                seen,
                whiten,
                landmarks.on_picture[matched],
                sighting.zoom,
                focal_known=self._focal_known,
            )
            agrees[matched] = orbit.agrees
        return Evidence(sighting, warp, matches.places, landmarks.on_picture, visible, matched, agrees, orbit)
