"""The database's tables, as the ladder of migrations that builds them. A released step never changes."""

import sqlite3
from collections.abc import Callable


def _make_the_tables(connection: sqlite3.Connection) -> None:
    connection.execute("""CREATE TABLE live (
        kind TEXT, key TEXT, json BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (kind, key)
    )""")
    connection.execute("""CREATE TABLE games (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json BLOB NOT NULL,
        epoch TEXT NOT NULL, uptime_s REAL NOT NULL, ended_unix_s REAL
    )""")
    connection.execute("CREATE INDEX undated_games ON games (epoch) WHERE ended_unix_s IS NULL")
    connection.execute("""CREATE TABLE tallies (
        pack TEXT, target TEXT, board TEXT, name TEXT, difficulty TEXT,
        hunts INTEGER, finds INTEGER, find_s REAL, misses INTEGER, abandons INTEGER,
        PRIMARY KEY (pack, target)
    )""")
    connection.execute("CREATE TABLE commands (number INTEGER PRIMARY KEY, json BLOB NOT NULL)")


def _list_typed_names(connection: sqlite3.Connection) -> None:
    """The list starts empty, so the names that are already in the history stay."""
    connection.execute("""CREATE TABLE typed_names (
        unit TEXT PRIMARY KEY, name BLOB NOT NULL, epoch TEXT NOT NULL, uptime_s REAL NOT NULL, unix_s REAL
    )""")


# Format N is what the first N make. JSON that the last release could not read needs a step too.
LADDER: tuple[Callable[[sqlite3.Connection], None], ...] = (_make_the_tables, _list_typed_names)


def climb(connection: sqlite3.Connection, version: int) -> None:
    """To the newest format in one transaction, so that a failure or a power cut changes nothing."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for step in LADDER[version:]:
            step(connection)
        connection.execute(f"PRAGMA user_version = {len(LADDER)}")
