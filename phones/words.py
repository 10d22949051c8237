"""A unit's words, and those that only a phone needs."""

import tomllib
from functools import cache
from pathlib import Path

from device.words import Words, load_words


@cache
def phone_words() -> Words:
    return with_words(load_words(), Path(__file__).with_suffix(".toml"))


def with_words(words: Words, file: Path) -> Words:
    """The file's texts are added, or take the place of those with the same key."""
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    own = {f"{table}.{key}": text for table, texts in tables.items() for key, text in texts.items()}
    return Words({**words.texts, **own})
