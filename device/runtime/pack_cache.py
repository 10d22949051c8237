"""A unit's packs: the last few that it has used, and any other from the hub, by hash."""

import http.client
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from device.faults import Code, Fault
from formats.files import write_atomically
from formats.pack import MAX_PACK_BYTES, Pack, PackError, parse_pack
from system.connection import Connection, WrongHub
from system.pack_store import PackStore, default_pack_hash

log = logging.getLogger(__name__)

PACKS_KEPT = 4
SILENCE_LIMIT_S = 5.0
_CHUNK_BYTES = 64 << 10

Progress = Callable[[int], None]


class PackCache:
    """Everything that it keeps in `data` can be fetched or worked out again."""

    def __init__(self, data: Path, connection: Connection | None = None) -> None:
        self.pack_store = PackStore(data / "packs")
        self._connection = connection
        self._features = data / "features"
        self.atlases = data / "atlases"  # Of any board that has been looked for.
        self._order = data / "packs" / "recent.txt"  # Latest first. File dates say nothing without a clock.

    def last_used(self) -> str:
        return next(iter(self._recent()), None) or default_pack_hash()

    def features(self, pack_hash: str) -> Path:
        """Where the matcher may cache what it derives from that pack."""
        return self._features / pack_hash

    def open(self, pack_hash: str, progress: Progress) -> Pack:
        """Raises `Fault`."""
        pack = self._from_store(pack_hash) or self._from_hub(pack_hash, progress)
        try:
            self._put_first(pack_hash)
        except OSError as error:
            log.warning("Cannot tidy %s: %s", self.pack_store.folder, error)
        return pack

    def with_scene(self, pack_hash: str) -> Pack:
        """For a look at the whole board, which may not be one to play on, so nothing is kept.

        Raises `GazeError`.
        """
        if self.pack_store.path(pack_hash) is not None:
            return self.pack_store.open(pack_hash, scene=True)
        pack = parse_pack(self._download(pack_hash, lambda _: None))
        if pack.hash != pack_hash:
            raise Fault(Code.PACK_DAMAGED, f"{pack_hash[:8]} was wanted, and {pack.hash[:8]} came")
        return pack

    def _from_store(self, pack_hash: str) -> Pack | None:
        if self.pack_store.path(pack_hash) is None:
            return None
        try:
            return self.pack_store.open(pack_hash)
        except PackError as error:
            if self._connection is None:
                raise Fault(Code.PACK_DAMAGED, str(error)) from error
            log.warning("%s It will be fetched again.", error)
            return None

    def _download(self, pack_hash: str, progress: Progress) -> bytes:
        # It is the broker that settles which hub is the first.
        if self._connection is None or self._connection.trust.fingerprint is None:
            raise Fault(Code.PACK_UNAVAILABLE, "there is no hub to ask")
        return _download(self._connection, pack_hash, progress)

    def _from_hub(self, pack_hash: str, progress: Progress) -> Pack:
        data = self._download(pack_hash, progress)
        try:
            return self.pack_store.add(data, source="It", expected_hash=pack_hash)
        except PackError as error:
            if isinstance(cause := error.__cause__, OSError) and cause.errno is not None:
                raise Fault(Code.CANNOT_STORE, cause.strerror or "") from error
            raise Fault(Code.PACK_DAMAGED, str(error)) from error

    def _recent(self) -> list[str]:
        try:
            listed = self._order.read_text(encoding="ascii", errors="replace").split()
        except OSError:
            return []
        return [pack_hash for pack_hash in listed if self.pack_store.path(pack_hash) is not None]

    def _put_first(self, pack_hash: str) -> None:
        recent = self._recent()
        kept = list(dict.fromkeys([pack_hash, *recent]))[:PACKS_KEPT]
        if kept == recent:
            return
        self.pack_store.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self._order, "\n".join(kept).encode())
        for old in set(recent) - set(kept):
            shutil.rmtree(self.features(old), ignore_errors=True)
            if (path := self.pack_store.path(old)) is not None and path.parent == self.pack_store.folder:
                path.unlink()


def _download(connection: Connection, pack_hash: str, progress: Progress) -> bytes:
    progress(0)
    try:
        with connection.request("GET", f"/packs/{pack_hash}", SILENCE_LIMIT_S) as response:
            return _read(response, progress)
    except WrongHub as error:
        raise Fault(Code.WRONG_HUB) from error
    except (OSError, http.client.HTTPException) as error:
        raise Fault(Code.PACK_UNAVAILABLE, getattr(error, "strerror", None) or str(error)) from error


def _read(response: http.client.HTTPResponse, progress: Progress) -> bytes:
    if response.status != http.HTTPStatus.OK:
        code = Code.REFUSED if response.status == http.HTTPStatus.UNAUTHORIZED else Code.PACK_UNAVAILABLE
        raise Fault(code, f"HTTP {response.status}")
    size, data, told = response.length or 0, bytearray(), 0
    while max(size, len(data)) <= MAX_PACK_BYTES and (chunk := response.read(_CHUNK_BYTES)):
        data += chunk
        if size and (percent := 100 * len(data) // size) > told:
            progress(told := percent)
    if max(size, len(data)) > MAX_PACK_BYTES:
        raise Fault(Code.PACK_DAMAGED, f"it is larger than {MAX_PACK_BYTES >> 20} MB")
    if len(data) < size:
        raise Fault(Code.PACK_UNAVAILABLE, f"cut off at {told}%")
    return bytes(data)
