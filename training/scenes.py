"""Random painted structures, each seen twice: from two places, in two rooms, under two lights.

The first is as a reference is, in plain light. The second may be a home-made copy in pale ink on satin paper,
or stand under one hard coloured lamp.

The paint is projected from the first eye, as an anamorphosis is, so a scene needs no texture maps. This is
not the board designer's renderer, and no real board or picture is used: the network must suit them all.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from training import paint
from training.paint import Array

SIDE_PX = 176
_DRAWN_PX = 2 * SIDE_PX  # Drawn large and shrunk, for edges that fall between pixels.
_MIDDLE_PX = (_DRAWN_PX - 1) / 2
_X, _Y = np.meshgrid(*2 * [np.arange(_DRAWN_PX, dtype=np.float32)])
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, slots=True)
class Views:
    """`flow` gives each pixel of `first` its (x, y) in `second`; `interest` is 0 where it has none."""

    first: Array
    second: Array
    flow: Array
    interest: Array


@dataclass(frozen=True, slots=True)
class _Camera:
    eye: Array
    matrix: Array  # From a direction in the world to a homogeneous pixel.

    def outline(self, corners: Array) -> Array:
        seen = (corners - self.eye) @ self.matrix.T
        return np.asarray(np.round(16 * seen[:, :2] / np.maximum(seen[:, 2:], 0.02)), np.int32)

    def carry(self, inverse_depth: Array, other: "_Camera") -> tuple[Array, Array]:
        """Where each of this camera's pixels falls in the other's photo."""
        rows = np.c_[other.matrix @ np.linalg.inv(self.matrix), other.matrix @ (self.eye - other.eye)]
        x, y, w = (a * _X + b * _Y + c + d * inverse_depth for a, b, c, d in rows.tolist())
        return x / w, y / w


@dataclass(frozen=True, slots=True)
class _Scene:
    """Face 0 is the table, which changes between views, and face 1 the base. The eye is 1 away."""

    faces: list[Array]
    solids: list[range]
    normals: Array
    colours: Array
    sheet: Array
    relief: Array
    in_the_dark: bool


def render_views(rng: Generator) -> Views:
    scene = _scene(rng)
    focal_px = 530 * rng.choice([rng.uniform(0.8, 1.3), rng.uniform(0.45, 0.8)], p=[0.7, 0.3])
    azimuth, elevation, roll = rng.uniform(0, 2 * np.pi), rng.uniform(0.3, 1.2), rng.normal(0, 0.2)
    aim = np.array([*rng.normal(0, 0.08, 2), rng.uniform(0, 0.12)])
    orbit = np.radians(rng.uniform(0, rng.choice([5, 16]))) * np.exp(2j * np.pi * rng.random())
    first = _camera(aim, azimuth, elevation, roll, 1, focal_px)
    azimuth += orbit.real / np.cos(elevation)
    roll += rng.normal(0, 0.07) - orbit.real * np.tan(elevation)
    distance = rng.uniform(0.85, 1.2)
    second = _camera(
        aim, azimuth, elevation + orbit.imag, roll, distance, focal_px * distance * rng.normal(1, 0.06)
    )
    faces, inverse_depth = _rasterise(scene, first)
    other_faces, other_inverse_depth = _rasterise(scene, second)
    photo = _photograph(rng, scene, first, faces, (_X, _Y), hardship=0)
    paint_at = second.carry(other_inverse_depth, first)
    other_photo = _photograph(rng, scene, second, other_faces, paint_at, hardship=0.4)

    x, y = first.carry(inverse_depth, second)
    seen = (cv2.remap(other_faces, x, y, cv2.INTER_NEAREST) == faces) & (faces > 0)
    # An outline moves with the nearer thing, so the pixels just beside one take that thing's depth.
    near = np.ones((9, 9), np.uint8)
    nearest = cv2.dilate(inverse_depth, near)
    x, y = first.carry(np.where(nearest > 1.04 * inverse_depth, nearest, inverse_depth), second)
    flow = (_shrink(cv2.merge([x, y])) - 0.5) / 2
    corners = cv2.cornerMinEigenVal(np.log(photo.mean(2, dtype=np.float32) + 20), 7)
    interest = np.sqrt(np.clip(corners, 0, 0.004)) * (_shrink(seen.astype(np.float32)) > 0)
    return Views(photo, other_photo, flow, interest)


def _shrink(image: Array) -> Array:
    return np.asarray(cv2.resize(image, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA))


def _direction(azimuth: float, elevation: float) -> Array:
    return np.array(
        [np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), np.sin(elevation)]
    )


def _camera(
    aim: Array, azimuth: float, elevation: float, roll: float, distance: float, focal_px: float
) -> _Camera:
    forward = -_direction(azimuth, elevation)
    right = _direction(azimuth + np.pi / 2, 0)
    axes = cv2.Rodrigues(roll * _UP)[0] @ np.array([right, np.cross(forward, right), forward])
    lens = np.array([[focal_px, 0, _MIDDLE_PX], [0, focal_px, _MIDDLE_PX], [0, 0, 1]])
    return _Camera(aim - distance * forward, lens @ axes)


def _scene(rng: Generator) -> _Scene:
    base = rng.uniform(0.25, 0.55) * np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    faces, solids = [base, base], []
    places = [(x, y) for x in (-0.24, 0, 0.24) for y in (-0.24, 0, 0.24)]
    for place in rng.permutation(places)[: rng.integers(2, 10)]:
        solid = _solid(rng, place + rng.uniform(-0.03, 0.03, 2))
        solids.append(range(len(faces), len(faces) + len(solid)))
        faces += solid
    normals = np.array([np.cross(face[1] - face[0], face[2] - face[0]) for face in faces])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)

    style = rng.choice(["pictures", "silhouettes", "texture", "statue"], p=[0.55, 0.17, 0.18, 0.1])
    palette = rng.uniform(40, 240, (4, 3))
    if style == "statue" or rng.random() < (0.65 if style == "pictures" else 0.2):
        palette[:] = rng.uniform(170, 235) + rng.uniform(-15, 15, 3)
    if style == "texture":
        sheet = paint.texture(rng, _DRAWN_PX)
    else:
        sheet = paint.pictures(rng, _DRAWN_PX, black=style == "silhouettes")
    height = paint.clouds(rng, _DRAWN_PX, rng.uniform(0.3, 0.55))
    bumpiness = {"statue": 10, "texture": 5}.get(style, 0.3) * rng.uniform(0.3, 1)
    if style == "statue":  # Its figures are carved, so their shading turns with the light.
        height = np.abs(height) + cv2.GaussianBlur(sheet[..., 1].astype(np.float32), (0, 0), 2.5) / 300
        sheet = sheet // 5
    relief = bumpiness * cv2.merge(np.gradient(height))
    colours = palette[rng.integers(4, size=len(faces))].astype(np.float32)
    return _Scene(
        faces, solids, normals, colours, sheet, relief, rng.random() < (0.6 if style == "statue" else 0.08)
    )


def _solid(rng: Generator, place: Array) -> list[Array]:
    """A prism, frustum or pyramid, perhaps leaning. Faces run anticlockwise from outside."""
    sides = rng.choice([3, 4, 4, 4, 5, 6, 16])
    turns = rng.uniform(0, 7) + 2 * np.pi * np.arange(sides) / sides
    rim = rng.uniform(0.05, 0.13) * np.c_[np.cos(turns), np.sin(turns), 0 * turns]
    foot = rim + np.append(place, 0)
    top = rng.choice([1, 1, 0.6, 0.02]) * rim + [*(place + rng.normal(0, 0.015, 2)), rng.uniform(0.04, 0.28)]
    return [top, *(np.array([foot[i - 1], foot[i], top[i], top[i - 1]]) for i in range(sides))]


def _rasterise(scene: _Scene, camera: _Camera) -> tuple[Array, Array]:
    """Each pixel's face and inverse depth."""
    heights = np.array(
        [n @ (face[0] - camera.eye) for n, face in zip(scene.normals, scene.faces, strict=True)]
    )
    solids = sorted(scene.solids, key=lambda s: -np.linalg.norm((scene.faces[s[0]].mean(0) - camera.eye)[:2]))
    faces = np.zeros((_DRAWN_PX, _DRAWN_PX), np.uint8)
    for index in [1, *(index for solid in solids for index in solid if heights[index] < 0)]:
        cv2.fillConvexPoly(faces, camera.outline(scene.faces[index]), (index,), shift=4)
    planes = (scene.normals @ np.linalg.inv(camera.matrix) / heights[:, None]).astype(np.float32)
    plane = planes.take(faces, axis=0)
    return faces, np.maximum(plane[..., 0] * _X + plane[..., 1] * _Y + plane[..., 2], 0.2)


def _photograph(
    rng: Generator,
    scene: _Scene,
    camera: _Camera,
    faces: Array,
    paint_at: tuple[Array, Array],
    hardship: float,
) -> Array:
    """`hardship` is the chance of each of pale ink, satin paper and a hard lamp."""
    pale, satin, spotlit = rng.random(3) < hardship
    sheet = cv2.remap(scene.sheet, *paint_at, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    bare = 1 - sheet[..., 3:] * np.float32(1 / 255)
    albedo = scene.colours.take(faces, axis=0) * bare + sheet[..., :3]
    if pale:
        albedo += (235 - albedo) * rng.uniform(0.1, 0.4) * rng.uniform(0.7, 1.3, 3).astype(np.float32)
    np.copyto(albedo, _room(rng, scene.in_the_dark), where=(faces == 0)[..., None])

    sun = _direction(rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 1.5))
    relief = cv2.remap(scene.relief, *paint_at, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    slant = (camera.eye[:2] + sun[:2]).astype(np.float32)
    direct = np.maximum((scene.normals @ sun).astype(np.float32).take(faces) + relief @ slant, 0)
    # The solids take the floor's shadows upside down: not their true ones, but as hard and as angular.
    lit = _sunlit(scene, camera, sun, softness=2 * int(rng.integers(2 if spotlit else 12)) + 1)
    direct *= np.where(faces <= 1, lit, lit[::-1] if spotlit else 1)
    ambient = rng.uniform(0.03, 0.2) if spotlit else rng.uniform(0.15, 0.9)
    sky = (0.8 + 0.2 * scene.normals[:, 2]).astype(np.float32).take(faces)
    tints = np.exp(rng.normal(0, 0.45 if spotlit else 0.08, (3, 2))) * (ambient, 1 - ambient)
    light = cv2.transform(cv2.merge([sky, direct]), tints / max(1, tints.sum(1).max()))
    energy = albedo * albedo * light
    if satin:
        halfway = sun + camera.eye / np.linalg.norm(camera.eye)
        sheen = np.maximum(scene.normals @ halfway / np.linalg.norm(halfway), 0) ** 6 * rng.uniform(0, 0.3)
        energy += (255**2 * sheen.astype(np.float32).take(faces) * direct)[..., None]
    return np.asarray(np.minimum(np.sqrt(_shrink(energy)), 255), np.uint8)


def _sunlit(scene: _Scene, camera: _Camera, sun: Array, softness: int) -> Array:
    lit = np.ones((_DRAWN_PX, _DRAWN_PX), np.float32)
    for face in scene.faces[2:]:
        cv2.fillConvexPoly(lit, camera.outline(face - face[:, 2:] * sun / sun[2]), (0,), shift=4)
    return np.asarray(cv2.blur(lit, (softness, softness)))


def _room(rng: Generator, dark: bool) -> Array:
    if dark:
        return np.full(3, rng.uniform(0, 30), np.float32)
    cells = int(rng.choice([1, 1, 2, 5]))
    tiles = rng.uniform(20, 230, (cells, cells, 3)).astype(np.float32)
    lay = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 90), _DRAWN_PX / cells)
    size = (_DRAWN_PX, _DRAWN_PX)
    return np.asarray(cv2.warpAffine(tiles, lay, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_WRAP))
