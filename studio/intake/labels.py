"""Captions, credits and translated names: their columns in a table, and their limits."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from babel import Locale, localedata
from babel.core import get_global

from formats.errors import GazeError
from formats.languages import offered
from formats.pack import MAX_CAPTION_LENGTH, MAX_CREDIT_LENGTH, MAX_LABELS, MAX_NAME_LENGTH, Label
from formats.phrase import phrase
from formats.typeface import undrawable
from studio.intake.names import clean, fold
from studio.intake.tables import Row

log = logging.getLogger(__name__)

_HEADINGS = {
    "name": "name|title|nom|titre|nombre|titulo|titel",
    "caption": "captions?|legendes?|leyendas?|pie de foto|bildunterschrift|bildtext",
    "credit": "(?:photo |picture |image )?credits?(?: line| photo)?|creditos?|attribution|bildnachweis",
}
_MOST = {"name": MAX_NAME_LENGTH, "caption": MAX_CAPTION_LENGTH, "credit": MAX_CREDIT_LENGTH}
_FILLERS = re.compile(r"\A(in|en|auf) (?=\w{4})|\A(text|optional)\Z")


def label_heading(heading: str) -> tuple[str, str] | None:
    """Which text a column holds, and the rest of its heading: "caption" and "fr" for "Caption (FR)"."""
    words = _plain(heading)
    for text, spellings in _HEADINGS.items():
        for shape in (rf"(?:{spellings})\b(.*)", rf"(.*?)\b(?:{spellings})", rf"(?:{spellings})(\w\w)"):
            if found := re.fullmatch(shape, words):
                return text, _FILLERS.sub("", found[1].strip())
    return None


def label_columns(row: Row) -> dict[str, tuple[str, str]]:
    """By heading, the text that a column of the row's table holds, and its language."""
    columns: dict[tuple[str, str], str] = {}
    for heading in row.cells:
        if not (found := label_heading(heading)) or found == ("name", ""):
            continue
        text, rest = found
        if (language := _language(rest)) is not None:
            if (first := columns.setdefault((text, language), heading)) != heading:
                raise GazeError(
                    f"{row.path}: the columns {first!r} and {heading!r} are the same. Remove one."
                )
        elif text != "name" or len(rest) <= 3:  # "File name" and "artist's name" are not meant for us.
            _warn_once(f"{row.path}: the column {heading!r} was not read. Head it like {text} or {text}_fr.")
    return {heading: column for column, heading in columns.items()}


def labels_of(row: Row, columns: Mapping[str, tuple[str, str]]) -> tuple[Label, ...]:
    texts: dict[str, dict[str, str]] = {}
    for heading, (text, language) in columns.items():
        texts.setdefault(language, {})[text] = row[heading]
    try:
        return checked(Label(language, **each) for language, each in texts.items())
    except GazeError as error:
        raise GazeError(phrase("{place}: {cause}", place=row.where, cause=error)) from None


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


def label_warnings(path: Path, labels: Iterable[Label]) -> Iterator[str]:
    for label in labels:
        if letters := undrawable(label.name + label.caption + label.credit):
            yield phrase(
                "{file} has text that a Pi unit cannot draw ({letters}). In its place a unit shows "
                "that of another language, or none. Phones show them all.",
                file=path,
                letters=letters[:8],
            )


@cache
def _warn_once(warning: str) -> None:
    """The studio reads its table again and again."""
    log.warning("%s", warning)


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
    return {_plain(name): code for code, name in names if len(code) == 2}


def _plain(text: str) -> str:
    """Words alone, without case or accents."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", fold(text)) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", letters))
