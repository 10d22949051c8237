"""The board for other programs: a textured OBJ model, and its targets as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

import msgspec
import numpy as np

from studio.board.saved import Saved
from studio.printing import Plan
from studio.scene import Scene
from studio.scene.arrays import Pixels
from studio.scene.scene import encode_png

JSON_FORMAT = 1
MODEL_FILES = _MODEL, _MATERIALS, _TEXTURE = "board.obj", "board.mtl", "board-texture.png"
_ATLAS_WIDTH_PX = 3072


def board_json(saved: Saved, plan: Plan) -> bytes:
    board, pack = saved.board, saved.pack
    targets = [
        {
            "id": target,
            "name": placed.subject.picture.name,
            "difficulty": placed.difficulty,
            "eye_mm": placed.pose.eye_mm,
            "look_at_mm": placed.pose.look_at_mm,
            "span_deg": placed.span_deg,
            "scatter": round(placed.scatter, 3),
            **{measure: round(value, 2) for measure, value in asdict(placed.breakup).items()},
        }
        for target, placed in board.placements.items()
    ]
    about = {"format": JSON_FORMAT, "name": pack.name, "pack": pack.hash, "seed": board.seed}
    effort = {"pages": plan.page_count, "sheets": plan.sheets, "joints": plan.joints, "minutes": plan.minutes}
    content = {**about, "size": plan.size, **effort, "side_mm": board.scene.side_mm, "targets": targets}
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"


def model_files(scene: Scene) -> dict[str, bytes]:
    """By file name. All faces share one texture, so that every board has the same files."""
    atlas, corners_px = _atlas(scene)
    material = f"newmtl card\nKa 0 0 0\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd {_TEXTURE}\n"
    return {
        _MODEL: "".join(f"{line}\n" for line in _obj_lines(scene, atlas, corners_px)).encode("ascii"),
        _MATERIALS: material.encode("ascii"),
        _TEXTURE: encode_png(atlas),
    }


def _atlas(scene: Scene) -> tuple[Pixels, dict[str, tuple[int, int]]]:
    """The textures in rows, tallest first, and the top left corner of each."""
    corners_px = {}
    left = top = bottom = 0
    for face_id, texture in sorted(scene.textures.items(), key=lambda item: -len(item[1])):
        height, width = texture.shape[:2]
        if left + width > _ATLAS_WIDTH_PX:
            left, top = 0, bottom
        corners_px[face_id] = left, top
        left, bottom = left + width, max(bottom, top + height)
    atlas = np.full((bottom, _ATLAS_WIDTH_PX, 3), 255, np.uint8)
    for face_id, (left, top) in corners_px.items():
        height, width = scene.textures[face_id].shape[:2]
        atlas[top : top + height, left : left + width] = scene.textures[face_id]
    return atlas, corners_px


def _obj_lines(scene: Scene, atlas: Pixels, corners_px: dict[str, tuple[int, int]]) -> Iterator[str]:
    yield "# Millimetres, with the origin at the centre of the base and z up."
    yield f"mtllib {_MATERIALS}"
    first = 1
    for name, faces in [("base", (scene.base,)), *((solid.name, solid.faces) for solid in scene.solids)]:
        yield f"o {name}"
        yield "usemtl card"
        for face in faces:
            outline_px = face.outline_mm / face.size_mm * scene.textures[face.id].shape[1::-1]
            for (x, y, z), (u, v) in zip(
                face.corners_mm, (outline_px + corners_px[face.id]) / atlas.shape[1::-1], strict=True
            ):
                yield f"v {x:.4f} {y:.4f} {z:.4f}"
                yield f"vt {u:.6f} {1 - v:.6f}"
            last = first + len(face.corners_mm) - 1
            for middle in range(first + 1, last):
                yield "f " + " ".join(f"{corner}/{corner}" for corner in (first, middle, middle + 1))
            first = last + 1
