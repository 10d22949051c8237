"""Changes to roster, packs and database are all or nothing: here each write fails in turn."""

import errno
import io
import os
import shutil
import sqlite3
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from formats.errors import GazeError
from formats.pack import parse_pack
from hub.core import orders
from hub.runtime.service import HubService
from tests.hub.table import kit
from tests.hub.venue import settings
from tests.support.packs import small_pack
from tests.support.ports import reserved_port

BACKUP = (Path(__file__).parents[1] / "samples" / "backup-1.zip").read_bytes()
BACKUP_2 = (Path(__file__).parents[1] / "samples" / "backup-2.zip").read_bytes()
OLD, NEW = small_pack(name="Old"), small_pack(name="New")
CHANGES = {
    "restore": lambda hub: hub.jobs.backups.restore(io.BytesIO(BACKUP)),
    "restore with phones": lambda hub: hub.jobs.backups.restore(io.BytesIO(BACKUP_2)),
    "upload": lambda hub: hub.jobs.boards.add(NEW, "The file"),
    "remove": lambda hub: hub.jobs.boards.remove(parse_pack(OLD).hash),
    "pair": lambda hub: hub.admin.order(orders.AddUnit(kit(8)[-1])),
    "revoke": lambda hub: hub.jobs.units.revoke("blue"),
}


class Disk:
    """Write number `failing` fails. If it is `dead`, so do all that follow, as after a crash."""

    def __init__(self, patch):
        self.failing, self.dead, self.writes, self.sync_fails = None, False, 0, False
        disk, connect = self, sqlite3.connect

        class Connection(sqlite3.Connection):
            def execute(self, query, *values):
                if query.split()[0] in ("INSERT", "DELETE") and disk.fails():
                    raise sqlite_error(sqlite3.SQLITE_FULL)
                return super().execute(query, *values)

            def __exit__(self, kind, *more):
                if kind is None and disk.fails():
                    self.rollback()
                    raise sqlite_error(sqlite3.SQLITE_FULL)
                super().__exit__(kind, *more)
                if disk.sync_fails:
                    disk.failing, disk.dead = 0, True
                    raise sqlite_error(sqlite3.SQLITE_IOERR_FSYNC)

        def guarded(write):
            def call(*arguments, **options):
                if self.fails():
                    raise OSError(errno.EIO, os.strerror(errno.EIO))
                return write(*arguments, **options)

            return call

        patch.setattr(sqlite3, "connect", lambda *a, **options: connect(*a, **options, factory=Connection))
        patch.setattr(os, "fsync", lambda _: None)  # Nothing here loses power, and syncing is slow.
        for name in ("fsync", "replace", "unlink", "mkdir", "rmdir"):
            patch.setattr(os, name, guarded(getattr(os, name)))

    def fails(self):
        self.writes += 1
        return self.failing is not None and (
            self.writes == self.failing or self.failing < self.writes * self.dead
        )


def sqlite_error(code):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = code
    return error


@pytest.fixture
def disk(monkeypatch):
    return Disk(monkeypatch)


@pytest.fixture
def hub_on(tmp_path):
    card, board = settings(reserved_port()), tmp_path / "small.gaze"
    board.write_bytes(small_pack())

    @contextmanager
    def hub_on(data):
        with HubService(card, data, board=board) as service:
            service.start()
            yield service

    return hub_on


def seen(hub):
    units = {unit.id: unit.name for unit in hub.admin.roster.units.values()}
    code = hub.phones_file.state.allowed and hub.phones_file.state.code
    return (
        units,
        hub.admin.options(),
        [game for _, game in hub.jobs.history.games()],
        hub.jobs.history.tallies(),
        code,
    )


def stored(hub):
    files = {str(file.relative_to(hub.data.path)) for file in hub.data.path.rglob("*")}
    copies = [file.read_bytes() for file in hub.data.path.glob("pairings.*")]
    return seen(hub), files, copies, (hub.data.path / "broker/passwords").read_bytes()


@pytest.mark.parametrize("dead", [False, True], ids=["failure", "crash"])
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_whole_and_said_to_be_or_not_made_whichever_write_fails(
    tmp_path, hub_on, disk, name, dead
):
    first, data, change = tmp_path / "first", tmp_path / "data", CHANGES[name]
    with hub_on(first) as hub:
        hub.jobs.boards.add(OLD, "The file")
        before = stored(hub)
    with hub_on(shutil.copytree(first, data)) as hub:
        change(hub)
        after = stored(hub)
    assert before[0] != after[0]

    outcomes = set()
    for failing in count(1):
        shutil.rmtree(data)
        with hub_on(shutil.copytree(first, data)) as hub:
            disk.writes, disk.failing, disk.dead = 0, failing, dead
            try:
                change(hub)
                expected = after
            except GazeError:
                expected = before
            writes = disk.writes
            assert seen(hub) == expected[0], failing
        disk.failing = None
        with hub_on(data) as hub:
            assert stored(hub) == expected, failing
        if writes < failing:
            break
        outcomes.add(expected is after)
    print(f"\n{name}: {writes} writes")
    assert outcomes == {False, True}


def test_a_restore_whose_commit_was_written_but_not_synced_comes_back_whole(tmp_path, hub_on, disk):
    with hub_on(tmp_path / "other") as hub:
        CHANGES["restore"](hub)
        after = stored(hub)
    with hub_on(tmp_path / "data") as hub:
        hub.admin.options()  # By now the hub has saved its start.
        disk.sync_fails = True
        with pytest.raises(GazeError, match="cannot save"):
            CHANGES["restore"](hub)
        assert list(hub.data.path.glob("change-*/pairings.json"))
    disk.sync_fails, disk.failing = False, None
    with hub_on(tmp_path / "data") as hub:
        assert stored(hub) == after


def test_files_that_a_restore_could_not_move_do_not_undo_a_later_revocation(tmp_path, hub_on, monkeypatch):
    replace = os.replace

    def stuck(source, place):
        if Path(source).parent.name.startswith("change-"):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        replace(source, place)

    with hub_on(tmp_path / "data") as hub:
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", stuck)
            CHANGES["restore"](hub)
        assert "Restart it" in str(hub.data.changes.notices[0])
        hub.jobs.units.revoke("blue")
        assert hub.data.changes.notices == []
    with hub_on(tmp_path / "data") as hub:
        assert [unit.name for unit in hub.admin.roster.units.values()] == ["Zoë", "Yellow", "Orange"]
