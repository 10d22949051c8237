"""The staff's page: where to stand for each picture, and which solids carry it."""

import cmath
import math
from dataclasses import replace

import numpy as np

from formats.pack import Pack, Target
from formats.phrase import Phrase, joined, phrase, plural
from studio.printing import figures, flat
from studio.printing.base_pages import SIDE_NAMES, SIDES
from studio.printing.credits import draw_credits, printed_label
from studio.printing.nets import letter
from studio.printing.paper import HEIGHT_MM, WIDTH_MM
from studio.printing.picture_masks import PictureMasks
from studio.printing.sheet import (
    CENTRE,
    GREY,
    INK,
    MID_GREY,
    SMALL,
    WHITE,
    PdfImage,
    Pen,
    Sheet,
    Type,
)
from studio.scene import Pose, Scene

_COLUMNS = 3
_ROW_MM = 17.5
_ICON_MM = 12.5
_PLAN_MM = 90.0  # At least, with the words above it.
_BADGE_MM = 2.5
_BADGE_TYPE = Type(2.7, True, WHITE)
_HOW = phrase(
    "On the plan, each number is where the camera goes and its arrow ends at the picture. Face the side of "
    "the board that is named, at the word on its rim. Measure left or right from that word, out from the "
    "edge of the print, and up from the base. Lengths are centimetres."
)
_SIDE_WORDS = {
    "north": phrase("north side"),
    "east": phrase("east side"),
    "south": phrase("south side"),
    "west": phrase("west side"),
}


def directions(pose: Pose, side_mm: float, scale: float = 1.0) -> tuple[str, Phrase]:
    """The side of the base to face, and the way from its middle to the eye in whole centimetres."""
    eye = complex(figures.from_above([pose.eye_mm])[0])
    side = max(SIDES, key=lambda name: (eye / SIDES[name]).real)
    offset = eye / SIDES[side]  # Real is out through that side, and imaginary to the left as one faces it.
    along_cm, out_cm = round(offset.imag * scale / 10), round((offset.real - side_mm / 2) * scale / 10)
    lengths = {"out": out_cm, "up": round(pose.eye_mm[2] * scale / 10)}
    if along_cm > 0:
        return side, phrase("{left} left, {out} out, {up} up", left=along_cm, **lengths)
    if along_cm < 0:
        return side, phrase("{right} right, {out} out, {up} up", right=-along_cm, **lengths)
    return side, phrase("middle, {out} out, {up} up", **lengths)


def draw_answer_key(sheet: Sheet, pack: Pack, scene: Scene, scale: float = 1.0) -> None:
    """Numbered clockwise from the north, so that one walk round the table visits all in order."""
    poses, masks = scene.viewpoints, PictureMasks(pack, scene)
    size = phrase("These lengths are for a board {width} cm wide.", width=round(scene.side_mm * scale / 10))
    targets = sorted(pack.targets.values(), key=lambda t: math.atan2(*poses[t.id].eye_mm[:2]) % math.tau)
    rows = math.ceil(len(targets) / _COLUMNS)
    with sheet.page(phrase("Answer key: for staff only")):
        list_foot = HEIGHT_MM - draw_credits(sheet, pack)
        row_mm = min(_ROW_MM, (list_foot - _PLAN_MM) / rows)
        list_top = list_foot - rows * row_mm
        below = sheet.paragraph(3j, WIDTH_MM, joined(" ", [_HOW, size]), replace(SMALL, size_mm=2.8))
        _draw_viewpoints(sheet, scene, [poses[t.id] for t in targets], below + 2j, list_top - below.imag - 8)
        for index, target in enumerate(targets):
            at = complex(index // rows * WIDTH_MM / _COLUMNS, list_top + index % rows * row_mm)
            sheet.line((at, at + WIDTH_MM / _COLUMNS - 2), Pen(MID_GREY, 0.15))
            _badge(sheet, at + _BADGE_MM + row_mm / 2 * 1j, index + 1)
            side, way = directions(poses[target.id], scene.side_mm, scale)
            letters = [letter(solid) for solid in masks.carriers(target.id)]
            lines = [
                joined(", ", [figures.DIFFICULTY_NAMES[target.difficulty], _SIDE_WORDS[side]]),
                way,
                plural("On solid {letters}", "On solids {letters}", len(letters), letters=", ".join(letters)),
            ]
            _draw_entry(sheet, pack, target, lines, at + 6, row_mm)


def _draw_viewpoints(sheet: Sheet, scene: Scene, poses: list[Pose], corner: complex, height: float) -> None:
    eyes = figures.from_above([pose.eye_mm for pose in poses])
    base = figures.from_above(scene.base.corners_mm)
    place = figures.fitting(
        np.concatenate([eyes, base * 1.2]), corner + 4 + 2j, complex(WIDTH_MM - 8, height - 4)
    )
    looked_at = place(figures.from_above([pose.look_at_mm for pose in poses]))
    figures.draw_plan(sheet, scene, place, 3.0, zip(place(eyes), looked_at, strict=True))
    for side, outward in SIDES.items():
        at = complex(place(flat.outline(outward * scene.side_mm / 2))[0]) - 2.0 * outward
        along = outward * 1j if side != "south" else 1
        sheet.label(at, SIDE_NAMES[side], Type(2.2, True, GREY), WHITE, along)
    badges: list[complex] = []
    for eye in place(eyes).tolist():
        # One viewpoint may lie above another. Its number then steps aside, on a short stalk.
        spots = (eye + cmath.rect(step / 4, step * 2.4) for step in range(200))
        badges.append(next((s for s in spots if all(abs(s - b) > 2.1 * _BADGE_MM for b in badges)), eye))
        sheet.line((eye, badges[-1]), Pen(INK, 0.3))
    for number, at in enumerate(badges, start=1):
        _badge(sheet, at, number)


def _badge(sheet: Sheet, at: complex, number: int) -> None:
    sheet.disc(at, _BADGE_MM, INK)
    sheet.text(at, str(number), _BADGE_TYPE, align=CENTRE)


def _draw_entry(
    sheet: Sheet, pack: Pack, target: Target, lines: list[Phrase], at: complex, row_mm: float
) -> None:
    icon_mm, line_mm = min(_ICON_MM, row_mm - 2.5), row_mm / (len(lines) + 1.5)
    sheet.image(PdfImage(pack.picture(target.id)), at + (row_mm - icon_mm) / 2 * 1j, icon_mm * (1 + 1j))
    at += complex(icon_mm + 1.5, (row_mm - len(lines) * line_mm) / 2)
    title, plain = Type(2.9, bold=True), Type(2.7)
    room_mm = WIDTH_MM / _COLUMNS - icon_mm - 10
    sheet.text(at, title.shortened(printed_label(sheet.language, target).name, room_mm), title)
    for number, line in enumerate(lines, start=1):
        sheet.text(at + number * line_mm * 1j, line, plain, within_mm=room_mm)
