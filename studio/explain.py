"""`gaze judge --explain`: one picture a shot, of what was matched and why the verdict is what it is."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from device.infer import judgement
from device.infer.evidence import Evidence
from device.infer.matcher import Examination
from device.infer.network import MARGIN_PX, Floats, Pixels
from device.infer.optics import VIEW_CENTRE, VIEW_SIZE
from device.infer.reference import read_viewpoint
from formats.errors import GazeError
from formats.game import Miss, Strictness
from formats.pack import Pack
from studio.intake.images import encode_image

_SCALE = 2.5
_WIDTH, _HEIGHT = (round(_SCALE * side) for side in VIEW_SIZE)
_TITLE_PX, _LINE_PX, _GUTTER_PX = 76, 26, 12
_PAPER, _INK, _FAINT = "#16181d", "#f2f2f2", "#9aa0aa"
_AGREES, _STRAYS, _MISSING = "#35e0a1", "#ffb000", "#ff5a4d"

_WHY = {
    None: "the camera stood at the viewpoint",
    Miss.NOT_FOUND: "too few landmarks agree on any place near the viewpoint",
    Miss.ALMOST: "the right picture, from the wrong spot",
    Miss.TOO_DARK: "too few landmarks agree, and the photo is very dark",
    Miss.TOO_BRIGHT: "too few landmarks agree, and the photo is burnt out",
    Miss.BLURRED: "too few landmarks agree, and the photo has no crisp edges",
    Miss.COVERED: "something hides the picture",
    Miss.TOO_NEAR: "the camera is too near",
    Miss.TOO_FAR: "the camera is too far",
    Miss.ZOOMED: "a long lens leaves the camera's place in doubt",
    Miss.NOT_LEVEL: "the camera is rolled too far",
    Miss.OFF_CENTRE: "the picture is too far from the middle",
    Miss.FLAT_COPY: "the picture is there, but the board around it is not",
}


class Explainer:
    def __init__(self, pack: Pack, folder: Path, strictness: Strictness) -> None:
        self._pack, self._folder, self._strictness = pack, folder, strictness
        with GazeError.if_unable(f"make the folder {folder}"):
            folder.mkdir(parents=True, exist_ok=True)

    def draw(self, name: str, pixels: Pixels, target_id: str, examination: Examination) -> None:
        """Write `name`.png: the reference on the left, the shot on the right, and the measures below."""
        sheet = Image.new("RGB", (2 * _WIDTH + _GUTTER_PX, _TITLE_PX + _HEIGHT + 6 * _LINE_PX), _PAPER)
        verdict, evidence = examination.verdict, examination.evidence
        sheet.paste(self._reference_panel(target_id, evidence), (0, _TITLE_PX))
        sheet.paste(_shot_panel(pixels, evidence), (_WIDTH + _GUTTER_PX, _TITLE_PX))
        pen = ImageDraw.Draw(sheet)
        title = f"{'Accepted' if verdict.accepted else f'Rejected, {verdict.miss}'}: {_WHY[verdict.miss]}"
        _write(pen, (12, 8), title + (f". Step {verdict.step}." if verdict.step else "."), _INK, 26)
        _write(pen, (12, 48), f"The reference of {target_id}, and its landmarks", _FAINT)
        _write(pen, (_WIDTH + _GUTTER_PX, 48), "The shot. Tails show what the change of place moved", _FAINT)
        _legend(pen, _WIDTH + _GUTTER_PX + 8, _TITLE_PX + _HEIGHT + 14)
        for row, (text, holds) in enumerate(self._measures(evidence) if evidence else []):
            at = 12, _TITLE_PX + _HEIGHT + 14 + row * _LINE_PX
            _write(pen, at, text if holds else f"{text}: fails", _INK if holds else _STRAYS)
        path = self._folder / f"{name}.png"
        with GazeError.if_unable(f"write {path}"):
            path.write_bytes(encode_image(sheet, "PNG", compress_level=1))

    def _reference_panel(self, target_id: str, evidence: Evidence | None) -> Image.Image:
        viewpoint = read_viewpoint(self._pack, target_id)
        view = viewpoint.photo.view(viewpoint.turn, _SCALE * viewpoint.focal_px, (_WIDTH, _HEIGHT))
        panel = _image(view[MARGIN_PX:-MARGIN_PX, MARGIN_PX:-MARGIN_PX])
        pen = ImageDraw.Draw(panel)
        corners = VIEW_CENTRE + np.outer((-1, 1), viewpoint.half_size_px)
        pen.rectangle((_SCALE * corners).ravel().tolist(), outline=_INK)
        if evidence:
            places = VIEW_CENTRE + viewpoint.focal_px * evidence.pairs.rays
            for index in np.flatnonzero(evidence.visible).tolist():
                _mark(pen, _SCALE * places[index], _state(evidence, index))
        return panel

    def _measures(self, evidence: Evidence) -> list[tuple[str, bool]]:
        orbit, line_deg = evidence.orbit, judgement.LINE_DEG[self._strictness]
        shares = (
            ("the picture", evidence.picture_share, judgement.PICTURE_SHARE),
            ("the board next to it", evidence.ring_share, judgement.RING_SHARE),
            ("the rest of the board", evidence.board_share, judgement.BOARD_SHARE),
        )
        measures = [
            (f"Agreeing on {where}: {share:.0%} (at least {least:.0%})", share >= least)
            for where, share, least in shares
        ]
        if orbit is None:
            return measures
        angle = f"Angle from the viewpoint: {orbit.angle_deg:.1f}° ± {orbit.doubt_deg:.1f}°"
        limit = f"(at most {line_deg:g}° in all)"
        near = not judgement.beyond_line(orbit, self._strictness)
        framing = (
            f"Roll {orbit.roll_deg:.0f}°, distance {orbit.distance:.0%}, {orbit.off_centre_deg:.0f}° aside"
        )
        framed = judgement.framing_fault(evidence, orbit) is None
        return [(f"{angle} {limit}", near), *measures, (framing, framed)]


def _shot_panel(pixels: Pixels, evidence: Evidence | None) -> Image.Image:
    height, width, _ = pixels.shape
    fit = min(_WIDTH / width, _HEIGHT / height)
    panel = _image(pixels).resize((max(1, round(width * fit)), max(1, round(height * fit))))
    if evidence:
        pen, scale = ImageDraw.Draw(panel), panel.width / evidence.photo.size[0]
        heads, tails = scale * evidence.places, scale * evidence.homes
        for index in np.flatnonzero(evidence.matched).tolist():
            pen.line([*tails[index], *heads[index]], _state(evidence, index), 2)
            _mark(pen, heads[index], _state(evidence, index))
    return panel


def _state(evidence: Evidence, index: int) -> str:
    return _AGREES if evidence.agrees[index] else _STRAYS if evidence.matched[index] else _MISSING


def _mark(pen: ImageDraw.ImageDraw, place: Floats, state: str) -> None:
    """Each state has a shape as well as a colour."""
    x, y = place.tolist()
    if state == _AGREES:
        pen.ellipse((x - 4, y - 4, x + 4, y + 4), state, _PAPER)
    elif state == _STRAYS:
        pen.polygon((x, y - 6, x + 6, y + 5, x - 6, y + 5), state, _PAPER)
    else:
        for colour, width in ((_PAPER, 4), (state, 2)):
            pen.line((x - 4, y - 4, x + 4, y + 4), colour, width)
            pen.line((x - 4, y + 4, x + 4, y - 4), colour, width)


def _legend(pen: ImageDraw.ImageDraw, x: int, y: int) -> None:
    meanings = {
        _AGREES: "agrees with one camera position",
        _STRAYS: "looks alike, but is in the wrong place",
        _MISSING: "not found in the shot",
    }
    for row, (state, meaning) in enumerate(meanings.items()):
        _mark(pen, np.array([x, y + row * _LINE_PX + 11.0]), state)
        _write(pen, (x + 16, y + row * _LINE_PX), meaning, _FAINT)


def _write(pen: ImageDraw.ImageDraw, at: tuple[int, int], text: str, colour: str, size_px: int = 18) -> None:
    pen.text(at, text, colour, ImageFont.load_default(size_px))


def _image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
