"""Every word that a unit shows, by key. The English is in en.toml, and its key is its gettext context."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from formats.languages import ENGLISH, Language, load_language

FILE = Path(__file__).with_name("en.toml")


class Counted(NamedTuple):
    """A text with a plural. `by` names the brace that chooses."""

    by: str
    one: str
    other: str


Texts = Mapping[str, str | Counted]


class Words:
    """Called with a dotted key, and the values for the braces in its text."""

    def __init__(self, texts: Texts, language: Language | None = None) -> None:
        self.texts = texts
        self.language = language or load_language()

    def __call__(self, key: str, **values: Any) -> str:
        text = self.texts[key]
        if isinstance(text, Counted):
            return self.language.text(text.one, text.other, values[text.by], key).format(**values)
        return self.language.text(text, context=key).format(**values)

    def with_file(self, file: Path) -> "Words":
        """The file's texts are added, or take the place of those with the same key."""
        return Words({**self.texts, **read_texts(file)}, self.language)


@cache
def load_words(language: str = ENGLISH) -> Words:
    return Words(read_texts(FILE), load_language(language))


@cache
def read_texts(file: Path) -> Texts:
    return dict(_flatten(tomllib.loads(file.read_text(encoding="utf-8"))))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str | Counted]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        elif "by" in value:
            yield prefix + key, Counted(**value)
        else:
            yield from _flatten(value, f"{prefix}{key}.")
