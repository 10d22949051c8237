"""The one place where a file that somebody saved becomes text."""

import codecs
import logging
import re
import subprocess
import sys
from functools import lru_cache
from typing import NamedTuple

log = logging.getLogger(__name__)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_GUESSED = "{} is not Unicode, and was read as {}. If the names look wrong, save it as UTF-8."


class DecodedText(NamedTuple):
    text: str
    warning: str | None


def decode_text(data: bytes, source: str, code_pages: tuple[str, ...], *, apart: bool = False) -> DecodedText:
    """The text with plain line ends, or `UnicodeError`. The warning, for one of `code_pages`, is logged too.

    A few accents are little to go by, so the fewer code pages a caller allows, the better the guess.
    chardet keeps 36 MB for good, which a Pi cannot spare: `apart` runs it in a process that ends at once.
    """
    encoding = (_encoding_apart if apart else _encoding)(data, *code_pages)
    text = re.sub(r"\r{1,2}\n|\r", "\n", data.decode(encoding)).lstrip("\ufeff").rstrip("\x00\x1a")
    if encoding.lower().startswith("utf") or data.isascii():
        return DecodedText(text, None)
    log.warning(warning := _GUESSED.format(source, encoding))
    return DecodedText(text, warning)


def _encoding(data: bytes, *code_pages: str) -> str:
    """A file that is marked as Unicode is held to that, so that damage is never read as a code page."""
    import chardet

    pages = () if data.startswith(_MARKS) else code_pages
    unpadded = data.rstrip(b"\x1a").replace(bytes(4), b"")
    found = chardet.detect(
        unpadded,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + pages,
        no_match_encoding=(*pages, "utf-8")[0],
    )
    return found["encoding"] or "utf-8"


@lru_cache(maxsize=1)  # A start reads its file more than once.
def _encoding_apart(data: bytes, *code_pages: str) -> str:
    command = [sys.executable, "-P", __file__, *code_pages]
    return subprocess.check_output(command, input=data).decode("ascii").strip()


if __name__ == "__main__":
    print(_encoding(sys.stdin.buffer.read(), *sys.argv[1:]))
