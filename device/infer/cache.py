"""Arrays that are slow to derive, kept between runs."""

import contextlib
import hashlib
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.files import write_atomically

_DIGEST_BYTES = 32


class Cache:
    """At most `limit` files with this suffix. A damaged or unwritable one only costs time.

    `source` names what the arrays come from. The code that derives them is part of each file's name too, so
    no update can meet a stale one.
    """

    def __init__(self, folder: Path, suffix: str, limit: int, source: str) -> None:
        self._folder, self._suffix, self._limit = folder, suffix, limit
        code = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
        self._key = _digest(b"\0".join([source.encode(), cv2.__version__.encode(), *code]))

    def load(self, name: str) -> list[NDArray[Any]] | None:
        try:
            data = self._path(name).read_bytes()
        except OSError:
            return None
        data, digest = data[:-_DIGEST_BYTES], data[-_DIGEST_BYTES:]
        if _digest(data) != digest:
            return None
        with np.load(io.BytesIO(data)) as archive:
            return list(archive.values())

    def save(self, name: str, arrays: Iterable[NDArray[Any]]) -> None:
        np.savez(buffer := io.BytesIO(), *arrays)
        buffer.write(_digest(buffer.getvalue()))  # At the end, where it costs a unit no copy of the rest.
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            others = sorted(self._folder.glob(f"*{self._suffix}"), key=lambda path: path.stat().st_mtime)
            for stale in others[: 1 - self._limit]:
                stale.unlink()
            write_atomically(self._path(name), buffer.getvalue())

    def _path(self, name: str) -> Path:
        return self._folder / f"{_digest(self._key + name.encode()).hex()[:32]}{self._suffix}"


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
