"""What a hand, a room and a cheap camera do to a clean render."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from device.infer.network import Floats, Pixels

_SKIN = np.array([110, 140, 195])
_LIGHT_MAP = (80, 60)  # Light varies slowly enough to be drawn this small.


def sensor(rng: Generator, pixels: Pixels) -> Pixels:
    """Every shot gets this: a tint, an exposure, a soft lens and some noise."""
    tinted = cv2.transform(pixels, np.diag(rng.uniform(0.65, 1.15) * np.exp(rng.normal(0, 0.08, 3))))
    return _noisy(rng, np.asarray(cv2.GaussianBlur(tinted, (5, 5), rng.uniform(0.4, 1))), rng.uniform(1, 4))


def dim(rng: Generator, pixels: Pixels) -> Pixels:
    return _noisy(
        rng, np.asarray(cv2.convertScaleAbs(pixels, alpha=rng.uniform(0.25, 0.5))), rng.uniform(4, 9)
    )


def shake(rng: Generator, pixels: Pixels) -> Pixels:
    reach = _heading(rng) * rng.uniform(2, 5)
    kernel = np.zeros((11, 11), np.float32)
    cv2.line(kernel, _whole(5 - reach), _whole(5 + reach), (1,))
    return np.asarray(cv2.filter2D(pixels, -1, kernel / kernel.sum()))


def dark(rng: Generator, pixels: Pixels) -> Pixels:
    """Beyond measuring, as are `burnt` and `smeared`."""
    return _noisy(rng, np.asarray(cv2.convertScaleAbs(pixels, alpha=rng.uniform(0.005, 0.02))), 5)


def burnt(rng: Generator, pixels: Pixels) -> Pixels:
    return np.asarray(cv2.convertScaleAbs(pixels, alpha=rng.uniform(3, 6), beta=rng.uniform(120, 200)))


def smeared(rng: Generator, pixels: Pixels) -> Pixels:
    across, down = rng.permutation([rng.integers(35, 60), rng.choice([1, 35])]).tolist()
    return np.asarray(cv2.blur(pixels, (across, down)))


def shadow(rng: Generator, pixels: Pixels) -> Pixels:
    light = np.full(_LIGHT_MAP[::-1], 255, np.uint8)
    cv2.fillConvexPoly(
        light, rng.integers(-30, 110, (3, 2), np.int32), (int(rng.integers(90, 170)),), cv2.LINE_AA
    )
    return np.asarray(cv2.multiply(pixels, _spread(light, pixels), scale=1 / 255))


def glare(rng: Generator, pixels: Pixels) -> Pixels:
    x, y = np.meshgrid(*(np.arange(side) - side * rng.uniform(0.25, 0.75) for side in _LIGHT_MAP))
    veil = rng.uniform(60, 130) * np.exp(-(x**2 + y**2) / rng.uniform(8, 22) ** 2)
    return np.asarray(cv2.add(pixels, _spread(veil.astype(np.uint8), pixels)))


def finger(rng: Generator, pixels: Pixels, centre: Floats, gap_px: float, width_px: float) -> Pixels:
    """From the frame's edge towards `centre`; the middle of its tip stops `gap_px` short."""
    heading, skin = _heading(rng), (_SKIN * rng.uniform(0.4, 1.1)).tolist()
    tip, knuckle = _whole(centre + gap_px * heading), _whole(centre + 1000 * heading)
    return np.asarray(cv2.line(pixels.copy(), tip, knuckle, skin, int(width_px), cv2.LINE_AA))


def card(rng: Generator, pixels: Pixels, picture_bgra: Pixels, centre: Floats, size_px: float) -> Pixels:
    """The picture on a white card, held up so that it hides the real one at `centre`."""
    alpha = picture_bgra[..., 3:] / 255
    drawn = (picture_bgra[..., :3] * alpha + 235 * (1 - alpha)).astype(np.uint8)
    margin = int(max(drawn.shape) * rng.uniform(0.3, 0.8))
    sheet = cv2.copyMakeBorder(drawn, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=(235,) * 3)
    middle = np.array(sheet.shape[1::-1]) / 2
    scale = size_px / max(drawn.shape) * rng.uniform(0.9, 1.1)
    hold: Floats = np.array(cv2.getRotationMatrix2D(middle.tolist(), rng.uniform(-10, 10), scale), float)
    hold[:, 2] += centre - middle + rng.uniform(-20, 20, 2)
    size = pixels.shape[1::-1]
    return np.asarray(cv2.warpAffine(sheet, hold, size, pixels.copy(), borderMode=cv2.BORDER_TRANSPARENT))


def _noisy(rng: Generator, pixels: Pixels, spread: float) -> Pixels:
    start = rng.integers(pixels.size)
    grain = _grain(pixels.size)[start : start + pixels.size].reshape(pixels.shape)
    return np.asarray(cv2.addWeighted(pixels, 1, grain, spread / 32, 0, dtype=cv2.CV_8U))


@cache
def _grain(size: int) -> NDArray[np.int8]:
    """Drawn once, since a frame of fresh noise takes longer than rendering the frame."""
    return np.random.default_rng(0).normal(0, 32, 2 * size).clip(-127, 127).astype(np.int8)


def _spread(light: Pixels, pixels: Pixels) -> cv2.typing.MatLike:
    return cv2.resize(cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), pixels.shape[1::-1])


def _heading(rng: Generator) -> Floats:
    turn = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(turn), np.sin(turn)])


def _whole(place: Floats) -> tuple[int, int]:
    return round(place[0]), round(place[1])
