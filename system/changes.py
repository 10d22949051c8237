"""Changing several files of a folder, all or none, whichever step fails or is cut short.

1. The new files are written into `draft`, which is laid out as the folder is.
2. The draft is renamed `change-ID`.
3. One write decides that the change is made: the hub commits the id with its database, and a command leaves a
   file of that name. A command first moves the old files into `aside`, since Windows may refuse just that.
4. `settle` moves the new files into place if the change was made, and the old ones back if it was not.

Whatever next uses the folder settles first. Moving needs no room, so a full disk cannot fail step 4.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from formats.errors import GazeError
from formats.files import sync_file, sync_folder
from formats.phrase import phrase
from system.lock import LOCK, FolderInUse, sole_use

WORK = ".gaze-change"


class Journal:
    """The steps above, in the folder `work`. Each raises `OSError`, and can be taken again."""

    def __init__(self, folder: Path, work: Path, is_made: Callable[[str], bool]) -> None:
        self.draft = work / "draft"
        self._folder, self._work, self._aside, self._is_made = folder, work, work / "aside", is_made

    def begin(self) -> None:
        if self.draft.exists():
            shutil.rmtree(self.draft)
        self.draft.mkdir()

    def drop_draft(self) -> None:
        shutil.rmtree(self.draft, ignore_errors=True)

    def seal(self) -> str:
        """The change's id. The files in the draft must have been synced."""
        for folder in (*filter(Path.is_dir, self.draft.rglob("*")), self.draft):
            sync_folder(folder)
        self.draft.replace(self._work / f"change-{(change := secrets.token_hex(8))}")
        sync_folder(self._work)
        return change

    def put_aside(self, name: Path) -> None:
        _move(self._folder / name, self._aside / name)

    def settle(self) -> None:
        for change in list(self._work.glob("change-*")):
            kept = change if self._is_made(change.name.removeprefix("change-")) else self._aside
            for name in _files(kept):
                _move(kept / name, self._folder / name)
            if self._aside.exists():
                shutil.rmtree(self._aside)
            shutil.rmtree(change)
            sync_folder(self._work)


@contextmanager
def all_or_nothing(out: Path, outdated: Callable[[], Iterable[str]] = tuple) -> Iterator[Path]:
    """A folder to write in. If the block ends well, its files replace their namesakes in `out`.

    Those that `outdated` names go too, and any others stay. `out` is made at once, so that a place that
    cannot be written is refused before any work.
    """
    with _journal(out) as journal:
        journal.begin()
        yield journal.draft
        new = _files(journal.draft)
        for name in new:
            if (out / name).is_dir():
                raise GazeError(f"{out / name} is a folder, where a file has to go. Move it away.")
            with (journal.draft / name).open("r+b") as file:
                sync_file(file)
        old = [name for name in {*new, *map(Path, outdated())} if (out / name).is_file()]
        change = journal.seal()
        for name in sorted(old):
            try:
                journal.put_aside(name)
            except PermissionError as error:  # Windows, when a viewer has the file open.
                raise GazeError(
                    phrase("Cannot replace {file}. Close it, if it is open.", file=out / name)
                ) from error
        (out / WORK / f"made-{change}").touch()
        with suppress(OSError):  # The change is made. Leaving the block tries again.
            sync_folder(out / WORK)
            journal.settle()


def recover(folder: Path) -> None:
    """Finish or undo what a killed command left in `folder`. One that is still running is left to it."""
    if os.path.isdir(folder / WORK):  # noqa: PTH112  (`Path.is_dir` raises for a folder that is not ours.)
        with suppress(FolderInUse), _journal(folder):
            pass


@contextmanager
def _journal(out: Path) -> Iterator[Journal]:
    """Settled on the way in and out, and for this command alone."""
    work = out / WORK
    journal = Journal(out, work, lambda change: (work / f"made-{change}").exists())
    busy = phrase("Another command is writing to {folder}. Wait for it to end.", folder=out)
    with GazeError.if_disk_fails(phrase("Cannot write to {folder}: {cause}.", folder=out)):
        if out.exists() and not out.is_dir():
            raise GazeError(f"{out} is a file. Give --out a folder.")
        with ExitStack() as tidy:
            for folder in reversed([work, *(one for one in work.parents if not one.exists())]):
                tidy.callback(_remove_if_empty, folder)
            work.mkdir(parents=True, exist_ok=True)
            try:
                with sole_use(work, busy):
                    journal.settle()
                    try:
                        yield journal
                    finally:
                        journal.drop_draft()
                        _settle_last(journal, out)
            finally:
                with suppress(OSError):
                    if [file.name for file in work.iterdir()] == [LOCK]:
                        (work / LOCK).unlink()


def _settle_last(journal: Journal, out: Path) -> None:
    stuck = phrase("Cannot put the files of {folder} in place: {cause}. The next command that uses it will.")
    with GazeError.if_disk_fails(stuck.given(folder=out)):
        journal.settle()
    with suppress(OSError):
        for made in list((out / WORK).glob("made-*")):
            made.unlink()


def _files(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())


def _move(file: Path, place: Path) -> None:
    if not place.parent.is_dir():
        place.parent.mkdir(parents=True)
        sync_folder(place.parent.parent)
    sync_folder(file.replace(place).parent)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
