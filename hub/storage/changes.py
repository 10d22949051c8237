"""Files that change together with the database, all or nothing, whichever write fails or is cut.

1. The new files are written into the folder `draft`, which is laid out as the data folder is.
2. The draft is renamed `change-ID`.
3. The database commits its part together with that id. This alone decides whether the change was made.
4. `settle` moves the files into their places if the database has the id, and deletes them if not.

A hub that starts settles first. Moving needs no room, so a full disk refuses a change before step 3 ends.
"""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from formats.errors import GazeError
from formats.files import sync_file, sync_folder
from formats.phrase import phrase
from hub.storage.database import Database


class Changes:
    """One draft at a time, from any thread. `commit` and `settle` are for the hub's loop."""

    def __init__(self, data: Path, database: Database) -> None:
        self.notices: list[str] = []
        self._data, self._database = data, database
        self._draft = data / "draft"

    def recover(self) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)
        self.settle()

    @contextmanager
    def drafting(self) -> Iterator[None]:
        try:
            with _refusing():
                if self._draft.exists():
                    shutil.rmtree(self._draft)
                self._draft.mkdir()
                yield
        finally:
            shutil.rmtree(self._draft, ignore_errors=True)

    @contextmanager
    def write(self, place: Path, mode: int = 0o600) -> Iterator[IO[bytes]]:
        """The file that is to replace `place`."""
        with _refusing():
            place.parent.mkdir(exist_ok=True)
            path = self._draft / place.relative_to(self._data)
            path.parent.mkdir(exist_ok=True)
            path.touch(mode)
            with path.open("wb") as file:
                yield file
                sync_file(file)
            sync_folder(path.parent)

    def commit(self, save: Callable[[str], None]) -> None:
        """`save` has the database commit the id that it is given, or raises `GazeError`."""
        self.settle()
        change = secrets.token_hex(8)
        try:
            with _refusing():
                sync_folder(self._draft)
                self._draft.replace(self._data / f"change-{change}")
                sync_folder(self._data)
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
        with _refusing():
            for folder in list(self._data.glob("change-*")):
                if folder.name == f"change-{self._database.load().change}":
                    for file in [path for path in folder.rglob("*") if path.is_file()]:
                        place = file.replace(self._data / file.relative_to(folder))
                        sync_folder(place.parent)
                shutil.rmtree(folder)
                sync_folder(self._data)
        self.notices = []


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GazeError(
            phrase("The hub cannot save: {cause}. Nothing was changed.", cause=error.strerror)
        ) from error
