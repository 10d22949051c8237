"""A unit's words, and those that only a phone needs."""

import tomllib
from functools import cache
from pathlib import Path

from device.words import Words, load_words


@cache
def phone_words() -> Words:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    own = {f"{table}.{key}": text for table, texts in tables.items() for key, text in texts.items()}
    return Words({**load_words().texts, **own})
