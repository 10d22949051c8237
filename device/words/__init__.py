"""Every word that a unit shows. A translation is a copy of en.toml beside it, named for its language."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from formats.errors import GazeError

FOLDER = Path(__file__).parent


class Words:
    """Called with a dotted key, and the values for the braces in its text."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts

    def __call__(self, key: str, **values: object) -> str:
        return self.texts[key].format(**values)


def files_of(language: str) -> list[Path]:
    """Those that there are for `fr-CA`, of fr.toml and fr-CA.toml."""
    names = dict.fromkeys([language.partition("-")[0], language])
    return [path for name in names if (path := FOLDER / f"{name}.toml").is_file()]


@cache
def load_words(language: str = "en") -> Words:
    """For `fr-CA`: what fr-CA.toml has, else what fr.toml has, else the English."""
    english = _read(FOLDER / "en.toml")
    texts = dict(english)
    for path in files_of(language) if language != "en" else ():
        for key, text in _read(path).items():
            if key not in english:
                raise GazeError(f"{path.name} has {key}, which en.toml has not.")
            if not _can_stand_for(text, english[key]):
                raise GazeError(f"In {path.name}, {key} must be text with the braces of {english[key]!r}.")
            texts[key] = text
    return Words(texts)


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(_flatten(tomllib.loads(path.read_text(encoding="utf-8-sig"))))
    except UnicodeDecodeError as error:
        raise GazeError(f"{path.name} is not UTF-8: save it again in that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        raise GazeError(f"{path.name}: {error}.") from error


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _can_stand_for(text: object, english: str) -> bool:
    try:
        return isinstance(text, str) and _braces(text) <= _braces(english)
    except ValueError:
        return False


def _braces(text: str) -> set[tuple[str | None, ...]]:
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}
