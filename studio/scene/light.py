"""A well-lit room: soft light from all round, and one lamp."""

import cv2
import numpy as np

from studio.scene import polygons
from studio.scene.arrays import Floats, Pixels, unit
from studio.scene.scene import Scene

_TO_LAMP = unit(np.array([-0.35, -0.5, 1.0]))
_SHADOW_PX_PER_MM = 0.5
_LAMP_SHADOW, _LAMP_SOFTNESS_MM = 0.11, 5.0
_CONTACT_SHADOW, _CONTACT_SOFTNESS_MM = 0.2, 7.0


def brightness(normal: Floats) -> float:
    """From 0.82, facing away from the lamp, to 1."""
    return min(1.0, 0.89 + 0.14 * float(normal @ _TO_LAMP))


def shadowed_base(scene: Scene) -> Pixels:
    """The base's texture under the shadows of the solids, which make them stand on it."""
    corners = [solid.vertices_mm for solid in scene.solids]
    cast = _shadows(scene, [c - c[:, 2:] * _TO_LAMP / _TO_LAMP[2] for c in corners], _LAMP_SOFTNESS_MM)
    contact = _shadows(scene, corners, _CONTACT_SOFTNESS_MM)
    light = np.rint(255 - _LAMP_SHADOW * cast - _CONTACT_SHADOW * contact).astype(np.uint8)
    texture = scene.textures[scene.base.id]
    spread = cv2.cvtColor(cv2.resize(light, texture.shape[1::-1]), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(texture, spread, scale=1 / 255)


def _shadows(scene: Scene, shapes_mm: list[Floats], softness_mm: float) -> Pixels:
    size = scene.base.size_px(_SHADOW_PX_PER_MM)
    shadows = np.zeros(size[::-1], np.uint8)
    for shape in shapes_mm:
        outline = polygons.transform(scene.base.to_texture(size), scene.base.to_flat(shape))
        polygons.fill(shadows, polygons.hull(outline), (255,))
    return cv2.GaussianBlur(shadows, (0, 0), softness_mm * _SHADOW_PX_PER_MM)
