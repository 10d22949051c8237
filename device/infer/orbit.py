"""Step 4: from matched landmarks to where the camera stood.

The reference's eye is the origin and the picture is at (0, 0, 1). A landmark on the ray `a` with inverse depth
`d` is seen along `R a + d t`. No depth is known, so each `d` is solved in closed form under a mild prior, and
Gauss-Newton runs on the pose alone, with weights that forget wrong matches. A scene turned one way looks much
like its hollow twin turned the other, so several starts run side by side, as the rows of one array.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.network import Floats

START_DEG = 8
STARTS = 6
SCHEDULE = ((8, 6), (4, 6), (2.5, 6), (1.6, 3), (1.2, 3), (1, 2), (1, 2), (1, 2))
DEPTH_ON_PICTURE = 0.15
DEPTH_AROUND = 0.35
OCCAM = 0.15
TAIL = 3.0
OUTLIER = 12.0
FOCAL_KNOWN = 0.02
FOCAL_UNKNOWN = 0.2
BEND = 0.03
SHEAR = 0.003
TEMPERATURE = 2.0

_SPINS = np.array([np.cross(np.eye(3), axis) for axis in np.eye(3)])  # The derivatives of a rotation.
_SHORT_ARCS = [
    math.radians(START_DEG) * np.array([math.cos(a), math.sin(a), 0])
    for a in np.arange(STARTS) * 2 * np.pi / STARTS
]
_START_TURNS = np.array([cv2.Rodrigues(arc)[0] for arc in _SHORT_ARCS])


@dataclass(frozen=True, slots=True)
class Orbit:
    """`offset_deg` is how far the camera stood to the right of the viewpoint, and how far below it."""

    angle_deg: float
    offset_deg: tuple[float, float]
    doubt_deg: float
    agrees: NDArray[np.bool_]
    inverse_depths: Floats


def solve_orbit(
    rays: Floats,
    seen: Floats,
    whiten: Floats,
    on_picture: NDArray[np.bool_],
    zoom: float,
    *,
    focal_known: bool,
) -> Orbit:
    """`rays` and `seen` are (x, y) at unit depth; `whiten` turns an error in `seen` into standard deviations."""
    count = len(rays)
    # The error `seen * z - (x, y)` is linear in R, in t and in the lens's faults, so it is a matrix product.
    miss = np.concatenate([whiten, -whiten @ seen[..., None]], 2).transpose(2, 1, 0) * zoom
    by_turn = (miss[:, None] * np.c_[rays, np.ones(count)].T[:, None]).reshape(9, -1)
    x, y = seen.T
    faults = np.array([[x, y], [x * (x * x + y * y), y * (x * x + y * y)], [y, 0 * y], [0 * y, y]])
    sizes = np.array([FOCAL_KNOWN if focal_known else FOCAL_UNKNOWN, BEND, SHEAR, SHEAR])
    by_fault = np.einsum("nij,fjn->fin", whiten, faults * sizes[:, None, None])
    by_state = np.concatenate([by_turn, miss.reshape(3, -1), by_fault.reshape(4, -1)])
    spread = np.where(on_picture, DEPTH_ON_PICTURE, DEPTH_AROUND)
    by_depth = (miss * spread).reshape(3, -1)
    by_depth_squared = np.einsum("pkn,qkn->npq", miss * spread, miss * spread).reshape(count, 9)
    prior = np.diag([1e-6] * 6 + [1.0] * 4)

    turns = _START_TURNS
    rest = np.c_[np.array([0, 0, 1 / zoom]) - turns[:, :, 2], np.zeros((STARTS, 4))]
    for index, (width, keep) in enumerate((*SCHEDULE, (1, 0))):
        error = (np.concatenate([turns.reshape(-1, 9), rest], 1) @ by_state).reshape(-1, 2, count)
        slope = (rest[:, :3] @ by_depth).reshape(-1, 2, count)
        gain = 1 / (width**2 + (slope * slope).sum(1))
        depth = -(slope * error).sum(1) * gain
        left = error + slope * depth[:, None]
        cost = (left * error).sum(1) / width**2
        if keep < len(turns):
            loss = (
                TAIL * np.log1p(np.minimum(cost, 2 * OUTLIER) / TAIL).sum(1)
                - OCCAM * np.log(gain).sum(1)
                + (rest[:, 3:] ** 2).sum(1)
            )
            if not keep:
                break
            best = loss.argsort()[:keep]
            turns, rest, slope, gain, depth, left, cost = (
                v[best] for v in (turns, rest, slope, gain, depth, left, cost)
            )
        weight = 1 / (1 + cost / TAIL) / (1 + (cost / (2 * OUTLIER)) ** 2) / width**2
        jacobian = np.empty((len(turns), 10, 2, count))
        jacobian[:, :3] = ((_SPINS @ turns[:, None]).reshape(-1, 9) @ by_turn).reshape(-1, 3, 2, count)
        jacobian[:, 3:6] = miss * (1 + spread * depth)[:, None, None]
        jacobian[:, 6:] = by_fault
        along = jacobian[:, :, 0] * slope[:, :1] + jacobian[:, :, 1] * slope[:, 1:]
        weighted = (jacobian * weight[:, None, None]).reshape(-1, 10, 2 * count)
        normal = weighted @ jacobian.reshape(-1, 10, 2 * count).transpose(0, 2, 1) + prior
        normal -= (along * (weight * gain)[:, None]) @ along.transpose(0, 2, 1)
        gradient = weighted @ left.reshape(-1, 2 * count, 1)
        occam = OCCAM * (gain @ by_depth_squared).reshape(-1, 3, 3)
        normal[:, 3:6, 3:6] += occam
        gradient[:, 3:6] += occam @ rest[:, :3, None]
        gradient[:, 6:, 0] += rest[:, 3:]
        step = -np.linalg.solve(normal, gradient)[..., 0]
        turns = np.array([cv2.Rodrigues(spin)[0] for spin in step[:, :3]]) @ turns
        rest = rest + step[:, 3:]

    best = int(loss.argmin())
    belief = np.exp((loss[best] - loss) / (2 * TEMPERATURE))
    agrees, inverse_depths = cost[best] < OUTLIER, 1 + spread * depth[best]
    to_eye = -(rest[:, None, :3] @ turns)[:, 0] - (0, 0, 1)
    aside = np.hypot(to_eye[:, 0], to_eye[:, 1])
    angles_deg = np.degrees(np.arctan2(aside, -to_eye[:, 2]))
    right, below = to_eye[best, :2] / (aside[best] + 1e-12) * angles_deg[best]
    doubt_deg = math.degrees(math.sqrt(abs(np.linalg.inv(normal[best])[[0, 1], [0, 1]].sum())))
    return Orbit(
        float(belief @ angles_deg / belief.sum()),
        (float(right), float(below)),
        doubt_deg,
        agrees,
        inverse_depths,
    )
