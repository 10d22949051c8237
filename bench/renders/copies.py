"""The board as it stands in someone's home, which is not quite the board that its pack describes."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from device.infer.network import Floats, Pixels
from studio.scene import Face, Scene

CROOKED_MM, CROOKED_DEG = 3.0, 2.5
_PAPER = 240
_LIGHT_PX_PER_MM = 0.4
_GAMMA = 2.2
_GREY_WEIGHTS = ((0.114, 0.587, 0.299), (0.072, 0.715, 0.213), (0.2, 0.5, 0.3))  # Of blue, green and red.


def home_made(rng: Generator, scene: Scene) -> Scene:
    """Printed in pale ink, with every solid glued as far off as a careless hand would leave it."""
    solids = []
    for solid in scene.solids:
        shift_mm = CROOKED_MM * np.exp(2j * np.pi * rng.random())
        solids.append(solid.moved((shift_mm.real, shift_mm.imag), rng.uniform(-CROOKED_DEG, CROOKED_DEG)))
    ink = rng.uniform(0.55, 0.85)
    pale = {
        face: cv2.convertScaleAbs(texture, alpha=ink, beta=_PAPER * (1 - ink))
        for face, texture in scene.textures.items()
    }
    return replace(scene, solids=tuple(solids), textures=pale)


def printed_grey(rng: Generator, scene: Scene) -> Scene:
    """From a black-and-white printer. Drivers weigh the colours differently, and toner darkens midtones."""
    weights = _GREY_WEIGHTS[rng.integers(len(_GREY_WEIGHTS))]
    black, power = rng.uniform(15, 60), rng.uniform(0.8, 1.4)
    tones = (black + (_PAPER - black) * np.linspace(0, 1, 256) ** power).astype(np.uint8)
    grey = {
        face: cv2.LUT(cv2.transform(texture, np.tile(weights, (3, 1))), tones)
        for face, texture in scene.textures.items()
    }
    return replace(scene, textures=grey)


def spotlit(rng: Generator, scene: Scene) -> Scene:
    """Under one hard coloured lamp, with a little light of another colour in its shadows."""
    aside = rng.uniform(0.6, 2) * np.exp(2j * np.pi * rng.random())
    lamp_mm = 2 * scene.side_mm * np.array([aside.real, aside.imag, 1])
    lamp, room = rng.uniform(0.25, 1, (2, 3)) * [[1], [rng.uniform(0.04, 0.15)]]
    textures = {}
    for face in scene.faces:
        light = (room + lamp * _direct_light(scene, face, lamp_mm)[..., None]) ** (1 / _GAMMA)
        textures[face.id] = _lit(scene.textures[face.id], light)
    return replace(scene, textures=textures)


def _direct_light(scene: Scene, face: Face, lamp_mm: Floats) -> Floats:
    size = face.size_px(_LIGHT_PX_PER_MM)
    texels = np.dstack([*np.meshgrid(*map(np.arange, size)), np.ones(size[::-1])]).reshape(-1, 3)
    rays = texels @ (face.frame @ np.linalg.inv(face.to_texture(size))).T - lamp_mm
    reach, _ = scene.cast(lamp_mm, rays)
    slant = np.maximum(-rays @ face.normal / np.linalg.norm(rays, axis=1), 0)
    return np.asarray((slant * (reach > 0.999)).reshape(size[::-1]))


def _lit(texture: Pixels, light: Floats) -> Pixels:
    spread = cv2.resize(np.minimum(255 * light, 255).astype(np.uint8), texture.shape[1::-1])
    return np.asarray(cv2.multiply(texture, spread, scale=1 / 255))
