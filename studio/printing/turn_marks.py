"""A diamond across one foot of each solid: half on the solid, and half on the base.

A turned solid leaves both halves alone, for anyone to see. The marks are printed over the paint and are no
part of the pack, so they keep off the pictures.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from formats.pack import Pack
from studio.printing import flat
from studio.printing.flat import Move, Points
from studio.printing.nets import floor_labels, letter
from studio.printing.picture_masks import PictureMasks
from studio.printing.sheet import CENTRE, INK, WHITE, Pen, Sheet, Type
from studio.scene import Face, Scene, Solid
from studio.scene.arrays import Floats

_REACHES_MM = (7.0, 5.0)  # The smaller is for a solid whose foot is crowded with pictures.
_CORNER_MM = 4.0  # Kept free at each end of an edge.
_STEP_MM = 3.0
_CASING = Pen(WHITE, 0.7)  # So that it shows on a dark decoy.
_INNER = np.array([(a, b, 4 - a - b) for a in range(5) for b in range(5 - a)]) / 4  # All over a triangle.


class TurnMark(Struct, frozen=True):
    """Its middle is `along_mm` from the start of a floor edge, and it reaches as far in each direction."""

    edge: tuple[int, int]
    along_mm: float
    reach_mm: Annotated[float, Meta(gt=0, le=20)]

    def halves(self, solid: Solid, base: Face) -> Iterator[tuple[Face, Floats]]:
        """The wall and then the base, each with its triangle (3, 3): two ends and the tip, anticlockwise."""
        start, end = solid.vertices_mm[list(self.edge)]
        along = (end - start) / np.linalg.norm(end - start)
        wall = next(
            f for f, loop in zip(solid.faces, solid.loops, strict=True) if set(self.edge) <= set(loop)
        )
        for face, onward in ((wall, along), (base, -along)):
            corners = np.array([-onward, onward, np.cross(face.normal, onward)])
            yield face, start + along * self.along_mm + corners * self.reach_mm


TurnMarks: TypeAlias = Mapping[str, TurnMark]  # By the solid's name.


def place_marks(pack: Pack, scene: Scene, earlier: TurnMarks | None = None) -> dict[str, TurnMark]:
    """On the barest paint. One that is on card already stays, unless a picture has come under it."""
    masks = PictureMasks(pack, scene)

    def best(solid: Solid) -> TurnMark:
        if earlier and not _on_pictures(masks, scene, solid, [earlier[solid.name]]).any():
            return earlier[solid.name]
        marks = list(_candidates(solid))
        spoilt = _on_pictures(masks, scene, solid, marks)
        costs = [
            (n, -mark.reach_mm, _clutter(scene, solid, mark)) for n, mark in zip(spoilt, marks, strict=True)
        ]
        return marks[costs.index(min(costs))]

    return {solid.name: best(solid) for solid in scene.solids}


def check_marks(scene: Scene, marks: TurnMarks) -> None:
    """Raises `ValueError` unless there are none, or each solid has one on its foot."""
    for solid in scene.solids if marks else ():
        if solid.name not in marks or marks[solid.name].edge not in floor_labels(solid):
            raise ValueError(f"solid {solid.name} has no turn mark on its foot")


def marks_on(face: Face, scene: Scene, marks: TurnMarks) -> Iterator[tuple[Points, str]]:
    """Each half that is on this face, in its flat coordinates, and the letter in it."""
    for solid in (solid for solid in scene.solids if solid.name in marks):
        for its_face, corners_mm in marks[solid.name].halves(solid, scene.base):
            if its_face.id == face.id:
                yield flat.points_of(face.to_flat(corners_mm)), letter(solid)


def lettering(half: Points) -> tuple[complex, complex, float]:
    """Where a half's letter goes, which way it runs, and its size. It stands on the long side."""
    middle, along = complex(half[:2].mean()), flat.direction(half[:2])
    return middle + 0.36 * (complex(half[2]) - middle), along, 0.27 * flat.length(half[:2])


def draw_marks(sheet: Sheet, face: Face, scene: Scene, marks: TurnMarks, placement: Move) -> None:
    for corners, name in marks_on(face, scene, marks):
        half = placement(corners)
        for end in half[:2]:
            sheet.line((end, half[2]), _CASING)
        sheet.shape(half, INK)
        at, along, size_mm = lettering(half)
        sheet.text(at, name, Type(size_mm, True, WHITE), align=CENTRE, along=along)


def _candidates(solid: Solid) -> Iterator[TurnMark]:
    for reach_mm in _REACHES_MM:
        for edge in floor_labels(solid):
            length_mm = np.linalg.norm(np.subtract(*solid.vertices_mm[list(edge)]))
            margin_mm = reach_mm + _CORNER_MM
            for along_mm in np.arange(margin_mm, length_mm - margin_mm, _STEP_MM).tolist():
                yield TurnMark(edge, along_mm, reach_mm)


def _on_pictures(masks: PictureMasks, scene: Scene, solid: Solid, marks: list[TurnMark]) -> Floats:
    """The share of each mark that a picture is on or beside."""
    points_mm = [_INNER @ corners_mm for mark in marks for _, corners_mm in mark.halves(solid, scene.base)]
    shares: Floats = masks.covers(np.concatenate(points_mm)).reshape(len(marks), -1).mean(axis=1)
    return shares


def _clutter(scene: Scene, solid: Solid, mark: TurnMark) -> int:
    """How uneven the paint under a mark is, in tens of grey levels, so that rounding moves no mark."""
    levels = 0.0
    for face, corners_mm in mark.halves(solid, scene.base):
        texture = scene.textures[face.id]
        x, y = (face.to_flat(_INNER @ corners_mm) / face.size_mm * texture.shape[1::-1]).astype(int).T
        levels += texture[y, x].std(axis=0).max()
    return int(levels // 10)
