"""The teacher's page: groups that make one solid each, the check, and a round."""

from dataclasses import replace

from device.screens.model import Task
from formats.phrase import Phrase, phrase, plural
from studio.printing.assembly import draw_solids
from studio.printing.paper import HEIGHT_MM, WIDTH_MM
from studio.printing.plan import Plan
from studio.printing.sheet import ACCENT, BODY, MID_GREY, STRONG, TITLE, Pen, Sheet, Type
from studio.printing.size import Size
from studio.scene import Scene

_INDENT_MM, _TITLE_MM, _GAP_MM = 24.0, 5.0, 3.5
_STEPS_TOP_MM = 25.0
_CELL_MM = 38.0
_MAKING_MINUTES = {Size.QUICK: 25, Size.CLASSIC: 55}  # Estimates: no class has been timed.


def _steps(plan: Plan, groups: int) -> list[tuple[int, Phrase, Phrase]]:
    """Each with its minutes."""
    return [
        (
            0,
            phrase("Beforehand"),
            phrase(
                "Print the board, and a copy of its page 2 for each group. Make {groups} groups: one for "
                "each solid, and one for the base. With several boards, give each its own table and groups, "
                "and keep its pages apart. Start Gaze on the laptop or hub, and print the table cards from "
                "the console.",
                groups=groups,
            ),
        ),
        (
            5,
            phrase("Show the trick"),
            phrase(
                "Show the three views at the top of the rule sheet, page {page}. Ask: how can pieces on "
                "different solids make one picture?",
                page=plan.page_count - 1,
            ),
        ),
        (
            _MAKING_MINUTES[plan.size],
            phrase("Make one solid each"),
            phrase(
                "Each group takes its pages, as shown below, and follows steps 2 to 4 of page 2: score, cut, "
                "fold and glue. The base's group follows step 1. Then each group in turn stands its solid on "
                "the base, as in step 5."
            ),
        ),
        (
            5,
            phrase("Check the board"),
            phrase(
                "One pupil chooses “{check}” on a phone or a unit, and walks round as it says. If it names "
                "a solid, that group puts it right.",
                check=Task.BOARD.what,
            ),
        ),
        (
            15,
            phrase("Play a round"),
            phrase(
                "Pupils scan their table's card, alone or as a team with one tablet. Start a round of ten "
                "minutes in the console. Everyone hunts at once, and the most points at the bell win."
            ),
        ),
        (
            5,
            phrase("Talk about it"),
            phrase(
                "Why does a picture join up from one spot only? Why is a far piece painted larger than a "
                "near one? What changes with both eyes open?"
            ),
        ),
    ]


def draw_lesson(sheet: Sheet, scene: Scene, plan: Plan, name: str) -> None:
    steps = _steps(plan, len(scene.solids) + 1)
    total = phrase("A class makes this board and plays on it in about {time}.", time=_time(steps))
    solids_top_mm = HEIGHT_MM - 2 * _CELL_MM
    width_mm = WIDTH_MM - _INDENT_MM

    def fits(type_: Type) -> bool:
        heights_mm = (_TITLE_MM + sheet.height_mm(width_mm, words, type_) + _GAP_MM for *_, words in steps)
        return sum(heights_mm) <= solids_top_mm - _STEPS_TOP_MM - 4

    type_, at = replace(BODY, size_mm=3.7).shrunk_until(fits), _STEPS_TOP_MM * 1j
    with sheet.page(phrase("Lesson plan")):
        sheet.text(7j, TITLE.shortened(name, WIDTH_MM), TITLE)
        sheet.text(16j, total, replace(STRONG, colour=ACCENT), within_mm=WIDTH_MM)
        for minutes, title, words in steps:
            sheet.line((at - 3.8j, at - 3.8j + WIDTH_MM), Pen(MID_GREY, 0.15))
            if minutes:
                sheet.text(at, _minutes(minutes), replace(BODY, bold=True), within_mm=_INDENT_MM - 2)
            sheet.text(at + _INDENT_MM, title, STRONG)
            at = sheet.paragraph(at + _INDENT_MM + _TITLE_MM * 1j, width_mm, words, type_)
            at += _GAP_MM * 1j - _INDENT_MM
        sheet.text((solids_top_mm - 3) * 1j, phrase("The groups, and their pages"), STRONG)
        draw_solids(sheet, scene, plan, solids_top_mm * 1j, _CELL_MM)


def _time(steps: list[tuple[int, Phrase, Phrase]]) -> Phrase:
    return _minutes(sum(minutes for minutes, *_ in steps))


def _minutes(count: int) -> Phrase:
    return plural("{count} minute", "{count} minutes", count)
