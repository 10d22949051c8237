"""The layouts of the technician's menu."""

from typing import assert_never

from device.hardware import Key
from device.screens import model
from device.screens.lcd import parts
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, line_height, shorten, width_of
from device.screens.lcd.palette import GOLD, GREEN, KEY, NIGHT, PANEL, SOFT, WARM, WHITE
from device.screens.lcd.sheet import WHOLE, Align, Box, LcdSheet
from device.screens.lcd.viewfinder import LIVE
from device.screens.model import Pattern
from formats.phrase import on_key, phrase, short

_BLACK = (0, 0, 0)
_BARS = (
    (short("Red"), (255, 0, 0), _BLACK),
    (short("Green"), (0, 255, 0), _BLACK),
    (short("Blue"), (0, 0, 255), WHITE),
)
# Where each key is on the unit, and the sign that it bears until it is pressed.
_KEY_PLACES = {
    Key.UP: (66, 64, 90),
    Key.LEFT: (24, 106, 180),
    Key.RIGHT: (108, 106, 0),
    Key.DOWN: (66, 148, 270),
    Key.PRESS: (66, 106, Icon.OK),
    Key.SHUTTER: (162, 64, Icon.CAMERA),
    Key.KEY1: (216, 64, "1"),
    Key.KEY2: (216, 106, "2"),
    Key.KEY3: (216, 148, "3"),
}


def draw(sheet: LcdSheet, screen: model.InMenu) -> None:
    match screen:
        case model.PinScreen():
            _pin(sheet, screen)
        case model.MenuScreen():
            _menu(sheet, screen)
        case model.CameraTestScreen():
            _camera_test(sheet, screen)
        case model.DisplayTestScreen():
            _display_test(sheet, screen)
        case model.KeyTestScreen():
            _key_test(sheet, screen)
        case model.ReportScreen():
            _report(sheet, screen)
        case _:
            assert_never(screen)


def _pin(sheet: LcdSheet, screen: model.PinScreen) -> None:
    parts.title(sheet, short("Staff PIN"), parts.top_key(sheet, on_key("Back")))
    if screen.locked_for_s:
        sheet.icon(Icon.CLOCK, (120, 90), 60, WARM)
        sheet.text(
            short("Too many tries.\nWait {seconds}\u00a0s.", seconds=screen.locked_for_s),
            Box(8, 130, 224, 72),
        )
        return
    pitch = min(52, 224 // screen.length)
    for number in range(screen.length):
        cell = Box(122 - pitch * screen.length // 2 + pitch * number, 76, pitch - 4, 56)
        sheet.panel(cell, WHITE if number == screen.entered else PANEL, 6)
        if number < screen.entered:
            sheet.icon(Icon.DISC, cell.middle, 14)
        elif number == screen.entered:
            sheet.text(str(screen.digit), cell, NIGHT, 40, silent=True)
            sheet.icon(Icon.POINTER, (cell.middle[0], cell.y - 14), 20, WHITE, 90)
            sheet.icon(Icon.POINTER, (cell.middle[0], cell.bottom + 14), 20, WHITE, 270)
    sheet.say(
        phrase(
            "Digit {number} of {of} is {digit}",
            number=screen.entered + 1,
            of=screen.length,
            digit=screen.digit,
        )
    )
    if screen.wrong:
        sheet.text(short("Wrong PIN"), Box(8, 168, 224, 32), WARM, 26)
    parts.ok_key(sheet, on_key("Next"))


def _menu(sheet: LcdSheet, screen: model.MenuScreen) -> None:
    parts.title(sheet, short("Technician"), parts.top_key(sheet, on_key("Exit")))
    for number, row, ink in parts.list_rows(sheet, len(screen.tasks), screen.selected, 5):
        label = screen.tasks[number].what
        sheet.text(
            label, Box(row.x + 10, row.y, row.width - 14, row.height), ink, align=Align.LEFT, silent=True
        )
        parts.say_entry(sheet, label, selected=number == screen.selected)
    parts.ok_key(sheet, on_key("Go"))
    place = short("{number}/{of}", number=screen.selected + 1, of=len(screen.tasks))
    sheet.text(place, Box(150, parts.FOOT_Y, 84, parts.BAR), SOFT, align=Align.RIGHT)


def _camera_test(sheet: LcdSheet, screen: model.CameraTestScreen) -> None:
    right = parts.top_key(sheet, on_key("Back"))
    parts.title(sheet, short("Turned {degrees}°", degrees=screen.rotation), right)
    sheet.live(LIVE)
    sheet.panel(Box(4, 160, 232, 44), NIGHT, 8)
    sheet.text(
        short("Focus {focus}, best {best}", focus=screen.focus, best=screen.best_focus), Box(8, 162, 224, 26)
    )
    sheet.fill(Box(14, 190, 212, 8), KEY)
    if width := 212 * screen.focus // max(screen.best_focus, 1):
        sheet.fill(Box(14, 190, width, 8), GREEN)
    if screen.unsaved:
        parts.ok_key(sheet, on_key("Save"))
    if screen.can_turn:
        parts.bottom_key(sheet, on_key("Turn"))


def _display_test(sheet: LcdSheet, screen: model.DisplayTestScreen) -> None:
    """Named bars show swapped colours, the border a shifted picture, and plain fields a dead pixel."""
    if screen.pattern is Pattern.BARS:
        for number, (name, colour, ink) in enumerate(_BARS):
            bar = Box(80 * number, 40, 80, 110)
            sheet.fill(bar, colour)
            sheet.text(name, bar, ink)
        for step in range(16):
            sheet.fill(Box(15 * step, 150, 15, 50), (17 * step,) * 3)
        sheet.icon(Icon.ARROW, (20, 19), 26, WHITE, 90)
        sheet.text(short("This way up"), Box(38, 3, 120, 32), align=Align.LEFT)
        parts.top_key(sheet, on_key("Back"))
        parts.ok_key(sheet, on_key("Next"))
        sheet.panel(WHOLE, WHITE, 0, outline=1)
    else:
        sheet.fill(WHOLE, WHITE if screen.pattern is Pattern.WHITE else _BLACK)
        sheet.say(short("All white") if screen.pattern is Pattern.WHITE else short("All black"))
        parts.ok_key(sheet, on_key("Next"))


def _key_test(sheet: LcdSheet, screen: model.KeyTestScreen) -> None:
    parts.title(sheet, short("The HAT’s keys work") if screen.passed else short("Press every key"))
    for key, (x, y, sign) in _KEY_PLACES.items():
        cap = Box(x - 19, y - 19, 38, 38)
        sheet.panel(cap, GREEN if key in screen.pressed else KEY)
        if key in screen.pressed:
            sheet.icon(Icon.TICK, (x, y), 24, NIGHT)
        elif isinstance(sign, Icon):
            sheet.icon(sign, (x, y), 24)
        elif isinstance(sign, int):
            sheet.icon(Icon.POINTER, (x, y), 20, WHITE, sign)
        else:
            sheet.text(str(sign), cap, size=26, silent=True)
    sheet.say(phrase("{number} of {of} keys pressed", number=len(screen.pressed), of=len(Key)))
    if len(screen.pressed) < len(Key):
        sheet.text(short("Ends 10 s after\nthe last press."), Box(8, 178, 224, 56), SOFT)


def _report(sheet: LcdSheet, screen: model.ReportScreen) -> None:
    parts.title(sheet, screen.task.what)
    for number, finding in enumerate(screen.findings):
        row = Box(8, 38 + 33 * number, 226, line_height(SMALLEST) + 6)
        if finding.passed is not None:
            icon, colour = (Icon.TICK, GREEN) if finding.passed else (Icon.CROSS, GOLD)
            sheet.icon(icon, (row.x + 11, row.middle[1]), 20, colour)
            row = Box(row.x + 30, row.y, row.width - 30, row.height)
        what = finding.fact.what
        room = row.width - 2 - width_of(sheet.language(what.given(value="")))
        value = shorten(finding.value, SMALLEST, room)
        sheet.text(what.given(value=value), row, align=Align.LEFT, silent=True)
        entry = what.given(value=finding.value)
        outcome = phrase("Passed: {entry}") if finding.passed else phrase("Failed: {entry}")
        sheet.say(entry if finding.passed is None else outcome.given(entry=entry))
    parts.ok_key(sheet, on_key("Back"))
