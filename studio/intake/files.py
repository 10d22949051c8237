"""Finding and reading a user's file within a size limit."""

import hashlib
import os
import stat
import unicodedata
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path

from formats.errors import GazeError
from formats.phrase import Text, phrase
from formats.text import decode_text

CANNOT_READ = phrase("Cannot read {file}: {cause}.")

# What Excel's plain "CSV" is on Windows in Europe, the Americas and East Asia, and on a Mac.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "big5", "mac_roman")
# What systems leave beside images, which nobody needs to hear about.
_LITTER_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "@eadir", "icon\r"})


def _reading(path: Path) -> AbstractContextManager[None]:
    return GazeError.if_disk_fails(CANNOT_READ.given(file=path))


def check_size(path: Path, limit_mb: int) -> None:
    with _reading(path):
        status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise GazeError(f"{path} is not a file.")
    if status.st_size == 0:
        raise GazeError(phrase("{file} is empty (0 bytes). Copy or save it again.", file=path))
    if status.st_size > limit_mb << 20:
        size_mb = -(-status.st_size >> 20)
        raise GazeError(
            phrase(
                "{file} is too large: {size} MB, and the limit is {most} MB.",
                file=path,
                size=size_mb,
                most=limit_mb,
            )
        )


def read_bytes(path: Path, limit_mb: int) -> bytes:
    check_size(path, limit_mb)
    with _reading(path):
        return path.read_bytes()


def digest_of(path: Path) -> str:
    """The SHA-256 of a file, which is read again only if it has changed."""
    with _reading(path):
        status = path.stat()
        return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=2048)
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_of(path: Path, data: bytes, kind: Text) -> str:
    try:
        return decode_text(data, str(path), _CODE_PAGES).text
    except UnicodeError:
        raise GazeError(
            phrase("{file} is damaged, or is not {kind}. Save it again, as UTF-8.", file=path, kind=kind)
        ) from None


def visible_entries(folder: Path) -> list[Path]:
    with _reading(folder):
        names = sorted(os.listdir(folder))  # noqa: PTH208 - Path.iterdir may defer the error to the loop.
    return [folder / n for n in names if not n.startswith((".", "~$")) and n.lower() not in _LITTER_NAMES]


def find_file(folder: Path, written: str) -> Path:
    """What a path that was written on any system means from `folder`, as Windows or macOS would find it."""
    for name in Path(written.replace("\\", "/")).parts:
        alike = []
        if os.path.isdir(folder) and not os.path.lexists(folder / name):  # noqa: PTH112
            alike = [entry for entry in visible_entries(folder) if _caseless(entry.name) == _caseless(name)]
        folder = alike[0] if len(alike) == 1 else folder / name
    return folder


def _caseless(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
