"""The steps of `gaze board export`: a built board at any scale, for a cutter, a large printer or a mill."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from formats.errors import GazeError
from formats.versioned import Format
from studio.board.folder import open_folder
from studio.board.saved import Saved
from studio.printing import plan_pages
from studio.printing.nets import floor_loop
from studio.printing.vector import base_svg, solid_svg
from studio.scene import Solid
from studio.scene.stl import encode_stl
from system.changes import all_or_nothing

SCALES = (0.05, 100.0)
SUMMARY = "workshop.json"


class _Exported(msgspec.Struct):
    format: int
    solids: list[Annotated[str, msgspec.Meta(pattern=r"\A[A-Z]{1,2}\Z")]]


FORMAT = Format(_Exported)


def export_board(folder: Path, out: Path, scale: float = 1.0) -> list[str]:
    """Write every file into `out` or none. Returns warnings."""
    if not SCALES[0] <= scale <= SCALES[1]:
        raise GazeError(
            f"The scale is a number from {SCALES[0]:g} to {SCALES[1]:g}, where 1 is the board on card."
        )
    saved = open_folder(folder)
    scene, paint = saved.board.scene, saved.board.paint
    plan = plan_pages(scene.solids, scene.side_mm)
    with all_or_nothing(out, lambda: _exported_before(out)) as draft:
        (draft / "base.svg").write_bytes(base_svg(scene, plan.tiles, paint, scale))
        for solid in scene.solids:
            pieces = [piece for _, piece in plan.pieces_of(solid)]
            (draft / f"{solid.name}.svg").write_bytes(solid_svg(pieces, paint, scale))
            (draft / f"{solid.name}.stl").write_bytes(_stl(solid, scale))
        (draft / SUMMARY).write_bytes(_summary(saved, scale))
    soft = f"{folder} was built before Gaze kept its pictures at full size, so the artwork is only 76 dpi."
    return [soft] if saved.board.underlay else []


def _exported_before(out: Path) -> list[str]:
    """Another board's solids would be cut and printed with this one's."""
    try:
        solids = FORMAT.read(out / SUMMARY).solids if (out / SUMMARY).exists() else []
    except ValueError:
        raise GazeError(f"{out / SUMMARY} is damaged. Export into another folder.") from None
    return [f"{solid}.{kind}" for solid in solids for kind in ("svg", "stl")]


def _stl(solid: Solid, scale: float) -> bytes:
    """Binary, closed underneath, and where it stands on the base."""
    triangles = [
        solid.vertices_mm[[loop[0], loop[n], loop[n + 1]]] * scale
        for loop in (*solid.loops, floor_loop(solid)[::-1])
        for n in range(1, len(loop) - 1)
    ]
    return encode_stl(solid.name, triangles)


def _summary(saved: Saved, scale: float) -> bytes:
    def scaled(point_mm: tuple[float, ...]) -> object:
        return np.multiply(point_mm, scale).round(3).tolist()

    scene = saved.board.scene
    content = {
        "format": FORMAT.version,
        "name": saved.pack.name,
        "pack": saved.pack.hash,
        "scale": scale,
        "side_mm": scene.side_mm * scale,
        "solids": [solid.name for solid in scene.solids],
        "targets": [
            {"id": target, "eye_mm": scaled(pose.eye_mm), "look_at_mm": scaled(pose.look_at_mm)}
            for target, pose in scene.viewpoints.items()
        ],
    }
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"
