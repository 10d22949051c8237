"""From the bytes that a desktop editor saved to a TOML document, and from a key back to its line."""

import codecs
import re
import tomllib
from typing import Any

Place = tuple[str | int, ...]  # Such as ("units", 2, "name").

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOUBLE, _SINGLE = '"“”„‟«»', "'‘’‚‛"
_ODD_SPACES = "\u00a0\u202f\u2009\u3000\u200b\ufeff"
_STRAIGHTEN = str.maketrans(
    dict.fromkeys(_DOUBLE, '"') | dict.fromkeys(_SINGLE, "'") | dict.fromkeys(_ODD_SPACES, " ")
)
_MAX_REPAIRED_LINE = 5000
_HEADER = re.compile(r"\s*(\[\[?)([^\[\]]+)\]")
_KEY = re.compile(r"([^=#]+)=")

# What tomllib says, and what that means to somebody who has never heard of TOML.
_CAUSES = {
    "Invalid value": "the value is missing, or is text without quotes round it",
    "Expected newline": "put text, and a PIN, between one pair of quotes",
    "Illegal character '\\n'": "the closing quote is missing",
    "Found invalid character '\\n'": "the closing quote is missing",
    "Unterminated string": "the closing quote is missing",
    'Expected "': "the closing quote is missing",
    "Unescaped": "write a backslash twice",
    "Invalid hex": "write a backslash twice",
    "Expected '='": "write a setting as name = value",
    "Invalid statement": "write a setting as name = value, and start a note with #",
    "Cannot overwrite": "this setting is given twice",
    "Cannot declare": "this heading is given twice",
    "Expected ']": "the closing bracket is missing",
}


class Mistake(Exception):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line


def decode(data: bytes) -> str:
    """The text, with plain line ends, in whichever encoding Notepad or TextEdit chose."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        raise Mistake("it is not plain text. Save it as UTF-8") from None
    text = re.sub(r"\r+\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x00\x1a")
    if text.startswith("{\\rtf"):
        raise Mistake("it is rich text. In TextEdit choose Format, Make Plain Text, and save again")
    if "\x00" in text:
        raise Mistake("it is not plain text. Save it as UTF-8")
    return text


def load(text: str) -> dict[str, Any]:
    """Only a document that is not valid as it stands is mended, so a password keeps its own curly quotes."""
    if not _parses(text):
        text = "\n".join(_mended(line) for line in text.split("\n"))
    try:
        return tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), text) from None
    except (ValueError, RecursionError):
        raise Mistake("a value is far too long") from None


def line_of(place: Place, text: str) -> int | None:
    """Where `place` is given or, failing that, the nearest table around it."""
    lines: dict[Place, int] = {}
    table: Place = ()
    counts: dict[Place, int] = {}
    for number, line in enumerate(text.translate(_STRAIGHTEN).split("\n"), start=1):
        if header := _HEADER.match(line):
            table = _dotted(header[2])
            lines.setdefault(table, number)
            if header[1] == "[[":
                counts[table] = counts.get(table, -1) + 1
                table = (*table, counts[table])
                lines[table] = number
        elif key := _KEY.match(line):
            lines.setdefault(table + _dotted(key[1]), number)
    return next((lines[place[:depth]] for depth in range(len(place), 0, -1) if place[:depth] in lines), None)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:2].count(0) == 1:
        return "utf-16-le" if data[0] else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"  # Notepad's "ANSI".
    return "utf-8"


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _mended(line: str) -> str:
    """The line with the editor's typography undone outside its value, if it needs that."""
    if len(line) > _MAX_REPAIRED_LINE or _parses(line):
        return line
    for quotes in (_DOUBLE, _SINGLE):
        if found := re.fullmatch(rf"([^=#]*=[\s{_ODD_SPACES}]*)[{quotes}](.*?)[{quotes}]\s*(?:#.*)?", line):
            # French typography pads its quotes with spaces that do not break.
            value = found[2].strip(_ODD_SPACES)
            return f"{found[1].translate(_STRAIGHTEN)}{quotes[0]}{value}{quotes[0]}"
    return line.translate(_STRAIGHTEN)


def _explained(message: str, text: str) -> Mistake:
    cause = next((cause for start, cause in _CAUSES.items() if message.startswith(start)), None)
    if where := re.search(r"\(at line (\d+)", message):
        line = int(where[1])
    else:
        # tomllib ran off the end, looking for what closes the first line that is broken by itself.
        line = next((n for n, line in enumerate(text.split("\n"), start=1) if not _parses(line)), 1)
    return Mistake(cause or "this is not a setting, a [heading] or a # note", line)


def _dotted(name: str) -> Place:
    return tuple(part.strip(" \t\"'") for part in name.split("."))
