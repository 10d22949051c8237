"""Names for the arrays that geometry and painting pass around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[Any]  # Always uint8, but OpenCV's annotations cannot say so.
Point: TypeAlias = tuple[float, float, float]


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


def point(vector: Floats) -> Point:
    x, y, z = vector.tolist()
    return x, y, z
