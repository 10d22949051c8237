"""The training data, which needs no TensorFlow."""

import cv2
import numpy as np

from training.batches import CROP_PX, PAIRS, draw_batch
from training.rounding import rebalance
from training.scenes import Views, render_views


def test_a_seed_gives_the_same_scene():
    first, again, other = (render_views(np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert np.array_equal(first.second, again.second)
    assert not np.array_equal(first.second, other.second)


def test_the_flow_lays_the_second_view_over_the_first():
    rng, fits = np.random.default_rng(0), []
    for views in (render_views(rng) for _ in range(6)):
        seen = views.interest > 0.006
        laid = [cv2.remap(views.second, views.flow + miss, None, cv2.INTER_LINEAR) for miss in (-0.5, 0, 0.5)]
        edges = [
            cv2.Laplacian(np.log(image + np.float32(20)), -1)[seen].ravel() for image in (views.first, *laid)
        ]
        fits.append(np.corrcoef(edges)[0, 1:])
    before, exact, after = np.mean(fits, axis=0)
    assert exact > 1.7 * max(before, after, 0.2)  # Half a pixel matters, even under the hardest light.


def test_a_batchs_points_are_where_the_flow_puts_them():
    rng = np.random.default_rng(0)
    photo = cv2.resize(
        rng.integers(40, 220, (44, 44, 3), np.uint8), (176, 176), interpolation=cv2.INTER_CUBIC
    )
    flow = np.stack(np.meshgrid(*2 * [np.arange(176, dtype=np.float32)]), -1) + np.float32([5, -3])
    batch = draw_batch(
        rng, PAIRS * [Views(photo, np.roll(photo, (-3, 5), (0, 1)), flow, np.ones((176, 176)))]
    )
    assert batch.levels.shape == (2 * PAIRS, CROP_PX + 2, CROP_PX + 2, 3)
    fits = []
    for first, second, cells, places in zip(
        *np.split(batch.levels, 2), batch.cells, batch.places, strict=True
    ):
        here = cv2.remap(first, (cells * 4 + 2.5).astype(np.float32)[None], None, cv2.INTER_LINEAR)[0]
        there = cv2.remap(second, places[None] + 1, None, cv2.INTER_LINEAR)[0]
        colours = [(points - points.mean(1, keepdims=True)).ravel() for points in (here, there)]
        fits.append(np.corrcoef(colours)[0, 1])
    assert min(fits) > 0.4  # The noisiest crop.
    assert np.median(fits) > 0.8


def test_rounded_kernels_are_made_to_sum_to_zero_again_by_single_steps():
    kernels = np.random.default_rng(0).normal(size=(4, 4, 3, 16))
    kernels -= kernels.mean((0, 1))
    rounded, mended = (np.round(k * 127 / np.abs(k).max((0, 1, 2))) for k in (kernels, rebalance(kernels)))
    assert rounded.sum((0, 1)).any()
    assert not mended.sum((0, 1)).any()
    assert np.abs(mended - rounded).max() == 1
