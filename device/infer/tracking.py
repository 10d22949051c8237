"""A hint without the network: follow the last measured frame's landmarks into the next, and solve again."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from device.infer.evidence import LEAST_MATCHES, Evidence
from device.infer.network import Floats, Pixels
from device.infer.optics import Photo
from device.infer.orbit import Orbit, follow_orbit
from formats.game import Miss

MOST_AROUND = 20  # The picture's own landmarks are all followed, so that a finger over it is noticed.
LEAST_LIKENESS = 0.7
KEPT_SHARE = 0.7
FARTHEST_DEG = 6  # From the measured frame. Beyond it, other landmarks come into sight.
BLANK_FRAMES = 3
BLANK_CHANGE = 0.5  # Of the frame's own detail. Another view differs by about twice that detail.

_SWAY_PX = 6
_THUMBNAIL_PX = 80
_PLAIN_CHANGE = 2.0
_WINDOW_PX = (11, 11)
_HALVINGS = 3
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.1)
_MEAN_GREY = 90
_PATCH_X, _PATCH_Y = (grid.ravel() for grid in np.meshgrid(*2 * [np.arange(-6, 7, 2, dtype=np.float32)]))


class Trail:
    """Each frame is compared with the measured one, not with the one before it, so no error builds up."""

    def __init__(self, measured: Evidence, orbit: Orbit) -> None:
        self._measured, self._first, self._last = measured, orbit, orbit
        agreeing = np.flatnonzero(measured.agrees)
        on_picture, around = np.split(agreeing, [np.count_nonzero(measured.reach[agreeing] <= 1)])
        self._followed = np.concatenate([on_picture, around[:: len(around) // MOST_AROUND + 1]])
        self._grey = _grey(measured.photo.pixels)
        self._starts = self._places = measured.places[self._followed].astype(np.float32)
        self._patches = _patches(self._grey, self._starts)

    def follow(self, pixels: Pixels) -> Evidence | None:
        """The measured evidence, less what is lost and with the camera where it is now, if enough is left.

        The frame must be of the size that the measured one had.
        """
        measured, followed, photo = self._measured, self._followed, Photo(pixels, np.eye(3))
        while photo.size > measured.photo.size:
            photo = photo.halved
        grey = _grey(photo.pixels)
        flow = cv2.calcOpticalFlowPyrLK(
            *(self._grey, grey, self._starts, self._places.copy()),
            winSize=_WINDOW_PX,
            maxLevel=_HALVINGS,
            criteria=_STOP,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        places: Floats = np.asarray(flow[0])
        kept = (self._patches * _patches(grey, places)).sum(1) > LEAST_LIKENESS
        enough = max(KEPT_SHARE * len(followed), LEAST_MATCHES)
        if np.count_nonzero(kept) < enough:
            return None
        pairs = replace(measured.pairs.only(followed[kept]), seen=measured.photo.rays(places[kept]))
        orbit = follow_orbit(pairs, self._last)
        kept[kept] = orbit.agrees
        if (
            np.count_nonzero(kept) < enough
            or math.dist(orbit.offset_deg, self._first.offset_deg) > FARTHEST_DEG
        ):
            return None
        self._last = orbit
        self._places = np.where(kept[:, None], places, self._places + (places - self._places)[kept].mean(0))
        agrees = measured.agrees.copy()
        agrees[followed] = kept
        return replace(measured, agrees=agrees, orbit=orbit)


class Blank:
    """A frame that showed no sign of the picture. The next few that look like it need not be searched."""

    def __init__(self, pixels: Pixels) -> None:
        self._middle = _outlines(pixels)[_SWAY_PX:-_SWAY_PX, _SWAY_PX:-_SWAY_PX]
        self._left = BLANK_FRAMES

    def holds(self, pixels: Pixels) -> bool:
        self._left -= 1
        if self._left < 0:
            return False
        change = cv2.matchTemplate(_outlines(pixels), self._middle, cv2.TM_SQDIFF).min() / self._middle.size
        return bool(change < BLANK_CHANGE * (self._middle**2).mean() + _PLAIN_CHANGE)


@dataclass(slots=True)
class Tracker:
    """What one camera's frames teach about its next. It holds no network, so any `Matcher` can use it.

    It serves one hint at a time. A shot may be judged meanwhile, since that touches only `focal`.

    `focal` is the focal length over the frame's longer side, as last solved for a camera that does not say.
    The `trail` is followed while the `subject` (board, target and lens) stays, and the `miss` that it gives.
    """

    focal: float | None = None
    trail: Trail | Blank | None = None
    subject: Hashable = None
    miss: Miss | None = None


def _grey(pixels: Pixels) -> Pixels:
    """Evened out for exposure, which changes from frame to frame."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.convertScaleAbs(grey, alpha=_MEAN_GREY / (cv2.mean(grey)[0] + 1)))


def _outlines(pixels: Pixels) -> Floats:
    grey = _grey(Photo(pixels, np.eye(3)).halved.pixels)
    small = cv2.resize(grey, (_THUMBNAIL_PX, _THUMBNAIL_PX), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.asarray(cv2.blur(small, (3, 3)) - cv2.blur(small, (7, 7)))


def _patches(grey: Pixels, places: Floats) -> Floats:
    """Of zero mean and unit length, so that the product of two is their correlation."""
    samples = cv2.remap(grey, places[:, :1] + _PATCH_X, places[:, 1:] + _PATCH_Y, cv2.INTER_LINEAR)
    patches = samples - samples.mean(1, np.float32, keepdims=True)
    return np.asarray(patches / np.sqrt(np.einsum("nk,nk->n", patches, patches) + 1)[:, None])
