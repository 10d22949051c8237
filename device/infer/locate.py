"""Step 1: find the picture in a small copy of the shot, at any roll and a range of sizes.

A template is a sparse grid of coarse descriptors. All poses are tried everywhere in one matrix product.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from device.infer.network import COARSE_DEPTH, COARSE_PX, Describer, Floats, log_levels, padded
from device.infer.optics import Photo, from_globe, turn_towards

_SPARE_CELLS = 3  # What the outer taps' descriptors see beyond themselves.
_ROLL_STEP_DEG = 15
_ZOOM_STEP = 1.19
_SMALLEST_RADIUS_PX = 13
_RIDGE = 0.25  # Of the usual descriptor's mean square. Without it, mere noise would pass for unusual.


@dataclass(frozen=True, slots=True)
class Poses:
    """A grid of templates, in whole steps of roll and zoom.

    Broad ones take in the board around the picture, with more taps and further apart.
    """

    rolls: range
    zooms: range
    broad: bool = False

    @property
    def tap_cells(self) -> int:
        return 3 if self.broad else 2

    @property
    def reach_cells(self) -> int:
        return 9 if self.broad else 4


@dataclass(frozen=True, slots=True)
class TemplateSearch:
    """Templates tried on a square globe of the shot, but for its border, for a picture of about `zoom`."""

    poses: Poses
    side_px: int
    border_cells: int
    zoom: float = 1.0
    # By chance alone, grey templates score higher. In a wide search they would crowd out a faint sighting.
    grey_weight: float = 0.9


_UPRIGHT = Poses(range(-3, 4), range(-2, 3))
_ROLLED = Poses(range(4, 21), range(-2, 2))
_BROAD = Poses(range(-3, 4), range(-1, 2), broad=True)
POSES = (_UPRIGHT, _ROLLED, _BROAD)

USUAL = TemplateSearch(_UPRIGHT, 84, 3, grey_weight=1)
SIDEWAYS = TemplateSearch(_ROLLED, 84, 3, grey_weight=1)  # For a phone, on the same globe.
# These are tried only when those lead nowhere, to tell the player what is wrong.
WIDER = (
    TemplateSearch(_UPRIGHT, 140, 1),  # Aimed aside.
    TemplateSearch(_ROLLED, 140, 8),
    TemplateSearch(_BROAD, 140, 3),  # Covered, cut by the frame, or scattered into its fragments.
    TemplateSearch(_UPRIGHT, 68, 3, zoom=2.1),
    TemplateSearch(_UPRIGHT, 140, 3, zoom=0.47),
)


@dataclass(frozen=True, slots=True)
class Sighting:
    """The picture lies along the ray (x, y, 1), `zoom` times as large as in the reference.

    `grey` is whether the templates of a grey print fitted it best.
    """

    score: float
    ray: tuple[float, float]
    roll_deg: float
    zoom: float
    grey: bool

    @property
    def turn(self) -> Floats:
        return turn_towards(*self.ray, self.roll_deg)

    def is_like(self, other: "Sighting") -> bool:
        """Whether measuring from the one would tell nothing new after the other."""
        return (
            math.dist(self.ray, other.ray) < 0.06 * self.zoom
            and abs(math.remainder(self.roll_deg - other.roll_deg, 360)) < _ROLL_STEP_DEG / 2
            and abs(math.log(self.zoom / other.zoom, _ZOOM_STEP)) < 0.5
        )


@dataclass(frozen=True, slots=True)
class Portrait:
    """A reference photo with the `turn` that faces its picture. Pixels are those of a search.

    `usual` is the second moment of its descriptors: what any part of the board has in common with any other.
    """

    photo: Photo
    white: float
    turn: Floats
    focal_px: float
    radius_px: float
    usual: Floats


def make_templates(describer: Describer, portrait: Portrait, poses: Poses) -> Floats:
    """One row a pose. It plays down what is usual, and is scaled so that chance gives all the same scores."""
    offsets_px = np.arange(-poses.reach_cells, poses.reach_cells + 1, poses.tap_cells) * COARSE_PX
    spread = np.hypot(*np.meshgrid(offsets_px, offsets_px)) / max(portrait.radius_px, _SMALLEST_RADIUS_PX)
    side_px = (2 * (poses.reach_cells + _SPARE_CELLS) + 1) * COARSE_PX
    tapped = np.s_[_SPARE_CELLS : -_SPARE_CELLS : poses.tap_cells]
    unusual = np.linalg.inv(
        portrait.usual + (_RIDGE * portrait.usual.diagonal().mean() + 1e-6) * np.eye(COARSE_DEPTH)
    )
    rows = []
    for zoom in (_ZOOM_STEP**step for step in poses.zooms):
        # The board around the picture helps, but it shifts with the viewpoint and the room beyond it changes.
        weights = 1 / (1 + (spread / zoom / (3 if poses.broad else 1)) ** 4)
        for step in poses.rolls:
            rolled = portrait.turn @ turn_towards(0, 0, -step * _ROLL_STEP_DEG)
            view = portrait.photo.view(rolled, portrait.focal_px * zoom, (side_px, side_px))
            taps = describer.describe(log_levels(view, portrait.white)).coarse[tapped, tapped]
            template = taps @ unusual * weights[..., None]
            rows.append(template.ravel() / (np.sqrt((template @ portrait.usual * template).sum()) + 1e-6))
    return np.array(rows, np.float32)


def locate(coarse: Floats, templates: Floats, search: TemplateSearch, focal_px: float) -> Sighting:
    """The best pose and place on a globe of this focal length, each refined between the steps of its grid.

    `coarse` is (cells, cells, COARSE_DEPTH), and `templates` (prints, poses, taps). Any print may win.
    """
    poses, side = search.poses, len(coarse) - 2 * search.border_cells
    taps = padded(coarse, poses.reach_cells).take(_taps(search), 0).reshape(side * side, -1)
    scores = taps @ templates.reshape(-1, taps.shape[1]).T
    scores = scores.reshape(side, side, -1, len(poses.zooms), len(poses.rolls))
    scores[:, :, 1:] *= search.grey_weight
    peak = tuple(map(int, np.unravel_index(scores.argmax(), scores.shape)))
    row, column, zoom, roll = (peak[axis] + _between(scores, peak, axis) for axis in (0, 1, 3, 4))

    x, y = from_globe((np.array([column, row]) - (side - 1) / 2) * COARSE_PX / focal_px).tolist()
    roll_deg = math.remainder((poses.rolls.start + roll) * _ROLL_STEP_DEG, 360)
    # A globe enlarges a little towards its rim.
    size = search.zoom * _ZOOM_STEP ** (poses.zooms.start + zoom) * (1 + 1 / math.hypot(x, y, 1)) / 2
    return Sighting(float(scores[peak]), (x, y), roll_deg, size, grey=peak[2] > 0)


@cache
def _taps(search: TemplateSearch) -> NDArray[np.int16]:
    """(places, places, taps, taps): the rows of the `padded` globe that a template reads at each place."""
    cells, reach = search.side_px // COARSE_PX, search.poses.reach_cells
    places = np.arange(search.border_cells, cells - search.border_cells)
    lines = places[:, None] + np.arange(0, 2 * reach + 1, search.poses.tap_cells)
    return np.asarray(lines[:, None, :, None] * (cells + 2 * reach) + lines[None, :, None, :], np.int16)


def _between(scores: Floats, peak: tuple[int, ...], axis: int) -> float:
    """The top of the parabola through a peak and its two neighbours."""
    if not 0 < peak[axis] < scores.shape[axis] - 1:
        return 0.0
    line = scores[(*peak[:axis], slice(peak[axis] - 1, peak[axis] + 2), *peak[axis + 1 :])]
    before, top, after = line.tolist()
    return float((after - before) / (2 * (2 * top - before - after) + 1e-9))
