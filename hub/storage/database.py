"""The store on SQLite. Only the hub's loop may use it.

Start-up reads the table `live` alone, so it takes no longer for a long history. That also means that damage
elsewhere may come to light at any later read or write. Either way the file is set aside, and a new one
takes over whatever can still be read.
"""

import contextlib
import logging
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from formats.errors import GazeError
from formats.phrase import Phrase, phrase
from formats.versioned import MigrationFailed, NewerFormat
from hub.core.history import GameRecord, Moment, TargetTally
from hub.core.names import TypedName
from hub.core.store import Batch, CannotSave, Live, Logged
from hub.storage import schema, tables
from hub.storage.files import set_aside
from hub.storage.format_1 import read_logged

log = logging.getLogger(__name__)
_T = TypeVar("_T")

OPENING_HOURS_S = 12 * 3600.0
_MAX_IDLE_WAL_BYTES = 8 << 20  # Twice what play needs. A restore gives the rest back.

# What reading can raise. Besides SQLite's own errors, a damaged page may yield a value of the wrong type.
_FAULTS = (sqlite3.Error, msgspec.DecodeError, ValueError, TypeError)


class Database:
    """`notices` tell the operator of damage. If the disk is full, the file is made at the first chance.

    It is `in_doubt` while its last batch is written but could not be synced. A crash may yet bring that back.
    """

    def __init__(self, file: Path) -> None:
        self.notices: list[Phrase] = []
        self.in_doubt = False
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._live = Live()
        self._unwritten = False  # `_live` was rescued from a damaged file, and is not yet in the new one.
        self._synced = True
        try:
            self._migrate(connection := self._connect())
            tables.read_live(connection, self._live, strict=True)
        except _FAULTS as error:
            if _is_damage(error):
                self._start_afresh(error, rescue_live=True)
            elif self._live_may_be_on_disk():
                self.close()
                raise GazeError(f"Cannot open the hub's database {file}: {error}.") from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def load(self) -> Live:
        return self._live.copy()

    def save(self, batch: Batch) -> None:
        self._run(lambda connection: self._write(connection, batch))
        self._live.apply(batch)
        self.in_doubt = False

    def games(self, most: int, before: int | None = None) -> list[tuple[int, GameRecord]]:
        """The newest first, each with the number from which to ask for more."""
        return self._read(lambda connection: tables.games(connection, most, before=before))

    def games_after(self, number: int, most: int) -> list[tuple[int, GameRecord]]:
        """The oldest first."""
        return self._read(lambda connection: tables.games(connection, most, after=number, order="ASC"))

    def best_times(self, now: Moment, midnight_unix_s: float) -> list[tuple[int, GameRecord]]:
        """Today's games that a team or a lone player has finished, the quickest first.

        Those without a date count if they are of this run of the hub, and of the last twelve hours.
        """
        epoch, uptime_s, _ = now
        wins = self._read(lambda c: tables.team_wins(c, midnight_unix_s, epoch, uptime_s - OPENING_HOURS_S))
        return sorted(wins, key=lambda win: win[1].duration_s)

    def number_before_newest(self, games: int) -> int:
        query = "SELECT number FROM games ORDER BY number DESC LIMIT 1 OFFSET ?"
        return max(self._read(lambda c: (number for (number,) in c.execute(query, [games]))), default=0)

    def tallies(self) -> list[TargetTally]:
        return self._read(tables.tallies)

    def commands(self, most: int) -> list[Logged]:
        query = "SELECT json FROM commands ORDER BY number DESC LIMIT ?"
        return self._read(lambda c: (read_logged(line) for (line,) in c.execute(query, [most])))

    def typed_names(self) -> list[TypedName]:
        return self._read(tables.typed_names)

    def date_games(self, epoch: str, started_unix_s: float) -> None:
        """Date the games, and the typed names, of this run of the hub from before it was told the date."""

        def date(connection: sqlite3.Connection) -> None:
            for table, column in (("games", "ended_unix_s"), ("typed_names", "unix_s")):
                query = f"UPDATE {table} SET {column} = uptime_s + ? WHERE epoch = ? AND {column} IS NULL"
                connection.execute(query, [started_unix_s, epoch])

        self._run(date)

    def remove_traces(self) -> None:
        """What has been erased lingers in free space and in the log, until both are written afresh."""

        def rewrite(connection: sqlite3.Connection) -> None:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise CannotSave(
                    phrase("Another program has the hub's database open. Close it, and try again.")
                )

        if self._live.has_traces:
            self._run(rewrite)
            self.save(Batch(self._live.game_s, synced=True, has_traces=False))

    def _migrate(self, connection: sqlite3.Connection) -> None:
        if (version := _version(connection)) < len(schema.LADDER):
            try:
                schema.climb(connection, version)
            except Exception as error:
                if _code(error) == sqlite3.SQLITE_CORRUPT:  # SQLite's own finding, which no step can cause.
                    raise
                self.close()
                raise GazeError(f"{self._file} {MigrationFailed(version, error)}.") from error

    def _read(self, rows: Callable[[sqlite3.Connection], Iterator[_T]]) -> list[_T]:
        """A file that could not be made yet has no history."""
        return self._run(lambda connection: list(rows(connection))) if self._connection else []

    def _run(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        try:
            try:
                return work(self._connect())
            except _FAULTS as error:
                if not _is_damage(error):
                    raise
                self._start_afresh(error, rescue_live=False)
                return work(self._connect())
        except sqlite3.Error as error:
            self.in_doubt |= getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_IOERR_FSYNC
            cause = phrase("its disk is full") if _code(error) == sqlite3.SQLITE_FULL else str(error)
            raise CannotSave(phrase("The hub cannot save: {cause}.", cause=cause)) from error

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            try:
                self._connection = _open(self._file, "NORMAL")
            except sqlite3.OperationalError as error:
                if _code(error) not in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL):
                    raise
                # A full disk has no room for the WAL's shared index. A sole user can do without one.
                self._connection = _open(self._file, "EXCLUSIVE")
            self._synced = True
        return self._connection

    def _live_may_be_on_disk(self) -> bool:
        """False only for a file that was never finished: anything else must not be played over."""
        files = [self._file, self._file.with_name(f"{self._file.name}-wal")]
        return any(file.is_file() and file.stat().st_size > 2 * 4096 for file in files)

    def _write(self, connection: sqlite3.Connection, batch: Batch) -> None:
        if batch.synced != self._synced:
            connection.execute(f"PRAGMA synchronous = {'FULL' if batch.synced else 'NORMAL'}")
            self._synced = batch.synced
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if self._unwritten:
                tables.write_live(connection, self._live.as_batch())
            tables.write_live(connection, batch)
            tables.write_history(connection, batch)
        self._unwritten = False

    def _start_afresh(self, cause: Exception, *, rescue_live: bool) -> None:
        rescued = Batch(synced=True)
        if self._connection:
            if rescue_live:
                with contextlib.suppress(*_FAULTS):
                    tables.read_live(self._connection, self._live, strict=False)
            with contextlib.suppress(*_FAULTS):
                rescued.tallies.extend(tables.tallies(self._connection))
            with contextlib.suppress(*_FAULTS):
                rescued.typed_names.extend(tables.typed_names(self._connection))
            rescued.games = _rescue_games(self._connection)
        self.close()
        aside = set_aside(self._file, companions=("-wal", "-shm"))
        notice = phrase(
            "The database was damaged and is kept as {name}. The hub carries on with a new one, and "
            "rescued {games} past games. Restore a backup if anything is missing.",
            name=aside.name,
            games=len(rescued.games),
        )
        # The cause's own words may quote a row, with its names.
        log.error("%s (%s)", notice, getattr(cause, "sqlite_errorname", type(cause).__name__))
        self.notices.append(notice)
        self._unwritten = True
        rescued.game_s = self._live.game_s
        with contextlib.suppress(sqlite3.OperationalError):  # The next save meets the same, and reports it.
            self._write(self._connect(), rescued)


def _open(file: Path, locking: str) -> sqlite3.Connection:
    with contextlib.suppress(OSError):
        file.touch(0o600, exist_ok=False)  # It holds names. SQLite gives its log the same mode.
    # Made by whoever starts the hub, then used by its loop alone.
    connection = sqlite3.connect(file, timeout=0.2, isolation_level=None, check_same_thread=False)
    try:
        connection.execute(f"PRAGMA locking_mode = {locking}")
        if not 0 <= (version := _version(connection)) < 256:
            raise ValueError("its format number is absurd")
        if version > len(schema.LADDER):
            raise GazeError(f"{file} {NewerFormat(version, len(schema.LADDER))}.")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA journal_size_limit = {_MAX_IDLE_WAL_BYTES}")
        connection.execute("PRAGMA synchronous = FULL")
        if version == 0:
            schema.climb(connection, version)
    except BaseException:
        connection.close()
        raise
    return connection


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _rescue_games(connection: sqlite3.Connection) -> list[GameRecord]:
    """Read inwards from both ends, as far as the damage."""
    games: dict[int, GameRecord] = {}
    for order in ("ASC", "DESC"):
        with contextlib.suppress(*_FAULTS):
            games.update(tables.games(connection, -1, order=order))
    return [games[number] for number in sorted(games)]


def _code(error: Exception) -> int | None:
    code: int | None = getattr(error, "sqlite_errorcode", None)
    return None if code is None else code & 0xFF


def _is_damage(error: Exception) -> bool:
    """As against a disk that is full, locked or read-only. A plain SQL error means a foreign schema."""
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
    unreadable = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_IOERR_READ  # A bad block.
    return unreadable or _code(error) in (None, *damage)
