"""A first guess at the vantage, from spots of a photo that look like spots of the board from some side.

The board is drawn from all round, level and at one scale, and the network describes each drawing's spots.
A photo's spots vote for drawings. Those that also lie as they do in the drawing give the vantage.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.board.model import Model
from device.infer.board.vantage import Pairs, Vantage, fit
from device.infer.network import (
    COARSE_DEPTH,
    COARSE_PX,
    MARGIN_PX,
    Describer,
    Floats,
    Pixels,
    log_levels,
    white_level,
)
from device.infer.optics import centred_lens

SHEET = (288, 216)  # All that is described has this size, either way up, so the network needs little memory.
_BOARD_PX = 150  # The side of the base, in the middle of a drawing.
_RINGS = ((17, 24), (29, 24), (42, 20), (56, 16), (72, 12))  # Degrees above the table, and drawings.
_DISTANCE = 1.15  # Of the board's side.
_DRAWN_SPOTS = 72
_PHOTO_SPOTS = 128
_BLOB_PX = 1.25
_TAPS = np.array([(0, 0), (-6, -6), (6, -6), (-6, 6), (6, 6)], np.float32)
_DEPTH = 32
_NEIGHBOURS_DEG = 20
_SIDES_TRIED = 3
_KEPT_PAIRS = 48
_FEWEST_PAIRS = 6
_SEEDS = np.triu_indices(14, 1)  # Every two of the likest pairs propose how the drawing lies in the photo.
_LAID_WITHIN_PX = 7


class Spots(NamedTuple):
    places: Floats  # (n, 2), in pixels.
    descriptors: Floats  # (n, depth)


class Guess(NamedTuple):
    vantage: Vantage
    pairs: int  # How many spots bear it out.


def find_spots(
    describer: Describer, grey: Pixels, count: int = _PHOTO_SPOTS, where: Pixels | None = None
) -> Spots:
    """The strongest blobs of an image that has the network's margin, `where` that is not zero."""
    levels = log_levels(grey, white_level(grey))
    smooth = cv2.GaussianBlur(levels.astype(np.float32), (7, 7), _BLOB_PX)
    xx, xy, yy = (cv2.Sobel(smooth, -1, across, 2 - across) for across in (2, 1, 0))
    strength = xx * yy - xy * xy  # Nothing along a line, where one place is like the next.
    peaks = (strength == cv2.dilate(strength, np.ones((5, 5), np.uint8))) & (strength > 1)
    at = np.flatnonzero(peaks if where is None else peaks & (where > 0))
    at = at[np.argsort(-strength.ravel()[at])[:count]]
    places = np.column_stack(np.divmod(at, grey.shape[1])[::-1]).astype(np.float32)
    if not len(places):
        return Spots(places, np.empty((0, len(_TAPS) * COARSE_DEPTH), np.float32))
    coarse = describer.describe(np.asarray(cv2.cvtColor(levels, cv2.COLOR_GRAY2BGR))).coarse
    cells = (places[:, None] + _TAPS - MARGIN_PX + 0.5) / COARSE_PX - 0.5
    taps = cv2.remap(coarse, cells, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
    return Spots(places, taps.reshape(len(places), -1))


class Atlas:
    def __init__(self, model: Model, describer: Describer) -> None:
        self._vantages = _all_round(model.side_mm)
        # One row a drawing. A drawing with few spots leaves zeros, which are like nothing.
        self._points_mm = np.zeros((len(self._vantages), _DRAWN_SPOTS, 3))
        self._descriptors = np.zeros((len(self._vantages), _DRAWN_SPOTS, _DEPTH), np.float32)
        described = []
        for vantage, points_mm in zip(self._vantages, self._points_mm, strict=True):
            drawing = model.draw(vantage)
            spots = find_spots(describer, drawing.pixels, _DRAWN_SPOTS, drawing.inland(1))
            points_mm[: len(spots.places)] = model.points_mm(vantage, drawing.faces, spots.places)
            described.append(spots.descriptors)
        self._mean, self._basis = _whitening(described)
        for row, descriptors in zip(self._descriptors, described, strict=True):
            row[: len(descriptors)] = self._shorten(descriptors)
        aheads = np.array([vantage.axes[2] for vantage in self._vantages])
        self._neighbours = aheads @ aheads.T > math.cos(math.radians(_NEIGHBOURS_DEG))

    def guess(self, spots: Spots, lens: Floats, size: tuple[int, int]) -> Guess | None:
        """For the spots of an image with about this lens, and about the drawings' scale and roll."""
        if len(spots.places) <= _SEEDS[1].max():
            return None
        descriptors = self._shorten(spots.descriptors)
        votes, trials = self._votes(descriptors), []
        for _ in range(_SIDES_TRIED):
            side = int(votes.argmax())
            votes[self._neighbours[side]] = -np.inf
            pairs = self._pairs(side, spots.places, descriptors)
            trials.append((side, pairs, _laid_alike(self._vantages[side], pairs)))
            if trials[-1][2].sum() >= 2 * _FEWEST_PAIRS:
                break
        side, pairs, alike = max(trials, key=lambda trial: trial[2].sum())
        if alike.sum() < _FEWEST_PAIRS:
            return None
        start = _aimed(self._vantages[side], Pairs(pairs.points_mm[alike], pairs.places[alike]), lens, size)
        vantage = fit(start, pairs, (7, 5, 3))
        return Guess(vantage, int((pairs.misses_px(vantage) < 3).sum()))

    def _shorten(self, descriptors: Floats) -> Floats:
        return _unit((descriptors - self._mean) @ self._basis)

    def _votes(self, descriptors: Floats) -> Floats:
        """(drawings,). A spot that has its like in every drawing says nothing."""
        best = np.zeros((len(self._descriptors), len(descriptors)), np.float32)
        for rank in range(_DRAWN_SPOTS):
            np.maximum(best, self._descriptors[:, rank] @ descriptors.T, out=best)
        best *= best * best
        best *= best
        return np.asarray(np.maximum(best - 2 * best.mean(0), 0).sum(1))

    def _pairs(self, side: int, places: Floats, descriptors: Floats) -> Pairs:
        """With the spots of one drawing and its neighbours, the likest pair first."""
        near = self._neighbours[side]
        likeness = descriptors @ self._descriptors[near].reshape(-1, _DEPTH).T
        twins = likeness.argmax(1)
        kept = np.argsort(-likeness[np.arange(len(twins)), twins])[:_KEPT_PAIRS]
        return Pairs(self._points_mm[near].reshape(-1, 3)[twins[kept]], places[kept].astype(float))


def _laid_alike(drawn: Vantage, pairs: Pairs) -> NDArray[np.bool_]:
    """(n,): the most pairs that one shift, and a modest roll and zoom, take from drawing to photo."""
    here, there = drawn.project(pairs.points_mm) @ (1, 1j), pairs.places @ (1, 1j)
    first, second = _SEEDS
    twists = (there[first] - there[second]) / (here[first] - here[second] + 1e-6)
    laid = there[first, None] + twists[:, None] * (here - here[first, None])
    alike = (np.abs(laid - there) < _LAID_WITHIN_PX) & (np.abs(np.log(twists + 1e-6)) < 0.65)[:, None]
    return np.asarray(alike[alike.sum(1).argmax()])


def _aimed(drawn: Vantage, pairs: Pairs, lens: Floats, size: tuple[int, int]) -> Vantage:
    """From the same side as the drawing, but so far away and so turned that the pairs about agree."""
    middle_mm = pairs.points_mm.mean(0)
    seen = _unit(Vantage(drawn.eye_mm, np.eye(3), lens, size).rays(pairs.places))
    farther = math.sqrt(_unit(pairs.points_mm - drawn.eye_mm).var(0).sum() / seen.var(0).sum())
    eye_mm = middle_mm + (drawn.eye_mm - middle_mm) * farther
    left, _, right = np.linalg.svd(seen.T @ _unit(pairs.points_mm - eye_mm))
    return Vantage(eye_mm, left * (1, 1, np.linalg.det(left @ right)) @ right, lens, size)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


def _all_round(side_mm: float) -> list[Vantage]:
    size = SHEET[0] + 2 * MARGIN_PX, SHEET[1] + 2 * MARGIN_PX
    distance_mm, middle_mm = _DISTANCE * side_mm, np.array([0, 0, side_mm / 12])
    lens, vantages = centred_lens(_BOARD_PX * _DISTANCE, size), []
    for ring, (up_deg, count) in enumerate(_RINGS):
        up = math.radians(up_deg)
        for bearing in (np.arange(count) + ring / 2) * math.tau / count:
            outward = np.array([math.cos(bearing), math.sin(bearing), math.tan(up)]) * math.cos(up)
            vantages.append(Vantage.level(middle_mm + distance_mm * outward, middle_mm, lens, size))
    return vantages


def _whitening(batches: list[Floats]) -> tuple[Floats, Floats]:
    """The mean descriptor, and a matrix that keeps the ways in which descriptors differ most, evened out."""
    count = max(sum(map(len, batches)), 1)
    mean = np.sum([batch.sum(0) for batch in batches], 0) / count
    spread = sum((batch - mean).T @ (batch - mean) for batch in batches) / count
    ways, strengths, _ = np.linalg.svd(spread)
    return mean, (ways[:, :_DEPTH] / (strengths[:_DEPTH] + 1e-6) ** 0.5).astype(np.float32)
