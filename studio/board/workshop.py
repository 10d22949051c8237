"""The steps of `gaze board export`: a built board at any scale, for a cutter, a large printer or a mill."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from formats.errors import GazeError
from formats.languages import load_language
from formats.versioned import Format, Migration
from studio.board.brief import (
    LEAST_HIGHEST_EYE_MM,
    REACH_MM,
    USUAL_TABLE_MM,
    height_mm,
    highest_eye_mm,
    is_in_reach,
)
from studio.board.folder import open_folder
from studio.board.saved import Saved
from studio.printing import plan_pages
from studio.printing.answer_key import draw_answer_key
from studio.printing.base_pages import SIDE_NAMES
from studio.printing.nets import floor_loop
from studio.printing.vector import artwork_dpi, base_svg, solid_svg
from studio.scene import Solid
from studio.scene.stl import encode_stl
from system.changes import all_or_nothing

SCALES = (0.05, 100.0)
SUMMARY, ANSWER_KEY = "workshop.json", "answer-key.pdf"


class _Exported(msgspec.Struct):
    format: int
    solids: list[Annotated[str, msgspec.Meta(pattern=r"\A[A-Z]{1,2}\Z")]]


FORMAT = Format(_Exported, Migration(_Exported, lambda stored: stored))  # Gaze reads none of the keys of 2.


def export_board(folder: Path, out: Path, scale: float = 1.0, table_mm: int = USUAL_TABLE_MM) -> list[str]:
    """Write every file into `out` or none. `table_mm` is the height of the base. Returns warnings."""
    if not SCALES[0] <= scale <= SCALES[1]:
        raise GazeError(
            f"The scale is a number from {SCALES[0]:g} to {SCALES[1]:g}, where 1 is the board on card."
        )
    saved = open_folder(folder).marked()
    scene, paint, marks = saved.board.scene, saved.board.paint, saved.marks
    plan, language = plan_pages(scene.solids, scene.side_mm), load_language(saved.language)
    sides = {side: language(name) for side, name in SIDE_NAMES.items()}
    with all_or_nothing(out, lambda: _exported_before(out)) as draft:
        (draft / "base.svg").write_bytes(base_svg(scene, plan.tiles, paint, marks, scale, sides))
        for solid in scene.solids:
            pieces = [piece for _, piece in plan.pieces_of(solid)]
            (draft / f"{solid.name}.svg").write_bytes(solid_svg(scene, pieces, paint, marks, scale))
            (draft / f"{solid.name}.stl").write_bytes(_stl(solid, scale))
        (draft / ANSWER_KEY).write_bytes(
            saved.one_page(lambda sheet: draw_answer_key(sheet, saved.pack, scene, scale))
        )
        (draft / SUMMARY).write_bytes(_summary(saved, scale, table_mm))
    soft = f"{folder} was built before Gaze kept its pictures at full size, so the artwork is only 76 dpi."
    return [*([soft] if saved.board.underlay else []), *_reach_warnings(saved, scale, table_mm)]


def _reach_warnings(saved: Saved, scale: float, table_mm: int) -> Iterator[str]:
    poses, (low_mm, high_mm) = saved.board.scene.viewpoints, REACH_MM
    heights = sorted(
        (height_mm(pose, scale, table_mm), saved.pack.targets[id_].name) for id_, pose in poses.items()
    )
    most_mm = highest_eye_mm(scale, table_mm)
    lower = "Lower the table or the scale"
    for beyond, where, remedy in (
        (
            [(mm, name) for mm, name in heights if mm > high_mm],
            f"above the {high_mm}",
            f"{lower}, or build with --highest-eye {most_mm}" if most_mm >= LEAST_HIGHEST_EYE_MM else lower,
        ),
        ([(mm, name) for mm, name in heights if mm < low_mm], f"below the {low_mm}", "Raise the table"),
    ):
        if beyond:
            yield (
                f"On a table {table_mm} mm high, {len(beyond)} of {len(poses)} viewpoints are out of reach, "
                f"{where} mm that a wheelchair user can reach: "
                f"{', '.join(f'{name} ({mm} mm)' for mm, name in beyond)}. {remedy}."
            )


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


def _summary(saved: Saved, scale: float, table_mm: int) -> bytes:
    def scaled(point_mm: tuple[float, ...]) -> object:
        return np.multiply(point_mm, scale).round(3).tolist()

    scene = saved.board.scene
    content = {
        "format": FORMAT.version,
        "name": saved.pack.name,
        "pack": saved.pack.hash,
        "scale": scale,
        "side_mm": scene.side_mm * scale,
        "table_mm": table_mm,
        "dpi": artwork_dpi(scale),
        "solids": [solid.name for solid in scene.solids],
        "targets": [
            {
                "id": target,
                "eye_mm": scaled(pose.eye_mm),
                "look_at_mm": scaled(pose.look_at_mm),
                "height_mm": height_mm(pose, scale, table_mm),
                "in_reach": is_in_reach(height_mm(pose, scale, table_mm)),
            }
            for target, pose in scene.viewpoints.items()
        ],
    }
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"
