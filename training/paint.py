"""What is painted on the training scenes: made-up pictures, silhouettes, lettering and textures."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Ink: TypeAlias = tuple[int, int, int, int]

_LETTERS = list("ABCDEFGHKLMNOPRSTUVWXYZaeghkmrs2345678&?")


def pictures(rng: Generator, side: int, *, black: bool) -> Array:
    """A BGRA sheet of bold figures, with the stray slivers that other viewpoints' pictures leave."""
    sheet = np.zeros((side, side, 4), np.uint8)
    dark = _grey(rng, 10, 60)
    for _ in range(rng.integers(10, 50)):
        ink = dark if black else _ink(rng)
        _shape(rng, sheet, rng.uniform(0, side, 2), rng.uniform(3, 30), ink, stretch=rng.uniform(1, 6))
    for _ in range(rng.integers(3, 9)):
        centre, radius = rng.uniform(0, side, 2), rng.uniform(25, 75)
        palette = [dark] if black else [_ink(rng) for _ in range(rng.integers(2, 6))]
        outline = dark if rng.random() < 0.5 else None
        for part in range(rng.integers(2, 7) if black else rng.integers(4, 16)):
            at = centre + rng.normal(0, 0.4 * radius, 2)
            ink = palette[rng.integers(len(palette))]
            _shape(rng, sheet, at, radius / (1 + 0.4 * part), ink, rng.uniform(1, 2.5), outline)
    return sheet


def texture(rng: Generator, side: int) -> Array:
    """An opaque BGRA sheet with the statistics of a photograph: things of every size, over each other."""
    tint, colourful = rng.uniform(60, 220, 3), rng.uniform(0.1, 1)
    sheet = np.full((side, side, 4), (*tint, 255), np.uint8)
    for radius in sorted(3 / rng.uniform(0.03, 1, rng.integers(20, 250)), reverse=True):
        blue, green, red = map(
            int, (1 - colourful) * tint * rng.uniform(0.3, 1.15) + colourful * rng.uniform(0, 250, 3)
        )
        _shape(rng, sheet, rng.uniform(0, side, 2), 1.5 * radius, (blue, green, red, 255), rng.uniform(1, 4))
    grain = np.exp(rng.uniform(0, 0.25) * clouds(rng, side, rng.uniform(0.7, 1.2)))
    sheet[..., :3] = np.minimum(sheet[..., :3] * grain[..., None], 255)
    return sheet


def clouds(rng: Generator, side: int, roughness: float) -> Array:
    """Fractal noise of unit spread. Each octave is `roughness` times as strong as the one below it."""
    noise: Array = np.zeros((3, 3), np.float32)
    cells, strength = 6, 1.0
    while cells < side:
        noise = cv2.resize(noise, (cells, cells), interpolation=cv2.INTER_CUBIC)
        noise = noise + strength * rng.standard_normal((cells, cells), np.float32)
        cells, strength = 2 * cells, strength * roughness
    return np.asarray(cv2.resize(noise / noise.std(), (side, side), interpolation=cv2.INTER_CUBIC))


def _grey(rng: Generator, low: int, high: int) -> Ink:
    level = int(rng.integers(low, high))
    return level, level, level, 255


def _ink(rng: Generator) -> Ink:
    if rng.random() < 0.25:
        return _grey(rng, 10, 255)
    blue, green, red = map(int, 15 + 240 * rng.beta(0.8, 0.8, 3))
    return blue, green, red, 255


def _shape(
    rng: Generator,
    sheet: Array,
    at: Array,
    radius: float,
    ink: Ink,
    stretch: float,
    outline: Ink | None = None,
) -> None:
    kind = rng.random()
    if kind < 0.06:
        text, corner = "".join(rng.choice(_LETTERS, 3)), (int(at[0] - radius), int(at[1]))
        cv2.putText(sheet, text, corner, int(rng.integers(5)), radius / 25, ink, 1 + int(radius / 12))
        return
    if kind < 0.55:
        turns = np.linspace(0, 2 * np.pi, 40, endpoint=False)
        reach = 1 + rng.uniform(0, 0.35) * np.sin(rng.integers(2, 8) * turns)
    else:
        corners = rng.integers(3, 9)
        turns = (np.arange(corners) + rng.uniform(0, 0.7, corners)) * 2 * np.pi / corners
        reach = rng.uniform(0.4, 1.2, corners)
    rim = radius * reach * (np.cos(turns) + 1j * np.sin(turns) / stretch) * np.exp(2j * np.pi * rng.random())
    points = np.round(16 * (at + np.c_[rim.real, rim.imag])).astype(np.int32)
    cv2.fillPoly(sheet, [points], ink, shift=4)
    if outline:
        cv2.polylines(sheet, [points], True, outline, int(rng.integers(1, 5)), shift=4)
