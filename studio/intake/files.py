"""Reading a user's file within a size limit."""

import stat
from pathlib import Path

from formats.errors import GazeError
from formats.text import decode_text

# What Excel's plain "CSV" is on Windows in Europe, the Americas and East Asia, and on a Mac.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "big5", "mac_roman")


def unreadable(path: Path, error: OSError) -> GazeError:
    return GazeError(f"Cannot read {path}: {error.strerror}.")


def check_size(path: Path, limit_mb: int) -> None:
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from error
    if not stat.S_ISREG(status.st_mode):
        raise GazeError(f"{path} is not a file.")
    if status.st_size == 0:
        raise GazeError(f"{path} is empty (0 bytes). Copy or save it again.")
    if status.st_size > limit_mb << 20:
        size_mb = -(-status.st_size >> 20)
        raise GazeError(f"{path} is too large: {size_mb} MB, and the limit is {limit_mb} MB.")


def read_bytes(path: Path, limit_mb: int) -> bytes:
    check_size(path, limit_mb)
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def text_of(path: Path, data: bytes, kind: str) -> str:
    try:
        return decode_text(data, str(path), _CODE_PAGES).text
    except UnicodeError:
        raise GazeError(f"{path} is damaged, or is not {kind}. Save it again, as UTF-8.") from None
