"""The one place where a file that somebody saved becomes text."""

import ctypes
import logging
import platform
import re
from collections.abc import Sequence
from typing import NamedTuple

import chardet
import chardet.models

log = logging.getLogger(__name__)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_GUESSED = "{} is not Unicode, and was read as {}. If the names look wrong, save it as UTF-8."


class Decoded(NamedTuple):
    text: str
    warning: str | None


def decode_text(data: bytes, source: str, code_pages: Sequence[str]) -> Decoded:
    """The text with plain line ends, or `UnicodeError`. The warning, for one of `code_pages`, is logged too.

    A few accents are little to go by, so the fewer code pages a caller allows, the better the guess.
    """
    unpadded = data.rstrip(b"\x1a").replace(bytes(4), b"")
    found = chardet.detect(unpadded, max_bytes=len(data) + 1, include_encodings=[*_UNICODE, *code_pages])
    encoding = found["encoding"] or "utf-8"
    text = re.sub(r"\r{1,2}\n|\r", "\n", data.decode(encoding)).lstrip("\ufeff").rstrip("\x00\x1a")
    if encoding.lower().startswith("utf") or data.isascii():
        return Decoded(text, None)
    log.warning(warning := _GUESSED.format(source, encoding))
    return Decoded(text, warning)


def free_models() -> None:
    """chardet keeps 25 MB of language models, which a Pi cannot spare for a file that it reads once."""
    for loader in vars(chardet.models).values():
        if hasattr(loader, "cache_clear"):
            loader.cache_clear()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)  # It would keep what was freed from the middle of its heap.
