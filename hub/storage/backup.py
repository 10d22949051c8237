"""A backup: one ZIP with the pairings, the operator's options, the history and the uploaded packs.

It is JSON, not a copy of the database, so that what an operator uploads is checked field by field, and so
that it stays readable whatever becomes of the tables. It holds no password, only hashes.
"""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from formats.errors import GazeError
from formats.pack import MAX_PACK_BYTES, ZIP_FAULTS
from formats.version import VERSION
from formats.versioned import NewerFormat, decode_versioned
from hub.core.boards import MAX_BOARDS
from hub.core.history import GameRecord, TargetTally
from hub.core.roster import Pairings
from hub.core.store import Options

FORMAT = 1
MANIFEST = "backup.json"
MAX_GAMES = 50_000  # The newest. A restore holds them all in memory.
MAX_MANIFEST_BYTES = 64 << 20
MAX_BACKUP_BYTES = MAX_MANIFEST_BYTES + MAX_BOARDS * MAX_PACK_BYTES

_MAX_TALLY = 10**10


class BadBackup(GazeError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"That is not a usable backup: {cause}. Nothing was changed.")


class Backup(Struct, frozen=True, kw_only=True):
    """`games` are oldest first."""

    format: int = FORMAT
    version: str = VERSION
    pairings: Pairings
    options: Options
    games: Annotated[tuple[GameRecord, ...], Meta(max_length=MAX_GAMES)]
    tallies: tuple[TargetTally, ...]

    def __post_init__(self) -> None:
        """Tallies are added up in the database, where an absurd sum would later pass for damage."""
        if len({(tally.pack, tally.target) for tally in self.tallies}) < len(self.tallies):
            raise ValueError("a target is tallied twice")
        if any(max(t.hunts, t.finds, t.find_s, t.misses, t.abandons) > _MAX_TALLY for t in self.tallies):
            raise ValueError("a tally is absurdly large")


def write_backup(file: IO[bytes], backup: Backup, packs: Mapping[str, Path]) -> None:
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), msgspec.json.encode(backup), zipfile.ZIP_DEFLATED)
        for pack, path in packs.items():
            archive.write(path, _member(pack))
    file.flush()


class BackupReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # Safari unzips a download, and zipping it again puts everything in a folder.
        manifests = [name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST]
        self._folder = min(manifests, key=len, default=MANIFEST).removesuffix(MANIFEST)
        text = self._read(MANIFEST, MAX_MANIFEST_BYTES)
        if text is None:
            raise BadBackup(f"it has no {MANIFEST}, so it was cut short or is another kind of file")
        try:
            self.backup = decode_versioned(text, Backup, FORMAT)
        except NewerFormat as error:
            raise BadBackup(f"it {error}") from None
        except ValueError as error:
            raise BadBackup(f"its {MANIFEST} is wrong: {error}") from error

    def pack(self, pack: str) -> bytes | None:
        return self._read(_member(pack), MAX_PACK_BYTES)

    def _read(self, member: str, most_bytes: int) -> bytes | None:
        if self._folder + member not in self._archive.namelist():
            return None
        entry = self._archive.getinfo(self._folder + member)
        if entry.file_size > most_bytes:
            raise BadBackup(f"{member} is larger than {most_bytes >> 20} MB")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadBackup(f"{member} is neither stored nor deflated")
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except ZIP_FAULTS as error:
            raise BadBackup(f"{member} is damaged") from error


@contextmanager
def open_backup(file: IO[bytes]) -> Iterator[BackupReader]:
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_FAULTS as error:
        raise BadBackup("it is damaged, or not a ZIP file") from error
    with archive:
        yield BackupReader(archive)


def _member(pack: str) -> str:
    return f"packs/{pack}.gaze"
