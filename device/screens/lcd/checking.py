"""The layouts of a walk round the board, and of what it has found."""

from collections.abc import Iterable

from PIL import Image, ImageDraw

from device.gluing import Taken
from device.screens import checking, model
from device.screens.lcd import parts
from device.screens.lcd.icons import OVERSAMPLING, Icon
from device.screens.lcd.palette import GOLD, GREEN, KEY, NIGHT, PANEL, SOFT, WARM, WHITE, Rgb
from device.screens.lcd.sheet import Box, Ink, LcdSheet
from device.screens.lcd.viewfinder import astray_lines
from device.screens.model import AT_WORK, Fact, Shutter
from device.screens.plan import BoardPlan, Line
from formats.phrase import on_key, phrase, short

_VIEW = Box(0, 34, 164, 123)
_RING = Box(166, 58, 74, 74)
_PLAN = Box(66, 32, 108, 108)


def walk(sheet: LcdSheet, screen: model.WalkScreen) -> None:
    parts.title(sheet, checking.heading(screen), parts.top_key(sheet, on_key("Back")))
    sheet.live(_VIEW)
    if sheet.pack is not None and sheet.pack.geometry is not None:
        plan = BoardPlan(sheet.pack, screen.here_deg, ring=True)
        _draw(sheet, _RING, KEY, shapes=[plan.base])
        _draw(sheet, _RING, SOFT, shapes=(foot.outline for foot in plan.feet))
        for bearing_deg in screen.bearings_deg:
            sheet.icon(Icon.DISC, _at(_RING, plan.stop(bearing_deg)), 8, GREEN)
        if screen.walk_deg is not None:
            sheet.icon(Icon.RING, _at(_RING, plan.stop(screen.here_deg + screen.walk_deg)), 13, GOLD)
    lines = astray_lines(sheet, screen.astray) if screen.astray else checking.directions(screen)
    first = WHITE if screen.taken in (None, Taken.USED) else WARM
    for line, top, colour in zip(lines, (159, 183), (first, WHITE), strict=True):
        sheet.text(line, Box(2, top, 236, 24), colour)
    label = AT_WORK[Shutter.JUDGING] if screen.judging else on_key("Photo")
    parts.ok_key(sheet, label, enabled=not screen.judging)


def findings(sheet: LcdSheet, screen: model.FindingsScreen) -> None:
    what, remedy = checking.finding(screen)
    if screen.findings.sound:
        parts.poster(sheet, Icon.TICK, GREEN, what, remedy)
    else:
        sheet.text(what, Box(2, 0, 236, parts.BAR), GOLD, 26)
        _marked_plan(sheet, screen)
        sheet.text(remedy, Box(2, 137, 236, 72))
    if screen.pages > 1:
        sheet.text(short("{number}/{of}", number=screen.page + 1, of=screen.pages), Box(0, 34, 56, 24), SOFT)
    if screen.sent is not None:
        sheet.icon(Icon.WIFI, (220, 48), 22, GREEN if screen.sent else SOFT)
        sheet.icon(Icon.TICK if screen.sent else Icon.CLOCK, (220, 70), 16, GREEN if screen.sent else SOFT)
        sheet.say((Fact.REPORTED if screen.sent else Fact.REPORTING).what)
    parts.ok_key(sheet, on_key("OK") if screen.is_last else on_key("Next"), enabled=not screen.busy)
    parts.bottom_key(sheet, on_key("Again"), enabled=not screen.busy)


def _marked_plan(sheet: LcdSheet, screen: model.FindingsScreen) -> None:
    """Letters would be too small to read, so the player finds the solid by where they stand."""
    if sheet.pack is None or sheet.pack.geometry is None:
        return
    plan = BoardPlan(sheet.pack, screen.here_deg, ring=False)
    _draw(sheet, _PLAN, KEY, shapes=[plan.base])
    _draw(sheet, _PLAN, PANEL, shapes=(foot.outline for foot in plan.feet))
    _draw(sheet, _PLAN, GOLD, shapes=(foot.outline for foot in plan.feet if foot.solid in screen.marked))
    if screen.flaw is not None:
        _draw(sheet, _PLAN, NIGHT, strokes=plan.arrow(screen.flaw), stroke_px=5)
        _draw(sheet, _PLAN, WHITE, strokes=plan.arrow(screen.flaw), stroke_px=2)
    sheet.say(phrase("The board is drawn from above, with your side at the bottom."))


def _at(box: Box, point: complex) -> tuple[int, int]:
    return box.x + round(point.real * box.width), box.y + round(point.imag * box.height)


def _draw(
    sheet: LcdSheet,
    box: Box,
    colour: Rgb,
    *,
    shapes: Iterable[Line] = (),
    strokes: Iterable[Line] = (),
    stroke_px: int = 1,
) -> None:
    large = Image.new("L", (box.width * OVERSAMPLING,) * 2)
    pen, canvas = ImageDraw.Draw(large), Box(0, 0, *large.size)
    for shape in shapes:
        pen.polygon([_at(canvas, point) for point in shape], 255)
    for stroke in strokes:
        pen.line([_at(canvas, point) for point in stroke], 255, stroke_px * OVERSAMPLING, "curve")
    sheet.marks.append(Ink(box, colour, large.reduce(OVERSAMPLING)))
