"""The store on SQLite. Only the hub's loop may use it.

Start-up reads the table `live` alone, so it takes no longer for a long history. That also means that damage
elsewhere may come to light at any later read or write. Either way the file is set aside, and a new one
takes over whatever can still be read.
"""

import contextlib
import logging
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import astuple, replace

from formats.errors import GazeError
from formats.messages import Answer
from formats.phrase import phrase
from hub.core.history import MAX_GAME_BYTES, MAX_TALLIES, GameRecord, TargetTally
from hub.core.store import Batch, CannotSave, Live, Logged, Options
from hub.rules.state import Room
from hub.storage.files import set_aside

log = logging.getLogger(__name__)
_T = TypeVar("_T")

VERSION = 1
LOGGED_COMMANDS = 50_000
_MAX_IDLE_WAL_BYTES = 8 << 20  # Twice what play needs. A restore gives the rest back.

_SCHEMA = f"""
BEGIN;
CREATE TABLE live (kind TEXT, key TEXT, json BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE games (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json BLOB NOT NULL,
    epoch TEXT NOT NULL, uptime_s REAL NOT NULL, ended_unix_s REAL
);
CREATE INDEX undated_games ON games (epoch) WHERE ended_unix_s IS NULL;
CREATE TABLE tallies (
    pack TEXT, target TEXT, board TEXT, name TEXT, difficulty TEXT,
    hunts INTEGER, finds INTEGER, find_s REAL, misses INTEGER, abandons INTEGER, PRIMARY KEY (pack, target)
);
CREATE TABLE commands (number INTEGER PRIMARY KEY, json BLOB NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_PUT_LIVE = """
INSERT INTO live VALUES (?, ?, ?, ?)
ON CONFLICT (kind, key) DO UPDATE SET json = excluded.json, crc = excluded.crc
"""
_ADD_TALLY = """
INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (pack, target) DO UPDATE SET
    hunts = hunts + excluded.hunts, finds = finds + excluded.finds, find_s = find_s + excluded.find_s,
    misses = misses + excluded.misses, abandons = abandons + excluded.abandons
"""
_encode = msgspec.json.encode
# What reading can raise. Besides SQLite's own errors, a damaged page may yield a value of the wrong type.
_FAULTS = (sqlite3.Error, msgspec.DecodeError, ValueError, TypeError)


class Database:
    """`notices` tell the operator of damage. If the disk is full, the file is made at the first chance.

    It is `in_doubt` while its last batch is written but could not be synced. A crash may yet bring that back.
    """

    def __init__(self, file: Path) -> None:
        self.notices: list[str] = []
        self.in_doubt = False
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._live = Live()
        self._unwritten = False  # `_live` was rescued from a damaged file, and is not yet in the new one.
        self._synced = True
        try:
            self._read_live(self._connect(), strict=True)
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
        return self._read(lambda connection: _games(connection, most, before=before))

    def games_after(self, number: int, most: int) -> list[tuple[int, GameRecord]]:
        """The oldest first."""
        return self._read(lambda connection: _games(connection, most, after=number, order="ASC"))

    def number_before_newest(self, games: int) -> int:
        query = "SELECT number FROM games ORDER BY number DESC LIMIT 1 OFFSET ?"
        return max(self._read(lambda c: (number for (number,) in c.execute(query, [games]))), default=0)

    def tallies(self) -> list[TargetTally]:
        return self._read(_tallies)

    def commands(self, most: int) -> list[Logged]:
        query = "SELECT json FROM commands ORDER BY number DESC LIMIT ?"
        return self._read(
            lambda c: (msgspec.json.decode(j, type=Logged) for (j,) in c.execute(query, [most]))
        )

    def date_games(self, epoch: str, started_unix_s: float) -> None:
        """Date the games that ended in this run of the hub before it was told the date."""
        query = "UPDATE games SET ended_unix_s = uptime_s + ? WHERE epoch = ? AND ended_unix_s IS NULL"
        self._run(lambda connection: connection.execute(query, [started_unix_s, epoch]))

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

    def _read_live(self, connection: sqlite3.Connection, *, strict: bool) -> None:
        rows = connection.execute("SELECT kind, key, json, crc FROM live")
        for kind, key, data, crc in rows:
            if not isinstance(data, bytes) or _crc(kind, key, data) != crc:
                if strict:
                    raise ValueError("a snapshot does not match its checksum")
            elif kind == "room":
                self._live.rooms[key] = msgspec.json.decode(data, type=Room)
            elif kind == "answers":
                self._live.answers[key] = msgspec.json.decode(data, type=tuple[Answer, ...])
            elif kind == "options":
                self._live.options = msgspec.json.decode(data, type=Options)
            elif kind == "time":
                self._live.game_s = msgspec.json.decode(data, type=float)
            elif kind == "change":
                self._live.change = msgspec.json.decode(data, type=str)

    def _write(self, connection: sqlite3.Connection, batch: Batch) -> None:
        if batch.synced != self._synced:
            connection.execute(f"PRAGMA synchronous = {'FULL' if batch.synced else 'NORMAL'}")
            self._synced = batch.synced
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if self._unwritten:
                _write_live(connection, self._live.as_batch())
            _write_live(connection, batch)
            _write_history(connection, batch)
        self._unwritten = False

    def _start_afresh(self, cause: Exception, *, rescue_live: bool) -> None:
        rescued = Batch(synced=True)
        if self._connection:
            if rescue_live:
                with contextlib.suppress(*_FAULTS):
                    self._read_live(self._connection, strict=False)
            with contextlib.suppress(*_FAULTS):
                rescued.tallies.extend(_tallies(self._connection))
            rescued.games = _rescue_games(self._connection)
        self.close()
        aside = set_aside(self._file, companions=("-wal", "-shm"))
        notice = phrase(
            "The database was damaged and is kept as {name}. The hub carries on with a new one, and "
            "rescued {games} past games. Restore a backup if anything is missing.",
            name=aside.name,
            games=len(rescued.games),
        )
        log.error("%s (%s)", notice, cause)
        self.notices.append(notice)
        self._unwritten = True
        rescued.game_s = self._live.game_s
        with contextlib.suppress(sqlite3.OperationalError):  # The next save meets the same, and reports it.
            self._write(self._connect(), rescued)


def _open(file: Path, locking: str) -> sqlite3.Connection:
    # Made by whoever starts the hub, then used by its loop alone.
    connection = sqlite3.connect(file, timeout=0.2, isolation_level=None, check_same_thread=False)
    try:
        connection.execute(f"PRAGMA locking_mode = {locking}")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if not 0 <= version < 256:
            raise ValueError("its format number is absurd")
        if version > VERSION:
            raise GazeError(
                f"{file} has format {version} and this Gaze reads up to {VERSION}, so update Gaze."
            )
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA journal_size_limit = {_MAX_IDLE_WAL_BYTES}")
        connection.execute("PRAGMA synchronous = FULL")
        if version < VERSION:
            connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection


def _write_live(connection: sqlite3.Connection, batch: Batch) -> None:
    values: list[tuple[str, str, Any]] = [("time", "", batch.game_s)]
    values += [("room", room.id, room if room.players else None) for room in batch.rooms.values()]
    values += [("answers", unit, answers or None) for unit, answers in batch.answers.items()]
    if batch.options:
        values.append(("options", "", batch.options))
    if batch.change:
        values.append(("change", "", batch.change))
    for kind, key, value in values:
        if value is None:
            connection.execute("DELETE FROM live WHERE kind = ? AND key = ?", [kind, key])
        else:
            data = _encode(value)
            connection.execute(_PUT_LIVE, [kind, key, data, _crc(kind, key, data)])


def _write_history(connection: sqlite3.Connection, batch: Batch) -> None:
    if batch.replaces_history:
        connection.execute("DELETE FROM games")
        connection.execute("DELETE FROM tallies")
    for game in chain(batch.restored, batch.games):
        row = [game.id, _encode(game), game.epoch, game.uptime_s, game.ended_unix_s]
        connection.execute("INSERT OR REPLACE INTO games VALUES (NULL, ?, ?, ?, ?, ?)", row)
    for tally in batch.tallies:
        connection.execute(_ADD_TALLY, astuple(tally))
    last = None
    for line in batch.log:
        last = connection.execute("INSERT INTO commands VALUES (NULL, ?)", [_encode(line)]).lastrowid
    if last and last > LOGGED_COMMANDS:
        connection.execute("DELETE FROM commands WHERE number <= ?", [last - LOGGED_COMMANDS])


def _games(
    connection: sqlite3.Connection, most: int, after: int = 0, before: int | None = None, order: str = "DESC"
) -> Iterator[tuple[int, GameRecord]]:
    """No game is as large as those that are passed over, but release 1.0.0 took them from a backup."""
    query = f"""
        SELECT number, json, ended_unix_s FROM games
        WHERE number > ? AND number < ? AND length(json) <= {MAX_GAME_BYTES} ORDER BY number {order} LIMIT ?
    """
    bounds = [after, 2**62 if before is None else before, most]
    for number, data, ended_unix_s in connection.execute(query, bounds):
        yield number, replace(msgspec.json.decode(data, type=GameRecord), ended_unix_s=ended_unix_s)


def _rescue_games(connection: sqlite3.Connection) -> list[GameRecord]:
    """Read inwards from both ends, as far as the damage."""
    games: dict[int, GameRecord] = {}
    for order in ("ASC", "DESC"):
        with contextlib.suppress(*_FAULTS):
            games.update(_games(connection, -1, order=order))
    return [games[number] for number in sorted(games)]


def _tallies(connection: sqlite3.Connection) -> Iterator[TargetTally]:
    for row in connection.execute("SELECT * FROM tallies ORDER BY pack, target LIMIT ?", [MAX_TALLIES]):
        yield msgspec.convert(dict(zip(TargetTally.__struct_fields__, row, strict=True)), TargetTally)


def _crc(kind: object, key: object, data: bytes) -> int:
    """SQLite does not notice a flipped bit inside a value, which here could be a score."""
    return zlib.crc32(data, zlib.crc32(f"{kind}/{key}".encode()))


def _code(error: Exception) -> int | None:
    code: int | None = getattr(error, "sqlite_errorcode", None)
    return None if code is None else code & 0xFF


def _is_damage(error: Exception) -> bool:
    """As against a disk that is full, locked or read-only. A plain SQL error means a foreign schema."""
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
    unreadable = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_IOERR_READ  # A bad block.
    return unreadable or _code(error) in (None, *damage)
