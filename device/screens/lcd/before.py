"""The layouts before a game: rooms, how to play, and the lobby."""

from typing import assert_never

from device.screens import model
from device.screens.intents import Do
from device.screens.lcd import parts
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import width_of
from device.screens.lcd.palette import GOLD, GREEN, KEY, NIGHT, PANEL, RED, SOFT, WARM, WHITE
from device.screens.lcd.sheet import Align, Box, LcdSheet
from device.screens.model import JOINING_STEPS, LOW_BATTERY_PERCENT, Lesson
from device.screens.texts import worth
from formats.game import FINDS_TO_END, MAX_PLAYERS, MIN_PLAYERS, POINTS, Difficulty
from formats.messages import OpenRoom, Seat
from formats.phrase import Text, on_key, phrase, plural, short

_ROOMS_IN_SIGHT = 3
_ENTRIES = {
    Do.PLAY: (Icon.POINTER, short("Play")),
    Do.NEW_ROOM: (Icon.PLUS, short("New room")),
    Do.PRACTICE: (Icon.CAMERA, short("Practice")),
    Do.MUTE: (Icon.SOUND, short("Sound on")),
    Do.UNMUTE: (Icon.MUTED, short("Sound off")),
}


def draw(sheet: LcdSheet, screen: model.BeforeGame) -> None:
    match screen:
        case model.RoomsScreen():
            _rooms(sheet, screen)
        case model.TeachingScreen():
            _teaching(sheet, screen)
        case model.LobbyScreen():
            _lobby(sheet, screen)
        case _:
            assert_never(screen)


def _rooms(sheet: LcdSheet, screen: model.RoomsScreen) -> None:
    parts.badge(sheet, screen.colour, (17, 16), 24)
    right = 236 if screen.battery_percent is None else _battery(sheet, screen.battery_percent)
    sheet.name(screen.name, Box(35, 0, right - 35, parts.BAR), size=26)
    sheet.say(phrase("This is {name}", name=screen.name))
    for number, row, ink in parts.list_rows(sheet, len(screen.entries), screen.selected, _ROOMS_IN_SIGHT):
        entry = screen.entries[number]
        label: Text
        if isinstance(entry, OpenRoom):
            icon, label, seats = Icon.POINTER, short("Room {number}", number=entry.number), entry.seats
        elif entry is Do.LANGUAGE:
            icon, label, seats = Icon.GLOBE, sheet.language.own_name, ()
        else:
            (icon, label), seats = _ENTRIES[entry], screen.company if entry is Do.PLAY else ()
        sheet.icon(icon, (row.x + 22, row.middle[1]), 26, ink)
        right = _company(sheet, seats, row)
        sheet.text(label, Box(row.x + 42, row.y, right - row.x - 42, 53), ink, 28, Align.LEFT, silent=True)
        parts.say_entry(sheet, label, selected=number == screen.selected)
        if seats:
            sheet.say(phrase("With {names}", names=", ".join(seat.name for seat in seats)))
    parts.scroll_bar(sheet, len(screen.entries), screen.selected, _ROOMS_IN_SIGHT)
    is_setting = screen.entries[screen.selected] in (Do.LANGUAGE, Do.MUTE, Do.UNMUTE)
    parts.ok_key(sheet, on_key("Change") if is_setting else on_key("Go"), enabled=not screen.busy)
    parts.off_key(sheet)


def _battery(sheet: LcdSheet, percent: int) -> int:
    colour = WARM if percent <= LOW_BATTERY_PERCENT else SOFT
    text = sheet.language(short("{percent}%", percent=percent))
    left = 236 - width_of(text)
    sheet.text(text, Box(left, 0, 236 - left, parts.BAR), colour, silent=True)
    sheet.panel(Box(left - 16, 8, 12, 18), colour, 2, outline=2)
    sheet.fill(Box(left - 13, 6, 6, 2), colour)
    if level := round(14 * percent / 100):
        sheet.fill(Box(left - 14, 24 - level, 8, level), colour)
    sheet.say(phrase("Battery {percent}%", percent=percent))
    return left - 20


def _company(sheet: LcdSheet, seats: tuple[Seat, ...], row: Box) -> int:
    """Badges two by two at the row's right end. Returns where they begin."""
    if not seats:
        return row.right - 4
    tray = Box(row.right - 49, row.y + 4, 45, 45)
    sheet.panel(tray, NIGHT, 6)
    for number, seat in enumerate(seats):
        parts.badge(sheet, seat.colour, (tray.x + 12 + number % 2 * 20, tray.y + 12 + number // 2 * 20), 17)
    return tray.x - 2


def _teaching(sheet: LcdSheet, screen: model.TeachingScreen) -> None:
    match screen.lesson:
        case Lesson.FRAGMENTS:
            _fragments(sheet, screen)
        case Lesson.GOAL:
            _goal(sheet)
        case Lesson.KEYS:
            _keys(sheet)
        case Lesson.HANDS_OFF:
            sheet.icon(Icon.BOARD, (172, 66), 96, SOFT)
            sheet.icon(Icon.HAND, (62, 70), 66)
            sheet.icon(Icon.FORBIDDEN, (62, 70), 108, RED)
            sheet.text(short("Hands off the board!"), Box(8, 132, 224, 72), size=30)
        case _:
            assert_never(screen.lesson)
    parts.ok_key(sheet, on_key("Next"))
    parts.bottom_key(sheet, on_key("Skip"))


def _fragments(sheet: LcdSheet, screen: model.TeachingScreen) -> None:
    joined = screen.joined / JOINING_STEPS
    if screen.target is not None:
        sheet.picture(screen.target, Box(48, 6, 144, 144), 1 - joined)
    whole = screen.joined == JOINING_STEPS
    # The camera walks round to the spot as the fragments close up.
    sheet.icon(Icon.CAMERA, (23, 132 - round(54 * joined)), 36, GOLD if whole else SOFT)
    if whole:
        sheet.icon(Icon.TICK, (214, 78), 34, GREEN)
    sheet.text(short("Move until it joins up,\nthen take a photo!"), Box(6, 152, 228, 54))


def _goal(sheet: LcdSheet) -> None:
    parts.finds(sheet, FINDS_TO_END, (120, 22), 24)
    # Translators: one line of a unit's small display.
    sheet.text(
        plural("{count} find ends the game.", "{count} finds end the game.", FINDS_TO_END),
        Box(4, 38, 232, 30),
    )
    for place, difficulty in enumerate(Difficulty):
        card = Box(6 + 77 * place, 80, 72, 68)
        sheet.panel(card, PANEL)
        parts.stars(sheet, difficulty, (card.middle[0], card.y + 18), 21)
        gain = short("+{points}", points=POINTS[difficulty])
        sheet.text(gain, Box(card.x, card.y + 30, card.width, 36), size=30, silent=True)
        sheet.say(worth(difficulty, POINTS[difficulty]))
    sheet.icon(Icon.TROPHY, (24, 177), 32, GOLD)
    sheet.text(short("Most points wins!"), Box(44, 152, 192, 52), GOLD, 24)


def _keys(sheet: LcdSheet) -> None:
    """Each line stands beside the key that it explains."""
    rows = (
        ("top", short("Stuck? Swap\nyour picture"), 0, Icon.CROSS, RED, WHITE),
        ("ok", short("Take a photo.\nAlso the OK key"), 68, Icon.CAMERA, GOLD, NIGHT),
        ("bottom", short("Big picture.\nHold to leave"), 136, Icon.LENS, KEY, WHITE),
    )
    for key, use, y, icon, tab, ink in rows:
        sheet.panel(Box(4, y + 2, 246, 64), PANEL, 10)
        sheet.panel(Box(184, y + 2, 66, 64), tab, 10)
        sheet.icon(icon, (205, y + 34), 28, ink)
        sheet.icon(Icon.POINTER, (231, y + 34), 14, ink)
        sheet.text(use, Box(12, y + 2, 168, 64), align=Align.LEFT, silent=True)
        sheet.say(parts.KEYS[key].given(label=use))


def _lobby(sheet: LcdSheet, screen: model.LobbyScreen) -> None:
    right = parts.hints_key(sheet, screen.me.hints) if screen.hints_allowed else 240
    sheet.sentences.insert(0, heading := sheet.language(short("Room {number}", number=screen.number)))
    sheet.text(heading, Box(6, 0, right - 10, parts.BAR), size=26, align=Align.LEFT, silent=True)
    rows = [Box(6, 37 + 42 * number, 226, 39) for number in range(MAX_PLAYERS)]
    for seat, row in zip(screen.seats, rows, strict=False):
        _lobby_row(sheet, seat, screen.me, row)
    if len(screen.seats) < MIN_PLAYERS:
        sheet.text(short("Waiting for a friend to press Play…"), Box(12, 84, 216, 116), SOFT)
    if not screen.me.ready:
        parts.ok_key(sheet, on_key("I’m ready"), enabled=not screen.busy)
    else:
        parts.ok_key(
            sheet,
            on_key("Start!") if screen.can_start else on_key("Waiting…"),
            enabled=screen.can_start and not screen.busy,
        )
    parts.bottom_key(sheet, on_key("Undo") if screen.me.ready else on_key("Help"))


def _lobby_row(sheet: LcdSheet, seat: Seat, me: Seat, row: Box) -> None:
    parts.seat_row(sheet, seat, me, row, row.right - (60 if seat.hints else 38))
    box = (row.right - 21, row.middle[1])
    if seat.ready:
        sheet.panel(Box(box[0] - 13, box[1] - 13, 26, 26), GREEN, 5)
        sheet.icon(Icon.TICK, box, 20, NIGHT)
    else:
        sheet.icon(Icon.BOX, box, 27, SOFT)
    said = phrase("{name} is ready") if seat.ready else phrase("{name} is not ready")
    sheet.say(said.given(name=parts.called(seat, me)))
    if seat.hints:
        sheet.icon(Icon.BULB, (row.right - 48, row.middle[1]), 22, GOLD)
        sheet.say(phrase("{name} has hints", name=seat.name))
