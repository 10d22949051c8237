"""The players' page. Its numbers come from `formats.game`, and the words in quotes are a unit's own."""

from dataclasses import replace

from formats.game import ABANDON_COOLDOWN_S, FINDS_TO_END, MAX_PLAYERS, MIN_PLAYERS, POINTS, Difficulty
from formats.pack import Pack
from studio.printing import figures
from studio.printing.paintwork import photo_of
from studio.printing.paper import WIDTH_MM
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
_EXAMPLE = {"In pieces": 17, "Almost": 8, "Found!": 0}  # Degrees off the viewpoint.
_KEY_TYPE = Type(2.7)

_GOAL = (
    "Pictures are painted in pieces all over the board, and each comes together from one spot only. Find "
    "the spot, photograph the picture, and score more than the others."
)
_PLAY = {
    "Get ready": f"{MIN_PLAYERS} to {MAX_PLAYERS} players take a unit or a phone each. Press OK on "
    "“Play”, go through the lesson, and tick “I’m ready”. When all are ready, anyone presses “Start!”",
    "Choose a picture": "You are offered three. Move the stick to see them, and press OK. The cameras open "
    "when everyone has chosen their first.",
    "Hunt": "Walk round the table, crouch and stretch, until your picture joins up on the screen. Hold the "
    "unit level with the picture in the frame, and press the shutter.",
    "Found it?": "You score its points and choose again at once. A miss costs nothing: the screen says "
    "why, and you try again.",
    "The end": f"The first to find {FINDS_TO_END} pictures ends the game, but the highest score wins it.",
}
_MORE = {
    "With a phone": "Scan the code on the scoreboard, type a name, tap “Play” and tick “I’m ready”. Tap one "
    "of the three pictures. When it is whole in your camera, press the round button.",
    "Stuck?": "“Swap”, the red cross, gives you a new choice, of any difficulty. Once you have "
    f"chosen, it takes {ABANDON_COOLDOWN_S:.0f} seconds to work again.",
    "A tie for first place?": "Sudden death: each tied player gets one medium picture, and the first to "
    "find theirs wins.",
    "Hands off the board!": "Do not turn, lift or touch it during a game.",
    "Setting up": "Put the board in the middle of a table about 1.3 m high; a box under it will raise it. "
    "Clear away chairs so that all can move freely round it, and light the room well.",
    "Children and wheelchair users": "Use a lower table, 60 to 70 cm high, with 1.2 m clear all round. "
    "Every spot is 10 to 40 cm above the base.",
}


def draw_rule_sheet(sheet: Sheet, pack: Pack, scene: Scene) -> None:
    with sheet.page("Rule sheet"):
        sheet.text(7j, "How to play Gaze", TITLE)
        sheet.paragraph(17j, _COLUMN_MM, _GOAL, replace(BODY, size_mm=3.5))
        _draw_example(sheet, pack, scene, WIDTH_MM - _COLUMN_MM + 2j)
        _draw_unit(sheet, 46j)
        _draw_points(sheet, WIDTH_MM - 45 + 46j)
        at = 108j
        for number, (title, words) in enumerate(_PLAY.items(), start=1):
            sheet.disc(at + 2.6, 2.6, INK)
            sheet.text(at + 2.6, str(number), Type(3.1, True, WHITE), align=CENTRE)
            at = _draw_rule(sheet, at + 7.5, _COLUMN_MM - 6, title, words) - 7.5
        at = WIDTH_MM - _COLUMN_MM + 108j
        for title, words in _MORE.items():
            at = _draw_rule(sheet, at, _COLUMN_MM, title, words)


def _draw_rule(sheet: Sheet, at: complex, width_mm: float, title: str, words: str) -> complex:
    sheet.text(at, title, STRONG)
    return sheet.paragraph(at + 5.6j, width_mm, words, replace(BODY, size_mm=3.5)) + 4j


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
    body, edge, pointer = corner + 25 + 10j, Pen(INK, 0.4), Pen(GREY, 0.2)
    sheet.box(body + 42 - 2.5j, 10 + 5j, ACCENT, edge, radius_mm=1)
    sheet.box(body, 60 + 34j, PALE, edge, radius_mm=3)
    _draw_screen(sheet, body + 18 + 4j)
    sheet.disc(stick := body + 9 + 17j, 3.2, WHITE, edge)
    for way in (1, 1j, -1, -1j):
        sheet.arrow((stick + 4.2 * way, stick + 6.2 * way), Pen(INK, 0.15))

    sheet.text(body + 47 - 6j, "Shutter", replace(_KEY_TYPE, bold=True), align=CENTRE)
    sheet.line((body - 2 + 17j, stick - 7), pointer)
    for line, words in enumerate(["Stick", "Move to", "choose; press", "for OK"]):
        at = body - 3 + (17 + 3.6 * line) * 1j
        sheet.text(at, words, replace(_KEY_TYPE, bold=line == 0), align=RIGHT)
    keys = [
        ("Top key: “Swap”", "Before the game: “Hints”"),
        ("Middle key: “Photo”", "At other times, OK"),
        ("Bottom key: “Big” picture", "Hold it to leave the game"),
    ]
    for place, (title, more) in enumerate(keys):
        key = body + 52 + (7 + 10 * place) * 1j
        sheet.line((key, key + 10), pointer)
        sheet.box(key - 3.5 - 2.2j, 7 + 4.4j, WHITE, edge, radius_mm=1)
        sheet.text(key + 11, title, replace(_KEY_TYPE, bold=True))
        sheet.text(key + 11 + 3.6j, more, _KEY_TYPE)


def _draw_screen(sheet: Sheet, corner: complex) -> None:
    sheet.box(corner, 26 + 26j, INK, radius_mm=1)
    sheet.box(corner + 7 + 7j, 12 + 12j, None, Pen(WHITE, 0.35), radius_mm=1)
    sheet.disc(cross := corner + 3.8 + 3.8j, 2.6, ACCENT)
    for arm in (1.1 + 1.1j, 1.1 - 1.1j):
        sheet.line((cross - arm, cross + arm), Pen(WHITE, 0.6))


def _draw_points(sheet: Sheet, corner: complex) -> None:
    sheet.box(corner + 6j, 45 + 40j, None, Pen(INK, 0.3))
    sheet.text(corner + 22.5 + 12j, "Points", STRONG, align=CENTRE)
    for place, difficulty in enumerate(Difficulty):
        at = corner + (21 + 9 * place) * 1j
        figures.draw_stars(sheet, at + 3, difficulty, 4.2)
        sheet.text(at + 18, difficulty.title())
        sheet.text(at + 41, str(POINTS[difficulty]), Type(5, True), align=RIGHT)
