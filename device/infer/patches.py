"""Step 3: follow the reference's landmarks into the turned shot, to a fraction of a pixel.

A landmark's coarse descriptor finds its cell; Lucas-Kanade steps on its patch of fine features do the rest.
Everything that depends on the reference alone, the steps' solver included, is worked out beforehand.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.network import (
    COARSE_PX,
    FINE_DEPTH,
    FINE_PX,
    PATCH_CELLS,
    Features,
    Floats,
    padded,
)

ON_PICTURE = 28
AROUND = 72
REACH_CELLS = 6
# The steps of a slanting edge pass for a corner up to about this share of the edge's own stiffness.
_JAGGED = 0.15
_STEPS = 2
_LONGEST_STEP_PX = 3
_SHARPNESS = 14.0  # As in training, where it makes a softmax of the correlations interpolate the place.
_PLAIN_PATCH = 0.2
_WEAKEST_CORNER = 0.12  # Of the strongest ones'.
_STEADY_LIKENESS = 0.8

_TAPER = np.sin(np.pi * (np.arange(PATCH_CELLS) + 1) / (PATCH_CELLS + 1)) ** 0.5
WINDOW = np.outer(_TAPER, _TAPER)[..., None].astype(np.float32)
_FLAT_WINDOW = np.repeat(WINDOW, FINE_DEPTH)
_SIDE = 2 * REACH_CELLS + 1
_NEAR = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
_NEAR_STEPS = _NEAR @ (1, _SIDE)
_OFFSETS = np.stack(np.meshgrid(*2 * [np.arange(_SIDE) - REACH_CELLS]), -1).reshape(-1, 2)
_ACROSS, _DOWN = (_OFFSETS + REACH_CELLS).T
# Of two places that look alike, the nearer is the likelier. The rim only serves to interpolate.
_HANDICAP = np.where(np.abs(_OFFSETS).max(1) == REACH_CELLS, 2, 0.002 * (_OFFSETS**2).sum(1)).astype(
    np.float32
)
_PATCH_LINE = np.arange(PATCH_CELLS, dtype=np.float32) + 0.5 / FINE_PX - PATCH_CELLS / 2
_PATCH = np.reshape(np.meshgrid(_PATCH_LINE, _PATCH_LINE), (2, 1, -1))  # In fine cells from a landmark.


class Landmarks(NamedTuple):
    """Corners of the reference, one row each, the nearest to the picture's centre first.

    `reach` is that distance, with 1 at the picture's edge. `probes` has three rows a landmark: times a patch
    of unit length, the first gives the correlation, and the others how far the patch lies from the landmark.
    `looseness` is how little the patch resists a shift along each of its two `axes`.
    """

    cells: NDArray[np.intp]
    reach: Floats
    descriptors: Floats
    probes: Floats
    axes: Floats
    looseness: Floats

    @property
    def on_picture(self) -> NDArray[np.bool_]:
        return self.reach <= 1

    @property
    def places(self) -> Floats:
        return np.asarray(self.cells * COARSE_PX + (COARSE_PX - 1) / 2)


@dataclass(frozen=True, slots=True)
class Matches:
    """Each landmark's best place in the view, and the correlations there of its patch and descriptor."""

    places: Floats
    likeness: Floats
    context: Floats


def choose_landmarks(features: Features, merit: Floats, reach: Floats) -> Landmarks:
    """For each coarse cell, `merit` is its worth as a landmark, from 0 to 1, and `reach` its distance from
    the picture's centre, where 1 is the picture's edge.
    """
    strength = _corner_strength(features.fine) * merit
    strength[strength < _WEAKEST_CORNER * np.percentile(strength, 99) + 1e-3] = 0
    inner = _spread_out(strength * (reach <= 1), ON_PICTURE, gap_cells=1)
    # Far from the picture lies the room, which changes, and which a shot aimed a little off loses.
    outer = _spread_out(strength * (reach > 1) / (2 + reach), AROUND, gap_cells=2)
    cells = np.array(sorted(inner + outer, key=lambda cell: reach[cell[::-1]]), np.intp).reshape(-1, 2)

    wide = cut_patches(features.fine, cells, margin_cells=1)
    parts = (
        wide[:, 1:-1, 1:-1],
        wide[:, 1:-1, 2:] - wide[:, 1:-1, :-2],
        wide[:, 2:, 1:-1] - wide[:, :-2, 1:-1],
    )
    rows = np.stack(parts, 1).reshape(len(cells), 3, len(_FLAT_WINDOW)) * _FLAT_WINDOW
    rows /= _length(rows[:, 0])[:, None, None]
    patches, slopes = rows[:, :1], rows[:, 1:] / (2 * FINE_PX)
    slopes -= (slopes * patches).sum(2, keepdims=True) * patches  # A change of contrast is not a shift.
    firmness = slopes @ slopes.transpose(0, 2, 1) + 1e-3 * np.eye(2)
    probes = np.concatenate([patches, np.linalg.solve(firmness, slopes)], 1).astype(np.float32)
    stiffness, axes = np.linalg.eigh(firmness)
    stiffness[:, 0] = np.maximum(stiffness[:, 0] - _JAGGED * stiffness[:, 1], 1e-3)
    at = cells[:, 1], cells[:, 0]
    return Landmarks(cells, reach[at], features.coarse[at], probes, axes.swapaxes(1, 2), 1 / stiffness)


def cut_patches(field: NDArray[Any], cells: NDArray[np.intp], margin_cells: int = 0) -> NDArray[Any]:
    """From a field of fine cells, the patch around each of these coarse ones."""
    steps = np.arange(-margin_cells, PATCH_CELLS + margin_cells) + 1 - PATCH_CELLS // 2
    lines = cells[..., None] * (COARSE_PX // FINE_PX) + steps
    return np.asarray(field[lines[:, 1, :, None], lines[:, 0, None, :]])


def steady_cells(fine: Floats, spoilt: Floats) -> NDArray[np.bool_]:
    """Where a patch survives a poorer photo. Elsewhere it is only the reference's own grain, or too faint."""
    both, first, second = patch_sums(fine * spoilt, fine * fine, spoilt * spoilt)
    return np.asarray(both > _STEADY_LIKENESS * np.sqrt(first * second))


def follow(landmarks: Landmarks, features: Features) -> Matches:
    if not len(landmarks.cells):
        return Matches(landmarks.places, np.empty(0), np.empty(0))
    places, context = _search(landmarks, features.coarse)
    for _ in range(_STEPS):
        x, y = (places.T[..., None] / FINE_PX).astype(np.float32) + _PATCH
        patches = cv2.remap(features.fine, x, y, cv2.INTER_LINEAR).reshape(len(places), -1) * _FLAT_WINDOW
        readings = (landmarks.probes @ patches[..., None])[..., 0] / _length(patches)[:, None]
        places -= np.minimum(np.maximum(readings[:, 1:], -_LONGEST_STEP_PX), _LONGEST_STEP_PX)
    return Matches(places, readings[:, 0], context)


def _search(landmarks: Landmarks, coarse: Floats) -> tuple[Floats, Floats]:
    """Each landmark's likeliest place (n, 2), and the correlation (n,) of its descriptor there."""
    width = coarse.shape[1] + 2 * REACH_CELLS
    rows = (landmarks.cells[:, :1] + width * landmarks.cells[:, 1:]) + (_ACROSS + width * _DOWN)
    scores = (padded(coarse, REACH_CELLS).take(rows, 0) @ landmarks.descriptors[..., None])[..., 0]
    best = (scores - _HANDICAP).argmax(1)
    near = scores[np.arange(len(best))[:, None], best[:, None] + _NEAR_STEPS]
    shares = np.exp(_SHARPNESS * near)
    offsets = _OFFSETS[best] + shares @ _NEAR / shares.sum(1, keepdims=True)
    return landmarks.places + COARSE_PX * offsets, near[:, len(_NEAR) // 2]


def _length(patches: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("nk,nk->n", patches, patches) + _PLAIN_PATCH**2))


def _corner_strength(fine: Floats) -> Floats:
    """At each coarse cell, how much its patch changes when shifted the way that changes it least."""
    down, across = np.gradient(fine, axis=(0, 1))
    xx, xy, yy = patch_sums(across * across, across * down, down * down)
    mean, half_gap = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    return np.asarray(np.sqrt(np.maximum(mean - half_gap - _JAGGED * (mean + half_gap), 0)))


def patch_sums(*products: Floats) -> Floats:
    """Each product of fine features, summed over its depth and averaged around each coarse cell."""
    sums = np.dstack([product.sum(2) for product in products]).astype(np.float32)
    smooth = cv2.GaussianBlur(sums, (0, 0), 1.5)
    scale = FINE_PX / COARSE_PX
    pooled = cv2.resize(smooth, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(pooled, np.float32).transpose(2, 0, 1)


def _spread_out(strength: Floats, count: int, gap_cells: int) -> list[tuple[int, int]]:
    chosen: list[tuple[int, int]] = []
    while len(chosen) < count and strength.max() > 0:
        y, x = divmod(int(strength.argmax()), strength.shape[1])
        chosen.append((x, y))
        strength[max(y - gap_cells, 0) : y + gap_cells + 1, max(x - gap_cells, 0) : x + gap_cells + 1] = 0
    return chosen
