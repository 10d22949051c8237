"""The layouts of a game, apart from the viewfinder: the offer, waiting, a find, sudden death, the result."""

from collections.abc import Sequence
from typing import assert_never

from device.screens import model
from device.screens.lcd import parts, viewfinder
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, line_height, shorten, width_of, wrap
from device.screens.lcd.palette import GOLD, GREEN, NIGHT, PANEL, SOFT, WHITE, Rgb
from device.screens.lcd.sheet import WHOLE, Align, Box, LcdSheet
from device.screens.texts import DIFFICULTIES
from formats.messages import Choice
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
        case model.ReadingScreen():
            _reading(sheet, screen)
        case model.SearchScreen():
            viewfinder.search(sheet, screen)
        case _:
            assert_never(screen)


def _offer(sheet: LcdSheet, screen: model.OfferScreen) -> None:
    _offer_heading(sheet, screen)
    scored = screen.hints is None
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
    """Once there are scores, they are what a choice hangs on: an easy fourth find can lose the game."""
    if screen.hints is not None:
        parts.title(sheet, short("Practice"), parts.hints_key(sheet, screen.hints))
    elif any(seat.finds for seat in screen.seats):
        sheet.say(short("Pick a picture"))
        for place, seat in enumerate(screen.seats):
            chip = Box(122 - 29 * len(screen.seats) + 58 * place, 0, 54, 38)
            parts.score(sheet, seat, screen.me, chip)
            parts.say_score(sheet, seat, screen.me)
    else:
        right = 240 if screen.auto_pick_in_s is None else parts.countdown(sheet, screen.auto_pick_in_s)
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
    parts.say_hunt(sheet, screen.choice, scored=True)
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
    label, me = sheet.label_of(screen.choice.target), screen.me if screen.points else None
    if label.caption:
        picture, gain, finds = Box(12, 54, 80, 80), Box(104, 50, 128, 56), (168, 122)
    else:
        picture = Box(60, 54, 120, 120) if me else Box(36, 58, 168, 168)
        gain, finds = Box(8, 180, 92, 58), (164, 209)
    sheet.panel(picture.grown(3), NIGHT, 11)
    sheet.picture(screen.choice.target, picture)
    sheet.say(label.name)
    if me:
        sheet.text(short("+{points}", points=screen.points), gain, NIGHT, 50 if label.caption else 52)
        parts.finds(sheet, me.finds, finds, 24, NIGHT)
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


def _result(sheet: LcdSheet, screen: model.ResultScreen) -> None:
    _verdict_of_game(sheet, screen, parts.finds_key(sheet) if screen.finds else 240)
    top, pitch = (62, 36) if screen.sudden_death else (42, 41)
    if screen.winner is not None and len(screen.seats) <= 2:  # There is room to make more of it.
        parts.badge(sheet, screen.winner.colour, (82, top + 34), 52)
        sheet.icon(Icon.TROPHY, (152, top + 34), 62, GOLD)
        top += 2 * pitch
    for number, seat in enumerate(screen.seats):
        row = Box(6, top + pitch * number, 226, pitch - 3)
        won = screen.winner is not None and seat.unit == screen.winner.unit
        parts.seat_row(sheet, seat, screen.me, row, row.right - (68 if won else 42))
        if won:
            sheet.icon(Icon.TROPHY, (row.right - 54, row.middle[1]), 24, GOLD)
        score = Box(row.right - 40, row.y, 32, row.height)
        sheet.text(str(seat.score), score, GOLD if won else WHITE, 28, Align.RIGHT, silent=True)
        parts.say_score(sheet, seat, screen.me)
    if screen.winner is not None and len(screen.seats) == 1:
        sheet.text(short("The others have left."), Box(4, top + pitch, 230, pitch - 3), SOFT)
    parts.ok_key(sheet, on_key("Play again"), enabled=not screen.busy)
    parts.bottom_key(sheet, on_key("Done"), enabled=not screen.busy)


def _verdict_of_game(sheet: LcdSheet, screen: model.ResultScreen, right: int) -> None:
    winner, head = screen.winner, Box(4, 0, right - 8, 38)
    if winner is None:
        sheet.text(short("Not finished"), head, size=30)
    elif screen.me is not None and winner.unit == screen.me.unit:
        sheet.text(short("You win!"), head, GOLD, 34)
    else:
        wins = short("{name} wins!")
        name = shorten(winner.name, SMALLEST, head.width - 4 - width_of(sheet.language(wins.given(name=""))))
        sheet.text(wins.given(name=name), head, GOLD, 32, silent=True)
        sheet.say(wins.given(name=winner.name))
    if screen.sudden_death:
        sheet.text(short("in sudden death"), Box(4, 34, 232, 26), SOFT)
