"""A folder of packs, each kept under its hash. The hub has one, and so has every unit."""

import re
from functools import cache
from pathlib import Path

from formats.boards import BUILT_IN
from formats.files import write_atomically
from formats.pack import DEFAULT_PACK, Pack, PackError, parse_pack, read_pack


def default_pack_hash() -> str:
    return _hash_of(DEFAULT_PACK)


@cache
def _hash_of(built_in: Path) -> str:
    return read_pack(built_in, scene=False).hash


class PackStore:
    """The built-in packs are in every store without being copied there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, pack_hash: str) -> Path | None:
        """Where that pack is, or None if it is not here."""
        if not re.fullmatch(r"[0-9a-f]{64}", pack_hash):
            return None
        if (stored := self._place(pack_hash)).is_file():
            return stored
        return next((path for path in BUILT_IN.values() if _hash_of(path) == pack_hash), None)

    def open(self, pack_hash: str, *, scene: bool = False) -> Pack:
        path = self.path(pack_hash)
        if path is None:
            raise PackError(f"The pack {pack_hash[:8]} is not in {self.folder}.")
        return _expect(read_pack(path, scene=scene), pack_hash)

    def add(self, data: bytes, *, source: str = "The file", expected_hash: str | None = None) -> Pack:
        """Check a pack and keep it, whole or not at all."""
        pack = parse_pack(data, source=source, scene=False)
        _expect(pack, expected_hash or pack.hash)
        with PackError.if_unable(f"keep the pack in {self.folder}"):
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._place(pack.hash), data)
        return pack

    def _place(self, pack_hash: str) -> Path:
        return self.folder / f"{pack_hash}.gaze"


def _expect(pack: Pack, pack_hash: str) -> Pack:
    if pack.hash != pack_hash:
        raise PackError(f"The pack {pack_hash[:8]} was wanted, but the file holds {pack.hash[:8]}.")
    return pack
