"""A finished design: its paint, its scene, and the pack that describes it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from formats.pack import Intrinsics, Region, Target, encode_pack
from studio.board.paint.painting import Decor, Painter, Underlay
from studio.board.paint.projection import picture_width
from studio.board.place.placement import Placement, Subject
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Renderer, Scene
from studio.scene.camera import lens
from studio.scene.structure import Structure

TEXTURE_PX_PER_MM = 3.0  # A unit's camera resolves 2.7 at the nearest that it comes to a picture.
_REFERENCE_QUALITY = 85
_BLANK = np.zeros((1, 1, 3), np.uint8)


class PaintedBoard:
    def __init__(
        self,
        structure: Structure,
        placements: Sequence[Placement],
        subjects: Sequence[Subject],
        seed: int,
        decor: dict[str, Decor],
        underlay: Underlay | None = None,
    ) -> None:
        """The decoys are cut from `subjects`, which still holds any picture that has been swapped out."""
        self.seed, self.subjects, self.decor, self.underlay = seed, subjects, decor, underlay
        self.placements = {placed.subject.id: placed for placed in placements}
        slides = [p.slide for p in placements if not (underlay and p.subject.id in underlay.targets)]
        painter = Painter(structure, slides, decor, [s.artwork for s in subjects], underlay)
        self.paint, self.paint_grey = painter.paint, painter.paint_grey
        self.scene = Scene(
            structure.base,
            structure.solids,
            {face.id: self.paint(face, TEXTURE_PX_PER_MM) for face in structure.faces},
            {target: placed.pose for target, placed in self.placements.items()},
        )

    @cached_property
    def renderer(self) -> Renderer:
        return Renderer(self.scene)

    def pack(self, name: str, *, textures: bool = True) -> bytes:
        """The matcher has no use for the textures, which are slow to encode."""
        targets = [self._target(target) for target in self.placements]
        scene = (
            self.scene
            if textures
            else replace(self.scene, textures=dict.fromkeys(self.scene.textures, _BLANK))
        )
        return encode_pack(name, targets, {**self._images, **scene.to_members()})

    @cached_property
    def _images(self) -> dict[str, bytes]:
        images = {}
        for target in map(self._target, self.placements):
            photo = self.renderer.photograph(self.placements[target.id].pose, UNIT_SIZE_PX, UNIT_HFOV_DEG)
            _, jpeg = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, _REFERENCE_QUALITY])
            images[target.reference] = jpeg.tobytes()
            images[target.picture] = self.placements[target.id].subject.picture.icon_png()
        return images

    def _target(self, target_id: str) -> Target:
        placed = self.placements[target_id]
        (focal, _, cx), (_, _, cy), _ = lens(UNIT_SIZE_PX, UNIT_HFOV_DEG).round(3).tolist()
        extent_px = np.multiply(placed.subject.artwork.extent, picture_width(placed.span_deg) * focal)
        size_px = np.maximum(1, extent_px)
        x, y, width, height = np.append((UNIT_SIZE_PX - size_px) / 2, size_px).round(1).tolist()
        return Target(
            target_id,
            placed.subject.picture.name,
            placed.difficulty,
            f"pictures/{target_id}.png",
            f"references/{target_id}.jpg",
            Intrinsics(focal, focal, cx, cy),
            Region(x, y, width, height),
            placed.subject.picture.labels,
        )
