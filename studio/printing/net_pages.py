"""Printing the pieces of the solids.

Cut lines lie wholly outside the faces, and numbers on tabs or in the waste. The only marks on a face are
half a turn mark, and the dashes of its folds. Those are left out where a picture crosses, unless pictures
cover most of the fold.
"""

from collections.abc import Sequence

import numpy as np

from formats.phrase import Text, joined, phrase, plural
from studio.printing import flat
from studio.printing.flat import Points
from studio.printing.nets import Edge, Flap, Panel, Piece, floor_labels
from studio.printing.paintwork import Paint, Paintwork
from studio.printing.paper import BLEED_MM
from studio.printing.picture_masks import PictureMasks
from studio.printing.sheet import CENTRE, GREY, INK, MID_GREY, PALE, WHITE, Pen, Sheet, Type
from studio.printing.turn_marks import TurnMarks, draw_marks
from studio.scene import Scene

# Translators: printed on the small tabs that are glued to the base, so keep it to about four letters.
BASE_TAB = phrase("base")
_CUT = Pen(INK, 0.3)
_DASH_MM, _DASH_EVERY_MM = 1.6, 3.2
_FOLD = Pen(GREY, 0.18)
_TAB_FOLD = Pen(GREY, 0.18, (_DASH_MM, _DASH_EVERY_MM - _DASH_MM))
_FOLD_CASING = Pen(WHITE, 0.35)  # Under each dash, so that it shows on a dark decoy.
_POINTER_MM = 1.8
_TAB_TYPE, _LABEL_TYPE = Type(3.0, bold=True), Type(2.6, bold=True)


def draw_nets(
    sheet: Sheet, pieces: Sequence[Piece], scene: Scene, paint: Paint, masks: PictureMasks, marks: TurnMarks
) -> None:
    on_floor = {label for solid in scene.solids for label in floor_labels(solid).values()}
    names = sorted({piece.solid for piece in pieces})
    with sheet.page(
        plural("Solid {letters}", "Solids {letters}", len(names), letters=", ".join(names)), ruler=True
    ):
        for piece in pieces:
            _draw_piece(sheet, piece, paint, masks)
            for panel in piece.panels:
                draw_marks(sheet, panel.face, scene, marks, panel.placement)
            for tab in piece.tabs:
                words = joined(" ", [tab.label, BASE_TAB])
                _write_on(sheet, tab, words if tab.label in on_floor else tab.label, _TAB_TYPE)
            for label in piece.labels:
                _write_on(sheet, label, label.label, _LABEL_TYPE)


def _draw_piece(sheet: Sheet, piece: Piece, paint: Paint, masks: PictureMasks) -> None:
    patches = {p: Paintwork(p.face, paint).patch(p.placement, p.outline) for p in piece.panels}
    panel_of = {edge: panel for panel in piece.panels for edge in panel.edges}
    uncut = {*piece.hinges, *(hinge[::-1] for hinge in piece.hinges), *(tab.edge for tab in piece.tabs)}

    for panel, patch in patches.items():
        patch.print_within(sheet, flat.grown(panel.outline, BLEED_MM))
    for tab in piece.tabs:  # Over the bleed, or the grey would begin beside the fold and be taken for it.
        sheet.shape(tab.outline, PALE)
    for panel, patch in patches.items():  # Again, over whatever bled on to it from its neighbours.
        patch.print_within(sheet, panel.outline)
    for tab in piece.tabs:
        _draw_outside(sheet, piece, tab.outline[[0, 3]], _TAB_FOLD)
        for ends in flat.edges(tab.outline)[:-1]:
            _draw_outside(sheet, piece, ends, _CUT)
    for edge, panel in panel_of.items():
        if edge not in uncut:
            _draw_outside(sheet, piece, panel.edges[edge], _CUT)
    for hinge in piece.hinges:
        _draw_fold(sheet, panel_of[hinge], hinge, masks)
        _point_at_ends(sheet, panel_of[hinge].edges[hinge], piece)


def _draw_outside(sheet: Sheet, piece: Piece, ends: Points, pen: Pen) -> None:
    """A line just outside an edge. In a slit between two faces, it stops where it would touch the other."""

    def spoils(start: complex, end: complex) -> bool:
        stroke = flat.beside(flat.outline(start, end), 2 * pen.width_mm)
        return any(flat.overlap(stroke, panel.outline) for panel in piece.panels)

    step, middle = flat.direction(ends) * pen.width_mm, complex(ends.mean())
    start, end = ends
    while abs(middle - start) > 1 and spoils(start, middle):
        start += step
    while abs(middle - end) > 1 and spoils(middle, end):
        end -= step
    sheet.line(flat.outline(start, end) + step * 0.5j, pen)


def _draw_fold(sheet: Sheet, panel: Panel, hinge: Edge, masks: PictureMasks) -> None:
    ends = panel.edges[hinge]
    count = max(1, int(flat.length(ends) / _DASH_EVERY_MM))
    shares = (np.arange(count) + 0.5) / count
    start_mm, end_mm = (panel.face.corners_mm[panel.loop.index(vertex)] for vertex in hinge)
    dashed = ~masks.covers(start_mm + np.outer(shares, end_mm - start_mm))
    if dashed.mean() < 0.5:  # A fold that nobody sees spoils more than a few hairlines on a crease.
        dashed[::2] = True
    half_dash = flat.direction(ends) * _DASH_MM / 2
    for middle in ends[0] + (ends[1] - ends[0]) * shares[dashed]:
        for pen in (_FOLD_CASING, _FOLD):
            sheet.line((middle - half_dash, middle + half_dash), pen)


def _point_at_ends(sheet: Sheet, ends: Points, piece: Piece) -> None:
    """Carry a fold on past the piece, to lay a ruler by when pictures cover all of it."""
    for end, outward in ((ends[1], flat.direction(ends)), (ends[0], -flat.direction(ends))):
        pointer = end + outward * flat.outline(0.3, _POINTER_MM)
        if not any(flat.overlap(flat.beside(pointer, 0.1), panel.outline) for panel in piece.panels):
            sheet.line(pointer, Pen(MID_GREY, 0.25))


def _write_on(sheet: Sheet, flap: Flap, words: Text, type_: Type) -> None:
    along = flat.direction(flap.outline[[0, 3]])
    if type_.width_mm(sheet.language(words)) > flat.length(flap.outline[1:3]) + 2:
        words = flap.label
    upright = along if along.real > -0.01 else -along
    sheet.text(complex(flap.outline.mean()), words, type_, align=CENTRE, along=upright)
