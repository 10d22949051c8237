"""The languages on offer: English, and one for each gettext catalogue in this folder.

The `.po` file is read as the translator saved it, so there is no compiled copy to go stale. English loads
neither a catalogue nor Babel.
"""

import gettext
import io
import logging
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, cast

from formats.errors import GazeError
from formats.phrase import Phrase, Text, phrase

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parent
ENGLISH = "en"
CODE_PATTERN = r"[a-z]{2,3}(-[A-Z]{2})?"


class Language(Formatter):
    """Called with a `Phrase`, or an error that was made of one. Any other text stays as it is."""

    def __init__(self, code: str, translations: gettext.NullTranslations, decimal_sign: str = ".") -> None:
        self.code = code
        self.translations = translations
        self._decimal_sign = decimal_sign

    def __call__(self, said: Text | GazeError) -> str:
        if isinstance(said, GazeError):
            said = said.said
        if not isinstance(said, Phrase):
            return said
        text = self.text(said.text, said.many, cast(int, said.values.get("count", 1)), said.context)
        return self.format(text, **said.values) if said.values else text

    def text(self, one: str, many: str | None = None, count: int = 1, context: str | None = None) -> str:
        """The translation, with its braces still to fill."""
        ours = self.translations
        if many is None:
            return one and (ours.pgettext(context, one) if context else ours.gettext(one))
        return ours.npgettext(context, one, many, count) if context else ours.ngettext(one, many, count)

    def plural_form(self, count: int) -> int:
        return int(getattr(self.translations, "plural", lambda count: count != 1)(count))

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, float):
            return format(value, format_spec).replace(".", self._decimal_sign)
        return format(self(value) if isinstance(value, Phrase | GazeError) else value, format_spec)


def offered(first: str | None = None) -> tuple[str, ...]:
    """English comes first, unless another is asked for."""
    names = (file.stem.replace("_", "-") for file in FOLDER.glob("*.po"))
    codes = (ENGLISH, *sorted(name for name in names if re.fullmatch(CODE_PATTERN, name)))
    return tuple(dict.fromkeys([closest([first]) or ENGLISH, *codes])) if first else codes


def closest(wishes: Iterable[str]) -> str | None:
    """The first that is on offer. French will do for `fr-CA`, and `pt-BR` for Portuguese."""
    codes = offered()
    for wish in wishes:
        tag = wish.strip().lower().replace("_", "-")
        if kin := [code for code in codes if code.partition("-")[0] == tag.partition("-")[0]]:
            return min(kin, key=lambda code: (code.lower() != tag, len(code)))
    return None


def unknown(wish: str) -> Phrase | None:
    """The warning for a language that is not on offer."""
    if closest([wish]):
        return None
    codes = ", ".join(offered())
    return phrase(
        "There is no language {wish!r}, so English is used. On offer: {codes}.", wish=wish[:20], codes=codes
    )


def own_name(code: str) -> str:
    """As its speakers write it, at the head of a line."""
    if code == ENGLISH:
        return "English"
    from babel import Locale, localedata

    if not localedata.exists(code.replace("-", "_")):
        return code
    name = Locale.parse(code, sep="-").get_display_name() or code
    return name[0].upper() + name[1:]


def load_language(wish: str = ENGLISH) -> Language:
    """English stands in for a language that is not on offer, and for a text that is missing or wrong."""
    return _load(closest([wish]) or ENGLISH)


@cache
def _load(code: str) -> Language:
    if code == ENGLISH:
        return Language(code, gettext.NullTranslations())
    from babel.messages.mofile import write_mo
    from babel.numbers import get_decimal_symbol

    from formats.languages.catalogue import read_catalogue, wrong_braces

    try:
        catalogue = read_catalogue(catalogue_file(code))
    except GazeError as error:
        log.error("%s", error)
        return _load(ENGLISH)
    for message in list(catalogue):
        if fault := wrong_braces(message):
            log.error("%s: %s", catalogue_file(code).name, fault)
            catalogue.delete(message.id, message.context)
    write_mo(compiled := io.BytesIO(), catalogue)
    translations = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    if (parent := code.partition("-")[0]) != code and parent in offered():
        translations.add_fallback(_load(parent).translations)
    return Language(code, translations, get_decimal_symbol(catalogue.locale))


def catalogue_file(code: str) -> Path:
    return FOLDER / f"{code.replace('-', '_')}.po"
