"""The hub's data folder, and each store in it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from formats.errors import GazeError
from formats.pack import Pack
from hub.storage.changes import Changes
from hub.storage.database import Database
from hub.storage.files import FilesPutBy, keep_private, take_ballast
from hub.storage.pairings import PairingsFile
from system.lock import sole_use
from system.pack_store import PackStore

DATABASE = "games.db"
_IN_USE = "Another hub is using the data folder {}. Stop it, or choose another with --data."


class DataFolder:
    """Finishes or undoes whatever a power cut interrupted. It is this hub's alone until `opened` closes."""

    def __init__(self, path: Path, database: Callable[[Path], Database], opened: ExitStack) -> None:
        self.path, self.packs = path, PackStore(path / "packs")
        # One open pack and one draft at a time: a pack can take half of the hub's memory.
        self.storing = threading.RLock()
        with GazeError.if_unable(f"use the data folder {path}"):
            path.mkdir(parents=True, exist_ok=True)
            opened.enter_context(sole_use(path, _IN_USE.format(path)))
            keep_private(path)
            self.put_by = FilesPutBy(path)
            self.database = database(path / DATABASE)
            opened.callback(self.database.close)
            self.changes = Changes(path, self.database)
            self.changes.recover()
            for draft in (*path.glob(".*.part"), *path.glob("*/.*.part")):
                draft.unlink()
        take_ballast(path)
        self.pairings = PairingsFile(path / "pairings.json", self.changes)

    @contextmanager
    def drafting(self) -> Iterator[None]:
        """For files that are to be put in place together with an order."""
        with self.storing, self.changes.drafting():
            yield

    def open_pack(self, pack: str) -> Pack:
        with self.storing:
            return self.packs.open(pack)

    def uploaded(self, pack: str) -> Path | None:
        path = self.packs.path(pack)
        return path if path and path.parent == self.packs.folder else None
