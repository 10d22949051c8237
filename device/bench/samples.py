"""Shots whose right verdict is known."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from device import pinhole
from device.hardware import Frame
from device.infer.optics import turn_towards
from device.infer.reference import read_viewpoint
from formats.pack import Pack

SIZE_PX = (640, 480)
MAX_ROLL_DEG = 30
MAX_AIM_DEG = 12
DISTANCES = (0.85, 1.2)


@dataclass(frozen=True, slots=True)
class Sample:
    frame: Frame
    target_id: str
    good: bool
    kind: str
    angle_deg: float | None = None


def turned_references(pack: Pack, count: int) -> Iterator[Sample]:
    """Good shots that a unit can make, with no renderer: references, aimed off, rolled and noisy."""
    rng = np.random.default_rng(0)
    for target_id in itertools.islice(itertools.cycle(pack.targets), count):
        viewpoint = read_viewpoint(pack, target_id)
        aim = rng.uniform(-1, 1, 2) * math.tan(math.radians(MAX_AIM_DEG)) / math.sqrt(2)
        turn = viewpoint.turn @ turn_towards(aim[0], aim[1], rng.uniform(-MAX_ROLL_DEG, MAX_ROLL_DEG))
        focal_px = 2 * viewpoint.focal_px
        pixels = viewpoint.photo.view(turn, focal_px, SIZE_PX)[1:-1, 1:-1]
        noisy = cv2.add(pixels, rng.integers(0, 8, pixels.shape, np.uint8))
        hfov_deg = pinhole.span_deg(SIZE_PX[0], focal_px)
        yield Sample(Frame(np.asarray(noisy), hfov_deg), target_id, True, "turned", 0.0)
