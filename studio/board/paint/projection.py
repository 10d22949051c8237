"""Throwing a picture from a viewpoint on to whatever faces it meets, as a slide projector would."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from studio.board.paint.artwork import Artwork
from studio.scene import Face, Pose, polygons
from studio.scene.arrays import Floats, Pixels
from studio.scene.structure import NOTHING, Structure

# Paint carries on this far behind a nearer solid, in picture widths (about 1 mm), so that a solid glued
# a little off its place opens no blank crack in the picture.
_UNDERLAP = 0.014
_NEAR_MM = 1.0


@dataclass(frozen=True, eq=False)
class Slide:
    """An artwork that is to be seen upright from `pose`, its longer side spanning `span_deg`."""

    artwork: Artwork
    pose: Pose
    span_deg: float


@dataclass(frozen=True, eq=False)
class Fragment:
    """The part of an artwork that lies on one face: inside `outline_mm`, but not in the `shadows_mm`."""

    face: Face
    artwork: Artwork
    to_picture: Floats
    outline_mm: Floats
    shadows_mm: tuple[Floats, ...] = ()

    def draw(self, size_px: tuple[int, int]) -> tuple[tuple[slice, slice], Pixels]:
        """Its window in a texture of this size, and premultiplied BGRA to lay over that window."""
        to_texture = self.face.to_texture(size_px)
        outline_px = polygons.transform(to_texture, self.outline_mm)
        left, top = np.clip(np.floor(outline_px.min(axis=0)), 0, np.subtract(size_px, 1)).astype(int).tolist()
        right, bottom = np.clip(np.ceil(outline_px.max(axis=0)) + 1, 1, size_px).astype(int).tolist()
        to_window = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ to_texture

        pixels, to_pixels = self.artwork.at(self._least_width_mm() * to_texture[0, 0])
        matrix = to_pixels @ self.to_picture @ np.linalg.inv(to_window)
        size = right - left, bottom - top
        layer = cv2.warpPerspective(pixels, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        lit = np.zeros_like(layer)
        polygons.fill(lit, polygons.transform(to_window, self.outline_mm), (255,) * 4)
        for shadow in self.shadows_mm:
            polygons.fill(lit, polygons.transform(to_window, shadow), (0,) * 4)
        return np.s_[top:bottom, left:right], cv2.multiply(layer, lit, layer, scale=1 / 255)

    def _least_width_mm(self) -> float:
        """How wide the whole picture would be here, in the direction in which it is stretched least."""
        steps = self.outline_mm.mean(axis=0) + np.array([[0, 0], [0.01, 0], [0, 0.01]])
        middle, *moved = polygons.transform(self.to_picture, steps)
        return float(0.01 / np.linalg.norm(np.array(moved) - middle, ord=2))


def picture_width(span_deg: float) -> float:
    """The length of a picture's longer side, at a distance of 1."""
    return 2 * math.tan(math.radians(span_deg) / 2)


def project(structure: Structure, slide: Slide) -> list[Fragment]:
    artwork, pose, width = slide.artwork, slide.pose, picture_width(slide.span_deg)
    to_beam = pose.axes / [[width], [width], [1]]  # From an offset from the eye to (x, y, 1) times depth.
    silhouettes = _silhouettes(structure, pose, to_beam)
    before = structure.before(pose.eye_mm)
    beam = _beam(*artwork.extent)
    fragments = []
    for index in np.flatnonzero(structure.planes @ (*pose.eye_mm, 1) > 1e-3):
        face, owner = structure.faces[index], structure.owners[index]
        if owner != NOTHING and owner not in silhouettes:
            continue
        to_picture = to_beam @ (face.frame - np.outer(pose.eye_mm, (0, 0, 1)))
        sheet = np.array([[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]) * (*face.size_mm, 1)
        if not len(lit := polygons.clip(sheet @ to_picture.T, beam)):
            continue
        outline = lit[:, :2] / lit[:, 2:]
        nearer = (sides for solid, sides in silhouettes.items() if owner == NOTHING or before[solid, owner])
        shadows = [shadow for sides in nearer if len(shadow := polygons.clip(outline, sides))]
        outline_mm, *shadows_mm = (
            polygons.transform(np.linalg.inv(to_picture), p) for p in (outline, *shadows)
        )
        fragments.append(Fragment(face, artwork, to_picture, outline_mm, tuple(shadows_mm)))
    return fragments


def _beam(width: float, height: float) -> Floats:
    x, y = width / 2, height / 2
    return np.array([[0, 0, 1, -_NEAR_MM], [1, 0, x, 0], [-1, 0, x, 0], [0, 1, y, 0], [0, -1, y, 0]])


def _silhouettes(structure: Structure, pose: Pose, to_beam: Floats) -> dict[int, Floats]:
    """The sides, in picture coordinates, of what each solid near the beam hides."""
    wide = _beam(2, 2)
    silhouettes = {}
    for index, solid in enumerate(structure.solids):
        vertices = (solid.vertices_mm - pose.eye_mm) @ to_beam.T
        seen = np.concatenate([polygons.clip(vertices[list(loop)], wide) for loop in solid.loops])
        if len(seen) and len(outline := polygons.hull(seen[:, :2] / seen[:, 2:])) >= 3:
            silhouettes[index] = polygons.sides(outline) - (0, 0, _UNDERLAP)
    return silhouettes
