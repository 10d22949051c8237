"""Step 1: find the picture in a small copy of the shot, at any roll and a range of sizes.

A template is a sparse grid of coarse descriptors. All poses are tried everywhere in one matrix product.
"""

import math
from dataclasses import dataclass

import numpy as np

from device.infer.network import COARSE_PX, Describer, Floats, neighbourhoods
from device.infer.optics import Photo, turn_towards

SEARCH_SIZE = (160, 120)
_TAPS = 7
_SPARE_CELLS = 2  # What the outer taps' descriptors see beyond themselves.
_ROLL_STEP_DEG = 15
_ZOOM_STEP = 1.19
_SMALLEST_RADIUS_PX = 16


@dataclass(frozen=True, slots=True)
class Search:
    """A grid of poses, in whole steps of roll and zoom, and the cells left out at the frame's sides and top.

    A hollow search looks for the board around the picture instead, with its taps further apart.
    """

    rolls: range
    zooms: range
    border_cells: tuple[int, int]
    hollow: bool = False

    @property
    def tap_cells(self) -> int:
        return 3 if self.hollow else 2

    @property
    def reach_cells(self) -> int:
        return _TAPS // 2 * self.tap_cells


USUAL = Search(range(-3, 4), range(-2, 3), (9, 5))
# The rest are tried only when that one is unsure or ends at its limits, to tell the player what is wrong.
BADLY_FRAMED = (
    Search(range(-13, 14), range(1), (1, 1)),  # Any roll, anywhere in the frame.
    Search(range(-2, 3), range(-5, 6), (10, 7)),  # Much too near or far.
)
# For a picture that is covered, or scattered into its fragments.
SURROUNDINGS = Search(range(-3, 4), range(-1, 2), (8, 5), hollow=True)
SEARCHES = (USUAL, *BADLY_FRAMED, SURROUNDINGS)


@dataclass(frozen=True, slots=True)
class Sighting:
    """The picture lies along the ray (x, y, 1), `zoom` times as large as in the reference.

    `at_limit` says that the search could go no further, so a better pose may lie beyond.
    """

    score: float
    ray: tuple[float, float]
    roll_deg: float
    zoom: float
    at_limit: bool = False

    @property
    def turn(self) -> Floats:
        return turn_towards(*self.ray, self.roll_deg)

    @property
    def off_centre_deg(self) -> float:
        return math.degrees(math.atan(math.hypot(*self.ray)))


def make_templates(
    describer: Describer, levels: Photo, turn: Floats, focal_px: float, radius_px: float, search: Search
) -> Floats:
    """One row a pose, of the picture that `turn` faces in a reference. Pixels are the search's own."""
    offsets_px = (np.arange(_TAPS) - _TAPS // 2) * search.tap_cells * COARSE_PX
    spread = np.hypot(*np.meshgrid(offsets_px, offsets_px)) / max(radius_px, _SMALLEST_RADIUS_PX)
    side_px = (2 * (search.reach_cells + _SPARE_CELLS) + 1) * COARSE_PX
    tapped = np.s_[_SPARE_CELLS : -_SPARE_CELLS : search.tap_cells]
    rows = []
    for zoom in (_ZOOM_STEP**step for step in search.zooms):
        source = levels.shrunk(focal_px * zoom / levels.lens[0, 0])
        # The board around the picture helps, but it shifts with the viewpoint and the room beyond it changes.
        weights = 1 / (1 + (spread / zoom) ** 4)
        weights = 1 - weights if search.hollow else weights
        for step in search.rolls:
            rolled = turn @ turn_towards(0, 0, -step * _ROLL_STEP_DEG)
            view = source.view(rolled, focal_px * zoom, (side_px, side_px))
            taps = describer.describe(view).coarse[tapped, tapped]
            template = taps * weights[..., None]
            rows.append(template.ravel() / (np.sqrt((template * taps).sum() * weights.sum()) + 1e-6))
    return np.array(rows, np.float32)


def locate(coarse: Floats, templates: Floats, search: Search, focal_px: float) -> Sighting:
    """The best pose and place, each refined between the steps of its grid."""
    left, top = search.border_cells
    taps = neighbourhoods(coarse, search.reach_cells, search.tap_cells)[top:-top, left:-left]
    scores = taps.reshape(-1, templates.shape[1]) @ templates.T
    scores = scores.reshape(*taps.shape[:2], len(search.zooms), len(search.rolls))
    peak = tuple(map(int, np.unravel_index(scores.argmax(), scores.shape)))
    row, column, zoom, roll = (peak[axis] + _between(scores, peak, axis) for axis in range(4))

    height, width, _ = coarse.shape
    scale = COARSE_PX / focal_px
    ray = (left + column - (width - 1) / 2) * scale, (top + row - (height - 1) / 2) * scale
    roll_deg = math.remainder((search.rolls.start + roll) * _ROLL_STEP_DEG, 360)
    at_limit = any(index in (0, count - 1) for index, count in zip(peak, scores.shape, strict=True))
    return Sighting(float(scores[peak]), ray, roll_deg, _ZOOM_STEP ** (search.zooms.start + zoom), at_limit)


def _between(scores: Floats, peak: tuple[int, ...], axis: int) -> float:
    """The top of the parabola through a peak and its two neighbours."""
    if not 0 < peak[axis] < scores.shape[axis] - 1:
        return 0.0
    line = scores[(*peak[:axis], slice(peak[axis] - 1, peak[axis] + 2), *peak[axis + 1 :])]
    before, top, after = line.tolist()
    return float((after - before) / (2 * (2 * top - before - after) + 1e-9))
