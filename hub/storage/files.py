"""Files that the hub puts by: damaged ones, what a restore replaced, and room for an emergency."""

import contextlib
import json
import mmap
import os
import re
import time
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from msgspec import Struct

from formats.errors import GazeError
from formats.files import sync_folder
from formats.phrase import phrase

RESTORES_KEPT = 5
_BEFORE_RESTORE = "before-restore-*.zip"
_UNDATED_BELOW_S = 1e9
_WITH_NAMES = ("games*.db*", "pairings*.json*", "phones*.json", "before-*")
_CANNOT_ERASE = phrase("The hub cannot use its disk: {cause}.")
_BALLAST = "ballast"
_BALLAST_BYTES = 512 << 10  # Both copies of the pairings and the broker's passwords, for a hub full of units.


def set_aside(file: Path, companions: tuple[str, ...] = ()) -> Path:
    """Rename it, and any file named as it is plus one of `companions`. Nothing is ever overwritten."""
    names = (file.with_name(f"{file.stem}.damaged-{number}{file.suffix}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    try:
        # The file itself goes last: a cut in between must not leave its companions to a new one.
        for ending in (*companions, ""):
            if (part := file.with_name(file.name + ending)).exists():
                part.replace(aside.with_name(aside.name + ending))
        sync_folder(file.parent)
    except OSError as error:
        raise GazeError(f"{file} is damaged and cannot be set aside: {error.strerror}.") from error
    stamp(aside)
    return aside


def stamp(file: Path) -> None:
    """A Pi has no clock, so the file bears the uptime, as a day in 1970, until `FilesPutBy.date`."""
    with contextlib.suppress(OSError):
        os.utime(file, (time.monotonic(),) * 2)


class FilePutBy(Struct):
    name: str
    bytes: int
    unix_s: float | None


class FilesPutBy:
    """To be made before this run of the hub puts anything by."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._of_earlier_runs = set(self.by_name())

    def by_name(self) -> dict[str, Path]:
        return {file.name: file for file in (*self._damaged(), *self.before_restores())}

    def before_restores(self) -> list[Path]:
        return list(map(self._before_restore, self._restores()))

    def blank_in_damaged(self, names: Collection[str]) -> None:
        """A damaged file cannot be read as what it was, so each name is overwritten where it stands."""
        if not names:
            return
        spellings = (json.dumps(name, ensure_ascii=False)[1:-1] for name in sorted(names, key=len)[::-1])
        any_name = b"|".join(b"".join(map(_in_any_case, spelling)) for spelling in spellings)
        # In JSON it has a quote on at least one side, which spares the "al" in "false".
        pattern = re.compile(b'(?<=")(?:%b)|(?:%b)(?=")' % (any_name, any_name))
        with GazeError.if_disk_fails(_CANNOT_ERASE):
            for path in filter(lambda path: path.stat().st_size, self._damaged()):
                dated_s = path.stat().st_mtime
                with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
                    for start, end in [match.span() for match in pattern.finditer(content)]:
                        content[start:end] = b"_" * (end - start)
                    content.flush()
                os.utime(path, (dated_s, dated_s))

    def delete_damaged(self) -> None:
        with GazeError.if_disk_fails(_CANNOT_ERASE):
            for file in self._damaged():
                file.unlink()
            sync_folder(self._data)

    def describe(self) -> list[FilePutBy]:
        described = []
        for name, file in self.by_name().items():
            with contextlib.suppress(FileNotFoundError):  # A restore may be pruning it.
                stat = file.stat()
                unix_s = stat.st_mtime if stat.st_mtime >= _UNDATED_BELOW_S else None
                described.append(FilePutBy(name, stat.st_size, unix_s))
        return described

    def date(self, unix_offset_s: float) -> None:
        """Given the date less the uptime."""
        for name, file in self.by_name().items():
            with contextlib.suppress(OSError):
                if name not in self._of_earlier_runs and (at_s := file.stat().st_mtime) < _UNDATED_BELOW_S:
                    os.utime(file, (at_s + unix_offset_s,) * 2)

    def next_before_restore(self) -> Path:
        return self._before_restore(max(self._restores(), default=0) + 1)

    def prune(self) -> None:
        """More than one is kept, since whoever has restored the wrong file will next try another."""
        for number in self._restores()[:-RESTORES_KEPT]:
            with contextlib.suppress(OSError):
                self._before_restore(number).unlink()

    def _damaged(self) -> list[Path]:
        return sorted(self._data.glob("*.damaged-*"))

    def _restores(self) -> list[int]:
        numbers = (file.stem.rpartition("-")[2] for file in self._data.glob(_BEFORE_RESTORE))
        return sorted(int(number) for number in numbers if number.isdecimal())

    def _before_restore(self, number: int) -> Path:
        return self._data / _BEFORE_RESTORE.replace("*", str(number))


def keep_private(data: Path) -> None:
    """Whoever made them. The group may still pass through, to the broker's folder and the phones'."""
    named = (file for pattern in _WITH_NAMES for file in data.glob(pattern))
    for path, others in ((data, 0o067), *((file, 0o077) for file in named)):
        with contextlib.suppress(OSError):  # A read-only card, or a disk that has no owners.
            path.chmod(path.stat().st_mode & ~others)


def _in_any_case(character: str) -> bytes:
    cases = {character, character.lower(), character.upper()}
    return b"(?:%b)" % b"|".join(re.escape(case.encode()) for case in cases)


def take_ballast(data: Path) -> None:
    """Hold a little of the disk, or what is left of it, so that someone can be shut out when it is full."""
    with contextlib.suppress(OSError), (data / _BALLAST).open("ab", buffering=0) as ballast:
        ballast.write(bytes(max(0, _BALLAST_BYTES - ballast.tell())))


@contextlib.contextmanager
def spared_ballast(data: Path) -> Iterator[None]:
    drop_ballast(data)
    try:
        yield
    finally:
        take_ballast(data)


def drop_ballast(data: Path) -> None:
    with contextlib.suppress(OSError):
        (data / _BALLAST).unlink()
