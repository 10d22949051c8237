"""The layouts that break in on the others: notices, questions, faults, and pairing."""

from typing import assert_never

from device.faults import Code
from device.screens import model
from device.screens.lcd import parts, splash
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, line_height, wrap
from device.screens.lcd.palette import COOL, GOLD, KEY, NIGHT, PANEL, SOFT, WARM, WHITE
from device.screens.lcd.sheet import WHOLE, Align, Box, LcdSheet
from device.screens.model import Notice, Question
from device.screens.texts import HUB_LOST, HUB_SOUGHT
from formats.pairing.wire import Setback
from formats.phrase import on_key, phrase, short

_NOTICE_ICONS = {
    Notice.TOO_LATE: Icon.CLOCK,
    Notice.NOT_READY: Icon.CLOCK,
    Notice.ROOM_FULL: Icon.FORBIDDEN,
    Notice.HUB_FULL: Icon.FORBIDDEN,
    Notice.FORBIDDEN: Icon.BULB,
    Notice.ROOM_GONE: Icon.DOOR,
    Notice.NO_BOARD: Icon.BOARD,
    Notice.LOW_BATTERY: Icon.BATTERY,
}
_QUESTION_ICONS = {
    Question.LEAVE: Icon.DOOR,
    Question.STOP: Icon.DOOR,
    Question.POWER_OFF: Icon.POWER,
    Question.RESTART: Icon.POWER,
    Question.FORGET: Icon.WARNING,
    Question.RESET: Icon.WARNING,
}
SETBACKS = {
    Setback.DROPPED: short("The link was lost.\nTrying again…"),
    Setback.BUSY: short("The hub is pairing another unit. Waiting…"),
    Setback.REJECTED: short("Code not confirmed.\nTrying again…"),
    Setback.CLOSED: short("The hub closed pairing. Open it again."),
    Setback.GARBLED: short("Something interfered.\nTrying again…"),
    Setback.VERSION: short("Hub and unit need the same release."),
    Setback.CANNOT_STORE: short("The pairing could not be saved."),
}
_LINE = line_height(SMALLEST)


def draw(sheet: LcdSheet, screen: model.Interruption | model.Upkeep) -> None:
    match screen:
        case model.ConfirmScreen():
            _confirm(sheet, screen)
        case model.HubLostScreen():
            _hub_lost(sheet, screen)
        case model.LoadingScreen():
            _loading(sheet, screen)
        case model.FaultScreen():
            _fault(sheet, screen)
        case model.IdentifyScreen():
            _identify(sheet, screen)
        case model.PairCodeScreen():
            _pair_code(sheet, screen)
        case model.SplashScreen():
            splash.lay_out(sheet)
        case model.NoticeScreen(notice):
            parts.poster(sheet, _NOTICE_ICONS[notice], WARM, notice.what, notice.more)
            parts.ok_key(sheet, on_key("OK"))
        case model.StillPlayingScreen(seconds):
            closing = short("If not, the room closes in {seconds}\u00a0s.", seconds=seconds)
            parts.poster(sheet, Icon.CLOCK, GOLD, short("Still playing?"), closing)
            parts.ok_key(sheet, on_key("Yes"))
        case model.GoodbyeScreen():
            parts.poster(
                sheet,
                Icon.POWER,
                SOFT,
                short("Goodbye"),
                short("Cut the power once the green light stays off."),
            )
        case model.PairMeScreen(setback):
            body = SETBACKS[setback] if setback else short("In the hub’s console, open Pair a unit.")
            parts.poster(sheet, Icon.BLUETOOTH, COOL, short("Pair me"), body)
            parts.ok_key(sheet, on_key("Alone"))
            parts.off_key(sheet)
        case _:
            assert_never(screen)


def _confirm(sheet: LcdSheet, screen: model.ConfirmScreen) -> None:
    question = screen.question
    parts.poster(sheet, _QUESTION_ICONS[question], WARM, question.what, question.more)
    if screen.erases:
        parts.top_key(sheet, on_key("Back"))
        parts.bottom_key(sheet, on_key("Yes"), Icon.TICK)
    else:
        parts.top_key(sheet, on_key("Yes"), Icon.TICK)
    parts.ok_key(sheet, on_key("No"))


def _hub_lost(sheet: LcdSheet, screen: model.HubLostScreen) -> None:
    if screen.code is None:
        parts.poster(sheet, Icon.WIFI, COOL, *(HUB_LOST if screen.in_game else HUB_SOUGHT))
    else:
        _fault_heading(sheet, screen.code)
        sheet.text(screen.code.more, Box(8, 78, 224, 76))
        if screen.in_game:
            sheet.text(HUB_LOST[1], Box(8, 160, 224, 76), SOFT)
    if not screen.in_game:
        parts.ok_key(sheet, on_key("Alone"))
        parts.off_key(sheet)


def _loading(sheet: LcdSheet, screen: model.LoadingScreen) -> None:
    sheet.icon(Icon.BOARD, (120, 66), 84, GOLD)
    heading = short("Opening the board") if screen.percent is None else short("Getting the board")
    sheet.text(heading, Box(6, 118, 228, 36), size=26)
    if screen.percent is not None:
        sheet.panel(Box(20, 164, 200, 20), KEY, 10)
        sheet.panel(Box(20, 164, 20 + 180 * screen.percent // 100, 20), GOLD, 10)
        sheet.text(short("{percent}%", percent=screen.percent), Box(6, 190, 228, 30))


def _fault(sheet: LcdSheet, screen: model.FaultScreen) -> None:
    _fault_heading(sheet, screen.code)
    advice = sheet.language(screen.code.more)
    bottom = parts.FOOT_Y if screen.dismissible or screen.can_switch_off else 240
    height = _LINE * len(wrap(advice, SMALLEST, 224)) if screen.detail else bottom - 90
    sheet.text(advice, Box(8, 66, 224, height), size=SMALLEST if screen.detail else 26)
    if screen.detail:
        _detail(sheet, screen, Box(2, 68 + height, 224, bottom - 68 - height))
    if screen.dismissible:
        parts.ok_key(sheet, on_key("OK"))
    if screen.can_switch_off:
        parts.off_key(sheet)


def _fault_heading(sheet: LcdSheet, code: Code) -> None:
    sheet.fill(Box(0, 0, 240, 64), WARM)
    sheet.icon(Icon.WARNING, (92, 17), 26, NIGHT)
    sheet.text(code, Box(110, 1, 60, 32), NIGHT, 28, Align.LEFT)
    sheet.text(code.what, Box(4, 31, 232, 32), NIGHT, 26)


def _detail(sheet: LcdSheet, screen: model.FaultScreen, box: Box) -> None:
    """What a library or a parser said, a page at a time."""
    lines = wrap(screen.detail, SMALLEST, box.width - 8)
    room = max(1, box.height // _LINE)
    pages = [lines[first : first + room] for first in range(0, len(lines), room)] or [()]
    page = screen.page % len(pages)
    sheet.panel(box._replace(height=_LINE * len(pages[0]) + box.height % _LINE), PANEL, 4)
    for number, line in enumerate(pages[page]):
        y = box.y + box.height % _LINE // 2 + number * _LINE
        sheet.name(line, Box(box.x + 4, y, box.width - 8, _LINE), WHITE)
    if page < len(pages) - 1:
        sheet.icon(Icon.POINTER, (box.right + 6, box.bottom - 10), 12, GOLD, 270)
    sheet.sentences.append(screen.detail)


def _identify(sheet: LcdSheet, screen: model.IdentifyScreen) -> None:
    colour = parts.RGB[screen.colour]
    paper, ink = (colour, NIGHT) if screen.lit else (NIGHT, colour)
    sheet.fill(WHOLE, paper)
    sheet.text(short("Here I am!"), Box(6, 6, 228, 40), ink, 32)
    sheet.icon(parts.SHAPES[screen.colour], (120, 114), 110, ink)
    sheet.name(screen.name, Box(6, 184, 228, 46), ink, 40, Align.CENTRE)
    sheet.say(phrase("This is {name}", name=screen.name))


def _pair_code(sheet: LcdSheet, screen: model.PairCodeScreen) -> None:
    half = len(screen.code) // 2
    sheet.panel(Box(10, 48, 220, 76), WHITE, 12)
    sheet.text(f"{screen.code[:half]} {screen.code[half:]}", Box(14, 48, 212, 76), NIGHT, 56)
    ask = short("Now confirm it in the console.") if screen.confirmed else short("Same code in the console?")
    sheet.text(ask, Box(8, 130, 224, 72), size=26)
    if not screen.confirmed:
        parts.top_key(sheet, on_key("No"), Icon.CROSS, enabled=not screen.busy)
        parts.ok_key(sheet, on_key("Yes"), enabled=not screen.busy)
