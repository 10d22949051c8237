"""What a batch writes into the database's tables, and how their rows are read."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from formats.game import Ending
from formats.messages import Answer
from hub.core.history import MAX_GAME_BYTES, MAX_TALLIES, GameRecord, TargetTally
from hub.core.names import PlayerLabel, Renaming, TypedName
from hub.core.store import Batch, Live
from hub.rules.state import Series, Slate
from hub.storage.format_1 import read_game, read_options, read_room

LOGGED_COMMANDS = 50_000
GAMES_IN_A_DAY = 2000  # At most, so that looking for the best times never reads a long history.

_PUT_LIVE = """
INSERT INTO live VALUES (?, ?, ?, ?)
ON CONFLICT (kind, key) DO UPDATE SET json = excluded.json, crc = excluded.crc
"""
_PUT_GAME = (
    "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET json = excluded.json"
)
_ADD_TALLY = """
INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (pack, target) DO UPDATE SET
    hunts = hunts + excluded.hunts, finds = finds + excluded.finds, find_s = find_s + excluded.find_s,
    misses = misses + excluded.misses, abandons = abandons + excluded.abandons
"""
_encode = msgspec.json.encode


def read_live(connection: sqlite3.Connection, live: Live, *, strict: bool) -> None:
    for kind, key, data, crc in connection.execute("SELECT kind, key, json, crc FROM live"):
        if not isinstance(data, bytes) or _crc(kind, key, data) != crc:
            if strict:
                raise ValueError("a snapshot does not match its checksum")
        elif kind == "room":
            live.rooms[key] = read_room(data)
        elif kind == "answers":
            live.answers[key] = msgspec.json.decode(data, type=tuple[Answer, ...])
        elif kind == "label":
            live.labels[key] = msgspec.json.decode(data, type=PlayerLabel)
        elif kind == "slate":
            live.slates[key] = msgspec.json.decode(data, type=Slate)
        elif kind == "series":
            live.series = msgspec.json.decode(data, type=Series)
        elif kind == "options":
            live.options = read_options(data)
        elif kind == "time":
            live.game_s = msgspec.json.decode(data, type=float)
        elif kind == "change":
            live.change = msgspec.json.decode(data, type=str)
        elif kind == "traces":
            live.has_traces = True


def write_live(connection: sqlite3.Connection, batch: Batch) -> None:
    values: list[tuple[str, str, Any]] = [("time", "", batch.game_s)]
    values += [("room", room.id, room if room.players else None) for room in batch.rooms.values()]
    values += [("answers", unit, answers or None) for unit, answers in batch.answers.items()]
    values += [("label", unit, label) for unit, label in batch.labels.items()]
    values += [("slate", unit, slate) for unit, slate in batch.slates.items()]
    if batch.series:
        values.append(("series", "", batch.series))
    if batch.options:
        values.append(("options", "", batch.options))
    if batch.change:
        values.append(("change", "", batch.change))
    if batch.has_traces is not None:
        values.append(("traces", "", batch.has_traces or None))
    for kind, key, value in values:
        if value is None:
            connection.execute("DELETE FROM live WHERE kind = ? AND key = ?", [kind, key])
        else:
            data = _encode(value)
            connection.execute(_PUT_LIVE, [kind, key, data, _crc(kind, key, data)])


def write_history(connection: sqlite3.Connection, batch: Batch) -> None:
    if batch.replaces_history or batch.erases_games:
        connection.execute("DELETE FROM games")
    if batch.replaces_history:
        connection.execute("DELETE FROM tallies")
    if batch.erases_games:
        connection.execute("DELETE FROM commands")
        connection.execute("DELETE FROM typed_names WHERE unit NOT IN (SELECT key FROM live)")
    if batch.renaming:
        _rename(connection, batch.renaming)
    _list(connection, batch.typed_names)
    for game in chain(batch.restored, batch.games):
        moment = game.epoch, game.uptime_s, game.ended_unix_s
        connection.execute(_PUT_GAME, [game.id, _encode(game), *moment])
        _list(connection, (TypedName(s.unit, s.name, *moment) for s in game.standings if s.typed))
    for tally in batch.tallies:
        connection.execute(_ADD_TALLY, astuple(tally))
    last = None
    for line in batch.log:
        last = connection.execute("INSERT INTO commands VALUES (NULL, ?)", [_encode(line)]).lastrowid
    if last and last > LOGGED_COMMANDS:
        connection.execute("DELETE FROM commands WHERE number <= ?", [last - LOGGED_COMMANDS])


def games(
    connection: sqlite3.Connection, most: int, after: int = 0, before: int | None = None, order: str = "DESC"
) -> Iterator[tuple[int, GameRecord]]:
    """No game is as large as those that are passed over, but release 1.0.0 took them from a backup."""
    query = f"""
        SELECT number, json, ended_unix_s FROM games
        WHERE number > ? AND number < ? AND length(json) <= {MAX_GAME_BYTES} ORDER BY number {order} LIMIT ?
    """
    bounds = [after, 2**62 if before is None else before, most]
    return _games(connection.execute(query, bounds))


def team_wins(
    connection: sqlite3.Connection, since_unix_s: float, epoch: str, since_uptime_s: float
) -> Iterator[tuple[int, GameRecord]]:
    """Since that date. Those of that run of the hub which have no date count from that uptime."""
    query = f"""
        SELECT number, json, ended_unix_s FROM games
        WHERE number > (SELECT max(number) FROM games) - {GAMES_IN_A_DAY} AND length(json) <= {MAX_GAME_BYTES}
        AND coalesce(ended_unix_s >= ?, epoch = ? AND uptime_s >= ?)
        AND json_extract(CAST(json AS TEXT), '$.ending') = ?
    """
    return _games(connection.execute(query, [since_unix_s, epoch, since_uptime_s, Ending.ALL_FOUND]))


def _games(rows: sqlite3.Cursor) -> Iterator[tuple[int, GameRecord]]:
    for number, data, ended_unix_s in rows:
        yield number, replace(read_game(data), ended_unix_s=ended_unix_s)


def tallies(connection: sqlite3.Connection) -> Iterator[TargetTally]:
    for row in connection.execute("SELECT * FROM tallies ORDER BY pack, target LIMIT ?", [MAX_TALLIES]):
        yield msgspec.convert(dict(zip(TargetTally.__struct_fields__, row, strict=True)), TargetTally)


def typed_names(connection: sqlite3.Connection) -> Iterator[TypedName]:
    for unit, name, *moment in connection.execute("SELECT * FROM typed_names"):
        row = unit, msgspec.json.decode(name), *moment
        yield msgspec.convert(dict(zip(TypedName.__struct_fields__, row, strict=True)), TypedName)


def _list(connection: sqlite3.Connection, names: Iterable[TypedName]) -> None:
    """A name's day runs from when it was first listed. It is JSON, as a damaged copy is searched for that."""
    rows = ((one.unit, _encode(one.name), one.epoch, one.uptime_s, one.unix_s) for one in names)
    connection.executemany("INSERT OR IGNORE INTO typed_names VALUES (?, ?, ?, ?, ?)", rows)


def _rename(connection: sqlite3.Connection, renaming: Renaming) -> None:
    for listed in list(typed_names(connection)):
        if renaming.concerns(listed.unit, listed):
            renaming.replaced.add(listed.name)
            connection.execute("DELETE FROM typed_names WHERE unit = ?", [listed.unit])
    for number, game in games(connection, -1):
        if (renamed := game.renamed(renaming)) != game:
            connection.execute("UPDATE games SET json = ? WHERE number = ?", [_encode(renamed), number])


def _crc(kind: object, key: object, data: bytes) -> int:
    """SQLite does not notice a flipped bit inside a value, which here could be a score."""
    return zlib.crc32(data, zlib.crc32(f"{kind}/{key}".encode()))
