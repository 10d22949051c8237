"""The packs that phones play on: fetched from the hub as any unit's are, and opened once for all of them."""

import asyncio
from pathlib import Path
from weakref import WeakValueDictionary

from device.runtime.pack_cache import PackCache
from formats.pack import Pack
from system.connection import Connection


class SharedPacks:
    def __init__(self, data: Path) -> None:
        self._data = data
        self.latest = PackCache(data).last_used()  # For a new phone to open until the hub names its own.
        self._open: WeakValueDictionary[str, Pack] = WeakValueDictionary()
        self._opening = asyncio.Lock()

    def with_scene(self, connection: Connection, pack_hash: str) -> Pack:
        """It blocks, and raises `GazeError`."""
        return PackCache(self._data, connection).with_scene(pack_hash)

    async def open(self, pack_hash: str, connection: Connection) -> Pack:
        """Raises `Fault`."""
        async with self._opening:
            pack = self._open.get(pack_hash)
            if pack is None:
                cache = PackCache(self._data, connection)
                pack = await asyncio.to_thread(cache.open, pack_hash, lambda _: None)
                self._open[pack_hash] = pack
            self.latest = pack_hash
            return pack
