"""Shots whose right verdict is known."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from device import pinhole
from device.hardware import Frame
from device.infer.optics import VIEW_FOCAL_PX, turn_towards
from device.infer.reference import read_viewpoint
from formats.pack import Pack

SIZE_PX = (640, 480)
MAX_ROLL_DEG = 30
MAX_AIM_DEG = 12
DISTANCES = (0.85, 1.2)
_UNIT_FOCAL_PX = 530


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
        focal_px = viewpoint.focal_px * _UNIT_FOCAL_PX / VIEW_FOCAL_PX
        pixels = viewpoint.photo.view(turn, focal_px, SIZE_PX)[1:-1, 1:-1]
        noisy = cv2.add(pixels, rng.integers(0, 8, pixels.shape, np.uint8))
        hfov_deg = pinhole.span_deg(SIZE_PX[0], focal_px)
        yield Sample(Frame(np.asarray(noisy), hfov_deg), target_id, True, "turned", 0.0)


def a_moment_later(frame: Frame) -> Frame:
    """The hand has turned by a degree or two each way, and the exposure has changed."""
    height, width, _ = frame.pixels.shape
    wobble = np.array(cv2.getRotationMatrix2D((width / 2, height / 2), 2, 1), float)
    wobble[:, 2] += width / 50, -width / 70
    moved = cv2.warpAffine(frame.pixels, wobble, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return Frame(np.asarray(cv2.convertScaleAbs(moved, alpha=0.9)), frame.hfov_deg)
