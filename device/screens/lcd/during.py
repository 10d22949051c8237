"""The layouts of a game, apart from the viewfinder: the offer, waiting, a find, sudden death, the result."""

from collections.abc import Sequence
from typing import assert_never

from device.screens import model, ways
from device.screens.lcd import parts, scores, viewfinder
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, line_height, shorten, width_of, wrap
from device.screens.lcd.palette import GOLD, GREEN, NIGHT, PANEL, SOFT, WHITE, Rgb
from device.screens.lcd.sheet import WHOLE, Align, Box, LcdSheet
from device.screens.texts import DIFFICULTIES
from formats.messages import Choice, GoOn
from formats.phrase import on_key, phrase, plural, short

_LARGE = Box(58, 44, 124, 124)
_SMALL_PX = 46
_TOLD = Box(6, 109, 228, 96)
_TOLD_LINES = 4


def draw(sheet: LcdSheet, screen: model.InGame) -> None:
    match screen:
        case model.OfferScreen():
            _offer(sheet, screen)
        case model.WaitingScreen():
            _waiting(sheet, screen)
        case model.FoundScreen():
            _found(sheet, screen)
        case model.SuddenDeathScreen():
            _sudden_death(sheet, screen)
        case model.WatchingScreen():
            _watching(sheet, screen)
        case model.ResultScreen():
            _result(sheet, screen)
        case model.PausedScreen():
            _paused(sheet, screen)
        case model.FarewellScreen():
            _farewell(sheet, screen)
        case model.ReadingScreen():
            _reading(sheet, screen)
        case model.SearchScreen():
            viewfinder.search(sheet, screen)
        case _:
            assert_never(screen)


def _offer(sheet: LcdSheet, screen: model.OfferScreen) -> None:
    _offer_heading(sheet, screen)
    scored = not screen.is_team
    choices, selected = screen.choices, screen.selected
    sheet.panel(_LARGE.grown(3), GOLD, 11)
    sheet.picture(choices[selected].target, _LARGE)
    _worth(sheet, choices[selected], scored)
    if scored:
        said = plural(
            "Selected: {picture}, {difficulty}, {count} point",
            "Selected: {picture}, {difficulty}, {count} points",
            choices[selected].points,
        )
        parts.say_choice(sheet, said, choices[selected])
    else:
        parts.say_hunt(sheet, choices[selected], scored=False)
    for move, x, turn_deg in [(1, 188, 0), (-1, 6, 180)][: len(choices) - 1]:
        choice = choices[(selected + move) % len(choices)]
        middle_x = x + _SMALL_PX // 2
        sheet.icon(Icon.POINTER, (middle_x, 60), 20, WHITE, turn_deg)
        sheet.picture(choice.target, Box(x, 75, _SMALL_PX, _SMALL_PX))
        parts.stars(sheet, choice.difficulty, (middle_x, 135), 15)
        if scored:
            gain = short("+{points}", points=choice.points)
            sheet.text(gain, Box(x, 144, _SMALL_PX, 24), SOFT, silent=True)
        if move > 0:
            parts.say_choice(sheet, phrase("To the right: {picture}, {difficulty}"), choice)
        else:
            parts.say_choice(sheet, phrase("To the left: {picture}, {difficulty}"), choice)
    parts.ok_key(sheet, on_key("Choose"), enabled=not screen.busy)
    if screen.can_exit:
        parts.bottom_key(sheet, on_key("Exit"))
    elif screen.to_read:
        parts.bottom_key(sheet, on_key("Read"))


def _offer_heading(sheet: LcdSheet, screen: model.OfferScreen) -> None:
    right = 240 if screen.hints is None else parts.bulb_key(sheet, screen.hints)
    if screen.auto_pick_in_s is not None:
        parts.title(sheet, short("Pick a picture"), parts.countdown(sheet, screen.auto_pick_in_s))
    elif screen.clock_s is not None or any(seat.score for seat in screen.seats):
        sheet.say(short("Pick a picture"))
        scores.bar(sheet, screen, right)
    else:
        parts.title(sheet, short("Pick a picture"), right)


def _worth(sheet: LcdSheet, choice: Choice, scored: bool) -> None:
    """Stars, the word and the points in one centred line, under the picture."""
    text = sheet.language(DIFFICULTIES[choice.difficulty])
    if scored:
        text += " " + sheet.language(short("+{points}", points=choice.points))
    stars_px = 24 * parts.STARS[choice.difficulty]
    text_px = min(width_of(text, 28), 226 - stars_px)
    left = (240 - stars_px - 6 - text_px) // 2
    parts.stars(sheet, choice.difficulty, (left + stars_px // 2, 189), 24)
    sheet.text(text, Box(left + stars_px + 6, 173, text_px, 34), size=28, silent=True)


def _waiting(sheet: LcdSheet, screen: model.WaitingScreen) -> None:
    parts.title(sheet, short("Get ready!"), parts.countdown(sheet, screen.auto_pick_in_s))
    sheet.picture(screen.choice.target, Box(62, 38, 116, 116))
    parts.say_hunt(sheet, screen.choice, scored=not screen.is_team)
    sheet.text(short("Others are choosing…"), Box(4, 160, 232, 28), SOFT)
    left = 122 - 29 * len(screen.seats)
    for number, seat in enumerate(screen.seats):
        chip = Box(left + 58 * number, 194, 54, 40)
        sheet.panel(chip, PANEL)
        parts.badge(sheet, seat.colour, (chip.x + 15, chip.middle[1]), 20)
        sign, colour = (Icon.TICK, GREEN) if seat.ready else (Icon.CLOCK, SOFT)
        sheet.icon(sign, (chip.x + 39, chip.middle[1]), 20, colour)
        said = phrase("{name} has chosen") if seat.ready else phrase("{name} is choosing")
        sheet.say(said.given(name=parts.called(seat, screen.me)))


def _found(sheet: LcdSheet, screen: model.FoundScreen) -> None:
    sheet.fill(WHOLE, GREEN)
    sheet.icon(Icon.TICK, (34, 27), 36, NIGHT)
    sheet.text(short("Found it!"), Box(58, 4, 176, 44), NIGHT, 38, Align.LEFT)
    label, me = sheet.label_of(screen.choice.target), screen.me if screen.points or screen.is_team else None
    if label.caption:
        picture, gain, finds = Box(12, 54, 80, 80), Box(104, 50, 128, 56), (168, 122)
    else:
        picture = Box(60, 54, 120, 120) if me else Box(36, 58, 168, 168)
        gain, finds = Box(8, 180, 92, 58), (164, 209)
    sheet.panel(picture.grown(3), NIGHT, 11)
    sheet.picture(screen.choice.target, picture)
    sheet.say(label.name)
    if screen.is_team:
        scores.clock(sheet, screen, gain, 36, NIGHT)
        scores.team_finds(sheet, screen, finds, 24, NIGHT)
    elif me:
        sheet.text(short("+{points}", points=screen.points), gain, NIGHT, 50 if label.caption else 52)
        parts.finds(sheet, me.finds, screen.rules.finds_to_end, finds, 24, NIGHT)
        if screen.rules.finds_to_end is None:
            place = short("{number}/{of}", number=me.rank, of=len(screen.seats))
            sheet.text(place, Box(finds[0] - 34, finds[1] - 16, 90, 32), NIGHT, 28, silent=True)
            sheet.icon(Icon.TROPHY, (finds[0] - 52, finds[1]), 24, NIGHT)
            sheet.say(ways.place(me.rank, len(screen.seats)))
        parts.say_score(sheet, me, me)
    if label.caption:
        lines = wrap(label.caption, SMALLEST, _TOLD.width)
        _tell(sheet, [*lines[: _TOLD_LINES - 1], " ".join(lines[_TOLD_LINES - 1 :])], _TOLD.y + 32, NIGHT)
        sheet.sentences.append(label.caption)


def _reading(sheet: LcdSheet, screen: model.ReadingScreen) -> None:
    label = sheet.label_of(screen.target)
    lines = [*wrap(label.caption, SMALLEST, _TOLD.width), *wrap(label.credit, SMALLEST, _TOLD.width)]
    pages = [lines[first : first + _TOLD_LINES] for first in range(0, len(lines), _TOLD_LINES)] or [[]]
    right = parts.top_key(sheet, on_key("More")) if len(pages) > 1 else 240
    if screen.finder is not None:
        parts.badge(sheet, screen.finder.colour, (17, 16))
        sheet.name(screen.finder.name, Box(34, 0, right - 38, parts.BAR))
        sheet.say(phrase("Found by {name}", name=screen.finder.name))
    if lines:
        sheet.picture(screen.target, Box(6, 36, 68, 68))
        sheet.name(label.name, Box(82, 36, 152, 68), GOLD, 26)
    else:
        sheet.picture(screen.target, Box(54, 38, 132, 132))
        sheet.name(label.name, Box(6, 172, 228, 34), GOLD, 26, Align.CENTRE)
    _tell(sheet, pages[screen.page % len(pages)], _TOLD.y, WHITE)
    sheet.sentences += filter(None, [label.name, label.caption, label.credit])
    parts.ok_key(sheet, on_key("Next") if screen.number < screen.of else on_key("OK"))
    if screen.number < screen.of:
        parts.bottom_key(sheet, on_key("Back"))


def _tell(sheet: LcdSheet, lines: Sequence[str], top: int, colour: Rgb) -> None:
    pitch = line_height(SMALLEST)
    for number, line in enumerate(filter(None, lines)):
        sheet.name(line, _TOLD._replace(y=top + number * pitch, height=pitch), colour)


def _sudden_death(sheet: LcdSheet, screen: model.SuddenDeathScreen) -> None:
    parts.title(sheet, short("Sudden death"), icon=Icon.FLASH, colour=GOLD)
    sheet.picture(screen.choice.target, Box(52, 40, 136, 136))
    sheet.text(short("A tie! The first to find their picture wins."), Box(6, 182, 228, 54))
    parts.say_hunt(sheet, screen.choice, scored=False)


def _watching(sheet: LcdSheet, screen: model.WatchingScreen) -> None:
    parts.title(sheet, short("Sudden death"), icon=Icon.FLASH, colour=GOLD)
    sheet.text(short("A tie at the top! Watch who finds one first."), Box(6, 36, 228, 56))
    for number, seat in enumerate(screen.contenders):
        row = Box(6, 100 + 35 * number, 228, 32)
        parts.seat_row(sheet, seat, None, row, row.right - 44)
        sheet.text(
            str(seat.score), Box(row.right - 44, row.y, 36, 32), size=26, align=Align.RIGHT, silent=True
        )
        parts.say_score(sheet, seat, None)


def _paused(sheet: LcdSheet, screen: model.PausedScreen) -> None:
    scores.bar(sheet, screen, 240)
    parts.poster(sheet, Icon.PAUSE, GOLD, *ways.PAUSED)


def _farewell(sheet: LcdSheet, screen: model.FarewellScreen) -> None:
    heading, why = ways.PARTINGS[screen.why]
    if not screen.seats:
        parts.poster(sheet, Icon.DOOR, GOLD, heading, why)
    else:
        parts.title(sheet, heading, icon=Icon.DOOR, colour=GOLD)
        sheet.text(why, Box(4, 32, 232, 50), SOFT)
        if screen.is_team:
            scores.clock(sheet, screen, Box(6, 92, 228, 60), 52)
            scores.team_finds(sheet, screen, (120, 176), 26)
        else:
            scores.ranking(sheet, screen, 85, 31)
    parts.ok_key(sheet, on_key("OK"), enabled=not screen.busy)


def _result(sheet: LcdSheet, screen: model.ResultScreen) -> None:
    _headline(sheet, screen, parts.finds_key(sheet) if screen.finds else 240)
    me, second = screen.me, screen.reason
    if second is None and screen.round is not None and me:
        second = ways.place(me.rank, len(screen.seats))
    if second is not None:
        sheet.text(second, Box(4, 35, 232, 26), SOFT)
    top, pitch = (42, 41) if second is None else (62, 36)
    if screen.is_team:
        _team_result(sheet, screen, top)
    else:
        if screen.winner is not None and len(screen.seats) <= 2:  # There is room to make more of it.
            parts.badge(sheet, screen.winner.colour, (82, top + 34), 52)
            sheet.icon(Icon.TROPHY, (152, top + 34), 62, GOLD)
            top += 2 * pitch
        scores.ranking(sheet, screen, top, pitch, screen.winners)
    if screen.entries:
        parts.ok_key(
            sheet, on_key("Go") if screen.can_go_on else on_key("Play again"), enabled=not screen.busy
        )
    elif me and me.total is not None:
        sheet.text(ways.total(me.total), Box(6, parts.FOOT_Y, 140, parts.BAR), GOLD, 24, Align.LEFT)
    parts.bottom_key(sheet, on_key("Done"), enabled=not screen.busy)


def _team_result(sheet: LcdSheet, screen: model.ResultScreen, top: int) -> None:
    scores.clock(sheet, screen, Box(6, top - 4, 228, 58), 52)
    if not screen.can_go_on:
        scores.team_finds(sheet, screen, (120, top + 74), 24)
        for number, seat in enumerate(screen.in_sight):
            parts.badge(sheet, seat.colour, (140 - 20 * len(screen.in_sight) + 40 * number, top + 118), 30)
        return
    for number, entry in enumerate(screen.entries):
        row, selected = Box(24, 104 + 51 * number, 208, 47), number == screen.selected
        label = ways.WHOLE_BOARD if isinstance(entry, GoOn) else on_key("Play again")
        ink = parts.list_row(sheet, row, selected=selected)
        sheet.text(label, row.grown(-4), ink, 26, silent=True)
        parts.say_entry(sheet, label, selected=selected)


def _headline(sheet: LcdSheet, screen: model.ResultScreen, right: int) -> None:
    said, head = screen.headline, Box(4, 0, right - 8, 36)
    sheet.say(said)
    if (winner := screen.winner) and winner != screen.me and not screen.is_team:
        room = head.width - 4 - width_of(sheet.language(said.given(name="")))
        said = said.given(name=shorten(winner.name, SMALLEST, room))
    sheet.text(said, head, GOLD if screen.winners else WHITE, 32, silent=True)
