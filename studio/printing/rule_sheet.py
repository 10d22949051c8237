"""The players' page. Its numbers come from `formats.game`, and the words in quotes are a unit's own."""

from dataclasses import replace

from formats.game import ABANDON_COOLDOWN_S, FINDS_TO_END, MAX_PLAYERS, MIN_PLAYERS, POINTS, Difficulty
from formats.pack import Pack
from formats.phrase import Phrase, on_key, phrase, plural, short
from studio.printing import figures
from studio.printing.paintwork import photo_of
from studio.printing.paper import HEIGHT_MM, WIDTH_MM
from studio.printing.sheet import (
    ACCENT,
    BODY,
    CENTRE,
    GREY,
    INK,
    PALE,
    RIGHT,
    STRONG,
    TITLE,
    WHITE,
    Pen,
    Sheet,
    Type,
)
from studio.scene import Renderer, Scene
from studio.scene.arrays import Pixels

_COLUMN_MM = 90.0
_VIEW_MM = 28.0
_VIEW_PX = 330
_EXAMPLE = {phrase("In pieces"): 17, phrase("Almost"): 8, phrase("Found!"): 0}  # Degrees off the viewpoint.
_KEY_TYPE, _KEY_TITLE, _RULE_TYPE = Type(2.7), Type(2.7, bold=True), Type(3.5)
_NAME_TYPE = Type(5.0, bold=True)
_EDGE, _POINTER = Pen(INK, 0.4), Pen(GREY, 0.2)
_RULES_TOP_MM, _INDENT_MM, _TITLE_MM, _GAP_MM = 114.0, 7.5, 5.2, 3.0

_GOAL = phrase(
    "Pictures are painted in pieces all over the board, and each comes together from one spot only. Find "
    "the spot, photograph the picture, and score more than the others."
)


def _steps() -> dict[Phrase, Phrase]:
    return {
        phrase("Get ready"): phrase(
            "{least} to {most} players take a unit or a phone each. Choose “{play}”, go through the lesson, "
            "and tick “{ready}”. When all are ready, anyone presses “{start}”",
            least=MIN_PLAYERS,
            most=MAX_PLAYERS,
            play=short("Play"),
            ready=on_key("I’m ready"),
            start=on_key("Start!"),
        ),
        phrase("Choose a picture"): phrase(
            "You are offered three. On a phone, tap one; on a unit, move the stick and press OK. The cameras "
            "open when everyone has chosen their first."
        ),
        phrase("Hunt"): phrase(
            "Walk round the table, crouch and stretch, until your picture joins up on the screen. Hold the "
            "camera level with the picture in the frame, and press the shutter."
        ),
        phrase("Found it?"): phrase(
            "You score its points and choose again at once. A miss costs nothing: the screen says "
            "why, and you try again."
        ),
        phrase("The end"): phrase(
            "The first to find {finds} pictures ends the game, but the highest score wins it.",
            finds=FINDS_TO_END,
        ),
    }


def _notes() -> dict[Phrase, Phrase]:
    return {
        phrase("With a phone"): phrase(
            "You need no app. Join the Wi-Fi, scan the code on the table card or the scoreboard, type a name "
            "and allow the camera."
        ),
        phrase("Stuck?"): phrase(
            "“{swap}”, the red cross, gives you a new choice, of any difficulty. Once you have "
            "chosen, it takes {seconds} seconds to work again.",
            swap=on_key("Swap"),
            seconds=round(ABANDON_COOLDOWN_S),
        ),
        phrase("A tie for first place?"): phrase(
            "Sudden death: each tied player gets one medium picture, and the first to find theirs wins."
        ),
        phrase("Hands off the board!"): phrase("Do not turn, lift or touch it during a game."),
        phrase("Setting up"): phrase(
            "Put the board in the middle of a table about 1.3 m high; a box under it will raise it. "
            "Clear away chairs so that all can move freely round it, and light the room well."
        ),
        phrase("Children and wheelchair users"): phrase(
            "Use a lower table, 60 to 70 cm high, with 1.2 m clear all round. "
            "Every spot is 10 to 40 cm above the base."
        ),
    }


def draw_rule_sheet(sheet: Sheet, pack: Pack, scene: Scene, name: str) -> None:
    """The board's `name` tells one table's sheet from the next."""
    with sheet.page(phrase("Rule sheet")):
        sheet.text(WIDTH_MM - 7j, _NAME_TYPE.shortened(name, WIDTH_MM - 60), _NAME_TYPE, align=RIGHT)
        sheet.text(7j, phrase("How to play Gaze"), TITLE, within_mm=_COLUMN_MM + 5)
        sheet.paragraph(17j, _COLUMN_MM, _GOAL, _RULE_TYPE, height_mm=24)
        _draw_example(sheet, pack, scene, WIDTH_MM - _COLUMN_MM + 2j)
        _draw_unit(sheet, 41j)
        _draw_phone(sheet, 138 + 47j)
        _draw_points(sheet, 94j)
        _draw_rules(sheet, _steps(), _notes())


def _draw_rules(sheet: Sheet, steps: dict[Phrase, Phrase], notes: dict[Phrase, Phrase]) -> None:
    columns = [(_INDENT_MM, _COLUMN_MM - 6, steps), (WIDTH_MM - _COLUMN_MM, _COLUMN_MM, notes)]

    def fits(type_: Type) -> bool:
        return all(
            sum(_TITLE_MM + sheet.height_mm(width_mm, rule, type_) + _GAP_MM for rule in rules.values())
            <= HEIGHT_MM - _RULES_TOP_MM + _GAP_MM + 2
            for _, width_mm, rules in columns
        )

    type_ = _RULE_TYPE.shrunk_until(fits)
    for left, width_mm, rules in columns:
        at = complex(left, _RULES_TOP_MM)
        for number, (title, rule) in enumerate(rules.items(), start=1):
            if rules is steps:
                sheet.disc(badge := at - _INDENT_MM + 2.6, 2.6, INK)
                sheet.text(badge, str(number), Type(3.1, True, WHITE), align=CENTRE)
            sheet.text(at, title, STRONG, within_mm=width_mm)
            at = sheet.paragraph(at + _TITLE_MM * 1j, width_mm, rule, type_) + _GAP_MM * 1j


def example_views(pack: Pack, scene: Scene) -> list[Pixels]:
    """A picture of this board coming together, close up so that the page gives little away."""
    targets = sorted(pack.targets.values(), key=lambda target: target.difficulty is not Difficulty.HARD)
    pose, renderer = scene.viewpoints[targets[0].id], Renderer(scene)
    return [renderer.photograph(pose.orbited(off), (_VIEW_PX, _VIEW_PX), 21) for off in _EXAMPLE.values()]


def _draw_example(sheet: Sheet, pack: Pack, scene: Scene, corner: complex) -> None:
    for place, (caption, view) in enumerate(zip(_EXAMPLE, example_views(pack, scene), strict=True)):
        at = corner + place * (_COLUMN_MM - _VIEW_MM) / 2
        sheet.image(photo_of(view), at, complex(_VIEW_MM, _VIEW_MM))
        sheet.text(
            at + complex(_VIEW_MM / 2, _VIEW_MM + 3.5), caption, replace(BODY, bold=True), align=CENTRE
        )


def _draw_unit(sheet: Sheet, corner: complex) -> None:
    """The keys as they lie on the Waveshare HAT: the stick on the left, and three down the right."""
    body = corner + 23 + 10j
    sheet.box(body + 42 - 2.5j, 10 + 5j, ACCENT, _EDGE, radius_mm=1)
    sheet.box(body, 60 + 34j, PALE, _EDGE, radius_mm=3)
    _draw_screen(sheet, body + 18 + 4j, 26 + 26j)
    sheet.disc(stick := body + 9 + 17j, 3.2, WHITE, _EDGE)
    for way in (1, 1j, -1, -1j):
        sheet.arrow((stick + 4.2 * way, stick + 6.2 * way), Pen(INK, 0.15))

    sheet.text(body + 47 - 6j, phrase("Shutter"), _KEY_TITLE, align=CENTRE)
    sheet.line((body - 2 + 17j, stick - 7), _POINTER)
    sheet.text(body - 3 + 17j, phrase("Stick"), _KEY_TITLE, align=RIGHT)
    sheet.paragraph(body - 3 + 20.6j, 20, phrase("Move to choose; press for OK"), _KEY_TYPE, align=RIGHT)
    keys = [
        (
            phrase("Top key: “{swap}”", swap=on_key("Swap")),
            phrase("Before the game: “{hints}”", hints=on_key("Hints")),
        ),
        (phrase("Middle key: “{photo}”", photo=on_key("Photo")), phrase("At other times, OK")),
        (
            phrase("Bottom key: “{big}” picture", big=on_key("Big")),
            phrase("Hold it to leave the game"),
        ),
    ]
    for place, (title, more) in enumerate(keys):
        key = body + 52 + (7 + 10 * place) * 1j
        sheet.line((key, key + 10), _POINTER)
        sheet.box(key - 3.5 - 2.2j, 7 + 4.4j, WHITE, _EDGE, radius_mm=1)
        sheet.text(key + 11, title, _KEY_TITLE, within_mm=48)
        sheet.text(key + 11 + 3.6j, more, _KEY_TYPE, within_mm=48)


def _draw_phone(sheet: Sheet, corner: complex) -> None:
    sheet.box(corner, 22 + 41j, PALE, _EDGE, radius_mm=3)
    _draw_screen(sheet, corner + 1.5 + 2j, 19 + 37j)
    sheet.box(corner + 13 + 3.2j, 6 + 6j, figures.SHADED_CARD, radius_mm=1)
    sheet.disc(corner + 11 + 34j, 3, figures.SHADED_CARD, Pen(WHITE, 0.4))
    parts = [
        (19 + 6.2j, phrase("Your picture"), phrase("Tap it to see it large")),
        (14 + 34j, phrase("Shutter"), phrase("The round button")),
    ]
    for start, title, more in parts:
        at = corner + complex(25, start.imag)
        sheet.line((corner + start, at - 1), _POINTER)
        sheet.text(at, title, _KEY_TITLE, within_mm=WIDTH_MM - at.real)
        sheet.paragraph(at + 3.6j, WIDTH_MM - at.real, more, _KEY_TYPE)


def _draw_screen(sheet: Sheet, corner: complex, size: complex) -> None:
    sheet.box(corner, size, INK, radius_mm=1)
    sheet.box(corner + size / 2 - 6 - 6j, 12 + 12j, None, Pen(WHITE, 0.35), radius_mm=1)
    sheet.disc(cross := corner + 3.8 + 3.8j, 2.6, ACCENT)
    for arm in (1.1 + 1.1j, 1.1 - 1.1j):
        sheet.line((cross - arm, cross + arm), Pen(WHITE, 0.6))


def _draw_points(sheet: Sheet, corner: complex) -> None:
    sheet.box(corner + 0.2, WIDTH_MM - 0.4 + 12j, None, Pen(INK, 0.3))
    for place, difficulty in enumerate(Difficulty):
        at = corner + 6 + place * (WIDTH_MM - 6) / len(Difficulty) + 6j
        points = plural(
            "{level}: {count} point",
            "{level}: {count} points",
            POINTS[difficulty],
            level=figures.DIFFICULTY_NAMES[difficulty],
        )
        figures.draw_stars(sheet, at, difficulty, 4.2)
        sheet.text(at + 4.2 * (place + 1) + 2, points, STRONG, within_mm=42)
