"""Players' names: those on offer, what may be typed, and which look the same."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from disarm import skeleton_key

from formats.errors import GazeError
from formats.languages import ENGLISH, load_language, offered
from formats.messages import MAX_UNIT_NAME_LENGTH
from formats.phrase import phrase

# More than a table has places, so that the last to come still has a choice.
_OFFERED = phrase(
    "Otter, Fox, Heron, Lynx, Moth, Puffin, Badger, Gecko, Ibis, Koala, Marten, Newt, Orca, Panda, Quail, "
    "Raven, Seal, Tapir, Vole, Wren, Yak, Zebra, Bison, Crane, Dingo, Egret, Finch, Hare, Jay, Kiwi, Lemur, "
    "Mole, Stork, Alpaca, Falcon, Jaguar, Okapi, Pelican, Tiger, Wombat"
)
_TURNS_TEXT = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")  # The text after the name too.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and symbols that have no ink.


@cache
def offered_names(language: str = ENGLISH) -> tuple[str, ...]:
    return tuple(clean_name(name) for name in load_language(language)(_OFFERED).split(","))


def is_offered(name: str) -> bool:
    """In any language."""
    return any(name in offered_names(language) for language in offered())


def clean_name(typed: str) -> str:
    """What cannot be seen stays in it, since joiners and selectors shape Persian names and emoji."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 1 <= len(name) <= MAX_UNIT_NAME_LENGTH:
        raise GazeError(phrase("A name has 1 to {most} characters.", most=MAX_UNIT_NAME_LENGTH))
    if any(
        unicodedata.category(c) in ("Cc", "Cs") or unicodedata.bidirectional(c) in _TURNS_TEXT for c in name
    ):
        raise GazeError(phrase("A name cannot hold control characters."))
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise GazeError(phrase("A name needs something that can be seen."))
    return name


class Names:
    """A set that holds every name that looks like one of its own, in any case."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._looks = {look for name in names for look in _looks(name)}

    def __contains__(self, name: str) -> bool:
        return not self._looks.isdisjoint(_looks(name))

    def add(self, name: str) -> None:
        self._looks.update(_looks(name))


@lru_cache(2048)
def _looks(name: str) -> tuple[str, str]:
    """Its skeletons (Unicode TS 39). "Ian" looks like "lan" and is "ian", so one would not do for both."""
    return skeleton_key(name), skeleton_key(unicodedata.normalize("NFKC", name).casefold())
