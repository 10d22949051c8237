"""Files that change together with the database, whose commit decides it. `system.changes` has the steps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from formats.errors import GazeError
from formats.files import sync_file
from formats.phrase import Phrase, phrase
from hub.storage.database import Database
from system.changes import Journal

_CANNOT_SAVE = phrase("The hub cannot save: {cause}. Nothing was changed.")


class Changes:
    """One draft at a time, from any thread. `commit` and `settle` are for the hub's loop."""

    def __init__(self, data: Path, database: Database) -> None:
        self.notices: list[Phrase] = []
        self._data, self._database = data, database
        self._journal = Journal(data, data, lambda change: change == database.load().change)

    def recover(self) -> None:
        self._journal.drop_draft()
        self.settle()

    @contextmanager
    def drafting(self) -> Iterator[None]:
        try:
            with GazeError.if_disk_fails(_CANNOT_SAVE):
                self._journal.begin()
                yield
        finally:
            self._journal.drop_draft()

    @contextmanager
    def write(self, place: Path, mode: int = 0o600) -> Iterator[IO[bytes]]:
        """The file that is to replace `place`."""
        with GazeError.if_disk_fails(_CANNOT_SAVE):
            place.parent.mkdir(exist_ok=True)
            path = self._journal.draft / place.relative_to(self._data)
            path.parent.mkdir(exist_ok=True)
            path.touch(mode)
            with path.open("wb") as file:
                yield file
                sync_file(file)

    def commit(self, save: Callable[[str], None]) -> None:
        """`save` has the database commit the id that it is given, or raises `GazeError`."""
        self.settle()
        try:
            with GazeError.if_disk_fails(_CANNOT_SAVE):
                change = self._journal.seal()
            save(change)
        finally:
            if not self._database.in_doubt:
                try:
                    self.settle()
                except GazeError:  # The outcome stands, and whatever next writes a file settles first.
                    self.notices = [
                        phrase("The hub could not put some files in place. Restart it. Nothing is lost.")
                    ]

    def settle(self) -> None:
        with GazeError.if_disk_fails(_CANNOT_SAVE):
            self._journal.settle()
        self.notices = []
