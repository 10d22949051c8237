"""A first guess at the vantage, from spots of a photo that look like spots of the board from some side.

The board is drawn from all round, level and at one scale, and the network describes each drawing's spots.
A photo's spots vote for drawings. Those that also lie as they do in the drawing give the vantage.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from device.infer.board.model import Model
from device.infer.board.spots import WINDOW, Spots, find_spots
from device.infer.board.vantage import PointPairs, Vantage, fit
from device.infer.cache import Cache
from device.infer.network import Describer, Floats
from device.infer.optics import centred_lens

_BOARD_PX = 150  # The side of the base, in the middle of a drawing.
_RINGS = ((17, 24), (29, 24), (42, 20), (56, 16), (72, 12))  # Degrees above the table, and drawings.
_DISTANCE = 1.15  # Of the board's side.
_DRAWN_SPOTS = 72
_VOTING_DRAWN, _VOTING_SEEN = 48, 80  # Only the strongest spots vote.
_DEPTH, _LENGTH = 32, 127
_NEIGHBOURS_DEG = 20
_SIDES_TRIED = 3
_KEPT_PAIRS = 48
_FEWEST_PAIRS = 6
_SEEDS = np.triu_indices(14, 1)  # Every two of the likest pairs propose how the drawing lies in the photo.
_LAID_WITHIN_PX = 7


class Index(NamedTuple):
    """The spots of each drawing, the strongest first. One with few leaves zeros, which are like nothing."""

    points_mm: Floats  # (spots, drawings, 3)
    descriptors: NDArray[np.int8]  # (spots, drawings, _DEPTH), each _LENGTH long.
    mean: Floats  # (spots.DEPTH,)
    basis: Floats  # (spots.DEPTH, _DEPTH)


class Guess(NamedTuple):
    vantage: Vantage
    pairs: int  # How many spots bear it out.


class Atlas:
    def __init__(self, model: Model, describer: Describer, cache: Cache | None = None) -> None:
        self._vantages = _all_round(model.side_mm)
        if cache and (arrays := cache.load("index")):
            self._index = Index(*arrays)
        else:
            self._index = _draw_up(model, describer, self._vantages)
            if cache:
                cache.save("index", self._index)
        aheads = np.array([vantage.axes[2] for vantage in self._vantages])
        self._neighbours = aheads @ aheads.T > math.cos(math.radians(_NEIGHBOURS_DEG))

    def guess(self, spots: Spots, lens: Floats, size: tuple[int, int]) -> Guess | None:
        """For the spots of an image with about this lens, and about the drawings' scale and roll."""
        if len(spots.places) <= _SEEDS[1].max():
            return None
        descriptors = _unit((_LENGTH * spots.descriptors - self._index.mean) @ self._index.basis)
        votes, trials = self._votes(descriptors[:_VOTING_SEEN]), []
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
        start = _aimed(
            self._vantages[side], PointPairs(pairs.points_mm[alike], pairs.places[alike]), lens, size
        )
        vantage = fit(start, pairs, (7, 5, 3))
        return Guess(vantage, int((pairs.misses_px(vantage) < 3).sum()))

    def _votes(self, descriptors: Floats) -> Floats:
        """(drawings,). A spot that has its like in every drawing says nothing."""
        best = np.zeros((len(self._vantages), len(descriptors)), np.float32)
        across = np.ascontiguousarray(descriptors.T) / _LENGTH
        for spots in self._index.descriptors[:_VOTING_DRAWN]:
            np.maximum(best, spots.astype(np.float32) @ across, out=best)
        best *= best * best
        best *= best  # To the sixth power, so that a middling likeness counts for little.
        return np.asarray(np.maximum(best - 2 * best.mean(0), 0).sum(1))

    def _pairs(self, side: int, places: Floats, descriptors: Floats) -> PointPairs:
        """With the spots of one drawing and its neighbours, the likest pair first."""
        near = self._neighbours[side]
        likeness = descriptors @ self._index.descriptors[:, near].reshape(-1, _DEPTH).astype(np.float32).T
        twins = likeness.argmax(1)
        kept = np.argsort(-likeness[np.arange(len(twins)), twins])[:_KEPT_PAIRS]
        return PointPairs(
            self._index.points_mm[:, near].reshape(-1, 3)[twins[kept]].astype(float),
            places[kept].astype(float),
        )


def _laid_alike(drawn: Vantage, pairs: PointPairs) -> NDArray[np.bool_]:
    """(n,): the most pairs that one shift, and a modest roll and zoom, take from drawing to photo."""
    here, there = drawn.project(pairs.points_mm) @ (1, 1j), pairs.places @ (1, 1j)
    first, second = _SEEDS
    twists = (there[first] - there[second]) / (here[first] - here[second] + 1e-6)
    laid = there[first, None] + twists[:, None] * (here - here[first, None])
    alike = (np.abs(laid - there) < _LAID_WITHIN_PX) & (np.abs(np.log(twists + 1e-6)) < 0.65)[:, None]
    return np.asarray(alike[alike.sum(1).argmax()])


def _aimed(drawn: Vantage, pairs: PointPairs, lens: Floats, size: tuple[int, int]) -> Vantage:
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
    distance_mm, middle_mm = _DISTANCE * side_mm, np.array([0, 0, side_mm / 12])
    lens, vantages = centred_lens(_BOARD_PX * _DISTANCE, WINDOW), []
    for ring, (up_deg, count) in enumerate(_RINGS):
        up = math.radians(up_deg)
        for bearing in (np.arange(count) + ring / 2) * math.tau / count:
            outward = np.array([math.cos(bearing), math.sin(bearing), math.tan(up)]) * math.cos(up)
            vantages.append(Vantage.level(middle_mm + distance_mm * outward, middle_mm, lens, WINDOW))
    return vantages


def _draw_up(model: Model, describer: Describer, vantages: list[Vantage]) -> Index:
    points_mm, described = np.zeros((_DRAWN_SPOTS, len(vantages), 3), np.float32), []
    for side, vantage in enumerate(vantages):
        drawing = model.draw(vantage)
        spots = find_spots(describer, drawing.pixels, _DRAWN_SPOTS, drawing.inland(1))
        points_mm[: len(spots.places), side] = model.points_mm(vantage, drawing.faces, spots.places)
        described.append(np.rint(_LENGTH * spots.descriptors).astype(np.int8))
    mean, basis = _whitening(described)
    descriptors = np.zeros((_DRAWN_SPOTS, len(vantages), _DEPTH), np.int8)
    for side, long in enumerate(described):
        descriptors[: len(long), side] = np.rint(_LENGTH * _unit((long - mean) @ basis))
    return Index(points_mm, descriptors, mean, basis)


def _whitening(batches: list[NDArray[np.int8]]) -> tuple[Floats, Floats]:
    """The mean descriptor, and a matrix that keeps the ways in which descriptors differ most, evened out."""
    count = max(sum(map(len, batches)), 1)
    mean = np.sum([batch.sum(0, np.float32) for batch in batches], 0) / count
    spread = sum((batch - mean).T @ (batch - mean) for batch in batches) / count
    ways, strengths, _ = np.linalg.svd(spread)
    return mean, (ways[:, :_DEPTH] / (strengths[:_DEPTH] + 1e-6) ** 0.5).astype(np.float32)
