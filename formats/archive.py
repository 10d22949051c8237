"""Making a ZIP file, and reading one that anybody may have made, in little memory."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO, Any, cast

# What zipfile and its decompressors raise for a damaged, encrypted or exotic archive.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
MAX_DIRECTORY_BYTES = 2 << 20  # A thousand members with the longest names take a quarter of it.


class TooManyMembers(Exception):
    pass


class _InSmallReads:
    """zipfile reads the whole directory at once, and makes an object of each entry before any is counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise TooManyMembers
        return self._file.read(size)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """Raises `TooManyMembers`, or one of `ZIP_FAULTS`. Read its members with `extract`, or bit by bit."""
    return zipfile.ZipFile(cast(IO[bytes], _InSmallReads(file)))


def extract(archive: zipfile.ZipFile, member: str) -> bytes:
    """No more than its stated size. One large read would hold it three times over."""
    content = io.BytesIO()
    with archive.open(member) as file:
        shutil.copyfileobj(file, content)
    return content.getvalue()


def zipped(members: Mapping[str, bytes | str]) -> bytes:
    """Dated 1980, so that the same members give the same bytes on any day and any system."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
