"""From the names that people give files to the ids of a pack, and back."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Mapping
from pathlib import PureWindowsPath

from formats.errors import GazeError
from formats.pack import MAX_NAME_LENGTH, Pack
from formats.phrase import phrase
from studio.intake.images import SUFFIXES

_MAX_ID_LENGTH = 64
_ID = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{_MAX_ID_LENGTH - 1}}}")
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
# Joiners, the tags in flags such as Scotland's, and the emoji blocks, which grow faster than Python's tables.
_EMOJI_PARTS = re.compile("[\u200c\u200d\U000e0020-\U000e007f\U0001f000-\U0001faff]")


def clean(text: str) -> str:
    """One line of composed, printable text. macOS hands out "é" as two characters and Windows as one."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in spaced if c.isprintable() or _EMOJI_PARTS.match(c))


def fold(text: str) -> str:
    """The same for two names that differ only in case, width, or what separates their words."""
    return " ".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", clean(text)).casefold())).strip()


def plain(text: str) -> str:
    """Words alone, without case or accents."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", fold(text)) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", letters))


def id_for(stem: str) -> str:
    """A file's name as it is where that is a valid id, or else the nearest that stays its own."""
    if _ID.fullmatch(stem):
        return stem
    letters = unicodedata.normalize("NFKD", clean(stem).casefold()).translate(_PLAIN)
    letters = "".join(c for c in letters if not unicodedata.combining(c))
    slug = "-".join(re.findall(r"[a-z0-9]+", letters))
    lost = any(c.isalnum() and not c.isascii() for c in letters)
    return slug if slug and not lost and len(slug) <= _MAX_ID_LENGTH else marked_id(slug or "target", stem)


def marked_id(slug: str, name: str) -> str:
    """An id that `name` alone has, and that does not depend on what other files are in the folder."""
    return f"{slug[: _MAX_ID_LENGTH - 9]}-{zlib.crc32(clean(name).casefold().encode()):08x}"


def name_for(stem: str) -> str:
    words = clean(re.sub(r"[_-]+", " ", stem)) or "Picture"
    return (words[0].upper() + words[1:])[:MAX_NAME_LENGTH]


def find_target(pack: Pack, text: str) -> str:
    """The id of the target that `text` means: its id, its name, or the name of the file that it came from."""
    return match_id({target.id: target.name for target in pack.targets.values()}, text)


def match_id(names: Mapping[str, str], text: str) -> str:
    """As `find_target`, given the name of each id."""
    if text in names:
        return text
    path = PureWindowsPath(text)  # Takes either kind of slash.
    stem = path.stem if path.suffix.lower() in SUFFIXES else path.name
    readings: list[Callable[[str], bool]] = [
        lambda id_: id_ == stem,
        lambda id_: id_ == marked_id(id_for(stem), stem),
        lambda id_: fold(id_) == fold(id_for(f"{path.parent.name}-{stem}")),
        lambda id_: fold(id_) == fold(stem),
        lambda id_: fold(names[id_]) in (fold(text), fold(stem)),
        lambda id_: fold(id_) == fold(id_for(stem)),
        lambda id_: stem.isdigit() and id_.lstrip("0") == stem.lstrip("0"),  # Spreadsheets turn 007 into 7.
    ]
    for fits in readings:
        found = [id_ for id_ in names if fits(id_)]
        if len(found) == 1:
            return found[0]
        if found:
            raise GazeError(f"{text!r} could mean the targets {' or '.join(found)}. Use one of those ids.")
    known = ", ".join(list(names)[:24]) + (", ..." if len(names) > 24 else "")
    raise GazeError(
        phrase(
            "There is no target {name!r}. The targets are: {known}.", name=text[:MAX_NAME_LENGTH], known=known
        )
    )
