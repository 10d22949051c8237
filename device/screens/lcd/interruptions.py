"""The layouts that break in on the others: notices, questions, faults, and pairing."""

from typing import assert_never

from device.screens import model
from device.screens.lcd import parts, splash
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, line_height, wrap
from device.screens.lcd.palette import COOL, GOLD, KEY, NIGHT, PANEL, SOFT, WARM, WHITE
from device.screens.lcd.sheet import WHOLE, Align, Box, LcdSheet
from device.screens.model import Notice, Question

_NOTICE_ICONS = {
    Notice.TOO_LATE: Icon.CLOCK,
    Notice.NOT_READY: Icon.CLOCK,
    Notice.ROOM_FULL: Icon.FORBIDDEN,
    Notice.HUB_FULL: Icon.FORBIDDEN,
    Notice.FORBIDDEN: Icon.BULB,
    Notice.ROOM_GONE: Icon.DOOR,
    Notice.LOW_BATTERY: Icon.BATTERY,
}
_QUESTION_ICONS = {
    Question.LEAVE: Icon.DOOR,
    Question.POWER_OFF: Icon.POWER,
    Question.RESTART: Icon.POWER,
    Question.FORGET: Icon.WARNING,
    Question.RESET: Icon.WARNING,
}
_LINE = line_height(SMALLEST)


def draw(sheet: LcdSheet, screen: model.Interruption | model.Upkeep) -> None:
    words = sheet.words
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
            what, do = words(f"notice.{notice}.what"), words(f"notice.{notice}.do")
            parts.poster(sheet, _NOTICE_ICONS[notice], WARM, what, do)
            parts.ok_key(sheet, "ok")
        case model.StillPlayingScreen(seconds):
            parts.poster(
                sheet, Icon.CLOCK, GOLD, words("idle.question"), words("idle.closing", seconds=seconds)
            )
            parts.ok_key(sheet, "yes")
        case model.GoodbyeScreen():
            parts.poster(sheet, Icon.POWER, SOFT, words("goodbye.title"), words("goodbye.wait"))
        case model.PairMeScreen(setback):
            body = words(f"setback.{setback}" if setback else "pairing.how")
            parts.poster(sheet, Icon.BLUETOOTH, COOL, words("pairing.title"), body)
            parts.ok_key(sheet, "practise")
            parts.off_key(sheet)
        case _:
            assert_never(screen)


def _confirm(sheet: LcdSheet, screen: model.ConfirmScreen) -> None:
    key = f"question.{screen.question}"
    parts.poster(
        sheet, _QUESTION_ICONS[screen.question], WARM, sheet.words(f"{key}.what"), sheet.words(f"{key}.why")
    )
    if screen.erases:
        parts.top_key(sheet, "back")
        parts.bottom_key(sheet, "yes", Icon.TICK)
    else:
        parts.top_key(sheet, "yes", Icon.TICK)
    parts.ok_key(sheet, "no")


def _hub_lost(sheet: LcdSheet, screen: model.HubLostScreen) -> None:
    words = sheet.words
    if screen.code is None:
        heading = words("hub.lost" if screen.in_game else "hub.looking")
        parts.poster(sheet, Icon.WIFI, COOL, heading, words("hub.kept" if screen.in_game else "hub.wait"))
    else:
        _fault_heading(sheet, screen.code)
        sheet.text(words(f"fault.{screen.code}.do"), Box(8, 78, 224, 76))
        if screen.in_game:
            sheet.text(words("hub.kept"), Box(8, 160, 224, 76), SOFT)
    if not screen.in_game:
        parts.ok_key(sheet, "practise")
        parts.off_key(sheet)


def _loading(sheet: LcdSheet, screen: model.LoadingScreen) -> None:
    sheet.icon(Icon.BOARD, (120, 66), 84, GOLD)
    heading = sheet.words("loading.opening" if screen.percent is None else "loading.fetching")
    sheet.text(heading, Box(6, 118, 228, 36), size=26)
    if screen.percent is not None:
        sheet.panel(Box(20, 164, 200, 20), KEY, 10)
        sheet.panel(Box(20, 164, 20 + 180 * screen.percent // 100, 20), GOLD, 10)
        sheet.text(sheet.words("loading.percent", percent=screen.percent), Box(6, 190, 228, 30))


def _fault(sheet: LcdSheet, screen: model.FaultScreen) -> None:
    _fault_heading(sheet, screen.code)
    advice = sheet.words(f"fault.{screen.code}.do")
    bottom = parts.FOOT_Y if screen.dismissible or screen.can_switch_off else 240
    height = _LINE * len(wrap(advice, SMALLEST, 224)) if screen.detail else bottom - 90
    sheet.text(advice, Box(8, 66, 224, height), size=SMALLEST if screen.detail else 26)
    if screen.detail:
        _detail(sheet, screen, Box(2, 68 + height, 224, bottom - 68 - height))
    if screen.dismissible:
        parts.ok_key(sheet, "ok")
    if screen.can_switch_off:
        parts.off_key(sheet)


def _fault_heading(sheet: LcdSheet, code: str) -> None:
    sheet.fill(Box(0, 0, 240, 64), WARM)
    sheet.icon(Icon.WARNING, (92, 17), 26, NIGHT)
    sheet.text(code, Box(110, 1, 60, 32), NIGHT, 28, Align.LEFT)
    sheet.text(sheet.words(f"fault.{code}.what"), Box(4, 31, 232, 32), NIGHT, 26)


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
    sheet.text(sheet.words("identify.title"), Box(6, 6, 228, 40), ink, 32)
    sheet.icon(parts.SHAPES[screen.colour], (120, 114), 110, ink)
    sheet.name(screen.name, Box(6, 184, 228, 46), ink, 40, Align.CENTRE)
    sheet.say("said.unit", name=screen.name)


def _pair_code(sheet: LcdSheet, screen: model.PairCodeScreen) -> None:
    half = len(screen.code) // 2
    sheet.panel(Box(10, 48, 220, 76), WHITE, 12)
    sheet.text(f"{screen.code[:half]} {screen.code[half:]}", Box(14, 48, 212, 76), NIGHT, 56)
    sheet.text(
        sheet.words("pairing.confirm" if screen.confirmed else "pairing.same"), Box(8, 130, 224, 72), size=26
    )
    if not screen.confirmed:
        parts.top_key(sheet, "no", Icon.CROSS, enabled=not screen.busy)
        parts.ok_key(sheet, "yes", enabled=not screen.busy)
