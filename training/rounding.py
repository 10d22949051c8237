"""Keeps the first layer's kernels summing to zero once they are int8.

The converter rounds each weight by itself. The sums that this leaves let plain brightness through, and the
later layers, which were trained to heed faint edges, would make features of it.
"""

import numpy as np

from training.paint import Array


def rebalance(kernels: Array) -> Array:
    """Weights [down, across, colour, filter], moved onto whole int8 steps that sum to zero on each colour."""
    step = np.abs(kernels).max((0, 1, 2)) / 127
    exact = kernels.reshape(-1, *kernels.shape[2:]) / step
    rounded = np.round(exact)
    # The weights that rounding moved furthest towards the excess go one step back.
    excess = rounded.sum(0)
    rank = (np.sign(excess) * (exact - rounded)).argsort(0, kind="stable").argsort(0)
    rounded -= np.sign(excess) * (rank < np.abs(excess))
    return np.asarray((rounded * step).reshape(kernels.shape), np.float32)
