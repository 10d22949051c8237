"""Step 4: from matched landmarks to where the camera stood.

The reference's eye is the origin and the picture is at (0, 0, 1). A landmark on the ray `a` with inverse
depth `d` is seen along `R a + d t`. No depth is known: each `d` is a shared slope plus a relief of its own,
which is solved in closed form under a mild prior. Gauss-Newton runs on the rest, with weights that forget
wrong matches.

Two views can mislead: a scene turned one way looks much like its hollow twin turned the other, and a step
towards a sloping base looks like a step across an upright one. So several starts run side by side, as the
rows of one array, and the likeliest wins.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.network import Floats

# Each step's tolerance, in standard deviations of a match, and how many starts are still worth taking it for.
SCHEDULE = ((6, 5), (3, 5), (1.7, 5), (1.2, 3), (1, 2), (1, 2))
START_DEG = 9

# The priors, as standard deviations. Inverse depths are in units of the picture's.
RELIEF_ON_PICTURE = 0.15
RELIEF_AROUND = 0.3
SLOPE = 0.12
USUAL_SLOPE = 0.7  # A board is seen from above, so what is lower in the photo is nearer.
FOCAL_KNOWN = 0.005
FOCAL_GUESSED = 0.2
BEND = 0.03  # Radial distortion.
SHEAR = 0.01  # A rolling shutter in a moving hand.

# Free depths fit noise, and the more so the wider the orbit. This is the share of that freedom which is
# charged for: much less than all, since neighbouring depths are not independent.
OCCAM = 0.15
TAIL = 3.0  # Costs are squared errors in standard deviations; above this one they grow only as a logarithm.
OUTLIER = 12.0
TEMPERATURE = 4.0

# The unknowns: a small extra rotation, t, the slope across and down, and the lens's four faults.
_SHIFT, _SLOPE, _FAULTS = np.s_[3:6], np.s_[6:8], np.s_[8:]
_UNKNOWNS = 12
_SPINS = np.array([np.cross(np.eye(3), axis) for axis in np.eye(3)])  # A rotation's derivatives.
_START_AXES = np.array([(0.0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])


@dataclass(frozen=True, slots=True)
class Pairs:
    """Matched landmarks: their (x, y) at unit depth in the reference, and in the turned shot.

    `whiten` has a 2x2 matrix for each, which turns an error in `seen` into standard deviations.
    """

    rays: Floats
    seen: Floats
    whiten: Floats
    on_picture: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Orbit:
    """The camera's angle from the viewpoint, its parts to the right and below, and its standard deviation."""

    angle_deg: float
    offset_deg: tuple[float, float]
    doubt_deg: float
    agrees: NDArray[np.bool_]


class _Fit(NamedTuple):
    """One row a start. Arrays over landmarks have them last, after the two axes of an error."""

    turns: Floats
    state: Floats
    parallax: Floats  # The error's change with inverse depth.
    gain: Floats
    inverse_depth: Floats
    error: Floats
    cost: Floats


def solve_orbit(pairs: Pairs, zoom: float, *, focal_known: bool) -> Orbit:
    problem = _Problem(pairs, zoom, FOCAL_KNOWN if focal_known else FOCAL_GUESSED)
    turns = _rotations(math.radians(START_DEG) * _START_AXES)
    state = np.tile(problem.expected, (len(turns), 1))
    state[:, _SHIFT] = (0, 0, 1 / zoom) - turns[:, :, 2]
    for width, starts in SCHEDULE:
        fit = problem.fit(turns, state, width)
        if starts < len(turns):
            kept = problem.loss(fit, width).argsort()[:starts]
            fit = _Fit(*(rows[kept] for rows in fit))
        normal, gradient = problem.normal_equations(fit, width)
        step = np.linalg.solve(normal, gradient)[..., 0]
        turns, state = _rotations(-step[:, :3]) @ fit.turns, fit.state - step
    fit = problem.fit(turns, state, 1)
    return _conclude(fit, problem.loss(fit, 1), normal)


class _Problem:
    """A landmark's error `seen * z - (x, y)` is linear in R, in `d t` and in the lens's faults."""

    def __init__(self, pairs: Pairs, zoom: float, focal_doubt: float) -> None:
        whiten, (x, y) = pairs.whiten, pairs.seen.T
        self._count = len(x)
        self._rays = np.ascontiguousarray(pairs.rays.T)
        by_point = np.concatenate([whiten, -whiten @ pairs.seen[..., None]], 2).T * zoom
        self._by_shift = np.ascontiguousarray(by_point)
        self._by_turn = (self._by_shift[:, None] * np.vstack([self._rays, np.ones_like(x)])[:, None]).reshape(
            9, -1
        )
        squared, zero = x * x + y * y, np.zeros_like(x)
        faults = np.array([[x, y], [x * squared, y * squared], [y, zero], [zero, y]])
        self._by_fault = np.einsum("nij,fjn->fin", whiten, faults).reshape(4, -1)
        self._relief = np.where(pairs.on_picture, RELIEF_ON_PICTURE, RELIEF_AROUND) ** 2
        self._freedom = np.einsum("pkn,qkn->npq", by_point, by_point).reshape(-1, 9)
        self.expected = np.array([0] * 7 + [USUAL_SLOPE] + [0] * 4, float)
        self._precision = np.array([1e3] * 6 + [SLOPE, SLOPE, focal_doubt, BEND, SHEAR, SHEAR]) ** -2

    def fit(self, turns: Floats, state: Floats, width: float) -> _Fit:
        """Each landmark at its likeliest depth."""
        shape = len(turns), 2, self._count
        parallax = (state[:, _SHIFT] @ self._by_shift.reshape(3, -1)).reshape(shape)
        plane = 1 + state[:, _SLOPE] @ self._rays
        flat = (turns.reshape(-1, 9) @ self._by_turn + state[:, _FAULTS] @ self._by_fault).reshape(shape)
        flat += parallax * plane[:, None]
        gain = 1 / (width**2 / self._relief + _dot(parallax, parallax))
        relief = -gain * _dot(parallax, flat)
        error = flat + parallax * relief[:, None]
        return _Fit(turns, state, parallax, gain, plane + relief, error, _dot(error, flat) / width**2)

    def loss(self, fit: _Fit, width: float) -> Floats:
        """Twice the negative log likelihood, but for a constant."""
        each = TAIL * np.log1p(np.minimum(fit.cost, 2 * OUTLIER) / TAIL) - OCCAM / width**2 * np.log(fit.gain)
        return np.asarray(each.sum(1) + (fit.state - self.expected) ** 2 @ self._precision)

    def normal_equations(self, fit: _Fit, width: float) -> tuple[Floats, Floats]:
        """With the depths eliminated, by a Schur complement."""
        starts, count = len(fit.turns), self._count
        weight = width**-2 / ((1 + fit.cost / TAIL) * (1 + (fit.cost / (2 * OUTLIER)) ** 2))
        jacobian = np.empty((starts, _UNKNOWNS, 2, count))
        jacobian[:, :3] = ((_SPINS @ fit.turns[:, None]).reshape(-1, 9) @ self._by_turn).reshape(
            -1, 3, 2, count
        )
        jacobian[:, _SHIFT] = self._by_shift * fit.inverse_depth[:, None, None]
        jacobian[:, _SLOPE] = fit.parallax[:, None] * self._rays[:, None]
        jacobian[:, _FAULTS] = self._by_fault.reshape(4, 2, count)
        along = np.einsum("gpkn,gkn->gpn", jacobian, fit.parallax)
        weighted = (jacobian * weight[:, None, None]).reshape(starts, _UNKNOWNS, -1)
        normal = weighted @ jacobian.reshape(starts, _UNKNOWNS, -1).swapaxes(1, 2) + np.diag(self._precision)
        normal -= (along * (weight * fit.gain)[:, None]) @ along.swapaxes(1, 2)
        gradient = weighted @ fit.error.reshape(starts, -1, 1)
        gradient[..., 0] += (fit.state - self.expected) * self._precision
        occam = OCCAM / width**2 * (fit.gain @ self._freedom).reshape(-1, 3, 3)
        normal[:, _SHIFT, _SHIFT] += occam
        gradient[:, _SHIFT] += occam @ fit.state[:, _SHIFT, None]
        return normal, gradient


def _conclude(fit: _Fit, loss: Floats, normal: Floats) -> Orbit:
    best = int(loss.argmin())
    to_eye = -(fit.state[:, None, _SHIFT] @ fit.turns)[:, 0] - (0, 0, 1)
    aside = np.hypot(to_eye[:, 0], to_eye[:, 1])
    angles_deg = np.degrees(np.arctan2(aside, -to_eye[:, 2]))
    belief = np.exp((loss[best] - loss) / TEMPERATURE)
    right, below = (to_eye[best, :2] / (aside[best] + 1e-12) * angles_deg[best]).tolist()
    doubt_deg = math.degrees(math.sqrt(abs(np.linalg.inv(normal[best])[:2, :2].trace())))
    return Orbit(
        float(belief @ angles_deg / belief.sum()), (right, below), doubt_deg, fit.cost[best] < OUTLIER
    )


def _rotations(spins: Floats) -> Floats:
    return np.array([cv2.Rodrigues(spin)[0] for spin in spins])


def _dot(a: Floats, b: Floats) -> Floats:
    product = a * b
    return np.asarray(product[:, 0] + product[:, 1])
