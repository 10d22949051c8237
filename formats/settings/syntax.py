"""From text that a desktop editor saved to a TOML document, and from a mistake back to its line."""

import bisect
import re
import tomllib
from collections.abc import Callable
from typing import Any

from formats.settings import Place

_DOUBLE, _SINGLE = '"“”„‟«»', "'‘’‚‛"
_ODD_SPACES = "\u00a0\u202f\u2009\u3000\u200b\ufeff"
_STRAIGHTEN = str.maketrans(
    dict.fromkeys(_DOUBLE, '"') | dict.fromkeys(_SINGLE, "'") | dict.fromkeys(_ODD_SPACES, " ")
)
_MAX_LINE = 5000
# The first that fits a line which is not TOML says why, to somebody who has never heard of TOML.
_SLIPS = {
    rf".{{{_MAX_LINE}}}": "a value is far too long",
    r"\s*\[(?!.*\])|\s*\[\[(?!.*\]\])": "the closing bracket is missing",
    r"(?![\w\s.-]+=)": "write a setting as name = value, and start a note with #",
    r"""[^=]*=\s*(["'])(?!.*\1)""": "the closing quote is missing",
    r".*\\": "write a backslash twice",
    r"""[^=]*=\s*["'\d]""": "put text, and a PIN, between one pair of quotes",
    r"": "the value is missing, or is text without quotes round it",
}


def load(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def mended(text: str) -> str:
    """Only what is not valid as it stands is mended, so a password keeps its own curly quotes."""
    return "\n".join(map(_mended_line, text.split("\n"))) if load(text) is None else text


def slip_in(text: str) -> tuple[str, int]:
    """Why `text` does not load, and on which line."""
    number = _first_line(text, lambda start: load(start) is None)
    line = text.split("\n")[number - 1]
    if load(line) is not None:
        return f"this {'heading' if line.lstrip().startswith('[') else 'setting'} is given twice", number
    return next(cause for pattern, cause in _SLIPS.items() if re.match(pattern, line)), number


def line_of(place: Place, text: str) -> int:
    def has_place(start: str) -> bool:
        value: Any = load(start) or {}
        for step in place:
            value = dict(enumerate(value) if isinstance(value, list) else value or {}).get(step)
        return value is not None

    return _first_line(text, has_place)


def _first_line(text: str, holds: Callable[[str], bool]) -> int:
    """The fewest lines from the top of which something holds."""
    lines = text.split("\n")
    return bisect.bisect_left(range(len(lines)), True, key=lambda count: holds("\n".join(lines[:count])))


def _mended_line(line: str) -> str:
    if len(line) > _MAX_LINE or load(line) is not None:
        return line
    for quotes in (_DOUBLE, _SINGLE):
        if found := re.fullmatch(rf"([^=#]*=[\s{_ODD_SPACES}]*)[{quotes}](.*?)[{quotes}]\s*(?:#.*)?", line):
            value = found[2].strip(_ODD_SPACES)  # French typography pads its quotes with these.
            return f"{found[1].translate(_STRAIGHTEN)}{quotes[0]}{value}{quotes[0]}"
    return line.translate(_STRAIGHTEN)
