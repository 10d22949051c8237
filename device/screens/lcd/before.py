"""The layouts before a game: rooms, options, how to play, and the lobby."""

from typing import assert_never

from device.screens import model, ways
from device.screens.intents import Do
from device.screens.lcd import parts
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, shorten, width_of
from device.screens.lcd.palette import GOLD, GREEN, KEY, NIGHT, PANEL, RED, SOFT, WARM, WHITE, Rgb
from device.screens.lcd.sheet import Align, Box, LcdSheet
from device.screens.model import JOINING_STEPS, LOW_BATTERY_PERCENT, Lesson
from device.screens.texts import worth
from formats.game import Difficulty, Mode, Ruleset
from formats.messages import OpenRoom, OpenRound, Seat
from formats.phrase import Text, on_key, phrase, short

_ROOMS_IN_SIGHT = 3
_ENTRIES = {
    Do.PLAY: (Icon.POINTER, short("Play")),
    Do.NEW_ROOM: (Icon.PLUS, short("New room")),
    Do.ALONE: (Icon.CAMERA, ways.ALONE),
    Do.HELP: (Icon.BULB, short("How to play")),
    Do.MUTE: (Icon.SOUND, short("Sound on")),
    Do.UNMUTE: (Icon.MUTED, short("Sound off")),
}


def draw(sheet: LcdSheet, screen: model.BeforeGame) -> None:
    match screen:
        case model.RoomsScreen(joined=int(joined)):
            _resting(sheet, joined)
        case model.OptionsScreen():
            parts.title(sheet, short("Options"))
            _list(sheet, screen)
            parts.bottom_key(sheet, on_key("Back"))
        case model.SeatedScreen():
            _seated(sheet, screen)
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
    _list(sheet, screen)
    parts.off_key(sheet)


def _resting(sheet: LcdSheet, joined: int) -> None:
    sheet.picture(None, Box(45, 4, 150, 150), 1 - joined / JOINING_STEPS)
    sheet.text(short("It depends where you stand"), Box(6, 156, 228, 50), GOLD)
    parts.ok_key(sheet, on_key("Play"))


def _list(sheet: LcdSheet, screen: model.RoomsScreen | model.OptionsScreen) -> None:
    settings = screen.options.settings()
    for number, row, ink in parts.list_rows(sheet, len(screen.entries), screen.selected, _ROOMS_IN_SIGHT):
        entry, selected = screen.entries[number], number == screen.selected
        if isinstance(entry, Do) and entry in settings:
            parts.say_entry(sheet, _setting(sheet, entry, screen.options, row, ink), selected=selected)
            continue
        icon, label, seats = _entry(sheet, entry, screen)
        sheet.icon(icon, (row.x + 22, row.middle[1]), 26, ink)
        right = _company(sheet, seats, row)
        sheet.text(label, Box(row.x + 42, row.y, right - row.x - 42, 53), ink, 28, Align.LEFT, silent=True)
        parts.say_entry(sheet, label, selected=selected)
        if seats:
            sheet.say(phrase("With {names}", names=", ".join(seat.name for seat in seats)))
    parts.scroll_bar(sheet, len(screen.entries), screen.selected, _ROOMS_IN_SIGHT)
    is_setting = screen.entries[screen.selected] in (*settings, Do.LANGUAGE, Do.MUTE, Do.UNMUTE)
    parts.ok_key(sheet, on_key("Change") if is_setting else on_key("Go"), enabled=not screen.busy)


def _entry(
    sheet: LcdSheet, entry: Do | OpenRoom, screen: model.RoomsScreen | model.OptionsScreen
) -> tuple[Icon, Text, tuple[Seat, ...]]:
    match entry, screen:
        case OpenRoom(number=number, seats=seats), _:
            return Icon.POINTER, short("Room {number}", number=number), seats
        case Do.LANGUAGE, _:
            return Icon.GLOBE, sheet.language.own_name, ()
        case Do.PLAY, model.RoomsScreen(round=OpenRound(round=number)):
            return Icon.POINTER, ways.round_name(number), ()
        case Do.PLAY, model.RoomsScreen(company=company):
            return *_ENTRIES[Do.PLAY], company
    assert isinstance(entry, Do)
    return *_ENTRIES[entry], ()


def _setting(sheet: LcdSheet, entry: Do, options: model.PlayerOptions, row: Box, ink: Rgb) -> Text:
    """Its name over its value. Returns both in words."""
    value: Text
    if entry is Do.LEVEL:
        icon, value = parts.LEVEL_SIGNS.get(options.level, (Icon.STAR,))[0], ways.LEVELS[options.level]
    elif entry is Do.BOARD:
        icon, value = Icon.BOARD, options.board or ""
    else:
        icon, value = Icon.TROPHY, ways.MODES[options.mode or Mode.RACE]
    sheet.icon(icon, (row.x + 22, row.middle[1]), 26, ink)
    line = Box(row.x + 42, row.y + 2, row.width - 46, 24)
    sheet.text(ways.SETTINGS[entry], line, KEY if ink == NIGHT else SOFT, align=Align.LEFT, silent=True)
    _board_name(sheet, sheet.language(value), line._replace(y=line.bottom), ink, Align.LEFT)
    return phrase("{name}: {value}", name=ways.SETTINGS[entry], value=value)


def _board_name(sheet: LcdSheet, name: str, box: Box, ink: Rgb, align: Align) -> None:
    """Boards of one set differ only in their last word, so it is the rest that is shortened."""
    start, _, last = name.rpartition(" ")
    if start and (room := box.width - width_of(f" {last}")) > box.width // 3:
        name = f"{shorten(start, SMALLEST, room)} {last}"
    sheet.name(name, box, ink, align=align)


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
            _goal(sheet, screen.rules)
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


def _goal(sheet: LcdSheet, rules: Ruleset) -> None:
    end, win = ways.goal(rules)
    parts.finds(sheet, rules.finds_to_end or 0, rules.finds_to_end, (120, 22), 24)
    if rules.finds_to_end is None:
        sheet.text(end, Box(4, 10, 232, 58))
    else:
        sheet.text(end, Box(4, 38, 232, 30))
    if rules.mode is Mode.TOGETHER:
        sheet.icon(Icon.CLOCK, (120, 114), 66)
    for place, difficulty in enumerate(() if rules.mode is Mode.TOGETHER else Difficulty):
        card = Box(6 + 77 * place, 80, 72, 68)
        sheet.panel(card, PANEL)
        parts.stars(sheet, difficulty, (card.middle[0], card.y + 18), 21)
        gain = short("+{points}", points=rules.points.of(difficulty))
        sheet.text(gain, Box(card.x, card.y + 30, card.width, 36), size=30, silent=True)
        sheet.say(worth(difficulty, rules.points.of(difficulty)))
    sheet.icon(Icon.TROPHY, (24, 177), 32, GOLD)
    sheet.text(win, Box(44, 152, 192, 52), GOLD, 24)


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
    if is_alone := len(screen.seats) == 1:
        right = parts.top_key(sheet, on_key("Alone"), Icon.CAMERA, enabled=not screen.busy)
    else:
        right = parts.hints_key(sheet, screen.me.hints) if screen.hints_allowed else 240
    sheet.sentences.insert(0, heading := sheet.language(short("Room {number}", number=screen.number)))
    sheet.text(heading, Box(6, 0, right - 10, parts.BAR), size=26, align=Align.LEFT, silent=True)
    sheet.text(ways.MODES[screen.rules.mode], Box(6, 32, 226, 26), GOLD, align=Align.LEFT)
    for number, seat in enumerate(screen.seats):
        _lobby_row(sheet, seat, screen.me, Box(6, 60 + 37 * number, 226, 34))
    if screen.overflow_of is not None and len(screen.seats) <= 2:
        top = 60 + 37 * len(screen.seats)
        sheet.text(ways.overflow(screen.overflow_of, screen.rules), Box(8, top, 224, 206 - top), WARM)
    elif is_alone:
        sheet.text(short("Wait for a friend, or play alone with the top key."), Box(8, 98, 224, 108), SOFT)
    if not screen.me.ready:
        parts.ok_key(sheet, on_key("I’m ready"), enabled=not screen.busy)
    else:
        parts.ok_key(
            sheet,
            on_key("Start!") if screen.can_start else on_key("Waiting…"),
            enabled=screen.can_start and not screen.busy,
        )
    parts.bottom_key(sheet, on_key("Undo") if screen.me.ready else on_key("More"))


def _seated(sheet: LcdSheet, screen: model.SeatedScreen) -> None:
    right = parts.hints_key(sheet, screen.me.hints) if screen.hints_allowed and not screen.late else 240
    parts.title(sheet, ways.round_name(screen.round), right)
    me, time = screen.me, ways.on_the_clock(screen.clock_s)
    parts.seat_row(sheet, me, me, Box(6, 38, 226, 34), 228)
    sheet.text(ways.round_size(screen.players), Box(6, 76, 134, 28), SOFT, align=Align.LEFT)
    sheet.icon(Icon.CLOCK, (160, 90), 20, SOFT)
    sheet.text(time, Box(172, 76, 60, 28), SOFT, silent=True)
    sheet.say(phrase("Time left: {time}", time=time))
    if (board := screen.options.board) is not None:
        sheet.panel(Box(6, 108, 226, 40), GOLD)
        sheet.icon(Icon.BOARD, (27, 128), 28, NIGHT)
        _board_name(sheet, board, Box(48, 108, 180, 40), NIGHT, Align.LEFT)
        sheet.say(phrase("{name}: {value}", name=ways.SETTINGS[Do.BOARD], value=board))
    top = 108 if board is None else 152
    sheet.text(ways.BEGUN if screen.late else ways.FOR_THE_HOST, Box(6, top, 228, 206 - top), size=28)
    parts.ok_key(sheet, on_key("Go") if screen.late else on_key("Help"))
    if not screen.late:
        parts.bottom_key(sheet, on_key("More"))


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
