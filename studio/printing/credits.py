"""The pictures' names and credits, as far as the pages' typeface has their letters."""

from collections.abc import Iterator

from formats.labels import label_in
from formats.languages import Language
from formats.pack import Label, Pack, Target
from formats.phrase import Phrase, phrase
from studio.printing.paper import HEIGHT_MM, WIDTH_MM
from studio.printing.sheet import GREY, RIGHT, SMALL, Pen, Sheet, Type
from studio.typeface import is_printable

_COLUMN_MM, _NAME_MM, _MOST_MM, _TITLE_MM = 92.0, 40.0, 60.0, 10.0
_TYPE = Type(2.7)
_BLANK = "_" * 30  # To write on.


def printed_label(language: Language, target: Target) -> Label:
    """What cannot be printed gives way to another language's, and else to the id or a blank line."""
    name = label_in(language, target.name, target.labels).name
    credits = [label for label in target.labels if label.credit]
    credit = label_in(language, target.name, [one for one in credits if is_printable(one.credit)]).credit
    return Label(
        name=next(filter(is_printable, (name, target.name, target.id))),
        credit=credit or _BLANK * bool(credits),
    )


def script_warnings(language: Language, pack: Pack) -> Iterator[Phrase]:
    if not is_printable(pack.name):
        yield phrase(
            "The PDF lacks letters of the board's name, {name}, so page 1 has no name.", name=pack.name
        )
    for target in pack.targets.values():
        wanted, printed = label_in(language, target.name, target.labels), printed_label(language, target)
        if printed.name != wanted.name:
            yield phrase(
                "The PDF lacks letters of the name {name}, so it prints {other}.",
                name=wanted.name,
                other=printed.name,
            )
        if printed.credit != wanted.credit:
            yield phrase(
                "The PDF lacks letters of the credit of {name}. Write it on the last page by hand.",
                name=wanted.name,
            )


def draw_credits(sheet: Sheet, pack: Pack) -> float:
    """A strip across the foot of the page, if any picture has a credit. Returns the height that it takes."""
    labels = (printed_label(sheet.language, target) for target in pack.targets.values())
    entries = [
        sheet.language(
            phrase("{name}: {credit}", name=_TYPE.shortened(label.name, _NAME_MM), credit=label.credit)
        )
        for label in labels
        if label.credit
    ]
    if not entries:
        return 0
    half = (len(entries) + 1) // 2
    columns = entries[:half], entries[half:]

    def height_mm(type_: Type) -> float:
        return max(sum(sheet.height_mm(_COLUMN_MM, entry, type_) for entry in column) for column in columns)

    type_ = _TYPE.shrunk_until(lambda smaller: height_mm(smaller) <= _MOST_MM, least=0.6)
    top = (HEIGHT_MM - height_mm(type_) - _TITLE_MM) * 1j
    sheet.line((top, top + WIDTH_MM), Pen(GREY, 0.2, (1.6, 1.6)))
    sheet.text(top + 5j, phrase("Picture credits"), Type(3.1, bold=True))
    sheet.text(
        top + WIDTH_MM + 2.5j, phrase("Cut this off, and show it beside the board."), SMALL, align=RIGHT
    )
    for left, column in zip((0, WIDTH_MM - _COLUMN_MM), columns, strict=True):
        at = top + left + _TITLE_MM * 1j
        for entry in column:
            at = sheet.paragraph(at, _COLUMN_MM, entry, type_)
    return HEIGHT_MM - top.imag + 2
