"""Step 1: find the picture in a small copy of the shot, at any roll and a range of sizes.

A template is a sparse grid of coarse descriptors. All poses are tried everywhere in one matrix product.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from device.infer.network import COARSE_DEPTH, COARSE_PX, Describer, Floats
from device.infer.optics import Photo, turn_towards

SEARCH_SIZE = (160, 120)
_TAPS = 7
_TAP_CELLS = 2
_REACH_CELLS = _TAPS // 2 * _TAP_CELLS
_TEMPLATE_PX = (2 * _REACH_CELLS + 1 + 4) * COARSE_PX  # Two more cells each side feed the outer taps.
_ROLL_STEP_DEG = 15
_ZOOM_STEP = 1.19


@dataclass(frozen=True, slots=True)
class Search:
    """A grid of poses, in whole steps of roll and zoom, and the cells at the frame's edge to leave out."""

    rolls: range
    zooms: range
    border_cells: tuple[int, int]


# What a fair shot can be, with a step to spare so that a peak can be placed between two.
USUAL = Search(range(-3, 4), range(-2, 3), (7, 4))
# Tried only when that fails, to tell the player what is wrong.
UNUSUAL = (
    Search(range(-12, 13), range(1), (1, 1)),
    Search(range(-1, 2), range(-6, 6), (10, 7)),
)


@dataclass(frozen=True, slots=True)
class Sighting:
    """`ray` is the (x, y) of the picture's direction (x, y, 1); `zoom` is its size against the reference's."""

    score: float
    ray: tuple[float, float]
    roll_deg: float
    zoom: float

    @property
    def turn(self) -> Floats:
        return turn_towards(*self.ray, self.roll_deg)

    @property
    def off_centre_deg(self) -> float:
        return math.degrees(math.atan(math.hypot(*self.ray)))


def make_templates(
    describer: Describer, photo: Photo, turn: Floats, focal_px: float, radius_px: float, search: Search
) -> Floats:
    """One row a pose, of the picture that `turn` faces in a reference's levels. Pixels are the search's."""
    offsets_px = (np.arange(_TAPS) - _TAPS // 2) * _TAP_CELLS * COARSE_PX
    spread = np.hypot(*np.meshgrid(offsets_px, offsets_px))
    rows = []
    for zoom in (_ZOOM_STEP**step for step in search.zooms):
        source = photo.shrunk(focal_px * zoom / photo.lens[0, 0])
        # The board around the picture helps, but it shifts with the viewpoint and the room beyond it changes.
        weights = 1 / (1 + (spread / (max(radius_px, 16) * zoom)) ** 4)
        for step in search.rolls:
            rolled = turn @ turn_towards(0, 0, -step * _ROLL_STEP_DEG)
            coarse = describer.describe(
                source.view(rolled, focal_px * zoom, (_TEMPLATE_PX, _TEMPLATE_PX))
            ).coarse
            taps = coarse[2:-2:_TAP_CELLS, 2:-2:_TAP_CELLS]
            template = taps * weights[..., None]
            rows.append(template.ravel() / (np.sqrt((template * taps).sum() * weights.sum()) + 1e-6))
    return np.array(rows, np.float32)


def locate(coarse: Floats, templates: Floats, search: Search, focal_px: float) -> Sighting:
    """The best pose and place, each refined between the steps of its grid."""
    height, width, _ = coarse.shape
    padded = np.zeros((height + 2 * _REACH_CELLS, width + 2 * _REACH_CELLS, COARSE_DEPTH), np.float32)
    padded[_REACH_CELLS:-_REACH_CELLS, _REACH_CELLS:-_REACH_CELLS] = coarse
    left, top = search.border_cells
    windows = sliding_window_view(padded[top:-top, left:-left], (2 * _REACH_CELLS + 1,) * 2, axis=(0, 1))
    taps = windows[..., ::_TAP_CELLS, ::_TAP_CELLS].transpose(0, 1, 3, 4, 2)
    scores = taps.reshape(-1, templates.shape[1]) @ templates.T
    scores = scores.reshape(*taps.shape[:2], len(search.zooms), len(search.rolls))
    peak = tuple(map(int, np.unravel_index(scores.argmax(), scores.shape)))
    row, column, zoom, roll = (peak[axis] + _between(scores, peak, axis) for axis in range(4))
    scale = COARSE_PX / focal_px
    ray = (left + column - (width - 1) / 2) * scale, (top + row - (height - 1) / 2) * scale
    roll_deg = (search.rolls.start + roll) * _ROLL_STEP_DEG
    return Sighting(float(scores[peak]), ray, roll_deg, _ZOOM_STEP ** (search.zooms.start + zoom))


def _between(scores: Floats, peak: tuple[int, ...], axis: int) -> float:
    """The top of the parabola through a peak and its two neighbours."""
    if not 0 < peak[axis] < scores.shape[axis] - 1:
        return 0.0
    before, top, after = (
        float(scores[(*peak[:axis], peak[axis] + d, *peak[axis + 1 :])]) for d in (-1, 0, 1)
    )
    return (after - before) / (2 * (2 * top - before - after) + 1e-9)
