"""Every word that a unit shows. A translation is a copy of en.toml beside it, named for its language."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


class Words:
    """Called with a dotted key, and the values for the braces in its text."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts

    def __call__(self, key: str, **values: object) -> str:
        return self.texts[key].format(**values)


@cache
def load_words(language: str = "en") -> Words:
    """For `fr-CA`: what fr-CA.toml has, else what fr.toml has, else the English."""
    texts: dict[str, str] = {}
    for name in dict.fromkeys(["en", language.partition("-")[0], language]):
        if (path := FOLDER / f"{name}.toml").is_file():
            texts.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))
    return Words(texts)


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
