"""The pages of the board whose pack comes with Gaze, without designing it again."""

from pathlib import Path

import cv2

from formats.errors import GazeError
from formats.pack import DEFAULT_PACK, Target, read_pack
from studio.board.board import TEXTURE_PX_PER_MM
from studio.board.build import DEFAULT_SEED
from studio.board.paint.artwork import Artwork
from studio.board.paint.painting import Painter
from studio.board.paint.projection import Slide, span_of
from studio.board.selection import select_pictures
from studio.pictures import DEFAULT_PICTURES
from studio.printing import Paper, write_board_pdf
from studio.scene import Scene

_SAME_WITHIN = 1.0  # Mean grey levels. Image libraries round a little differently from machine to machine.


def write_default_pdfs(paths: dict[Paper, Path]) -> None:
    """Paint the shipped pack's solids afresh from its viewpoints, check them against it, and lay them out."""
    pack = read_pack(DEFAULT_PACK)
    scene = Scene.from_pack(pack)
    pictures = select_pictures(DEFAULT_PICTURES, DEFAULT_SEED).pictures
    stale = GazeError("The default pack is not what this Gaze paints. Rebuild it with `gaze board build`.")
    if [picture.id for picture in pictures] != list(pack.targets):
        raise stale
    slides = [
        Slide(Artwork.of(p.image), scene.viewpoints[p.id], _span_deg(pack.targets[p.id])) for p in pictures
    ]
    paint = Painter(scene, slides, DEFAULT_SEED).paint
    for face in scene.faces:
        fresh, shipped = paint(face, TEXTURE_PX_PER_MM), scene.textures[face.id]
        if fresh.shape != shipped.shape or cv2.absdiff(fresh, shipped).mean() > _SAME_WITHIN:
            raise stale
    for paper, path in paths.items():
        write_board_pdf(path, pack, scene, paint, paper)


def _span_deg(target: Target) -> float:
    return round(span_of(max(target.region.width, target.region.height) / target.camera.fx), 1)
