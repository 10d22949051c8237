"""Captions, credits and translated names: their columns in a table, and their limits."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from babel import Locale, localedata
from babel.core import get_global

from formats.errors import GazeError
from formats.languages import offered
from formats.pack import MAX_CAPTION_LENGTH, MAX_CREDIT_LENGTH, MAX_LABELS, MAX_NAME_LENGTH, Label
from formats.phrase import Phrase, phrase
from formats.typeface import undrawable
from studio.intake.names import clean, plain
from studio.intake.tables import Spreadsheet

_HEADINGS = {
    "name": "name|title|nom|titre|nombre|titulo|titel",
    "caption": "captions?|legendes?|leyendas?|pie de foto|bildunterschrift|bildtext",
    "credit": "(?:photo |picture |image )?credits?(?: line| photo)?|creditos?|attribution|bildnachweis",
}
# These may head a column that is meant for something else.
_LOOSE_HEADINGS = {
    "caption": "description|descripcion|beschreibung",
    "credit": "credit(?:s|ed)? (?:to|by|for)",
}
_MOST = {"name": MAX_NAME_LENGTH, "caption": MAX_CAPTION_LENGTH, "credit": MAX_CREDIT_LENGTH}
_FILLERS = re.compile(r"\A(in|en|auf) (?=\w{4})|\A(text|optional)\Z")
# Words that are also the codes of languages: "My caption" is not Burmese, nor "Credit no." Norwegian.
_WORD_NOT_CODE = re.compile(r"(?<!\S)(to|by|as|my|no|or|so|is|be|an|am|id|new)\.?(?!\S)", re.IGNORECASE)


def label_places(table: Spreadsheet) -> dict[str, int]:
    """The index of each unread column that holds a text, by a heading such as `caption_fr`."""
    places: dict[str, int] = {}
    headings, unread = table.headings, table.unread()
    for place in unread:
        if (column := _column(headings[place], _HEADINGS)) and places.setdefault(column, place) != place:
            first, second = headings[places[column]], headings[place]
            raise GazeError(f"{table.path}: the columns {first!r} and {second!r} are the same. Remove one.")
    for place in sorted(unread.keys() - places.values()):
        column, cells = _column(headings[place], _LOOSE_HEADINGS), unread[place]
        if column and all(len(clean(cell)) <= _MOST[column.partition("_")[0]] for cell in cells):
            places.setdefault(column, place)
    return places


def labels_in(cells: Mapping[str, str]) -> tuple[Label, ...]:
    """From the cells whose headings are such as `label_cells` gives."""
    texts: dict[str, dict[str, str]] = {}
    for column, cell in cells.items():
        text, _, language = column.partition("_")
        if text in _MOST and column != "name":
            texts.setdefault(language, {})[text] = cell
    return checked(Label(language, **each) for language, each in texts.items())


def revised(old: Iterable[Label], new: Iterable[Label], stated: Collection[str]) -> tuple[Label, ...]:
    """A text goes only if its column is `stated`, and is empty there."""
    kept = {column: text for column, text in label_cells(old).items() if column not in stated}
    return labels_in(kept | label_cells(new))


def label_cells(labels: Iterable[Label]) -> dict[str, str]:
    """By the heading under which each is read back."""
    return {
        _heading(text, label.language): getattr(label, text)
        for label in labels
        for text in _MOST
        if getattr(label, text)
    }


def checked(labels: Iterable[Label]) -> tuple[Label, ...]:
    """As a pack takes them: each text on one line, none empty, and in an order that no table decides."""
    kept = []
    for label in sorted(labels, key=lambda label: label.language):
        texts = {text: clean(getattr(label, text)) for text in _MOST}
        for text, most in _MOST.items():
            if len(texts[text]) > most:
                raise GazeError(
                    phrase(
                        "{column!r} has {length} characters, and the limit is {most}.",
                        column=_heading(text, label.language),
                        length=len(texts[text]),
                        most=most,
                    )
                )
        if any(texts.values()):
            kept.append(Label(label.language, **texts))
    if len(kept) > MAX_LABELS:
        raise GazeError(phrase("A picture may have texts in {most} languages at most.", most=MAX_LABELS))
    return tuple(kept)


def label_warnings(picture: Path | str, labels: Iterable[Label]) -> Iterator[Phrase]:
    for label in labels:
        if letters := undrawable(label.name + label.caption + label.credit):
            yield phrase(
                "{file} has text that a Pi unit cannot draw ({letters}). In its place a unit shows "
                "that of another language, or none. Phones show them all.",
                file=picture,
                letters=letters[:8],
            )


def _column(heading: str, spellings_by_text: Mapping[str, str]) -> str | None:
    """`caption_fr` for "Caption (FR)". None if the heading is not that of a text in a known language."""
    for text, spellings in spellings_by_text.items():
        for shape in (rf"(?:{spellings})\b(.*)", rf"(.*?)\b(?:{spellings})", rf"(?:{spellings})(\w\w)"):
            if found := re.fullmatch(shape, plain(heading)):
                rest = _FILLERS.sub("", found[1].strip())
                is_word = rest in map(str.lower, _WORD_NOT_CODE.findall(heading))
                language = None if is_word else _language(rest)
                return (
                    None if language is None or (text, language) == ("name", "") else _heading(text, language)
                )
    return None


def _heading(text: str, language: str) -> str:
    return f"{text}_{language}" if language else text


def _language(words: str) -> str | None:
    """From a code, with or without a region, or from a name in any language on offer. None if unknown."""
    if not words:
        return ""
    if code := re.fullmatch(r"([a-z]{2,3})(?: ([a-z]{2}))?", words):
        spoken = code[1] if localedata.exists(code[1]) else get_global("language_aliases").get(code[1], "")
        if re.fullmatch("[a-z]{2,3}", spoken) and localedata.exists(spoken):
            return f"{spoken}-{code[2].upper()}" if code[2] else str(spoken)
    return _codes_by_name().get(words)


@cache
def _codes_by_name() -> dict[str, str]:
    names = (item for code in offered() for item in Locale.parse(code, sep="-").languages.items())
    return {plain(name): code for code, name in names if len(code) == 2}
