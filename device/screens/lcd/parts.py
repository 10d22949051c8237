"""What the layouts share: key labels, the title, a player's badge, stars, lists.

A key's label is a tab on the screen's edge beside that key. OK is always the bright tab with the ringed dot,
on the stick's side; a bright notch marks the middle key, which does the same.
"""

from collections.abc import Iterator

from PIL import ImageColor

from device.hardware import SCREEN_PX
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import width_of
from device.screens.lcd.palette import GOLD, GREEN, KEY, NIGHT, PANEL, SOFT, WARM, WHITE, Rgb
from device.screens.lcd.sheet import Align, Box, LcdSheet
from device.screens.texts import DIFFICULTIES
from device.screens.ways import LEVELS
from formats.game import COLOUR_HEX, Colour, Difficulty, Level
from formats.messages import Choice, Seat
from formats.phrase import Phrase, Text, on_key, phrase, plural, short

BAR = 32
BODY = Box(6, BAR + 4, SCREEN_PX - 12, SCREEN_PX - 2 * BAR - 8)
FOOT_Y = SCREEN_PX - BAR
_TAB_RADIUS = 10
_TAB_ICON = 20
_WIDEST_LABEL = 150
_MOST_DOTS = 6

SHAPES = {
    Colour.RED: Icon.DISC,
    Colour.BLUE: Icon.SQUARE,
    Colour.YELLOW: Icon.TRIANGLE,
    Colour.GREEN: Icon.DIAMOND,
    Colour.ORANGE: Icon.PLUS,
    Colour.PURPLE: Icon.MOON,
    Colour.PINK: Icon.HEART,
    Colour.WHITE: Icon.RING,
}
STARS = {Difficulty.EASY: 1, Difficulty.MEDIUM: 2, Difficulty.HARD: 3}
LEVEL_SIGNS = {Level.JUNIOR: (Icon.SPROUT, GREEN), Level.EXPERT: (Icon.CROWN, WARM)}
KEYS = {
    "ok": phrase("OK key: {label}"),
    "top": phrase("Top key: {label}"),
    "bottom": phrase("Bottom key: {label}"),
}
RGB = {colour: ImageColor.getrgb(code) for colour, code in COLOUR_HEX.items()}


def ok_key(sheet: LcdSheet, label: Phrase, *, enabled: bool = True) -> None:
    text = sheet.language(label)
    width = min(width_of(text), _WIDEST_LABEL)
    tab, ink = (GOLD, NIGHT) if enabled else (PANEL, SOFT)
    sheet.panel(Box(-_TAB_RADIUS, FOOT_Y + 1, _TAB_RADIUS + width + 40, BAR - 1), tab, _TAB_RADIUS)
    sheet.icon(Icon.OK, (16, FOOT_Y + 17), _TAB_ICON, ink)
    sheet.text(text, Box(31, FOOT_Y, width, BAR), ink, silent=True)
    if enabled:
        sheet.panel(Box(SCREEN_PX - 4, 106, 12, 28), GOLD, 4)
        sheet.key_labels["ok"] = label


def top_key(
    sheet: LcdSheet, label: Phrase, icon: Icon | None = None, *, enabled: bool = True, tab: Rgb = KEY
) -> int:
    """Returns where its tab begins, which is where the title must end."""
    if enabled:
        sheet.key_labels["top"] = label
    return _right_tab(sheet, sheet.language(label), icon, (SCREEN_PX, 0), tab if enabled else PANEL)


def bottom_key(
    sheet: LcdSheet, label: Phrase, icon: Icon | None = None, *, enabled: bool = True, inset: int = 0
) -> None:
    """`inset` leaves room on the tab, right of the word."""
    if enabled:
        sheet.key_labels["bottom"] = label
    _right_tab(sheet, sheet.language(label), icon, (SCREEN_PX - inset, FOOT_Y + 1), KEY if enabled else PANEL)


def off_key(sheet: LcdSheet) -> None:
    bottom_key(sheet, on_key("Hold"), Icon.POWER)
    sheet.key_labels["bottom"] = phrase("hold to switch off")


def finds_key(sheet: LcdSheet) -> int:
    return _wordless_key(sheet, Icon.LENS, phrase("see what was found"), KEY, WHITE)


def bulb_key(sheet: LcdSheet, on: bool) -> int:
    sheet.say(short("Hints are on") if on else short("Hints are off"))
    return _wordless_key(sheet, Icon.BULB, on_key("Hints"), *((WHITE, NIGHT) if on else (KEY, SOFT)))


def _wordless_key(sheet: LcdSheet, icon: Icon, label: Phrase, tab: Rgb, ink: Rgb) -> int:
    """The top key, where names or scores need the room. Returns where its tab begins."""
    left = SCREEN_PX - 36
    sheet.panel(Box(left, 0, 36 + _TAB_RADIUS, BAR - 1), tab, _TAB_RADIUS)
    sheet.icon(icon, (left + 19, 16), _TAB_ICON, ink)
    sheet.key_labels["top"] = label
    return left


def _right_tab(sheet: LcdSheet, text: str, icon: Icon | None, top_right: tuple[int, int], tab: Rgb) -> int:
    right, y = top_right
    width = min(width_of(text), _WIDEST_LABEL)
    text_x = right - 6 - width
    left = text_x - 8 - (_TAB_ICON + 3 if icon else 0)
    ink = SOFT if tab == PANEL else WHITE
    sheet.panel(Box(left, y, SCREEN_PX - left + _TAB_RADIUS, BAR - 1), tab, _TAB_RADIUS)
    if icon:
        sheet.icon(icon, (left + 16, y + 16), _TAB_ICON - 2, ink)
    sheet.text(text, Box(text_x, y, width, BAR - 1), ink, silent=True)
    return left


def hints_key(sheet: LcdSheet, on: bool) -> int:
    left = top_key(sheet, on_key("Hints"), Icon.TICK if on else Icon.BOX)
    sheet.say(short("Hints are on") if on else short("Hints are off"))
    return left


def title(
    sheet: LcdSheet, text: Phrase, right: int = SCREEN_PX, icon: Icon | None = None, colour: Rgb = WHITE
) -> None:
    left = 36 if icon else 6
    if icon:
        sheet.icon(icon, (18, BAR // 2), 26, colour)
    sheet.text(text, Box(left, 0, right - left - 4, BAR), colour, 26, Align.LEFT)


def countdown(sheet: LcdSheet, seconds: int) -> int:
    """At the top right. Returns where it begins."""
    left = SCREEN_PX - 6 - width_of(str(seconds))
    sheet.icon(Icon.CLOCK, (left - 14, BAR // 2), 20, SOFT)
    sheet.text(str(seconds), Box(left, 0, SCREEN_PX - 6 - left, BAR), silent=True)
    sheet.say(phrase("{seconds}\u00a0s left", seconds=seconds))
    return left - 26


def poster(sheet: LcdSheet, icon: Icon, colour: Rgb, heading: Phrase, body: Text) -> None:
    """A large symbol over a heading and up to three lines."""
    sheet.icon(icon, (120, 62), 60, colour)
    sheet.text(heading, Box(6, 96, 228, 36), WHITE, 30)
    sheet.text(body, Box(8, 132, 224, 74), SOFT)


def badge(sheet: LcdSheet, colour: Colour, middle: tuple[int, int], side: int = 22) -> None:
    sheet.icon(SHAPES[colour], middle, side, RGB[colour])


def stars(sheet: LcdSheet, difficulty: Difficulty, middle: tuple[int, int], side: int) -> None:
    count = STARS[difficulty]
    for number in range(count):
        sheet.icon(Icon.STAR, (middle[0] + (2 * number + 1 - count) * side // 2, middle[1]), side, GOLD)


def finds(
    sheet: LcdSheet, count: int, of: int | None, middle: tuple[int, int], side: int, colour: Rgb = WHITE
) -> None:
    """A dot for each find, and a ring for each still needed to end the game. Many make a bar."""
    if of is not None and of > _MOST_DOTS:
        bar = Box(middle[0] - 2 * (side + 2), middle[1] - side // 2, 4 * (side + 2), side)
        sheet.panel(bar, colour, side // 2, outline=max(1, side // 8))
        sheet.panel(bar._replace(width=side + (bar.width - side) * min(count, of) // of), colour, side // 2)
        return
    for number in range(of or 0):
        x = middle[0] + (2 * number + 1 - (of or 0)) * (side + 2) // 2
        found = number < count
        sheet.panel(
            Box(x - side // 2, middle[1] - side // 2, side, side),
            colour,
            side // 2,
            outline=0 if found else max(1, side // 8),
        )


def score(sheet: LcdSheet, seat: Seat, me: Seat | None, chip: Box, finds_to_end: int | None) -> None:
    """A badge and the points over the finds. One's own is outlined."""
    if me and seat.unit == me.unit:
        sheet.panel(chip, WHITE, 7, outline=2)
    x, y = chip.middle
    if seat.online:
        badge(sheet, seat.colour, (x - 12, y - 5), 17)
    else:
        away(sheet, (x - 12, y - 5), 19)
    sheet.text(str(seat.score), Box(x - 2, y - 17, 25, 24), silent=True)
    finds(sheet, seat.finds, finds_to_end, (x, y + 11), 9)


def say_choice(sheet: LcdSheet, said: Phrase, choice: Choice) -> None:
    sheet.say(
        said.given(picture=sheet.label_of(choice.target).name, difficulty=DIFFICULTIES[choice.difficulty])
    )


def say_hunt(sheet: LcdSheet, choice: Choice, *, scored: bool) -> None:
    worth = plural(
        "Find: {picture}, {difficulty}, {count} point",
        "Find: {picture}, {difficulty}, {count} points",
        choice.points,
    )
    say_choice(sheet, worth if scored else phrase("Find: {picture}, {difficulty}"), choice)


def say_entry(sheet: LcdSheet, entry: Text, *, selected: bool) -> None:
    sheet.say(phrase("{entry}, selected", entry=entry) if selected else entry)


def say_score(sheet: LcdSheet, seat: Seat, me: Seat | None) -> None:
    sheet.say(
        plural(
            "{name}: {count} point, {finds} found",
            "{name}: {count} points, {finds} found",
            seat.score,
            name=called(seat, me),
            finds=seat.finds,
        )
    )


def called(seat: Seat, me: Seat | None) -> Text:
    name = phrase("{name} (you)", name=seat.name) if me and seat.unit == me.unit else seat.name
    return name if seat.online else phrase("{name} (not connected)", name=name)


def seat_row(sheet: LcdSheet, seat: Seat, me: Seat | None, row: Box, name_right: int) -> None:
    """A badge, a name and a level. One's own row is outlined, and a lost unit's badge gives way to a sign."""
    sheet.panel(row, PANEL)
    if me and seat.unit == me.unit:
        sheet.panel(row, WHITE, outline=2)
    middle = (row.x + 19, row.middle[1])
    if seat.online:
        badge(sheet, seat.colour, middle)
    else:
        away(sheet, middle)
    if seat.level in LEVEL_SIGNS:
        icon, colour = LEVEL_SIGNS[seat.level]
        name_right -= 24
        sheet.icon(icon, (name_right + 11, row.middle[1]), 20, colour)
        sheet.say(phrase("{name}: {value}", name=seat.name, value=LEVELS[seat.level]))
    sheet.name(
        seat.name, Box(row.x + 36, row.y, name_right - row.x - 36, row.height), WHITE if seat.online else SOFT
    )


def away(sheet: LcdSheet, middle: tuple[int, int], side: int = 24) -> None:
    sheet.icon(Icon.WIFI, middle, side * 2 // 3, SOFT)
    sheet.icon(Icon.FORBIDDEN, middle, side, SOFT)


def scroll_bar(sheet: LcdSheet, count: int, selected: int, shown: int) -> None:
    """Left of a list that has more rows than are in sight."""
    if count > shown:
        sheet.fill(Box(0, BODY.y, 3, BODY.height), KEY)
        sheet.fill(Box(0, BODY.y + BODY.height * selected // count, 3, BODY.height // count), WHITE)


def list_rows(sheet: LcdSheet, count: int, selected: int, shown: int) -> Iterator[tuple[int, Box, Rgb]]:
    """The rows in sight of a list that the stick moves through, each with the ink to write on it in."""
    first = min(max(selected - (shown - 1) // 2, 0), max(count - shown, 0))
    pitch = (BODY.height + 4) // shown
    for number in range(first, min(first + shown, count)):
        row = Box(BODY.x + 18, BODY.y + (number - first) * pitch, BODY.width - 20, pitch - 4)
        yield number, row, list_row(sheet, row, selected=number == selected)


def list_row(sheet: LcdSheet, row: Box, *, selected: bool) -> Rgb:
    """Returns the ink to write on it in."""
    sheet.panel(row, WHITE if selected else PANEL)
    if selected:
        sheet.icon(Icon.POINTER, (12, row.middle[1] - 9), 14, WHITE, 90)
        sheet.icon(Icon.POINTER, (12, row.middle[1] + 9), 14, WHITE, 270)
    return NIGHT if selected else WHITE
