"""A board as geometry and textures, and a camera to look at it with.

Lengths are millimetres, the origin is the centre of the base, and z is up. Images are BGR.
"""

from device.pinhole import focal_px
from studio.scene.camera import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose
from studio.scene.renderer import Renderer
from studio.scene.scene import Scene
from studio.scene.shapes import Face, Solid

__all__ = ["UNIT_HFOV_DEG", "UNIT_SIZE_PX", "Face", "Pose", "Renderer", "Scene", "Solid", "focal_px"]
