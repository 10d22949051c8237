"""Photographs of a scene, fast enough to be the camera of four units at once.

A flat face reaches the camera by a homography, so each is one OpenCV warp. Solids are convex and stand
apart, so drawing their near faces from the back of the board to the front hides exactly what it should,
and leaves every edge smooth. A first pass in plain numbers finds what stays in sight: only that is warped.
"""

import math

import cv2
import numpy as np

from studio.scene import light, polygons
from studio.scene.arrays import Flags, Floats, Indices, Pixels
from studio.scene.camera import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, lens
from studio.scene.scene import Scene
from studio.scene.shapes import Face
from studio.scene.structure import NOTHING

_ROOM = (74, 60, 52)
_TABLE = (112, 150, 190)
_TABLE_EDGE = (70, 100, 138)
_TABLE_THICKNESS_MM = 22.0
_TABLE_RADIUS = 0.85  # Of the board's side.
_NEAR_MM = 1.0
_EDGE_ON_MM = 1e-3
_OVERSCAN_PX = 2000  # Clipping is slow, so it is kept for what reaches this far out of the frame.
_FRINGE_PX = 2  # How far a smooth edge shows beyond a hard one.
_BAND_PX = 128  # A face is drawn in bands this high, each from the reduction that suits it.
_MAX_HALVINGS = 6
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class _Reductions:
    """A texture halved any number of times across and down, apart, so that slanted faces stay sharp.

    One that is seen almost edge-on, along neither of those directions, is smeared by some pixels.
    """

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


class _View:
    def __init__(self, pose: Pose, size: tuple[int, int], hfov_deg: float) -> None:
        self.eye_mm = np.array(pose.eye_mm, float)
        self.to_pixels = lens(size, hfov_deg) @ pose.axes  # From an offset from the eye to (x, y, 1) * depth.
        self._frame = _bounds(size, _FRINGE_PX)
        self._overscan = _bounds(size, _OVERSCAN_PX)

    def outlines_px(self, corners_mm: Floats, starts: Indices, wanted: Flags) -> dict[int, Floats]:
        """By index, those wanted polygons that may be in the frame. Their corners lie end to end."""
        seen = (corners_mm - self.eye_mm) @ self.to_pixels.T
        places = np.column_stack([seen, np.ones(len(seen))])
        unseen = np.logical_and.reduceat(places @ self._frame.T < 0, starts[:-1]).any(axis=1)
        overlong = np.logical_or.reduceat(places @ self._overscan.T < 0, starts[:-1]).any(axis=1)
        outlines = {}
        for index in np.flatnonzero(wanted & ~unseen).tolist():
            corners = seen[starts[index] : starts[index + 1]]
            if not overlong[index] or len(corners := polygons.clip(corners, self._overscan)):
                outlines[index] = corners[:, :2] / corners[:, 2:]
        return outlines


def _bounds(size: tuple[int, int], margin_px: float) -> Floats:
    right, bottom = size[0] + margin_px, size[1] + margin_px
    sides = [[1, 0, margin_px, 0], [0, 1, margin_px, 0], [-1, 0, right, 0], [0, -1, bottom, 0]]
    return np.array([[0, 0, 1, -_NEAR_MM], *sides])


class Renderer:
    """Draws a scene on a round table in a plain room. Threads may share one."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        textures = {**scene.textures, scene.base.id: light.shadowed_base(scene)}
        self._textures = [_Reductions(face, textures[face.id]) for face in scene.faces]
        self._brightness = [light.brightness(face.normal) for face in scene.faces]
        self._frames = np.array([face.frame for face in scene.faces])
        self._corners_mm = np.concatenate([face.corners_mm for face in scene.faces])
        self._starts = np.cumsum([0, *(len(face.corners_mm) for face in scene.faces)])
        turns = np.linspace(0, math.tau, 64, endpoint=False)
        top_mm = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * scene.side_mm * _TABLE_RADIUS
        self._table_mm = np.vstack([top_mm - (0, 0, _TABLE_THICKNESS_MM), top_mm])

    def render(
        self, pose: Pose, size: tuple[int, int] = UNIT_SIZE_PX, hfov_deg: float = UNIT_HFOV_DEG
    ) -> Pixels:
        """A new BGR image, `size` being its width and height."""
        view = _View(pose, size, hfov_deg)
        image = self._backdrop(view, size)
        facing = self._scene.planes @ np.append(view.eye_mm, 1) > _EDGE_ON_MM
        outlines = view.outlines_px(self._corners_mm, self._starts, facing)
        order = self._back_to_front(outlines, view)
        in_sight = np.zeros(size[::-1], np.uint8)
        for number, index in enumerate(order, start=1):
            polygons.fill(in_sight, outlines[index], (number,), smooth=False)
        to_flat = np.linalg.inv(view.to_pixels @ (self._frames[order] - np.outer(view.eye_mm, (0, 0, 1))))
        for number, index in enumerate(order, start=1):
            left, top, right, bottom = _box(outlines[index])
            window = np.s_[top:bottom, left:right]
            if image[window].size:
                to_window = to_flat[number - 1] @ _shift(left, top)
                self._draw(
                    image[window], in_sight[window] == number, index, outlines[index] - (left, top), to_window
                )
        return image

    def photograph(self, pose: Pose, size: tuple[int, int], hfov_deg: float) -> Pixels:
        """A render to keep: drawn at twice the size, for finer edges."""
        large = self.render(pose, (2 * size[0], 2 * size[1]), hfov_deg)
        return cv2.resize(large, size, interpolation=cv2.INTER_AREA)

    def _backdrop(self, view: _View, size: tuple[int, int]) -> Pixels:
        image = np.empty((size[1], size[0], 3), np.uint8)
        cv2.rectangle(image, (0, 0), size, _ROOM, cv2.FILLED)
        starts = np.arange(3) * (len(self._table_mm) // 2)
        for layer, outline_px in view.outlines_px(self._table_mm, starts, np.ones(2, bool)).items():
            polygons.fill(image, outline_px, (_TABLE_EDGE, _TABLE)[layer])
        return image

    def _back_to_front(self, outlines: dict[int, Floats], view: _View) -> list[int]:
        faces_of: dict[int, list[int]] = {}
        for index in outlines:
            faces_of.setdefault(int(self._scene.owners[index]), []).append(index)
        order = faces_of.pop(NOTHING, [])
        if not faces_of:
            return order
        solids = list(faces_of)
        boxes = np.array([_box(np.concatenate([outlines[face] for face in faces_of[s]])) for s in solids])
        reaches = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
        may_hide = self._scene.before(view.eye_mm)[np.ix_(solids, solids)] & reaches & reaches.T
        hidden = may_hide.sum(axis=1).astype(float)
        for _ in solids:
            last = int(hidden.argmin())
            hidden -= may_hide[:, last]
            hidden[last] = math.inf
            order += faces_of[solids[last]]
        return order

    def _draw(self, window: Pixels, in_sight: Flags, index: int, outline_px: Floats, to_flat: Floats) -> None:
        if not (bands := _bands(in_sight.view(np.uint8))):
            return
        # What lies behind keeps (1 - coverage) of its light, and the face adds coverage times brightness.
        coverage = np.zeros(window.shape, np.uint8)
        polygons.fill(coverage, outline_px, (255, 255, 255))
        for left, top, right, bottom in bands:
            row = (top + bottom) // 2
            columns = in_sight[row].nonzero()[0]
            middle = (int(columns[len(columns) // 2]), row) if len(columns) else outline_px.mean(axis=0)
            texture, to_texture = self._textures[index].at(*_pixel_cover_mm(to_flat, *middle))
            matrix = to_texture @ to_flat @ _shift(left, top)
            band = np.s_[top:bottom, left:right]
            paint = cv2.warpPerspective(
                texture, matrix, (right - left, bottom - top), None, _WARP, cv2.BORDER_REPLICATE
            )
            cv2.multiply(paint, coverage[band], paint, scale=self._brightness[index] / 255)
            cv2.add(cv2.multiply(window[band], ~coverage[band], scale=1 / 255), paint, window[band])


def _box(outline_px: Floats) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, with room for a smooth edge, and none below zero."""
    xs, ys = outline_px.T.tolist()
    sides = min(xs) - _FRINGE_PX, min(ys) - _FRINGE_PX, max(xs) + _FRINGE_PX + 1, max(ys) + _FRINGE_PX + 1
    left, top, right, bottom = (max(0, round(side)) for side in sides)
    return left, top, right, bottom


def _bands(in_sight: Pixels) -> list[tuple[int, int, int, int]]:
    """Boxes, one below another, that hold every pixel in sight and its fringe."""
    height, width = in_sight.shape
    bands = []
    for start in range(0, height, _BAND_PX):
        above, end = max(0, start - _FRINGE_PX), min(height, start + _BAND_PX)
        x, y, across, down = cv2.boundingRect(in_sight[above : end + _FRINGE_PX])
        top, bottom = max(start, above + y - _FRINGE_PX), min(end, above + y + down + _FRINGE_PX)
        if across and bottom > top:
            bands.append((max(0, x - _FRINGE_PX), top, min(width, x + across + _FRINGE_PX), bottom))
    return bands


def _shift(x: int, y: int) -> Floats:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def _pixel_cover_mm(to_flat: Floats, x: float, y: float) -> tuple[float, float]:
    """How much of the face one pixel covers there, across and down."""
    (a, b, c), (d, e, f), (g, h, i) = to_flat.tolist()
    w = max(g * x + h * y + i, 1e-9)
    u, v = (a * x + b * y + c) / w, (d * x + e * y + f) / w
    return math.hypot(a - g * u, b - h * u) / w, math.hypot(d - g * v, e - h * v) / w
