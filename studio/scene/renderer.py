"""Photographs of a scene, fast enough to be the camera of four units at once.

A flat face reaches the camera by a homography, so each is one OpenCV warp. Solids are convex and stand
apart, so drawing their near faces from the back of the board to the front hides exactly what it should,
and leaves every edge smooth.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from studio.scene import light, polygons
from studio.scene.arrays import Floats, Pixels
from studio.scene.camera import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, lens
from studio.scene.scene import Scene
from studio.scene.shapes import Face

_ROOM = (74, 60, 52)
_TABLE = (112, 150, 190)
_TABLE_EDGE = (70, 100, 138)
_TABLE_THICKNESS_MM = 22.0
_NEAR_MM = 1.0
_OVERSCAN_PX = 3  # Clipped edges lie outside the frame, where their smoothing does not show.
_BAND_PX = 96  # A face that recedes is drawn in bands this high, each from the reduction that suits it.
_MAX_HALVINGS = 6


class _Reductions:
    """A texture halved any number of times across and down, apart, so that slanted faces stay sharp."""

    def __init__(self, face: Face, texture: Pixels) -> None:
        self._face = face
        self._full = texture
        self._px_per_mm = texture.shape[1] / face.size_mm[0], texture.shape[0] / face.size_mm[1]
        self._made: dict[tuple[int, int], tuple[Pixels, Floats]] = {}

    def at(self, across_mm: float, down_mm: float) -> tuple[Pixels, Floats]:
        """The texture for a pixel that covers so much of the face, and the matrix into it."""
        key = _halvings(across_mm * self._px_per_mm[0]), _halvings(down_mm * self._px_per_mm[1])
        if key not in self._made:
            height, width = self._full.shape[:2]
            size = max(1, width >> key[0]), max(1, height >> key[1])
            reduced = cv2.resize(self._full, size, interpolation=cv2.INTER_AREA) if any(key) else self._full
            self._made[key] = reduced, self._face.to_texture(size)
        return self._made[key]


def _halvings(texels_per_px: float) -> int:
    # Bilinear sampling copes with up to about 1.6 texels a pixel before it shimmers.
    return min(_MAX_HALVINGS, int(math.log2(max(1.0, texels_per_px * 1.25))))


@dataclass(frozen=True, slots=True)
class _View:
    eye_mm: Floats
    to_pixels: Floats  # From an offset from the eye to (x, y, 1) times depth.
    bounds: Floats

    @classmethod
    def of(cls, pose: Pose, size: tuple[int, int], hfov_deg: float) -> "_View":
        right, bottom, edge = size[0] + _OVERSCAN_PX, size[1] + _OVERSCAN_PX, _OVERSCAN_PX
        bounds = [
            [0, 0, 1, -_NEAR_MM],
            [1, 0, edge, 0],
            [0, 1, edge, 0],
            [-1, 0, right, 0],
            [0, -1, bottom, 0],
        ]
        return cls(np.array(pose.eye_mm, float), lens(size, hfov_deg) @ pose.axes, np.array(bounds))

    def outline_px(self, corners_mm: Floats) -> Floats:
        """What is in the frame of a polygon: perhaps no corner at all."""
        seen = polygons.clip((corners_mm - self.eye_mm) @ self.to_pixels.T, self.bounds)
        return seen[:, :2] / seen[:, 2:]


class Renderer:
    """Draws a scene on a round table in a plain room. Threads may share one."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        textures = {**scene.textures, scene.base.id: light.shadowed_base(scene)}
        self._textures = [_Reductions(face, textures[face.id]) for face in scene.faces]
        self._brightness = [255 * light.brightness(face.normal) for face in scene.faces]
        turns = np.linspace(0, math.tau, 48, endpoint=False)
        self._table_mm = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * scene.side_mm * 0.85

    def render(
        self, pose: Pose, size: tuple[int, int] = UNIT_SIZE_PX, hfov_deg: float = UNIT_HFOV_DEG
    ) -> Pixels:
        """A new BGR image, `size` being its width and height."""
        view = _View.of(pose, size, hfov_deg)
        image = np.empty((size[1], size[0], 3), np.uint8)
        cv2.rectangle(image, (0, 0), size, _ROOM, cv2.FILLED)
        for drop_mm, colour in ((_TABLE_THICKNESS_MM, _TABLE_EDGE), (0, _TABLE)):
            if len(outline := view.outline_px(self._table_mm - (0, 0, drop_mm))):
                polygons.fill(image, outline, colour)

        facing = np.flatnonzero(self._scene.planes @ np.append(view.eye_mm, 1) > 1e-3).tolist()
        outlines = {index: view.outline_px(self._scene.faces[index].corners_mm) for index in facing}
        outlines = {index: outline for index, outline in outlines.items() if len(outline)}
        for index in self._back_to_front(outlines, view):
            self._draw(image, index, outlines[index], view)
        return image

    def _back_to_front(self, outlines: dict[int, Floats], view: _View) -> list[int]:
        faces_of: dict[int, list[int]] = {}
        for index in outlines.keys() - {0}:
            faces_of.setdefault(int(self._scene.owners[index]), []).append(index)
        order = [0] if 0 in outlines else []
        if not faces_of:
            return order
        solids = sorted(faces_of)
        corners = [np.concatenate([outlines[index] for index in faces_of[solid]]) for solid in solids]
        low, high = np.array([c.min(axis=0) for c in corners]), np.array([c.max(axis=0) for c in corners])
        reaches = (low[:, None] < high[None]).all(axis=2)
        may_hide = self._scene.before(view.eye_mm)[np.ix_(solids, solids)] & reaches & reaches.T
        hidden = may_hide.sum(axis=1).astype(float)
        for _ in solids:
            last = int(hidden.argmin())
            hidden -= may_hide[:, last]
            hidden[last] = math.inf
            order += sorted(faces_of[solids[last]])
        return order

    def _draw(self, image: Pixels, index: int, outline_px: Floats, view: _View) -> None:
        xs, ys = outline_px.T.tolist()
        left, top = max(0, int(min(xs)) - 1), max(0, int(min(ys)) - 1)
        window = image[top : max(0, int(max(ys)) + 3), left : max(0, int(max(xs)) + 3)]
        if not window.size:
            return
        frame = self._scene.faces[index].frame.copy()
        frame[:, 2] -= view.eye_mm
        to_flat = np.linalg.inv(view.to_pixels @ frame) @ ((1, 0, left), (0, 1, top), (0, 0, 1))
        outline_px = outline_px - (left, top)
        paint = _warp(self._textures[index], to_flat, outline_px, window)

        # Black leaves (1 - coverage) of what lies behind, and the mask adds coverage times brightness.
        mask = np.zeros_like(window)
        polygons.fill(mask, outline_px, (self._brightness[index],) * 3)
        polygons.fill(window, outline_px, (0, 0, 0))
        cv2.add(window, cv2.multiply(paint, mask, paint, scale=1 / 255), window)


def _warp(texture: _Reductions, to_flat: Floats, outline_px: Floats, window: Pixels) -> Pixels:
    paint = np.empty_like(window)
    corners = outline_px.tolist()
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for top in range(0, len(paint), _BAND_PX):
        bottom = min(top + _BAND_PX, len(paint))
        start, end, middle = _extent(corners, top - 2, bottom + 2)
        left = max(0, int(start) - 2)
        band = paint[top:bottom, left : max(0, int(end) + 3)]
        if band.size:
            source, to_texture = texture.at(*_pixel_cover_mm(to_flat, *middle))
            matrix = to_texture @ to_flat @ ((1, 0, left), (0, 1, top), (0, 0, 1))
            cv2.warpPerspective(source, matrix, band.shape[1::-1], band, flags, cv2.BORDER_REPLICATE)
    return paint


def _extent(
    corners: list[list[float]], top: float, bottom: float
) -> tuple[float, float, tuple[float, float]]:
    """How far left and right a polygon reaches between two rows, and a point of it there."""
    points = [(x, y) for x, y in corners if top <= y <= bottom]
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        points += [(x0 + (x1 - x0) * (y - y0) / (y1 - y0), y) for y in (top, bottom) if (y0 < y) != (y1 < y)]
    xs, ys = zip(*(points or corners), strict=True)
    return min(xs), max(xs), (sum(xs) / len(xs), sum(ys) / len(ys))


def _pixel_cover_mm(to_flat: Floats, x: float, y: float) -> tuple[float, float]:
    """How much of the face one pixel covers there, across and down."""
    (a, b, c), (d, e, f), (g, h, i) = to_flat.tolist()
    w = max(g * x + h * y + i, 1e-9)
    u, v = (a * x + b * y + c) / w, (d * x + e * y + f) / w
    return math.hypot(a - g * u, b - h * u) / w, math.hypot(d - g * v, e - h * v) / w
