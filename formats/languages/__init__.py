"""The languages on offer: English, and one for each gettext catalogue in this folder.

A wheel and an SD image carry each catalogue compiled, which spares a unit the memory that Babel takes. Any
other `.po` file, such as a checkout's or one that a translator has just saved, is compiled as it is loaded.
"""

import gettext
import io
import logging
import re
import zlib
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
# Compiling adds these to a catalogue, from what Babel knows of its language.
OWN_NAME, DECIMAL_SIGN = (Phrase(text, {}, context="language") for text in ("English", "."))


class Language(Formatter):
    """Called with a `Phrase`, or an error that was made of one. Any other text stays as it is."""

    def __init__(self, code: str, translations: gettext.NullTranslations) -> None:
        self.code = code
        self.translations = translations
        self.own_name, self._decimal_sign = self(OWN_NAME), self(DECIMAL_SIGN)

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


def wishes_in(header: str) -> list[str]:
    """Of a browser's Accept-Language, which has the best first."""
    return [wish.partition(";")[0] for wish in header[:200].split(",")]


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


def load_language(wish: str = ENGLISH) -> Language:
    """English stands in for a language that is not on offer, and for a text that is missing or wrong."""
    return _load(closest([wish]) or ENGLISH)


@cache
def _load(code: str) -> Language:
    if code == ENGLISH:
        return Language(code, gettext.NullTranslations())
    if (ready := compiled_file(code)).exists():
        compiled = ready.read_bytes()
    else:
        from formats.languages.catalogue import compile_catalogue

        try:
            compiled = compile_catalogue(code)
        except GazeError as error:
            log.error("%s", error)
            return _load(ENGLISH)
    translations = gettext.GNUTranslations(io.BytesIO(compiled))
    if (parent := code.partition("-")[0]) != code and parent in offered():
        translations.add_fallback(_load(parent).translations)
    return Language(code, translations)


def catalogue_file(code: str) -> Path:
    return FOLDER / f"{code.replace('-', '_')}.po"


def compiled_file(code: str) -> Path:
    """Named for what the `.po` file now holds, so that a stale copy is never found."""
    source = catalogue_file(code)
    return source.with_name(f"{source.stem}.{zlib.crc32(source.read_bytes()):08x}.mo")
