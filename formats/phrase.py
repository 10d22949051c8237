"""Text for players and operators, from code that cannot know their language.

Write the English out in a call to `phrase`, `plural`, `short`, `on_key` or `in_context`, where
`scripts/translate` collects it. A `formats.languages.Language` turns the `Phrase` into its own words.
A phrase is no `str`, so mypy refuses it wherever it would go out untranslated, even in an f-string.
`log` and `print` show its English.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import reduce
from typing import Self

# Contexts. The same English has a translation of its own in each.
PICTURE = "picture"
DISPLAY = "display"
KEY = "key"


class Phrase:
    """`values` are for the braces in `text`. `many` is its plural, which the value `count` chooses."""

    def __init__(
        self, text: str, values: Mapping[str, object], many: str | None = None, context: str | None = None
    ) -> None:
        self.text, self.values, self.many, self.context = text, values, many, context

    def given(self, **values: object) -> "Phrase":
        """With values that were not known where it was written."""
        return Phrase(self.text, {**self.values, **values}, self.many, self.context)

    def __str__(self) -> str:
        text = self.many if self.many and self.values["count"] != 1 else self.text
        return text.format(**self.values) if self.values else text

    def __repr__(self) -> str:
        return f"Phrase({english(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (english(self), self.context) == (english(other), other.context)

    def __hash__(self) -> int:
        return hash(english(self))

    def __bool__(self) -> bool:
        return bool(self.text)

    def __deepcopy__(self, memo: object) -> Self:
        """As any text. Its values may be errors, and not all of those can be copied."""
        return self


Text = Phrase | str  # A `str` is the same in every language: a name, a number, or a cause in English.


def phrase(text: str, /, **values: object) -> Phrase:
    return Phrase(text, values)


def plural(one: str, many: str, count: int, /, **values: object) -> Phrase:
    """With `{count}` for the number."""
    return Phrase(one, {**values, "count": count}, many)


def short(text: str, /, **values: object) -> Phrase:
    """For a unit's display, where a line holds about 22 letters. `gaze screens` names what does not fit."""
    return Phrase(text, values, context=DISPLAY)


def on_key(text: str, /) -> Phrase:
    """For the tab beside a unit's key: one short word."""
    return Phrase(text, {}, context=KEY)


def in_context(context: str, text: str, /) -> Phrase:
    """For English that is translated another way elsewhere. Braces in it are text."""
    return Phrase(text, {}, context=context)


def picture_name(name: str) -> Phrase:
    """Translated if a built-in picture has it."""
    return in_context(PICTURE, name)


def english(said: object) -> str:
    """Where English is meant: in a command's output, or a file for technicians."""
    return str(said)


def with_and(parts: Iterable[Phrase]) -> Phrase:
    """One part or more, with "and" between each and the next."""
    return reduce(lambda one, other: phrase("{one} and {other}", one=one, other=other), parts)


def joined(separator: str, parts: Iterable[object]) -> Phrase:
    """As `str.join`, for parts that may be phrases."""
    values = {f"part{place}": part for place, part in enumerate(parts)}
    return Phrase(separator.join(f"{{{name}}}" for name in values), values)


class Worded(StrEnum):
    """Each member is written as its value, `what` it is called, and perhaps a sentence `more`."""

    what: Phrase
    more: Text

    def __new__(cls, value: str, what: Phrase, more: Text = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.what, member.more = value, what, more
        return member
