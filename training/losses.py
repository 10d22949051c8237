"""What the features are trained for: the two things that the matcher does with them.

A coarse descriptor must pick its own place out of a whole crop, and out of another scene's. A fine patch must
draw the matcher's Lucas-Kanade steps to the exact spot, and correlate there better than anywhere else.
"""

import numpy as np
import tensorflow as tf

from device.infer.network import COARSE_PX, FINE_DEPTH, FINE_PX, PATCH_CELLS, PLAIN_LENGTH
from device.infer.patches import WINDOW
from training.batches import CROP_PX, PAIRS, POINTS, CropBatch
from training.model import Tensor

_SHARPNESS = 14.0  # From a correlation to a logit.


def losses(coarse: Tensor, fine: Tensor, batch: CropBatch, jolts: Tensor) -> Tensor:
    """Means of (search, alignment, recognition). Alignment starts `jolts` pixels from the truth."""
    each = tf.stack([_search(coarse, batch), *_alignment(fine, batch, jolts)])
    return tf.reduce_sum(each * batch.weights, (1, 2)) / (tf.reduce_sum(batch.weights) + 1)


def _search(coarse: Tensor, batch: CropBatch) -> Tensor:
    side = CROP_PX // COARSE_PX
    coarse *= tf.math.rsqrt(tf.reduce_sum(coarse**2, -1, keepdims=True) + PLAIN_LENGTH**2)
    first, second = tf.split(tf.reshape(coarse, (2 * PAIRS, side * side, -1)), 2)
    wanted = tf.gather(first, batch.cells[..., 1] * side + batch.cells[..., 0], batch_dims=1)
    logits = _SHARPNESS * tf.matmul(wanted, tf.concat([second, tf.roll(second, 1, 0)], 1), transpose_b=True)
    # The truth is shared among the four nearest cells, so that the peak's shape tells the place between them.
    at = (batch.places + 0.5) / COARSE_PX - 0.5
    share = tf.nn.relu(1 - tf.abs(at[..., None] - np.arange(side, dtype=np.float32)))
    truth = tf.reshape(share[..., 1, :, None] * share[..., 0, None, :], (PAIRS, POINTS, -1))
    return tf.reduce_logsumexp(logits, -1) - tf.reduce_sum(truth * logits[..., : side * side], -1)


def _alignment(fine: Tensor, batch: CropBatch, jolts: Tensor) -> tuple[Tensor, Tensor]:
    first, second = tf.split(fine, 2)
    wide = _block(first, batch.cells * (COARSE_PX // FINE_PX) - PATCH_CELLS // 2, PATCH_CELLS + 2)
    rows, columns = wide[:, 1:-1], wide[:, :, FINE_DEPTH:-FINE_DEPTH]
    patch, length = _unit(columns[:, 1:-1])
    differences = (
        rows[:, :, 2 * FINE_DEPTH :] - rows[:, :, : -2 * FINE_DEPTH],
        columns[:, 2:] - columns[:, :-2],
    )
    slopes = tf.stack([_flat(difference) / (2 * FINE_PX * length) for difference in differences], 2)
    slopes -= tf.reduce_sum(slopes * patch[:, :, None], -1, keepdims=True) * patch[:, :, None]
    normal = tf.matmul(slopes, slopes, transpose_b=True) + 1e-3 * tf.eye(2)
    solver = tf.matmul(tf.linalg.inv(normal), slopes)

    at, error = batch.places + jolts, 0
    for weight in (0.3, 0.7):
        at = tf.stop_gradient(at)
        seen, _ = _unit(_sample(second, at))
        at -= tf.clip_by_value(tf.linalg.matvec(solver, seen), -3, 3)
        error += weight * tf.math.log1p(tf.reduce_sum((at - batch.places) ** 2, -1) / 0.3**2)

    true, _ = _unit(_sample(second, batch.places))
    strangers = tf.concat([tf.roll(true, shift, 0) for shift in (1, 2, 3)], 1)
    right = _SHARPNESS * tf.reduce_sum(patch * true, -1, keepdims=True)
    logits = tf.concat([right, _SHARPNESS * tf.matmul(patch, strangers, transpose_b=True)], -1)
    return error, tf.reduce_logsumexp(logits, -1) - right[..., 0]


def _flat(patches: Tensor) -> Tensor:
    return tf.reshape(patches, (PAIRS, POINTS, -1)) * np.repeat(WINDOW, FINE_DEPTH)


def _unit(patches: Tensor) -> tuple[Tensor, Tensor]:
    flat = _flat(patches)
    # The floor keeps the features well above the steps of an int8.
    length = tf.sqrt(tf.reduce_sum(flat**2, -1, keepdims=True) + 0.2**2)
    return flat / length, length


def _block(fine: Tensor, corners: Tensor, side: int) -> Tensor:
    """As [point, row, column and depth], since TensorFlow is slow over a short last axis."""
    cells = CROP_PX // FINE_PX
    lines = tf.clip_by_value(corners[..., None] + np.arange(side, dtype=np.int32), 0, cells - 1)
    crops = np.arange(PAIRS, dtype=np.int32)[:, None, None, None]
    index = (crops * cells + lines[..., 1, :, None]) * cells + lines[..., 0, None, :]
    return tf.reshape(tf.gather(tf.reshape(fine, (-1, FINE_DEPTH)), index), (-1, side, side * FINE_DEPTH))


def _sample(fine: Tensor, centres_px: Tensor) -> Tensor:
    corners = (centres_px + 0.5) / FINE_PX - PATCH_CELLS / 2
    block = _block(fine, tf.cast(tf.floor(corners), tf.int32), PATCH_CELLS + 1)
    right, down = tf.split(tf.reshape(corners - tf.floor(corners), (-1, 1, 2)), 2, axis=2)
    block = block[:, :, :-FINE_DEPTH] * (1 - right) + block[:, :, FINE_DEPTH:] * right
    return block[:, :-1] * (1 - down) + block[:, 1:] * down
