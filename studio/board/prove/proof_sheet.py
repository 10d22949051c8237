"""proof.png: the board, and each target from its viewpoint and two wrong places, with the verdicts."""

import math
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from device.infer import Verdict
from formats.game import POINTS, Difficulty
from studio.board.board import PaintedBoard
from studio.board.place.difficulty import WRONG_FROM_DEG
from studio.board.place.placement import Placement
from studio.board.prove.proof import Proof
from studio.intake.images import encode_image
from studio.scene import Pose
from studio.scene.arrays import Pixels
from studio.scene.structure import Structure

_FONTS = files("font_source_sans_pro") / "files"
_TILE_PX = 216
_TILE_HFOV_DEG = 27
_GAP_PX = 6
_MARGIN_PX = 44
_COLUMN_PX = 3 * _TILE_PX + 2 * _GAP_PX
_WIDTH_PX = 3 * _COLUMN_PX + 4 * _MARGIN_PX
_ROW_PX = _TILE_PX + 90
_VIEWS_TOP_PX, _VIEW_HEIGHT_PX = 140, 470
_HEADINGS_TOP_PX = _VIEWS_TOP_PX + _VIEW_HEIGHT_PX + 36
_ROWS_TOP_PX = _HEADINGS_TOP_PX + 70
_FAR_OFF_DEG = 30
_PAPER, _INK, _FAINT, _ACCEPTED, _REFUSED = "#fffdf9", "#1c1a2e", "#6b6878", "#00794f", "#b3321e"


def proof_sheet(board: PaintedBoard, proof: Proof, name: str) -> bytes:
    columns = {
        level: sorted(
            (p for p in board.placements.values() if p.difficulty is level), key=lambda p: p.scatter
        )
        for level in Difficulty
    }
    sheet = _Sheet(board, proof, rows=max(map(len, columns.values())))
    sheet.title(name)
    for number, (level, placements) in enumerate(columns.items()):
        left = _MARGIN_PX + number * (_COLUMN_PX + _MARGIN_PX)
        sheet.overview(left, bearing_deg=240 + 120 * number)
        sheet.heading(left, level, float(np.mean([placed.scatter for placed in placements])))
        for row, placed in enumerate(placements):
            sheet.target(left, _ROWS_TOP_PX + row * _ROW_PX, placed)
    return encode_image(sheet.image, "PNG")


class _Sheet:
    def __init__(self, board: PaintedBoard, proof: Proof, rows: int) -> None:
        self._board, self._proof = board, proof
        self.image = Image.new("RGB", (_WIDTH_PX, _ROWS_TOP_PX + rows * _ROW_PX + _MARGIN_PX // 2), _PAPER)
        self._draw = ImageDraw.Draw(self.image)

    def title(self, name: str) -> None:
        self._write((_MARGIN_PX, 76), name, 54, _INK, bold=True, room_px=_WIDTH_PX - 2 * _MARGIN_PX)
        words = (
            f"Seed {self._board.seed}. Each picture from its viewpoint and from two wrong places, with the "
            "matcher's verdict. Scatter is how much of a picture falls apart from elsewhere."
        )
        self._write((_MARGIN_PX, 116), words, 25, _FAINT)

    def overview(self, left: int, bearing_deg: float) -> None:
        side_mm, turn = self._board.scene.side_mm, math.radians(bearing_deg)
        eye_mm = 1.33 * side_mm * math.cos(turn), 1.33 * side_mm * math.sin(turn), 0.92 * side_mm
        view = self._board.renderer.photograph(Pose(eye_mm, (0, 0, -20)), (_COLUMN_PX, _VIEW_HEIGHT_PX), 54)
        self._paste(view, left, _VIEWS_TOP_PX)

    def heading(self, left: int, level: Difficulty, scatter: float) -> None:
        line = _HEADINGS_TOP_PX + 36
        self._write((left, line), f"{level.capitalize()}, {POINTS[level]} points", 38, _INK, bold=True)
        self._write((left + _COLUMN_PX, line), f"mean scatter {scatter:.0%}", 25, _FAINT, anchor="rs")
        self._draw.line((left, line + 16, left + _COLUMN_PX, line + 16), _INK, 3)

    def target(self, left: int, top: int, placed: Placement) -> None:
        target = placed.subject.id
        self._write((left, top + 28), placed.subject.picture.name, 28, _INK, bold=True, room_px=400)
        facts = f"{placed.breakup.faces} faces, scatter {placed.scatter:.0%}"
        self._write((left + _COLUMN_PX, top + 28), facts, 22, _FAINT, anchor="rs")
        towards = _clearer_side_deg(self._board.scene, placed.pose)
        for number, angle in enumerate((0, WRONG_FROM_DEG, _FAR_OFF_DEG)):
            pose, x = placed.pose.orbited(angle, towards), left + number * (_TILE_PX + _GAP_PX)
            self._paste(
                self._board.renderer.photograph(pose, (_TILE_PX, _TILE_PX), _TILE_HFOV_DEG), x, top + 40
            )
            self._caption((x, top + _TILE_PX + 64), angle, self._proof.verdict(target, pose))

    def _caption(self, at: tuple[int, int], angle_deg: int, verdict: Verdict) -> None:
        place = f"{angle_deg}° off" if angle_deg else "Viewpoint"
        word, colour = ("accepted", _ACCEPTED) if verdict.accepted else ("refused", _REFUSED)
        self._write(at, f"{place}: {word}", 20, colour)

    def _paste(self, pixels: Pixels, left: int, top: int) -> None:
        self.image.paste(Image.fromarray(pixels[..., ::-1]), (left, top))

    def _write(
        self,
        at: tuple[int, int],
        words: str,
        size_px: int,
        colour: str,
        *,
        bold: bool = False,
        anchor: str = "ls",
        room_px: float = math.inf,
    ) -> None:
        weight = "Bold" if bold else "Regular"
        font = ImageFont.truetype(str(_FONTS / f"SourceSansPro-{weight}.ttf"), size_px)
        while font.getlength(words) > room_px:
            words = f"{words[:-2]}…"
        self._draw.text(at, words, colour, font, anchor)


def _clearer_side_deg(structure: Structure, pose: Pose) -> int:
    """Right (0) or left (180): the way to step that puts less of another solid in front of the picture."""
    grid = np.dstack(np.meshgrid(np.linspace(220, 420, 7), np.linspace(140, 340, 7))).reshape(-1, 2)

    def blocked(towards: int) -> int:
        aside = pose.orbited(_FAR_OFF_DEG, towards)
        depths_mm, _ = structure.cast(aside.eye_mm, aside.rays(grid))
        return int((depths_mm < 0.75 * pose.distance_mm).sum())

    return min((0, 180), key=blocked)
