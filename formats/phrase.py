"""Text for players and operators, from code that cannot know their language.

A `Phrase` is the English, so logs and commands use it as it is. It also remembers how it was made, and a
`formats.languages.Language` makes it again in its own words. `scripts/translate` collects the texts that are
given to `phrase` and `plural`, so write them out in the call.
"""

from collections.abc import Iterable, Mapping
from functools import reduce

PICTURE = "picture"  # The context of the built-in pictures' names.


class Phrase(str):
    text: str
    values: Mapping[str, object]
    many: str | None = None  # The plural of `text`, chosen by `number`.
    number: int = 1
    context: str | None = None

    def __str__(self) -> str:
        """So that it is still a phrase after `str(error)`."""
        return self

    def __deepcopy__(self, memo: object) -> "Phrase":
        """As any text. Its values may be errors, and not all of those can be copied."""
        return self


def phrase(text: str, /, **values: object) -> Phrase:
    """`values` are for the braces in the text."""
    made = Phrase(text.format(**values))
    made.text, made.values = text, values
    return made


def plural(one: str, many: str, count: int, /, **values: object) -> Phrase:
    """As `phrase`, with `{count}` for the number."""
    values["count"] = count
    made = Phrase((one if count == 1 else many).format(**values))
    made.text, made.many, made.number, made.values = one, many, count, values
    return made


def picture_name(name: str) -> Phrase:
    """Translated if a built-in picture has it. Braces in it are text."""
    made = Phrase(name)
    made.text, made.values, made.context = name, {}, PICTURE
    return made


def with_and(parts: Iterable[Phrase]) -> Phrase:
    """One part or more, with "and" between each and the next."""
    return reduce(lambda one, other: phrase("{one} and {other}", one=one, other=other), parts)


def joined(separator: str, parts: Iterable[object]) -> Phrase:
    """As `str.join`, which would forget that the parts are phrases."""
    values = {f"part{place}": part for place, part in enumerate(parts)}
    return phrase(separator.join(f"{{{name}}}" for name in values), **values)
