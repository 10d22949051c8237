"""The painted board, and the `scene/` members that carry it in a pack."""

import io
import itertools
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import msgspec
import numpy as np
from PIL import Image

from formats.geometry import (
    FORMAT,
    MAX_FACES,
    MAX_TEXTURE_SIDE_PX,
    Geometry,
    Hull,
    StoredViewpoint,
    decode_geometry,
)
from formats.image import open_image
from formats.pack import GEOMETRY, SCENE, Pack, PackError
from studio.scene import polygons
from studio.scene.arrays import Pixels, point
from studio.scene.camera import Pose
from studio.scene.shapes import Face, Solid
from studio.scene.structure import Structure

MAX_TEXTURE_PIXELS = 40_000_000  # Of all faces together.
_FLAT_WITHIN_MM = 0.05


@dataclass(frozen=True, eq=False)
class Scene(Structure):
    """A structure with a texture for each face, by its id, and the viewpoint of each target."""

    textures: Mapping[str, Pixels]
    viewpoints: Mapping[str, Pose]

    @classmethod
    def from_pack(cls, pack: Pack) -> "Scene":
        if GEOMETRY not in pack.members:
            raise PackError(
                f"The pack {pack.name!r} has no 3D scene, so it can be played on its real board only. "
                "Packs from `gaze board build` have one."
            )
        try:
            return _read(pack)
        except PackError as error:
            raise PackError(f"The scene in the pack {pack.name!r} is not usable: {error}.") from None

    def to_members(self) -> dict[str, bytes]:
        geometry = Geometry(
            FORMAT.version,
            self.side_mm,
            [Hull(solid.name, [*map(point, solid.vertices_mm)], solid.loops) for solid in self.solids],
            {
                target: StoredViewpoint(pose.eye_mm, pose.look_at_mm)
                for target, pose in self.viewpoints.items()
            },
        )
        textures = {_texture_member(face): encode_png(self.textures[face.id]) for face in self.faces}
        return {GEOMETRY: msgspec.json.encode(geometry), **textures}


def encode_png(pixels: Pixels) -> bytes:
    return cv2.imencode(".png", pixels, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1].tobytes()


def _texture_member(face: Face) -> str:
    return f"{SCENE}{face.id}.png"


def _read(pack: Pack) -> Scene:
    geometry = decode_geometry(pack.members[GEOMETRY])
    if missing := sorted(pack.targets.keys() - geometry.viewpoints.keys()):
        raise PackError(f"it has no viewpoint for {missing[0]!r}")
    structure = Structure(Face.base(geometry.side_mm), tuple(map(_solid, geometry.solids)))
    if len(structure.faces) > MAX_FACES:
        raise PackError(f"it has more than {MAX_FACES} faces")
    for first, second in itertools.combinations(structure.solids, 2):
        if first.name == second.name:
            raise PackError(f"two solids are named {first.name}")
        if polygons.divide(first.footprint_mm, second.footprint_mm)[1] < -_FLAT_WITHIN_MM:
            raise PackError(f"the solids {first.name} and {second.name} overlap")

    textures, budget_px = {}, MAX_TEXTURE_PIXELS
    for face in structure.faces:
        textures[face.id] = _texture(pack, _texture_member(face), budget_px)
        budget_px -= textures[face.id].size // 3
    stored = geometry.viewpoints
    viewpoints = {target: Pose(stored[target].eye_mm, stored[target].look_at_mm) for target in pack.targets}
    return Scene(structure.base, structure.solids, textures, viewpoints)


def _solid(stored: Hull) -> Solid:
    solid = Solid(stored.name, np.array(stored.vertices_mm), stored.loops)
    if not (_is_convex(solid) and _is_closed(solid)):
        raise PackError(f"the solid {solid.name} is not a convex shape that stands on the base")
    return solid


def _is_convex(solid: Solid) -> bool:
    with np.errstate(all="ignore"):  # A face without area has no normal, and its NaNs fail each comparison.
        heights = solid.vertices_mm @ solid.planes[:, :3].T + solid.planes[:, 3]
        flat = all(
            np.abs(heights[list(loop), n]).max() < _FLAT_WITHIN_MM for n, loop in enumerate(solid.loops)
        )
        framed = all(np.isfinite(face.frame).all() for face in solid.faces)
    return flat and framed and heights.max() < _FLAT_WITHIN_MM and polygons.area(solid.footprint_mm) > 1


def _is_closed(solid: Solid) -> bool:
    edges = Counter(edge for loop in solid.loops for edge in itertools.pairwise((*loop, loop[0])))
    on_floor = np.abs(solid.vertices_mm[:, 2]) < _FLAT_WITHIN_MM
    return all(n == 1 and ((b, a) in edges or on_floor[[a, b]].all()) for (a, b), n in edges.items())


def _texture(pack: Pack, member: str, budget_px: int) -> Pixels:
    if member not in pack.members:
        raise PackError(f"the texture {member!r} is missing")
    try:
        with Image.open(io.BytesIO(pack.members[member]), formats=["PNG"]) as image:
            if max(image.size) > MAX_TEXTURE_SIDE_PX or image.width * image.height > budget_px:
                raise PackError(
                    f"the texture {member!r} is too large: the limits are {MAX_TEXTURE_SIDE_PX} pixels a "
                    f"side and {MAX_TEXTURE_PIXELS // 10**6} megapixels in all"
                )
        return cv2.cvtColor(np.asarray(open_image(pack.members[member])), cv2.COLOR_RGBA2BGR)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise PackError(f"the texture {member!r} is not a whole PNG image") from error
