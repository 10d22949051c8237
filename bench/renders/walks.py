"""A board as somebody built it, perhaps wrongly, photographed from all round through one unknown lens."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from bench.renders import copies, mishaps
from device import pinhole
from device.hardware import Frame
from device.infer.network import Pixels
from studio.scene import Pose, Renderer, Scene, Solid, polygons
from studio.scene.arrays import Point

GLUED_MM, GLUED_DEG = 1.5, 1.5
SLID_MM = (7.0, 20.0)
_SIZES_PX = ((640, 480), (480, 640), (360, 640), (640, 360))
_LENSES_DEG = (58, 88)  # Along the longer side.
_TROUBLES = (mishaps.dim, mishaps.shake, mishaps.shadow, mishaps.glare, None, None)


class Stop(NamedTuple):
    frame: Frame
    eye_mm: Point


def build(rng: Generator, scene: Scene, faults: Mapping[str, str], *, grey: bool = False) -> Scene:
    """Glued by hand. `faults` says which solids, by name, are `turned`, `slid` or `missing`."""
    solids = []
    for solid in scene.solids:
        glued = solid.moved(_shift(rng, GLUED_MM), rng.uniform(-GLUED_DEG, GLUED_DEG))
        match faults.get(solid.name):
            case "turned":
                solids.append(glued.moved((0, 0), rng.choice(_fitting_turns_deg(solid))))
            case "slid":
                solids.append(glued.moved(_shift(rng, rng.uniform(*SLID_MM))))
            case None:
                solids.append(glued)
    ink = rng.uniform(0.65, 1)
    textures = {face: _printed(texture, ink, grey) for face, texture in scene.textures.items()}
    return replace(scene, solids=tuple(solids), textures=textures)


def walk(rng: Generator, scene: Scene, stops: int = 8, *, spotlit: bool = False) -> list[Stop]:
    renderer = Renderer(copies.spotlit(rng, scene) if spotlit else scene)
    size = _SIZES_PX[rng.integers(len(_SIZES_PX))]
    hfov_deg = pinhole.span_deg(size[0], pinhole.focal_px(max(size), rng.uniform(*_LENSES_DEG)))
    start, bend, photos = rng.random(), rng.uniform(-0.05, 0.05), []
    for stop in range(stops):
        pose = _stand(rng, scene.side_mm, math.tau * (start + (stop + rng.uniform(-0.3, 0.3)) / stops))
        pixels = _bent(renderer.render(pose, size, hfov_deg), bend)
        if trouble := _TROUBLES[rng.integers(len(_TROUBLES))]:
            pixels = trouble(rng, pixels)
        photos.append(Stop(Frame(mishaps.sensor(rng, pixels), None), pose.eye_mm))
    return photos


def _stand(rng: Generator, side_mm: float, bearing: float) -> Pose:
    up, distance_mm = math.radians(rng.uniform(20, 58)), side_mm * rng.uniform(0.95, 1.75)
    ground = cmath.rect(distance_mm * math.cos(up), bearing)
    pose = Pose((ground.real, ground.imag, distance_mm * math.sin(up)), (0, 0, side_mm / 10))
    return pose.turned(rng.uniform(0, 12), rng.uniform(0, 360), rng.uniform(-15, 15))


def _shift(rng: Generator, length_mm: float) -> tuple[float, float]:
    shift = cmath.rect(length_mm, rng.uniform(0, math.tau))
    return shift.real, shift.imag


def _fitting_turns_deg(solid: Solid) -> list[float]:
    """Those after which it stands on its own outline again."""
    foot = polygons.hull(solid.vertices_mm[solid.vertices_mm[:, 2] < 1, :2])
    oblong = np.ptp(np.linalg.norm(foot - np.roll(foot, 1, 0), axis=1)) > 1
    return [180.0] if oblong else [360 * sides / len(foot) for sides in range(1, len(foot))]


def _printed(texture: Pixels, ink: float, grey: bool) -> Pixels:
    if grey:
        texture = np.asarray(cv2.cvtColor(cv2.cvtColor(texture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR))
    return np.asarray(cv2.convertScaleAbs(texture, alpha=ink, beta=240 * (1 - ink)))


def _bent(pixels: Pixels, bend: float) -> Pixels:
    height, width, _ = pixels.shape
    lens = np.array([[500, 0, width / 2], [0, 500, height / 2], [0, 0, 1]])
    maps = cv2.initUndistortRectifyMap(
        lens, np.array([bend, 0, 0, 0]), np.eye(3), lens, (width, height), cv2.CV_16SC2
    )
    return np.asarray(cv2.remap(pixels, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
