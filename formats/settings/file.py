"""Finding, reading and writing `gaze.toml`.

People edit it with whatever their laptop has, so the reader accepts what editors do to a file. A real
mistake is reported with its line, in few enough words for a unit's screen, and never quotes a value.
"""

import contextlib
import difflib
import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
import tomli_w

from formats.errors import GazeError
from formats.settings import FORMAT, Conflicts, Credential, HubSettings, Place, Settings, UnitSettings, syntax
from formats.settings.keys import KEYS
from formats.text import DecodedText, decode_text

FILE_NAME = "gaze.toml"
MAX_SETTINGS_BYTES = 256 << 10
_ANSI = ("cp1252",)  # Notepad's. Among more code pages, one accent in a password could be guessed wrongly.

# What editors and browsers make of the name: gaze.toml.txt, gaze.txt, "gaze (1).toml", GAZE.TOML.
_RENAMED = re.compile(r"gaze( ?\(\d+\)| \d+|-\d+)?(\.toml|\.txt|\.rtf)+", re.IGNORECASE)
# Spellings that cannot mean anything else. Passwords and network names are taken exactly as they are.
_TIDY: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("role", "colour", "battery"), str.lower),
    "country": str.upper,
    "hub_fingerprint": lambda typed: re.sub(r"[\s:]", "", typed).lower(),
    "name": functools.partial(unicodedata.normalize, "NFC"),
}
_DEEPEST = 3  # As in units[0].name.


class SettingsError(GazeError):
    """A settings file that cannot be used, with the cause."""


def settings_files(folder: Path) -> list[Path]:
    """Every file in `folder` that may be meant as its `gaze.toml`."""
    return sorted(path for path in folder.glob("*") if _RENAMED.fullmatch(path.name) and path.is_file())


def find_settings(path: Path) -> Path | None:
    """`path`, or what it became when it was saved or downloaded; None if there is no such file."""
    found = settings_files(path.parent) if path.name == FILE_NAME else []
    if len({read_settings_bytes(each) for each in found}) > 1:
        raise SettingsError(f"{' and '.join(each.name for each in found)} differ: keep only the right one.")
    return path if path.exists() else next(iter(found), None)


def read_settings(path: Path, *, apart: bool = False) -> Settings:
    if not path.exists():
        path = find_settings(path) or path
    return parse_settings(read_settings_bytes(path), source=str(path), apart=apart)


def read_settings_bytes(path: Path) -> bytes:
    """One byte past the limit at most, which is enough for `parse_settings` to refuse it."""
    with SettingsError.if_unable(f"read {path}"), path.open("rb") as file:
        return file.read(MAX_SETTINGS_BYTES + 1)


def decode_settings(data: bytes, source: str = FILE_NAME, *, apart: bool = False) -> DecodedText:
    if len(data) > MAX_SETTINGS_BYTES:
        raise _mistake(source, f"it is larger than {MAX_SETTINGS_BYTES >> 10} KB")
    if data.startswith(rb"{\rtf"):
        raise _mistake(source, "it is rich text. In TextEdit choose Format, Make Plain Text, and save again")
    try:
        return decode_text(data, source, _ANSI, apart=apart)
    except UnicodeError:
        raise _mistake(source, "it is not plain text. Save it as UTF-8") from None


def parse_settings(data: bytes, *, source: str = FILE_NAME, apart: bool = False) -> Settings:
    """`apart` is for a service that runs on, and should not keep what `decode_text` loads."""
    text = syntax.mended(decode_settings(data, source, apart=apart).text)
    if (document := syntax.load(text)) is None:
        raise _mistake(source, *syntax.slip_in(text))
    if not document:
        raise _mistake(source, "it has no settings in it")
    if isinstance(version := document.get("format"), int) and version > FORMAT:
        raise _mistake(
            source, f"it has format {version}, and this Gaze reads up to {FORMAT}. Flash a newer image"
        )
    document = _tidied(document)
    try:
        settings: Settings = _converted(document, Settings)
    except msgspec.ValidationError:
        place, cause = _first_fault(document)
    else:
        if (conflict := next(settings.conflicts(), None)) is None:
            return msgspec.structs.replace(settings, format=FORMAT)
        place, cause = conflict
    raise _mistake(source, cause, syntax.line_of(place, text))


def encode_settings(settings: Settings) -> bytes:
    """The file as a technician gets it: every setting written out, with notes."""
    document: dict[str, Any] = msgspec.to_builtins(settings)
    lines = [
        f"# Settings for one Gaze {document['role']}. Copy this file to the card's boot partition (bootfs).",
        "# It holds passwords: keep it safe.",
        *_lines(document, prefix=""),
    ]
    for name, value in document.items():
        if isinstance(value, dict):
            lines += ["", f"[{name}]", *_lines(value, prefix=f"{name}.")]
    units = settings.units if isinstance(settings, HubSettings) else ()
    return "\n".join([*lines, *_unit_lines(units), ""]).encode()


def with_units(hub_file: bytes, units: Iterable[Credential]) -> bytes:
    """A hub's file with more units at its end, and whatever notes somebody has typed in it."""
    return "\n".join([decode_settings(hub_file).text.rstrip("\n"), *_unit_lines(units), ""]).encode()


def _unit_lines(units: Iterable[Credential]) -> Iterator[str]:
    for unit in units:
        yield from ("", "[[units]]", *_lines(msgspec.to_builtins(unit), prefix="units."))


def _lines(table: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for name, value in table.items():
        if isinstance(value, str | int):
            if note := KEYS[prefix + name].note:
                yield f"# {note}"
            yield tomli_w.dumps({name: value}).rstrip("\n")


def _mistake(source: str, cause: str, line: int = 0) -> SettingsError:
    return SettingsError(f"{source}, line {line}: {cause}." if line else f"{source}: {cause}.")


def _tidied(value: Any, name: str = "", depth: int = 0) -> Any:
    if isinstance(value, dict) and depth < _DEEPEST:
        return {key: _tidied(item, key, depth + 1) for key, item in value.items()}
    if isinstance(value, list) and depth < _DEEPEST:
        return [_tidied(item, name, depth + 1) for item in value]
    return _TIDY[name](value.strip()) if isinstance(value, str) and name in _TIDY else value


def _converted(value: Any, kind: Any) -> Any:
    return msgspec.convert(value, kind, strict=False)  # So that a number in quotes is still a number.


def _first_fault(document: dict[str, Any]) -> tuple[Place, str]:
    if (role := document.get("role")) is None:
        return (), "role is missing"
    if role not in ("hub", "unit"):
        return ("role",), f"role must be {KEYS['role'].must_be}"
    rest = {name: value for name, value in document.items() if name != "role"}
    return next(_faults(rest, HubSettings if role == "hub" else UnitSettings, (), role))


def _faults(value: Any, kind: Any, place: Place, role: str) -> Conflicts:
    """msgspec says whether a value is right. This goes down the schema to the smallest one that is not."""
    with contextlib.suppress(msgspec.ValidationError):
        _converted(value, kind)
        return
    table, repeats = _dotted(place), get_origin(kind) is tuple
    section = (get_args(kind) or [kind])[0]
    if table in KEYS:
        yield place, f"{place[-1]} must be {KEYS[table].must_be}"
    elif not isinstance(value, list if repeats else dict):
        yield place, f"write {_heading(table)} on a line of its own, with its settings below"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _faults(item, section, (*place, index), role)
    else:
        fields = {field.name: field for field in msgspec.structs.fields(section)}
        for name, item in value.items():
            if name in fields:
                yield from _faults(item, fields[name].type, (*place, name), role)
            else:
                yield (*place, name), _unknown(name, table, role)
        for name in (name for name, field in fields.items() if field.required and name not in value):
            shown = name if _dotted((*place, name)) in KEYS else f"[{name}]"
            yield place, f"{shown} is missing" + (f" under {_heading(table)}" if place else "")


def _unknown(name: str, table: str, role: str) -> str:
    homes = [key.rpartition(".")[0] for key in KEYS if key.rpartition(".")[2] == name]
    sections = {key.partition(".")[0] for key in KEYS}
    if not table and name in sections:
        return f"a {role} has no setting {name}"
    if homes:
        return f"{name} belongs " + (
            f"under {_heading(homes[0])}" if homes[0] else "above the first [heading]"
        )
    known = {key.partition(".")[2] for key in KEYS if key.startswith(f"{table}.")} if table else sections
    near = difflib.get_close_matches(name.lower(), sorted(known), n=1)
    return f"this should probably be {near[0]}" if near else "there is no such setting"


def _dotted(place: Place) -> str:
    return ".".join(part for part in place if isinstance(part, str))


def _heading(table: str) -> str:
    return "[[units]]" if table == "units" else f"[{table}]"
