"""Training batches: crops of two views, each spoilt as a cheap hand-held camera would, and points on both."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from device.infer.network import COARSE_PX, MARGIN_PX, log_levels, white_level
from training.paint import Array
from training.scenes import SIDE_PX, Views

PAIRS = 12
POINTS = 24
CROP_PX = 80
_INPUT_PX = CROP_PX + 2 * MARGIN_PX
_CELLS = CROP_PX // COARSE_PX
_BORDER_CELLS = 2
_X, _Y = np.meshgrid(*2 * [np.linspace(-1, 1, _INPUT_PX, dtype=np.float32)])
_GRAIN = np.random.default_rng(0).standard_normal((1024, 1024, 3), np.float32)  # Fresh noise is slow.


class CropBatch(NamedTuple):
    """`levels` has every first crop, then every second. A point is a coarse cell (x, y) of the first crop;
    `places` has its pixel in the second, margin aside, and `weights` is 0 if it has none.
    """

    levels: Array
    cells: Array
    places: Array
    weights: Array


def draw_batch(rng: Generator, pool: Sequence[Views]) -> CropBatch:
    pairs = [_pair(rng, pool[index]) for index in rng.choice(len(pool), PAIRS, replace=False)]
    first, second, cells, places, weights = (np.stack(part) for part in zip(*pairs, strict=True))
    return CropBatch(
        np.concatenate([first, second]), cells.astype(np.int32), places.astype(np.float32), weights
    )


def _pair(rng: Generator, views: Views) -> tuple[Array, ...]:
    corner = rng.integers(0, SIDE_PX - _INPUT_PX + 1, 2)
    inside = np.s_[corner[1] + MARGIN_PX :, corner[0] + MARGIN_PX :]
    flow, interest = (_at_cell_centres(field[inside]) for field in (views.flow, views.interest))
    middle = flow[_CELLS // 2, _CELLS // 2] + rng.uniform(-4, 4, 2)
    other_corner = np.clip(middle - _INPUT_PX / 2, 0, SIDE_PX - _INPUT_PX).astype(int)
    places = flow - other_corner - MARGIN_PX

    usable = np.zeros((_CELLS, _CELLS), bool)
    usable[_BORDER_CELLS:-_BORDER_CELLS, _BORDER_CELLS:-_BORDER_CELLS] = True
    usable &= (np.abs(places - CROP_PX / 2) < CROP_PX / 2 - 10).all(2) & (interest > 0.006)
    chosen = np.argsort(-(usable * interest * rng.random(interest.shape)), axis=None)[:POINTS]
    rows, columns = np.divmod(chosen, _CELLS)
    cells, places = np.c_[columns, rows], places[rows, columns]

    channels = rng.permutation(3)
    first = _spoil(rng, views.first, corner, channels, harshness=0.4)
    second = _spoil(rng, views.second, other_corner, channels, harshness=1)
    if rng.random() < 0.5:
        first, second, cells, places = (
            first.swapaxes(0, 1),
            second.swapaxes(0, 1),
            cells[:, ::-1],
            places[:, ::-1],
        )
    return first, second, cells, np.clip(places, 0, CROP_PX), usable[rows, columns].astype(np.float32)


def _at_cell_centres(field: Array) -> Array:
    before, after = np.s_[1:CROP_PX:COARSE_PX], np.s_[2:CROP_PX:COARSE_PX]
    return np.asarray((field[before, before] + field[after, after]) / 2)


def _spoil(rng: Generator, photo: Array, corner: Array, channels: Array, harshness: float) -> Array:
    x, y = corner
    clean = photo[y : y + _INPUT_PX, x : x + _INPUT_PX].astype(np.float32)
    exposure = rng.uniform(0.15, 0.6) if rng.random() < 0.3 * harshness else rng.uniform(0.6, 1.3)
    light = np.eye(3)[channels] * exposure * np.exp(rng.normal(0, 0.12, 3))
    crop: Array = np.asarray(cv2.transform(clean, light))
    if rng.random() < 0.35 * harshness:
        crop *= _shadow(rng)[..., None]
    if rng.random() < 0.25 * harshness:
        crop += exposure * _glare(rng)[..., None]
    if rng.random() < 0.55 * harshness:
        crop = np.asarray(cv2.filter2D(crop, -1, _smear(rng)))
    grain = exposure**0.5 * np.exp(rng.uniform(-0.7, 2.5 * harshness))
    top, left = rng.integers(len(_GRAIN) - _INPUT_PX, size=2)
    crop += grain * _GRAIN[top : top + _INPUT_PX, left : left + _INPUT_PX, : rng.choice([1, 3, 3])]
    pixels = np.clip(crop, 0, 255).astype(np.uint8)
    if rng.random() < 0.15:
        _, jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return log_levels(pixels, min(255, white_level(photo) * exposure * rng.uniform(0.9, 1.5)))


def _shadow(rng: Generator) -> Array:
    turn, bend, offset = rng.uniform(0, 7), rng.normal(0, 0.5), rng.uniform(-0.7, 0.7)
    across = np.cos(turn) * _X + np.sin(turn) * _Y + bend * np.abs(_X - offset) + offset
    return np.asarray(1 - rng.uniform(0.2, 0.65) * np.clip(across * rng.uniform(3, 40), 0, 1), np.float32)


def _glare(rng: Generator) -> Array:
    x, y = rng.uniform(-1, 1, 2).tolist()
    return np.asarray(rng.uniform(30, 170) * np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) * rng.uniform(0.5, 8)))


def _smear(rng: Generator) -> Array:
    """Defocus and shake together, as a kernel centred on its middle."""
    x, y = np.meshgrid(*2 * [np.arange(-4.0, 5)])
    turn, width = rng.uniform(0, np.pi), rng.uniform(0.4, rng.choice([0.8, 1.8]))
    along, across = np.cos(turn) * x + np.sin(turn) * y, np.cos(turn) * y - np.sin(turn) * x
    beyond = np.maximum(np.abs(along) - rng.uniform(0, 3) * rng.random(), 0)
    kernel = np.exp(-(beyond**2 + across**2) / (2 * width**2))
    return np.asarray(kernel / kernel.sum(), np.float32)
