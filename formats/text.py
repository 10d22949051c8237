"""The one place where a file that somebody saved becomes text."""

import logging
import re
from collections.abc import Sequence

import chardet

log = logging.getLogger(__name__)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_GUESSED = "%s is not Unicode, and was read as %s. If the names look wrong, save it as UTF-8."


def decode_text(data: bytes, source: str, code_pages: Sequence[str]) -> str:
    """The text with plain line ends, or `UnicodeError`. A file in one of `code_pages` gets a warning.

    A few accents are little to go by, so the fewer code pages a caller allows, the better the guess.
    """
    unpadded = data.rstrip(b"\x00\x1a")
    found = chardet.detect(unpadded, max_bytes=len(data) + 1, include_encodings=[*_UNICODE, *code_pages])
    encoding = found["encoding"] or "utf-8"
    text = data.decode(encoding)
    if not (encoding.lower().startswith("utf") or data.isascii()):
        log.warning(_GUESSED, source, encoding)
    return re.sub(r"\r{1,2}\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x00\x1a")
