"""A unit's words, and those that only a phone needs."""

from functools import cache
from pathlib import Path

from device.words import Words, load_words
from formats.languages import ENGLISH


@cache
def phone_words(language: str = ENGLISH) -> Words:
    return load_words(language).with_file(Path(__file__).with_suffix(".toml"))
