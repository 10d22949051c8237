"""`gaze hub` as a process, given the largest requests there are, and stopped in the middle of them.

With -s, each test prints its figures.
"""

import http.client
import json
import random
import re
import resource
import struct
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import pytest

from formats.archive import zipped
from formats.settings.file import encode_settings
from hub.storage.backup import MANIFEST, MAX_GAMES
from images.appliance import SYSTEMD
from tests.hub.venue import Browser, settings, unzipped
from tests.support.command import GAZE, running
from tests.support.ports import reserved_console_port, reserved_port
from tests.support.servers import is_listening, wait_for

pytestmark = pytest.mark.soak

SAMPLE = unzipped((Path(__file__).parents[1] / "samples/backup-1.zip").read_bytes())
CONTENT = json.loads(SAMPLE[MANIFEST])
(GAME,) = CONTENT["games"]
ALLOWED_MB = int(re.search(r"MemoryMax=(\d+)M", (SYSTEMD / "gaze-hub.service").read_text("utf-8"))[1])
KILLS = 30


def backup_with(**parts):
    return zipped(SAMPLE | {MANIFEST: msgspec.json.encode(CONTENT | parts)})


def history(games, name, *, hints=True):
    return backup_with(
        pairings=CONTENT["pairings"] | {"names": {"red": name}},
        options=CONTENT["options"] | {"hints_allowed": hints},
        games=[GAME | {"id": f"{name}{number:013x}"} for number in range(games)],
    )


def countless_finds():
    return backup_with(games=[GAME | {"standings": [GAME["standings"][0] | {"finds": ["ab"] * 8_000_000}]}])


def countless_members(members=600_000):
    one = zipped({"a": b""})
    start, end = one.index(b"PK\1\2"), one.index(b"PK\5\6")
    files, directory = one[:start] * members, one[start:end] * members
    return files + directory + b"PK\5\6" + struct.pack("<4H2LH", 0, 0, 1, 1, len(directory), len(files), 0)


class Hub:
    """It has no broker."""

    def __init__(self, process, port):
        self.process, self.operator = process, Browser(port)
        wait_for(lambda: is_listening(port), what="the console")
        assert self.operator.sign_in().status == 200

    def restore(self, backup):
        response = self.operator.post("/api/restore", backup)
        assert response.status == 200, response.json

    def state(self):
        status = self.operator.get("/api/status").json
        saved = json.loads(unzipped(self.operator.get("/api/backup.zip").body)[MANIFEST])
        return [unit["name"] for unit in status["units"]], saved["options"], saved["games"]

    def peak_mb(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


@pytest.fixture
def started(tmp_path):
    """Each hub finds the data of the one before."""

    @contextmanager
    def started():
        card = settings(reserved_port(), console_port=reserved_console_port())
        (tmp_path / "gaze.toml").write_bytes(encode_settings(card))
        options = ("--settings", tmp_path / "gaze.toml", "--data", tmp_path / "data", "--broker-wait", 0)
        with running(*GAZE, "hub", *options) as process:
            yield Hub(process, card.network.console_port)

    return started


@contextmanager
def reported(what, hub):
    began_s = time.monotonic()
    yield
    print(f"\n{what}: {time.monotonic() - began_s:.2f} s, peak {hub.peak_mb():.0f} MB")
    assert hub.peak_mb() < ALLOWED_MB


def test_the_longest_history_is_restored_over_another_and_the_hub_still_stops_when_told(started):
    first, second = history(MAX_GAMES, "Bob"), history(MAX_GAMES, "Eve")
    with started() as hub:
        hub.restore(first)
        with reported(f"{MAX_GAMES:,} games over as many", hub):
            hub.restore(second)
        began_s = time.monotonic()
        hub.process.terminate()
        assert hub.process.wait(timeout=60) == 0
        print(f"SIGTERM straight after: {time.monotonic() - began_s:.2f} s")


@pytest.mark.parametrize(
    ("route", "make", "cause"),
    [
        ("/api/restore", countless_finds, "larger than 512 KB"),
        ("/api/boards/upload", countless_members, "more than 1000 members"),
    ],
    ids=["finds", "members"],
)
def test_a_swollen_upload_is_refused_within_the_services_memory(started, route, make, cause):
    upload = make()
    with started() as hub, reported(f"{make.__name__}, {len(upload):,} bytes", hub):
        assert cause in hub.operator.post(route, upload).json["error"]


def test_a_restore_for_which_no_file_may_grow_large_enough_changes_nothing(started):
    with started() as hub:
        before = hub.state()
        resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (1_500_000, resource.RLIM_INFINITY))
        assert "cannot save" in hub.operator.post("/api/restore", history(10_000, "Bob")).json["error"]
        assert hub.state() == before
    with started() as hub:
        assert hub.state() == before


def test_a_hub_that_is_killed_during_a_restore_has_all_of_it_or_none(started):
    chance = random.Random(seed := random.randrange(1 << 32))
    backups, states = [history(10_000, "Ada"), history(10_000, "Bob", hints=False)], []
    with started() as hub:
        for backup in backups:
            began_s = time.monotonic()
            hub.restore(backup)
            restore_s = time.monotonic() - began_s
            states.append(hub.state())
    assert all(one != other for one, other in zip(*states, strict=True))

    held, outcomes = 1, []
    for _ in range(KILLS):
        with started() as hub:
            # Most often near the end, where the commit is.
            kill = threading.Timer(chance.triangular(0, 1.3, 1) * restore_s, hub.process.kill)
            kill.start()
            answered = False
            with suppress(OSError, http.client.HTTPException):
                hub.restore(backups[not held])
                answered = True
            kill.join()
        with started() as hub:
            state = hub.state()
        assert state in ([states[not held]] if answered else states), f"seed {seed}"
        outcomes.append("as before" if state == states[held] else "answered" if answered else "carried out")
        held = states.index(state)
    print(f"\n{KILLS} kills:", {outcome: outcomes.count(outcome) for outcome in sorted(set(outcomes))})
    assert "as before" in outcomes
