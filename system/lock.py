"""One program at a time to a folder. A second would write over the first one's work with its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from formats.errors import GazeError
from formats.phrase import Text

LOCK = "lock"


class FolderInUse(GazeError):
    pass


@contextmanager
def sole_use(folder: Path, refusal: Text) -> Iterator[None]:
    """SQLite's lock on an empty file works on every system, needs no room, and ends with its process."""
    with ExitStack() as held:
        try:
            lock = sqlite3.connect(folder / LOCK, timeout=0, isolation_level=None, check_same_thread=False)
            held.enter_context(closing(lock))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            # Otherwise the disk is read-only or failing, and a hub must start in order to say so.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise FolderInUse(refusal) from None
        yield
