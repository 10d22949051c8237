"""Which pages differ between two paintings of the same solids."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from formats.pack import Pack
from studio.printing import flat
from studio.printing.flat import Points
from studio.printing.paper import BLEED_MM
from studio.printing.plan import Plan
from studio.printing.rule_sheet import example_views
from studio.printing.turn_marks import TurnMarks, marks_on
from studio.scene import Face, Scene, polygons


@dataclass(frozen=True)
class ChangedPages:
    """Page numbers, and the letters of the solids that have new paint."""

    card: list[int]
    paper: list[int]
    solids: list[str]


class Painting(NamedTuple):
    """What a board's card shows."""

    pack: Pack
    scene: Scene
    marks: TurnMarks


def changes(plan: Plan, old: Painting, new: Painting) -> ChangedPages:
    def marks(painting: Painting, face: Face, outline: Points) -> set[tuple[complex, ...]]:
        halves = (half for half, _ in marks_on(face, painting.scene, painting.marks))
        return {tuple(half.round(2)) for half in halves if flat.overlap(half, outline)}

    def differs(face: Face, outline: Points) -> bool:
        difference = cv2.absdiff(old.scene.textures[face.id], new.scene.textures[face.id])
        printed, to_texture = (
            np.zeros_like(difference),
            face.to_texture((difference.shape[1], difference.shape[0])),
        )
        polygons.fill(
            printed, polygons.transform(to_texture, flat.xy_of(flat.grown(outline, BLEED_MM))), (255,) * 3
        )
        is_repainted = bool(cv2.bitwise_and(difference, printed).any())
        return is_repainted or marks(old, face, outline) != marks(new, face, outline)

    tiles = [tile.page for tile in plan.tiles if differs(new.scene.base, tile.outline)]
    pieces = [
        (page, piece.solid)
        for page, on_page in plan.nets.items()
        for piece in on_page
        if any(differs(panel.face, flat.points_of(panel.face.outline_mm)) for panel in piece.panels)
    ]
    same_example = np.array_equal(example_views(old.pack, old.scene), example_views(new.pack, new.scene))
    # The first page names the pack, and the last is the answer key.
    paper = [1, *([] if same_example else [plan.page_count - 1]), plan.page_count]
    return ChangedPages(
        sorted({*tiles, *(page for page, _ in pieces)}), paper, sorted({solid for _, solid in pieces})
    )
