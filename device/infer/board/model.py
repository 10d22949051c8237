"""A designed board's shape and paint, small enough for a unit, and drawings of it from any vantage.

The paint is kept in grey, so a board from a black-and-white printer is the same board.
"""

import io
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from device.infer.board.vantage import NEAREST_MM, Vantage
from device.infer.network import Floats, Pixels
from formats.geometry import BLEED_MM, MAX_FACES, MAX_TEXTURE_SIDE_PX, Hull, decode_geometry
from formats.pack import SCENE, Pack, PackError

NOTHING, BASE = 0, 1  # Faces are numbered from the base on.

_PX_PER_MM = (1.0, 0.64, 0.41, 0.26)
_TABLE, _WALL = 110, 170  # The grounds behind a board and behind a lone solid.
_SHADE = 0.8  # A wall gets less light than the base.
_SUBPIXEL_BITS = 4


class Texture(NamedTuple):
    pixels: Pixels  # (height, width)
    frame: Floats  # (3, 3): from a pixel's (x, y, 1) to the board's frame.


@dataclass(frozen=True, eq=False)
class TexturedFace:
    number: int
    loop: list[int]
    plane: Floats  # (4,): times (x, y, z, 1), the height above the face.
    textures: list[Texture]  # One for each of _PX_PER_MM.


@dataclass(frozen=True, eq=False)
class TexturedSolid:
    name: str
    vertices_mm: Floats  # (n, 3)
    faces: list[TexturedFace]
    middle_mm: Floats  # (3,): of its foot.
    sides: int  # Of its foot.

    def shown_in(self, drawing: "Rendering") -> NDArray[np.bool_]:
        return (drawing.faces >= self.faces[0].number) & (drawing.faces <= self.faces[-1].number)


class Rendering(NamedTuple):
    pixels: Pixels  # (height, width), grey.
    faces: Pixels  # (height, width): the number of the face that each pixel shows, or NOTHING.

    def inland(self, margin_px: int) -> Pixels:
        """`faces`, but NOTHING near the edge of any: what lies beyond an edge depends on light and room."""
        kernel = np.ones((2 * margin_px + 1,) * 2, np.uint8)
        return np.asarray(self.faces * (cv2.morphologyEx(self.faces, cv2.MORPH_GRADIENT, kernel) == 0))


class Model:
    """Needs a pack that was opened with its scene, and keeps no hold on it.

    `give_way` is called before each drawing, and so every few milliseconds of any work. It may block.
    """

    def __init__(self, pack: Pack, give_way: Callable[[], object] = lambda: None) -> None:
        self.give_way = give_way
        if pack.geometry is None:
            raise PackError(
                f"The pack {pack.name!r} does not hold its board's shape. Packs from `gaze board build` do."
            )
        try:
            geometry = decode_geometry(pack.geometry)
            if sum(len(hull.loops) for hull in geometry.solids) >= MAX_FACES:
                raise PackError(f"it has more than {MAX_FACES} faces")
            square = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * geometry.side_mm / 2
            self._faces = [_face(pack, "base", BASE, square, [0, 1, 2, 3])]
            self.solids = [self._add(pack, hull) for hull in geometry.solids]
        except PackError as error:
            raise PackError(f"The scene in the pack {pack.name!r} is not usable: {error}.") from None
        self.side_mm, self.viewpoints = geometry.side_mm, geometry.viewpoints
        self.corners_mm = np.vstack([square, *(solid.vertices_mm for solid in self.solids)])
        self._planes = np.array([np.zeros(4), *(face.plane for face in self._faces)])
        self._floor = self._bare_floor(square)

    def draw(
        self, vantage: Vantage, solids: Iterable[TexturedSolid] | None = None, *, base: bool = True
    ) -> Rendering:
        """The board with these solids, or with all."""
        self.give_way()
        shape = vantage.size[::-1]
        drawing = Rendering(np.full(shape, _TABLE if base else _WALL, np.uint8), np.zeros(shape, np.uint8))
        if base:
            self._draw_base(drawing, vantage)
        heights_mm = (self._planes @ (*vantage.eye_mm, 1)).tolist()
        for solid in self.back_to_front(vantage, solids):
            _draw_solid(drawing, vantage, solid, heights_mm)
        return drawing

    def back_to_front(
        self, vantage: Vantage, solids: Iterable[TexturedSolid] | None = None
    ) -> list[TexturedSolid]:
        """Solids stand well apart, so of two in line, the one with the farther foot is behind."""
        chosen = self.solids if solids is None else solids
        return sorted(chosen, key=lambda solid: -math.dist(solid.middle_mm, vantage.eye_mm))

    def points_mm(self, vantage: Vantage, faces: Pixels, places: Floats) -> Floats:
        """(n, 3): what these pixels (n, 2) of a drawing's `faces` show. Each must show something."""
        columns, rows = np.rint(places).astype(np.intp).T
        planes, rays = self._planes[faces[rows, columns]], vantage.rays(places)
        depths = -(planes @ (*vantage.eye_mm, 1)) / (planes[:, :3] * rays).sum(1)
        return np.asarray(vantage.eye_mm + rays * depths[:, None])

    def _add(self, pack: Pack, hull: Hull) -> TexturedSolid:
        vertices, first = np.array(hull.vertices_mm), len(self._faces)
        for number, loop in enumerate(hull.loops, 1):
            self.give_way()
            self._faces.append(
                _face(pack, f"{hull.name}{number}", BASE + len(self._faces), vertices, [*loop])
            )
        foot = vertices[vertices[:, 2] < vertices[:, 2].min() + 1]
        return TexturedSolid(hull.name, vertices, self._faces[first:], foot.mean(0), len(foot))

    def _bare_floor(self, square: Floats) -> Texture:
        """BASE where the print is as the pack has it. Under each solid it has a plan for gluing instead."""
        pixels, frame = self._faces[0].textures[0]
        floor, to_pixels = np.zeros_like(pixels), np.linalg.pinv(frame[:, :2]).T
        for corners, number in [(square, BASE), *((solid.vertices_mm, NOTHING) for solid in self.solids)]:
            outline = np.rint((corners - frame[:, 2]) @ to_pixels).astype(np.int32)
            cv2.fillConvexPoly(floor, cv2.convexHull(outline), (number,))
        return Texture(floor, frame)

    def _draw_base(self, drawing: Rendering, vantage: Vantage) -> None:
        distance_mm = max(math.hypot(*vantage.eye_mm), NEAREST_MM)
        pixels, frame = _suited(self._faces[0], vantage.focal_px, distance_mm, abs(vantage.eye_mm[2]))
        warp = _to_image(vantage, frame)
        cv2.warpPerspective(pixels, warp, vantage.size, drawing.pixels, borderValue=(_TABLE,))
        warp = _to_image(vantage, self._floor.frame)
        cv2.warpPerspective(self._floor.pixels, warp, vantage.size, drawing.faces, cv2.INTER_NEAREST)


def _draw_solid(drawing: Rendering, vantage: Vantage, solid: TexturedSolid, heights_mm: list[float]) -> None:
    """`heights_mm` is the eye's above each face, by its number."""
    seen = (solid.vertices_mm - vantage.eye_mm) @ vantage.matrix.T
    if seen[:, 2].min() < NEAREST_MM:
        return
    fixed = np.rint(seen[:, :2] / seen[:, 2:] * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    distance_mm = float(seen[0, 2] + seen[-1, 2]) / 2
    for face in solid.faces:
        if heights_mm[face.number] < 1:
            continue
        outline = fixed[face.loop]
        x, y, width, height = cv2.boundingRect(outline >> _SUBPIXEL_BITS)
        left, top = max(x, 0), max(y, 0)
        window = np.s_[top : max(y + height + 1, 0), left : max(x + width + 1, 0)]
        if not (pixels := drawing.pixels[window]).size:
            continue
        cv2.fillConvexPoly(drawing.faces, outline, (face.number,), shift=_SUBPIXEL_BITS)
        texture = _suited(face, vantage.focal_px, distance_mm, heights_mm[face.number])
        warp = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ _to_image(vantage, texture.frame)
        paint = cv2.warpPerspective(texture.pixels, warp, pixels.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        np.copyto(pixels, paint, where=drawing.faces[window] == face.number)


def _suited(face: TexturedFace, focal_px: float, distance_mm: float, height_mm: float) -> Texture:
    """The finest texture that will not shimmer, to an eye so far away and so high above the face."""
    densest = 1.7 * focal_px / distance_mm * math.sqrt(height_mm / distance_mm)
    return face.textures[sum(density > densest for density in _PX_PER_MM[:-1])]


def _to_image(vantage: Vantage, frame: Floats) -> Floats:
    from_eye = frame.copy()
    from_eye[:, 2] -= vantage.eye_mm
    return vantage.matrix @ from_eye


def _face(pack: Pack, name: str, number: int, vertices_mm: Floats, loop: list[int]) -> TexturedFace:
    """A texture covers its face and the bleed, with the first edge along the bottom."""
    spokes = vertices_mm[loop] - vertices_mm[loop[0]]
    normal = np.cross(spokes[:-1], spokes[1:]).sum(0)
    if min(math.hypot(*normal), math.hypot(*spokes[1])) < 1e-3:
        raise PackError(f"the face {name} has no area")
    normal, right = normal / math.hypot(*normal), spokes[1] / math.hypot(*spokes[1])
    axes = np.column_stack([right, np.cross(right, normal)])
    corner_mm = vertices_mm[loop[0]] + axes @ ((spokes @ axes).min(0) - BLEED_MM)
    size_mm = np.ptp(spokes @ axes, axis=0) + 2 * BLEED_MM

    pixels, textures = _read_grey(pack, f"{SCENE}{name}.png"), []
    for density in _PX_PER_MM:
        size = np.rint(size_mm * density).clip(1, pixels.shape[::-1]).astype(int)
        pixels = np.asarray(cv2.resize(pixels, size.tolist(), interpolation=cv2.INTER_AREA))
        steps = axes * size_mm / size
        shaded = np.asarray(cv2.convertScaleAbs(pixels, alpha=1 if number == BASE else _SHADE), np.uint8)
        textures.append(Texture(shaded, np.column_stack([steps, corner_mm + steps.sum(1) / 2])))
    return TexturedFace(number, loop, np.append(normal, -normal @ corner_mm), textures)


def _read_grey(pack: Pack, member: str) -> Pixels:
    """Through OpenCV, which decodes straight to grey in a quarter of the memory."""
    if member not in pack.members:
        raise PackError(f"the texture {member!r} is missing")
    damaged = PackError(f"the texture {member!r} is not a whole PNG image")
    try:
        with Image.open(io.BytesIO(pack.members[member]), formats=["PNG"]) as image:
            if max(image.size) > MAX_TEXTURE_SIDE_PX:
                raise PackError(f"the texture {member!r} is larger than {MAX_TEXTURE_SIDE_PX} pixels a side")
            image.verify()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise damaged from error
    if (pixels := cv2.imdecode(np.frombuffer(pack.members[member], np.uint8), cv2.IMREAD_GRAYSCALE)) is None:
        raise damaged
    return np.asarray(pixels)
