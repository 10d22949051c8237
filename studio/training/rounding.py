"""Keeps the first layer's kernels summing to zero once they are int8.

The converter rounds each weight by itself. The sums that this leaves let plain brightness through, and the
later layers, which were trained to heed faint edges, would make features of it.
"""

import numpy as np

from studio.training.paint import Array


def rebalance(model: bytes, kernels: Array) -> bytes:
    """`kernels` are that layer's float weights, as [down, across, colour, filter]."""
    by_filter = kernels.transpose(3, 0, 1, 2).reshape(kernels.shape[3], -1, kernels.shape[2])
    exact = by_filter * (127 / np.abs(by_filter).max((1, 2), keepdims=True))
    rounded = np.round(exact)
    stored = rounded.astype(np.int8).tobytes()
    if model.count(stored) != 1:
        raise ValueError("the converter did not store the first layer's weights as expected")
    # The weights that rounding moved furthest towards the excess go one step back.
    excess = rounded.sum(1, keepdims=True)
    rank = (np.sign(excess) * (exact - rounded)).argsort(1, kind="stable").argsort(1)
    rounded -= np.sign(excess) * (rank < np.abs(excess))
    return model.replace(stored, rounded.clip(-127, 127).astype(np.int8).tobytes())
