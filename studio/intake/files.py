"""Reading a user's file within a size limit, and its text in whatever encoding it was saved."""

import codecs
import stat
from pathlib import Path

from formats.errors import GazeError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16's, which it begins with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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


def decode_text(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace").lstrip("\ufeff")
    even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
    if max(even, odd) > len(data[:200]) / 4:  # Latin text in UTF-16 has a zero in every other byte.
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Excel's plain "CSV" is in the Windows code page, and its "Macintosh CSV" ends lines with CR alone.
        return data.decode("mac_roman" if b"\r" in data and b"\n" not in data else "cp1252", "replace")
