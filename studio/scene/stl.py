"""Binary STL, which every slicer reads."""

import struct

import numpy as np
from numpy.typing import ArrayLike


def encode_stl(name: str, triangles_mm: ArrayLike) -> bytes:
    """Each triangle has its three corners anticlockwise, as seen from outside."""
    corners = np.asarray(triangles_mm, float)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-12)
    header = struct.pack("<80sI", f"Gaze {name}, in millimetres".encode("ascii"), len(corners))
    facets = zip(normals, corners, strict=True)
    return header + b"".join(struct.pack("<12fH", *normal, *corner.ravel(), 0) for normal, corner in facets)
