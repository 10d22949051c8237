"""How a game stands, on the panel: a race's chips, a team's finds and time, a round's time and place."""

from device.screens import ways
from device.screens.lcd import parts
from device.screens.lcd.icons import Icon
from device.screens.lcd.palette import GOLD, SOFT, WARM, WHITE, Rgb
from device.screens.lcd.sheet import Align, Box, LcdSheet
from device.screens.model import Scored
from formats.game import Mode
from formats.messages import Seat
from formats.phrase import phrase

_LONGEST_S = 99 * 60 + 59  # That its place has room for.
_LAST_S = 30


def clock(sheet: LcdSheet, screen: Scored, box: Box, size: int = 22, colour: Rgb = WHITE) -> None:
    if screen.clock_s is None:
        return
    time = ways.on_the_clock(min(screen.clock_s, _LONGEST_S))
    sheet.text(time, box, colour if screen.is_team or screen.clock_s > _LAST_S else WARM, size, silent=True)
    sheet.say((phrase("Time: {time}") if screen.is_team else phrase("Time left: {time}")).given(time=time))


def team_finds(
    sheet: LcdSheet, screen: Scored, middle: tuple[int, int], side: int, colour: Rgb = WHITE
) -> None:
    parts.finds(sheet, screen.found, screen.rules.finds_to_end, middle, side, colour)
    sheet.say(phrase("{finds} of {of} found", finds=screen.found, of=screen.rules.finds_to_end or 0))


def column(sheet: LcdSheet, screen: Scored, me: Seat, width: int) -> None:
    """Left of the viewfinder, in a game that has a clock. It keeps below the reason for a miss."""
    sheet.icon(Icon.CLOCK, (width // 2, 91), 18, SOFT)
    clock(sheet, screen, Box(0, 100, width, 24))
    if screen.is_team:
        sheet.text(str(screen.found), Box(0, 150, width, 34), GOLD, 30, silent=True)
        team_finds(sheet, screen, (width // 2, 191), 10)
    else:
        _place(sheet, screen, me, Box(0, 131, width, 30))
        _points(sheet, me, Box(0, 168, width - 2, 36))


def bar(sheet: LcdSheet, screen: Scored, right: int) -> None:
    """Over an offer. An easy fourth find can lose a race, so the scores are what a choice hangs on."""
    if screen.rules.mode is Mode.RACE or screen.me is None:
        pitch = min(58, right // len(screen.seats))
        left = (right + 2 - pitch * len(screen.seats)) // 2
        for place, seat in enumerate(screen.seats):
            parts.score(
                sheet, seat, screen.me, Box(left + pitch * place, 0, pitch - 2, 38), screen.rules.finds_to_end
            )
            parts.say_score(sheet, seat, screen.me)
        return
    sheet.icon(Icon.CLOCK, (14, 16), 20, SOFT)
    clock(sheet, screen, Box(25, 0, 58, 32))
    if screen.is_team:
        team_finds(sheet, screen, (142, 16), 20)
    else:
        _place(sheet, screen, screen.me, Box(88, 0, 54, 32))
        _points(sheet, screen.me, Box(147, 0, 52, 32))


def ranking(sheet: LcdSheet, screen: Scored, top: int, pitch: int, winners: tuple[Seat, ...] = ()) -> None:
    """Up to four rows. A round's have their places, since some are left out."""
    is_round = screen.rules.mode is Mode.ROUND
    for number, seat in enumerate(screen.in_sight):
        row, won = Box(6, top + pitch * number, 226, pitch - 3), seat in winners
        if is_round:
            sheet.text(str(seat.rank), row._replace(x=0, width=28), GOLD if won else SOFT, silent=True)
            row = row._replace(x=30, width=202)
        has_cup = won and not is_round
        parts.seat_row(sheet, seat, screen.me, row, row.right - (72 if has_cup else 48))
        if has_cup:
            sheet.icon(Icon.TROPHY, (row.right - 58, row.middle[1]), 24, GOLD)
        score = Box(row.right - 48, row.y, 42, row.height)
        sheet.text(str(seat.score), score, GOLD if won else WHITE, 28, Align.RIGHT, silent=True)
        parts.say_score(sheet, seat, screen.me)


def _place(sheet: LcdSheet, screen: Scored, me: Seat, box: Box) -> None:
    sheet.icon(Icon.TROPHY, (box.x + 13, box.middle[1]), 20, GOLD)
    sheet.text(str(me.rank), Box(box.x + 25, box.y, 28, box.height), GOLD, silent=True)
    sheet.say(ways.place(me.rank, len(screen.seats)))


def _points(sheet: LcdSheet, me: Seat, box: Box) -> None:
    sheet.panel(box, WHITE, 7, outline=2)
    sheet.text(str(me.score), box.grown(-2), size=26, silent=True)
    parts.say_score(sheet, me, me)
