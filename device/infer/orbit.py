"""Step 4: from matched landmarks to where the camera stood.

The reference's eye is the origin and the picture is at (0, 0, 1). A landmark on the ray `a` with inverse
depth `d` is seen along `R a + d t`, but for corrections to the focal lengths. Each `d` is what the survey
says, plus a shared slope and a relief of its own, which is solved in closed form. Gauss-Newton runs on the
rest, with weights that forget wrong matches.

Without a survey two views can mislead: a scene turned one way looks much like its hollow twin turned the
other, and a step towards a sloping base looks like a step across an upright one. So unless the first answer
is clear, several starts run side by side, as the rows of one array, and the likeliest wins.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.network import Floats
from device.infer.optics import turn_towards
from device.infer.survey import Depths

Schedule: TypeAlias = tuple[tuple[float, int], ...]

# Each step's tolerance, in standard deviations of a match, and how many starts are still worth taking it for.
# The last is repeated until the camera has settled.
ONE_START = ((10, 1), (1, 1))
MANY_STARTS = ((8, 9), (4, 9), (2, 9), (1.3, 4), (1, 3))
START_DEG = 11
USUAL_LENSES = 1.4  # How many times longer or shorter than the guess.
LONG_LENS = 2.4  # Times the guess: between the 2x and 3x of a phone.
# One start is enough if it explains nearly every match and, without a survey, from near the viewpoint.
CLEAR_SHARE = 0.85
CLEAR_DEG = 4
SETTLED_DEG = 1.2
SETTLED_AMONG_MANY_DEG = 0.15  # The close calls are among these.
MOST_REPEATS = 5

# The priors, as standard deviations.
SLOPE = 0.12
FOCAL_KNOWN = 0.005
FOCAL_GUESSED = 0.2
BOTH_GUESSED = 0.1  # A board that is played through an unknown lens may have been enrolled through one.
BEND = 0.03  # Radial distortion.
SHEAR = 0.01  # A rolling shutter in a moving hand.

# Free depths fit noise, and the more so the wider the orbit. This is the share of that freedom which is
# charged for: much less than all, since neighbouring depths are not independent. It steers each start but
# has no say between them, where it would prefer a narrow orbit whenever the scene is shallow.
OCCAM = 0.16
TAIL = 3.0  # Costs are squared errors in standard deviations; above this one they grow only as a logarithm.
OUTLIER = 12.0
TEMPERATURE = 4.0

# The unknowns: a small extra rotation; the logs of the corrections to the shot's lens alone, and to both
# lenses; t; the slope across and down; and the faults: the lens's three, and then the solids' slack.
_SPIN, _LENSES, _SHIFT, _SLOPE, _FAULTS = np.s_[:3], np.s_[3:5], np.s_[5:8], np.s_[8:10], np.s_[10:]
_FOCAL, _BOTH = 3, 4
# The power of each correction in each entry of a camera's matrix.
_POWERS = np.array([[0, 0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 0, 1, -1, -1, 0]], np.float32)
_SPINS = np.array([np.cross(np.eye(3), axis) for axis in np.eye(3)], np.float32)  # A rotation's derivatives.
_AHEAD = np.array([0, 0, 1], np.float32)


@dataclass(frozen=True, slots=True)
class Pairs:
    """Matched landmarks: their (x, y) at unit depth in the reference, and in the shot.

    `whiten` has a 2x2 matrix for each, which turns an error in `seen` into standard deviations.
    """

    rays: Floats  # (n, 2)
    seen: Floats  # (n, 2)
    whiten: Floats  # (n, 2, 2)
    depths: Depths
    surveyed: bool
    focal_known: bool

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Pairs":
        depths = Depths(*(rows[chosen] for rows in self.depths))
        rows = self.rays[chosen], self.seen[chosen], self.whiten[chosen]
        return Pairs(*rows, depths, self.surveyed, self.focal_known)


@dataclass(frozen=True, slots=True)
class Orbit:
    """Where the camera stood, and how it was held.

    `angle_deg` is its angle from the viewpoint, with `offset_deg` the parts to the right and below and
    `doubt_deg` the standard deviation. It saw the picture along `aim`, (x, y) at unit depth, from `distance`
    times as far as the reference did. Its focal length was `focal` times the one supposed.
    `loss` is twice the negative log likelihood, but for a constant, and `agrees` has a row for each pair.
    `turn` (3, 3) and `state` (unknowns,) are the solver's own, for `follow_orbit` to start from.
    """

    angle_deg: float
    offset_deg: tuple[float, float]
    doubt_deg: float
    aim: tuple[float, float]
    roll_deg: float
    distance: float
    focal: float
    focal_doubt: float
    loss: float
    agrees: NDArray[np.bool_]
    turn: Floats
    state: Floats

    @property
    def zoom(self) -> float:
        """How many times larger than in the reference the picture looks, through the lens supposed."""
        return self.focal / self.distance

    @property
    def off_centre_deg(self) -> float:
        return math.degrees(math.atan(math.hypot(*self.aim)))


class _Fit(NamedTuple):
    """How well each start's camera explains the n pairs."""

    turns: Floats  # (starts, 3, 3)
    state: Floats  # (starts, unknowns)
    lenses: Floats  # (starts, 3, 3): what the focal lengths multiply each entry of R by.
    parallax: Floats  # (starts, 2, n): the error's change with inverse depth.
    gain: Floats  # (starts, n): how much of the error along that a relief takes up.
    inverse_depth: Floats  # (starts, n)
    error: Floats  # (starts, 2, n), in standard deviations.
    cost: Floats  # (starts, n)


def solve_orbit(pairs: Pairs, turn: Floats, zoom: float) -> Orbit:
    """`turn` faces the picture, which was sighted `zoom` times as large as in the reference."""
    problem = _Problem(pairs, turn, zoom)
    # A picture of another size is more likely the work of an unknown lens than of the distance.
    focal = 1.0 if pairs.focal_known else min(max(zoom, 1 / USUAL_LENSES), USUAL_LENSES)
    first = problem.starts(turn, zoom, focal, _STARTS[:1])
    orbit = problem.solve(*first, ONE_START)
    explained = np.count_nonzero(orbit.agrees) > CLEAR_SHARE * len(orbit.agrees)
    if explained and (pairs.surveyed or orbit.angle_deg < CLEAR_DEG):
        return orbit
    turns, state = map(np.concatenate, zip(first, problem.starts(turn, zoom, 1.0, _STARTS[1:]), strict=True))
    return problem.solve(turns, state, MANY_STARTS)


def long_lens_orbit(pairs: Pairs, usual: Orbit) -> Orbit:
    """Where the camera stood if it was zoomed in, which `solve_orbit` is too slow to believe.

    Only a survey's depths tell that for sure. Without them, a wide orbit through a long lens looks like a
    narrow one through a short lens. The result's `turn` and `state` cannot be followed.
    """
    longer = replace(pairs, seen=pairs.seen / LONG_LENS, whiten=pairs.whiten * LONG_LENS)
    scale, (x, y) = usual.focal / LONG_LENS, usual.aim
    turn, zoom = turn_towards(scale * x, scale * y, usual.roll_deg), usual.zoom / LONG_LENS
    problem = _Problem(longer, turn, zoom)
    orbit = problem.solve(*problem.starts(turn, zoom, 1.0, _STARTS), MANY_STARTS)
    return replace(orbit, focal=LONG_LENS * orbit.focal)


def follow_orbit(pairs: Pairs, last: Orbit) -> Orbit:
    """For the same landmarks, or some of them, a moment after `last`."""
    problem = _Problem(pairs, last.turn, last.zoom)
    return problem.solve(last.turn[None], last.state[None], ONE_START)


class _Problem:
    """A landmark's error `seen * z - (x, y)` is linear in R, in `d t` and in the faults."""

    def __init__(self, pairs: Pairs, turn: Floats, zoom: float) -> None:
        whiten, (x, y), depths = pairs.whiten, pairs.seen.T, pairs.depths
        count = len(x)
        by_point = np.concatenate([whiten, -whiten @ pairs.seen[..., None]], 2) * (zoom / turn[2, 2])
        squared, (across, down) = x * x + y * y, whiten.T
        lens = across * (x * squared) + down * (y * squared), across * y, down * y
        slack = (by_point @ turn @ depths.slack.swapaxes(1, 2)).T
        self._by_fault = np.concatenate([lens, slack], dtype=np.float32).reshape(-1, 2 * count)
        self._by_shift = np.ascontiguousarray(by_point.T, np.float32)
        rays = np.ones((3, count), np.float32)
        rays[:2] = pairs.rays.T
        self._rays = rays[:2]
        self._by_turn = (self._by_shift[:, None] * rays[:, None]).reshape(9, -1)
        self._inverse_depth = depths.inverse.astype(np.float32) - 1
        self._firmness = depths.relief.astype(np.float32) ** -2
        self._freedom = (by_point.swapaxes(1, 2) @ by_point).reshape(-1, 9).astype(np.float32)
        focal, slope = FOCAL_KNOWN if pairs.focal_known else FOCAL_GUESSED, 1e-3 if pairs.surveyed else SLOPE
        both = 1e-3 if pairs.focal_known or pairs.surveyed else BOTH_GUESSED
        doubts = [1e3] * 3 + [focal, both] + [1e3] * 3 + [slope, slope, BEND, SHEAR, SHEAR] + [1] * len(slack)
        self._precision = np.array(doubts) ** -2
        self._prior = np.diag(self._precision)
        self.unknowns = len(doubts)

    def starts(self, turn: Floats, zoom: float, focal: float, orbits: Floats) -> tuple[Floats, Floats]:
        """Cameras on these orbits that would all sight the picture so, through a lens of this length.

        They are turns (starts, 3, 3) and states (starts, unknowns).
        """
        if focal != 1:
            x, y = (turn[:2, 2] / turn[2, 2]).tolist()
            turn = turn_towards(x / focal, y / focal) @ turn_towards(x, y).T @ turn
        turns, state = (turn @ orbits).astype(np.float32), np.zeros((len(orbits), self.unknowns), np.float32)
        state[:, _FOCAL] = -math.log(focal)
        state[:, _SHIFT] = (turn[:, 2] * focal / zoom - turns[:, :, 2]) / (1, 1, focal)
        return turns, state

    def solve(self, turns: Floats, state: Floats, schedule: Schedule) -> Orbit:
        settled = math.radians(SETTLED_DEG if len(turns) == 1 else SETTLED_AMONG_MANY_DEG)
        for width, starts in schedule + schedule[-1:] * MOST_REPEATS:
            fit = self._fit(turns, state, width)
            if starts < len(turns):
                kept = self._loss(fit).argsort()[:starts]
                fit = _Fit(*(rows[kept] for rows in fit))
            normal, gradient = self._normal_equations(fit, width)
            state = fit.state - _solved(normal, gradient)
            spins, state[:, _SPIN] = state[:, _SPIN].copy(), 0
            turns = fit.turns @ _rotations(spins)
            if width == 1:
                loss = self._loss(fit)
                if math.hypot(*spins[loss.argmin()].tolist()) < settled:
                    break
        return _conclude(fit._replace(turns=turns, state=state, lenses=_lenses(state)), loss, normal)

    def _fit(self, turns: Floats, state: Floats, width: float) -> _Fit:
        """Each landmark at its likeliest depth."""
        shape = len(turns), 2, -1
        lenses = _lenses(state)
        cameras = lenses * turns
        parallax = (state[:, _SHIFT] @ self._by_shift.reshape(3, -1)).reshape(shape)
        plane = self._inverse_depth + state[:, _SLOPE] @ self._rays + lenses[:, 0, 2:]
        flat = (cameras.reshape(-1, 9) @ self._by_turn + state[:, _FAULTS] @ self._by_fault).reshape(shape)
        flat += parallax * plane[:, None]
        gain = 1 / (width**2 * self._firmness + _dot(parallax, parallax))
        relief = gain * _dot(parallax, flat)
        error = flat - parallax * relief[:, None]
        return _Fit(turns, state, lenses, parallax, gain, plane - relief, error, _dot(error, flat) / width**2)

    def _loss(self, fit: _Fit) -> Floats:
        """Twice the negative log likelihood, but for a constant."""
        each = TAIL * np.log1p(np.minimum(fit.cost, 2 * OUTLIER) / TAIL)
        return np.asarray(each.sum(1) + fit.state**2 @ self._precision)

    def _normal_equations(self, fit: _Fit, width: float) -> tuple[Floats, Floats]:
        """With the depths eliminated, by a Schur complement: (starts, unknowns, unknowns), and (..., 1)."""
        starts, _, count = fit.error.shape
        weight = width**-2 / ((1 + fit.cost / TAIL) * (1 + (fit.cost / (2 * OUTLIER)) ** 2))
        turns = fit.turns[:, None]
        changes = fit.lenses[:, None] * np.concatenate([turns @ _SPINS, turns * _POWERS.reshape(2, 3, 3)], 1)
        jacobian = np.empty((starts, self.unknowns, 2, count), np.float32)
        jacobian[:, :5] = (changes.reshape(-1, 9) @ self._by_turn).reshape(-1, 5, 2, count)
        jacobian[:, _BOTH] += fit.parallax * fit.lenses[:, :1, 2:]
        jacobian[:, _SHIFT] = self._by_shift * fit.inverse_depth[:, None, None]
        jacobian[:, _SLOPE] = fit.parallax[:, None] * self._rays[:, None]
        jacobian[:, _FAULTS] = self._by_fault.reshape(-1, 2, count)
        along = np.einsum("gpkn,gkn->gpn", jacobian, fit.parallax)
        weighted = (jacobian * weight[:, None, None]).reshape(starts, self.unknowns, -1)
        normal = weighted @ jacobian.reshape(starts, self.unknowns, -1).swapaxes(1, 2) + self._prior
        normal -= (along * (weight * fit.gain)[:, None]) @ along.swapaxes(1, 2)
        gradient = weighted @ fit.error.reshape(starts, -1, 1) + (fit.state * self._precision)[..., None]
        occam = OCCAM / width**2 * (fit.gain @ self._freedom).reshape(-1, 3, 3)
        normal[:, _SHIFT, _SHIFT] += occam
        gradient[:, _SHIFT] += occam @ fit.state[:, _SHIFT, None]
        return normal, gradient


def _conclude(fit: _Fit, loss: Floats, normal: Floats) -> Orbit:
    best = int(loss.argmin())
    focals, shifts = 1 / fit.lenses[:, 2, 0], fit.state[:, _SHIFT].copy()
    shifts[:, 2] *= focals
    to_eye = -(shifts[:, None] @ fit.turns)[:, 0] - _AHEAD
    aside = np.hypot(to_eye[:, 0], to_eye[:, 1])
    angles_deg = np.degrees(np.arctan2(aside, -to_eye[:, 2]))
    belief = np.exp((loss[best] - loss) / TEMPERATURE)
    right, below = (to_eye[best, :2] / (aside[best] + 1e-12) * angles_deg[best]).tolist()
    variances = np.abs(cv2.invert(normal[best])[1].diagonal()).tolist()
    x, y, z = (fit.turns[best, :, 2] + shifts[best]).tolist()
    aim = x / max(z, 1e-3), y / max(z, 1e-3)
    (a, b, _), (c, d, _), _ = (turn_towards(*aim).T @ fit.turns[best]).tolist()
    return Orbit(
        angle_deg=float(belief @ angles_deg / belief.sum()),
        offset_deg=(right, below),
        doubt_deg=math.degrees(math.sqrt(variances[0] + variances[1])),
        aim=aim,
        roll_deg=math.degrees(math.atan2(c - b, a + d)),
        distance=math.hypot(x, y, z),
        focal=float(focals[best]),
        focal_doubt=math.sqrt(variances[_FOCAL]),
        loss=float(loss[best]),
        agrees=fit.cost[best] < OUTLIER,
        turn=fit.turns[best],
        state=fit.state[best],
    )


def _lenses(state: Floats) -> Floats:
    return np.asarray(np.exp(np.minimum(np.maximum(state[:, _LENSES], -2), 2) @ _POWERS).reshape(-1, 3, 3))


def _solved(normal: Floats, gradient: Floats) -> Floats:
    """(starts, unknowns). On systems this small, NumPy's solver spends most of its time on checks."""
    return np.array(
        [cv2.solve(*system)[1][:, 0] for system in zip(normal, gradient, strict=True)], np.float32
    )


def _rotations(spins: Floats) -> Floats:
    return np.array([cv2.Rodrigues(spin)[0] for spin in spins])


def _dot(a: Floats, b: Floats) -> Floats:
    product = a * b
    return np.asarray(product[:, 0] + product[:, 1])


_AROUND = np.arange(8) * math.tau / 8
_START_AXES = np.vstack([np.zeros(3), np.c_[np.cos(_AROUND), np.sin(_AROUND), 0 * _AROUND]])
_STARTS = _rotations(math.radians(START_DEG) * _START_AXES)
