"""What a backup, a pack or a long history may cost in memory, however it is made."""

import io
import json
import struct
import tracemalloc
from contextlib import closing, contextmanager
from datetime import UTC
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from formats.archive import zipped
from formats.errors import GazeError
from formats.pack import parse_pack
from hub.console import csv_export
from hub.core.store import Batch
from hub.storage import backup
from hub.storage.database import Database
from hub.storage.format_1 import read_game
from tests.hub.venue import unzipped

CONTENT = json.loads(
    unzipped((Path(__file__).parents[1] / "samples/backup-1.zip").read_bytes())["backup.json"]
)
(GAME,) = CONTENT["games"]
RECORD = read_game(msgspec.json.encode(GAME))
MANY = 600_000


@contextmanager
def in_at_most(most_bytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most_bytes
    finally:
        tracemalloc.stop()


def read(data):
    with backup.open_backup(io.BytesIO(data)) as reader:
        return reader


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        (
            "games",
            [GAME | {"standings": [GAME["standings"][0] | {"finds": ["ab"] * MANY}]}],
            "larger than 512 KB",
        ),
        ("games", [{}] * MANY, "more than 50,000 games"),
        ("games", [0] * MANY, "Expected `object`"),
        ("tallies", [{}] * MANY, "more than 10,000 tallies"),
        ("tallies", [CONTENT["tallies"][0] | {"name": "x" * 81}], "longer than 80"),
        ("pairings", {"revoked": CONTENT["pairings"]["revoked"] * 20_000}, "pairings` is larger"),
        ("options", {"checks": {"a": {"failed": ["ab"] * MANY}}}, "options` is larger"),
    ],
    ids=["finds", "games", "numbers", "tallies", "name", "revoked", "checks"],
)
def test_a_swollen_part_of_a_backup_is_refused_before_it_is_decoded(field, value, cause):
    text = msgspec.json.encode(CONTENT | {field: value})
    data = zipped({"backup.json": text})
    with in_at_most(1.2 * len(text) + 3e6), pytest.raises(GazeError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("opening", "cause"), [(read, "far more files"), (parse_pack, "more than 1000 members")]
)
def test_a_zip_of_countless_members_is_refused_before_they_are_listed(opening, cause):
    one = zipped({"a": b""})
    start, end = one.index(b"PK\1\2"), one.index(b"PK\5\6")
    directory = one[start:end] * MANY
    data = one[:start] + directory + b"PK\5\6" + struct.pack("<4H2LH", 0, 0, 1, 1, len(directory), start, 0)
    with in_at_most(1e6), pytest.raises(GazeError, match=cause):
        opening(data)


def test_games_are_written_and_read_one_at_a_time(tmp_path):
    def games():
        return (replace(RECORD, id=f"game{number}") for number in range(3000))

    present = read(zipped({"backup.json": json.dumps(CONTENT)})).backup
    with (tmp_path / "backup.zip").open("wb") as file, in_at_most(0.6e6):
        backup.write_backup(file, backup.Backup(present.pairings, present.options, games(), []), {}, [])
    with (tmp_path / "games.csv").open("wb") as file, in_at_most(0.3e6):
        csv_export.write_games(file, enumerate(games()), UTC)
    data = (tmp_path / "backup.zip").read_bytes()
    with in_at_most(1.7 * len(unzipped(data)["backup.json"])):
        restored = read(data).backup.games
    assert list(restored) == list(games())


def test_a_swollen_game_that_an_earlier_release_stored_is_never_loaded(tmp_path):
    swollen = replace(RECORD, id="swollen", standings=(replace(RECORD.standings[0], finds=("ab",) * MANY),))
    with closing(Database(tmp_path / "games.db")) as store:
        store.save(Batch(games=[RECORD, swollen]))
        assert store.games(9) == store.games_after(0, 9) == [(1, RECORD)]
