"""The first two pages: what is needed, which pages hold each solid, and the steps."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from device.screens.model import Task
from formats.phrase import Phrase, Text, joined, phrase, plural
from studio.printing import figures, flat
from studio.printing.figures import OUTLINE, fitting, sketched
from studio.printing.flat import Move, Points
from studio.printing.net_pages import BASE_TAB
from studio.printing.nets import Piece, letter, unfold
from studio.printing.paintwork import photo_of
from studio.printing.paper import WIDTH_MM
from studio.printing.plan import Plan
from studio.printing.sheet import (
    ACCENT,
    BODY,
    CENTRE,
    GREY,
    INK,
    MID_GREY,
    PALE,
    SMALL,
    STRONG,
    TITLE,
    WHITE,
    Pen,
    Sheet,
    Type,
)
from studio.printing.size import Size
from studio.printing.turn_marks import TurnMark
from studio.scene import Face, Pose, Renderer, Scene, Solid
from studio.scene.arrays import Pixels

_PORTRAIT = complex(104, 82)
_FIGURE = complex(58, 33)
_STEP_MM = 40.5
_POINTER = Pen(ACCENT, 0.5)


def _needs(plan: Plan, backing_cm: int) -> list[Phrase]:
    card = plural(
        "{count} sheet of white, matt card of 160 to 220 g/m² (60 to 80 lb cover).",
        "{count} sheets of white, matt card of 160 to 220 g/m² (60 to 80 lb cover).",
        plan.sheets,
    )
    if plan.size is Size.QUICK:
        tools = [
            phrase(
                "A backing: flat cardboard about {side} cm square, such as the side of a large box.",
                side=backing_cm,
            ),
            phrase("Scissors and a glue stick."),
            phrase("A ruler, a pencil, and something blunt to score with, such as an empty ballpoint."),
        ]
    else:
        tools = [
            phrase("A flat, stiff backing about {side} cm square, such as 5 mm foam board.", side=backing_cm),
            phrase("A craft knife (for an adult), a steel ruler and a cutting mat."),
            phrase("Something blunt to score with, such as an empty ballpoint, and a pencil."),
            phrase(
                "A glue stick for the base, and tacky white glue for the tabs. Wet glue ripples large areas."
            ),
        ]
    return [joined(" ", [card, phrase("Gloss reflects lamps into the camera: do not laminate.")]), *tools]


def draw_parts(sheet: Sheet, scene: Scene, plan: Plan, name: str, pack_id: str) -> None:
    effort = phrase("{effort} for one adult.", effort=plan.effort)
    pages = phrase(
        'Print pages {first} to {last} on the card: one-sided, at 100% ("actual size"). The other pages go '
        "on plain paper.",
        first=plan.tiles[0].page,
        last=max(plan.nets),
    )
    colour = (
        phrase("They are made for a black-and-white printer.")
        if sheet.is_grey
        else phrase("Colour looks best, but black and white plays too.")
    )
    fitting_together = phrase(
        "Print one page first and measure the ruler at its head. Pages fit together only if they have the "
        "same id under their headings. In the console, this board's id is {id}.",
        id=pack_id,
    )
    printing = joined(" ", [pages, colour, fitting_together])
    with sheet.page(phrase("What you need"), ruler=True):
        sheet.text(8j, TITLE.shortened(name, WIDTH_MM), TITLE)
        sheet.text(17j, effort, replace(STRONG, colour=ACCENT), within_mm=WIDTH_MM)
        sheet.image(photo_of(_portrait(scene)), 23j, _PORTRAIT)
        at = _PORTRAIT.real + 6 + 25j
        for need in _needs(plan, math.ceil(scene.side_mm / 10) + 2):
            sheet.disc(at + 0.8, 0.7, ACCENT)
            at = sheet.paragraph(at + 4, WIDTH_MM - at.real - 4, need) - 4 + 2j
        sheet.text(111j, phrase("Printing"), STRONG)
        sheet.paragraph(117j, WIDTH_MM, printing, height_mm=17)
        solids = phrase("The solids, and which pages to print again if one is spoilt")
        sheet.text(137j, solids, STRONG, within_mm=WIDTH_MM)
        draw_solids(sheet, scene, plan, 143j)


def _portrait(scene: Scene) -> Pixels:
    side = scene.side_mm
    pose = Pose((0.75 * side, -1.5 * side, 1.15 * side), (-0.02 * side, -0.06 * side, 0.02 * side))
    return Renderer(scene).render(pose, (round(_PORTRAIT.real * 12), round(_PORTRAIT.imag * 12)), 43)


def draw_solids(sheet: Sheet, scene: Scene, plan: Plan, corner: complex, row_mm: float = 50.0) -> None:
    """Each solid and the base, with its pages, in two rows."""
    foot_mm = row_mm * 0.66
    columns = max(4, math.ceil((len(scene.solids) + 1) / 2))
    cell = complex(WIDTH_MM / columns, row_mm)
    cells = [corner + complex(n % columns * cell.real, n // columns * cell.imag) for n in range(2 * columns)]
    sketches = [sketched(solid.vertices_mm) for solid in scene.solids]
    scale = min(
        min((cell.real - 4) / flat.extent(s).real, (foot_mm - 1) / flat.extent(s).imag) for s in sketches
    )

    def caption(at: complex, title: Text, pages: list[int]) -> None:
        at += complex(cell.real / 2, foot_mm)
        sheet.text(at + 4j, title, STRONG, align=CENTRE, within_mm=cell.real - 1)
        words = plural("page {numbers}", "pages {numbers}", len(pages), numbers=_listed(pages))
        sheet.text(at + 9j, words, replace(BODY, size_mm=2.8), align=CENTRE, within_mm=cell.real - 1)

    for at, solid, sketch in zip(cells, scene.solids, sketches, strict=False):
        size = flat.extent(sketch) * scale
        foot = at + complex((cell.real - size.real) / 2, foot_mm - size.imag)
        figures.draw_solid(sheet, solid, fitting(sketch, foot, size))
        caption(at, letter(solid), sorted({page for page, _ in plan.pieces_of(solid)}))
    at = cells[len(scene.solids)]
    _draw_tiling(sheet, plan, at + 2 + 6j, complex(cell.real - 4, foot_mm - 6))
    caption(at, phrase("Base"), [tile.page for tile in plan.tiles])


def _listed(pages: list[int]) -> Text:
    if len(pages) > 2 and pages[-1] - pages[0] == len(pages) - 1:
        return phrase("{first} to {last}", first=pages[0], last=pages[-1])
    return ", ".join(map(str, pages))


def _draw_tiling(sheet: Sheet, plan: Plan, corner: complex, size: complex) -> None:
    outlines = [flat.rectangle(tile.corner, tile.size) for tile in plan.tiles]
    place = fitting(np.concatenate(outlines), corner, size)
    for tile, outline in zip(plan.tiles, outlines, strict=True):
        sheet.shape(place(outline), WHITE, OUTLINE)
        sheet.text(complex(place(outline).mean()), str(tile.page), STRONG, align=CENTRE)


@dataclass(frozen=True)
class _Step:
    title: Text
    words: Phrase
    draw: Callable[[complex], None]


def draw_steps(sheet: Sheet, scene: Scene, plan: Plan, *, has_marks: bool) -> None:
    right_way = (
        phrase("The two halves of its black diamond must meet.")
        if has_marks
        else phrase("Keep it facing that way: it would also fit turned.")
    )
    sample = _sample()
    (net,) = unfold(sample)
    steps = [
        _Step(
            phrase("Lay the base"),
            phrase(
                "Pencil each tile's number on its back, and cut it out along the inside of the thin black "
                "line. Lay them all out dry as shown, with the thick frame outermost, edge to edge with "
                "no gap and no overlap. Glue them to the backing, and leave it under books while you make "
                "the solids."
            ),
            lambda at: _draw_tiling(sheet, plan, at, _FIGURE),
        ),
        _Step(
            phrase("Score the folds"),
            phrase(
                "Work on one solid at a time; the drawings show an example, X. With the ruler and "
                "something blunt, press a groove along every dashed line, on the printed side. The dashes "
                "stop where a picture crosses a fold: carry straight on, from corner to corner."
            ),
            lambda at: _draw_net(sheet, net, at, cutting=False),
        ),
        _Step(
            phrase("Cut out the pieces"),
            phrase(
                "Cut round the faces and their grey tabs, along the inside of the thin black line. Any "
                "colour outside it is spare. A number outside the line says which tab goes under that "
                "edge: pencil it on the back as you cut."
            ),
            lambda at: _draw_net(sheet, net, at, cutting=True),
        ),
        _Step(
            phrase("Fold and glue"),
            phrase(
                "Crease every fold away from you, so that the print is outside. Put glue on a tab's grey "
                "side and tuck it under the edge with its number. Line up the corners, and press from "
                "inside, with the pencil's end where a finger cannot reach, while you count to twenty. "
                'Any lid or roof goes last. Leave the "{base}" tabs for now.',
                base=BASE_TAB,
            ),
            lambda at: _draw_folding(sheet, sample, at),
        ),
        _Step(
            phrase("Stand it on the base"),
            phrase(
                "Start in the middle of the board. Hold the solid over the grey patch with its letter, "
                'turned so that each "{base}" tab is beside its own number. {right_way} Fold those '
                "tabs underneath, glue their grey side, and press the solid down so that it hides the patch. "
                "The closer it sits, the better the pictures join, but 5 mm off still plays.",
                base=BASE_TAB,
                right_way=right_way,
            ),
            lambda at: _draw_standing(sheet, sample, at, has_marks),
        ),
        _Step(
            phrase("Check it and play"),
            phrase(
                "With a laptop and phones, choose this board on Gaze's home page and press Play. With a hub, "
                "under {boards} in the console, activate the one with the id that page 1 gives; if there is "
                'none, upload its .gaze file. Then choose "{check}" on a phone\'s home screen or in a '
                "unit's menu, and walk round as it says. It names any solid that is turned or out of place, "
                "and how to put it right.",
                boards=phrase("Boards"),
                check=Task.BOARD.what,
            ),
            lambda at: figures.draw_plan(sheet, scene, _plan_in(scene, at), 2.4),
        ),
    ]
    with sheet.page(phrase("Putting it together")):
        for number, step in enumerate(steps):
            top = (1 + number * _STEP_MM) * 1j
            sheet.line((top, top + WIDTH_MM), Pen(MID_GREY, 0.15))
            step.draw(top + 1 + 3.7j)
            left = _FIGURE.real + 7
            sheet.disc(top + left + 3 + 8j, 3, INK)
            sheet.text(top + left + 3 + 8j, str(number + 1), replace(STRONG, colour=WHITE), align=CENTRE)
            sheet.text(top + left + 8 + 8j, step.title, STRONG)
            sheet.paragraph(top + left + 15j, WIDTH_MM - left, step.words, height_mm=_STEP_MM - 14)


def _plan_in(scene: Scene, corner: complex) -> Callable[[Points], Points]:
    return fitting(figures.from_above(scene.base.corners_mm), corner, _FIGURE)


def _sample() -> Solid:
    """A small pyramid, for the drawings."""
    corners = np.array([(-22, -22, 0), (22, -22, 0), (22, 22, 0), (-22, 22, 0), (0, 0, 44)], float)
    return Solid("X", corners, ((0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)))


def _draw_net(sheet: Sheet, net: Piece, corner: complex, *, cutting: bool) -> None:
    """The net, with either its folds or its cuts picked out."""
    down = -sum(complex(panel.outline[-1] - panel.outline[:2].mean()) for panel in net.panels)
    net = net.moved(Move(1j * abs(down) / down))
    place = fitting(np.concatenate(net.outlines), corner, _FIGURE)
    folds = [*net.hinges, *(tab.edge for tab in net.tabs)]
    cut, fold = (
        (_POINTER, Pen(GREY, 0.2, (1, 1))) if cutting else (OUTLINE, replace(_POINTER, dash_mm=(1.4, 1)))
    )
    for tab in net.tabs:
        sheet.shape(place(tab.outline), PALE)
        for ends in flat.edges(place(tab.outline))[:-1]:
            sheet.line(ends, cut)
    for panel in net.panels:
        sheet.shape(place(panel.outline), figures.CARD)
    for edge, ends in (item for panel in net.panels for item in panel.edges.items()):
        if edge[::-1] not in net.hinges:
            sheet.line(place(ends), fold if edge in folds else cut)
    for flap in (*net.labels, *(tab for tab in net.tabs if tab.label == net.labels[0].label)):
        along = flat.direction(flap.outline[[0, 3]])
        at = complex(place(flap.outline).mean()) + (along * 0.8j if flap in net.labels else 0)
        sheet.text(at, flap.label, Type(2.1, True), align=CENTRE, along=along if along.real > 0 else -along)


def _draw_folding(sheet: Sheet, solid: Solid, corner: complex) -> None:
    """The pyramid with its last face still ajar, and the tab that will go under it."""
    left, right, back, far, apex = sketched(solid.vertices_mm)
    swung = left - 17 + 11j
    tab = flat.beside(flat.outline(apex, right), 7, 30, 40)
    place = fitting(flat.outline(left, back, apex, swung, right + 4j), corner, _FIGURE)
    sheet.shape(place(flat.outline(left, far, apex)), MID_GREY, OUTLINE)
    sheet.shape(place(flat.outline(far, back, apex)), MID_GREY, OUTLINE)
    sheet.shape(place(flat.outline(right, back, apex)), figures.SHADED_CARD, OUTLINE)
    sheet.shape(place(tab), PALE, OUTLINE)
    sheet.shape(place(flat.outline(swung, left, apex)), figures.CARD, OUTLINE)
    sheet.text(
        complex(place(tab).mean()), "X5", Type(2.3, True), align=CENTRE, along=-flat.direction(tab[[3, 0]])
    )
    sheet.arrow(place(flat.outline(swung + 4 + 0.5j, right - 4 + 2.5j)), _POINTER)


def _draw_standing(sheet: Sheet, solid: Solid, corner: complex, has_mark: bool) -> None:
    foot = solid.vertices_mm[:4]
    lifted = replace(solid, vertices_mm=solid.vertices_mm + np.array([0, 0, 30]))
    ground = sketched(foot * 2.1)
    place = fitting(np.concatenate([ground, sketched(lifted.vertices_mm)]), corner, _FIGURE)
    sheet.shape(place(ground), WHITE, OUTLINE)
    sheet.shape(place(sketched(foot)), PALE, Pen(GREY, 0.2))
    sheet.text(complex(place(sketched(foot)).mean()), "X", replace(SMALL, bold=True), align=CENTRE)
    for ends in zip(place(sketched(lifted.vertices_mm[:3])), place(sketched(foot[:3])), strict=True):
        sheet.arrow(ends, _POINTER)
    figures.draw_solid(sheet, lifted, place)
    if has_mark:
        mark, base = TurnMark((0, 1), 22, 10), Face.base(100)
        (on_wall, _), (_, on_base) = mark.halves(lifted, base), mark.halves(solid, base)
        for _, corners_mm in (on_wall, on_base):
            sheet.shape(place(sketched(corners_mm)), INK)
