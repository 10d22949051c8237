"""One hub and one unit, booted once, go through update after update. The last test cuts the hub's power.

Each later version is the release's own image, with another number and perhaps a few lines changed.
"""

import http.client
import json
import random
import re
import threading
import time
from contextlib import suppress
from urllib.error import HTTPError

import pytest

from device.screens import model
from formats.topics import PROTOCOL
from formats.update.file import HEAD_BYTES, parse_head, write_unsigned
from formats.version import VERSION
from images import disk
from images.card.update.slots import MAX_TRIES
from images.host import run
from tests.images.kit import Kit
from tests.images.test_image_booted import LESS_ON_A_ZERO_MB, memory
from tests.images.test_image_replaced import State
from tests.support.card import PATIENCE_S, Card, Machine
from tests.support.card_player import Player, Table, start_a_race
from tests.support.packs import small_pack
from tests.support.picamera import PICAMERA2_MB
from tests.support.servers import wait_for

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]

MIGRATE_AND_CRASH = {
    "hub/storage/schema.py": "LADDER += (lambda connection: connection.execute('DELETE FROM games'),)",
    "hub/runtime/loop.py": "Loop.run = lambda self, when_dated: 1 / 0",
}
HANG_ON_A_UNIT = {"device/runtime/loop.py": "UnitLoop._tick = lambda self, now_s: time.sleep(9999)"}
WATCH_MEMORY = "systemd-run -qu watch sh -c 'while sleep 1; do grep MemAv /proc/meminfo; done >/run/free'"


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return Kit(tmp_path_factory.mktemp("kit"))


@pytest.fixture(scope="module")
def unsigned(release):
    (path,) = release.glob("*.unsigned")
    return path


@pytest.fixture(scope="module")
def later(unsigned, kit, tmp_path_factory):
    folder, file = tmp_path_factory.mktemp("later"), unsigned.read_bytes()
    base = parse_head(file[:HEAD_BYTES], len(file) - HEAD_BYTES, "It").base
    run("unsquashfs", "-quiet", "-offset", str(HEAD_BYTES), "-dest", folder / "tree", unsigned)
    (site,) = folder.glob("tree/lib/*/site-packages")

    def make(version, added=None, protocol=PROTOCOL):
        added = {"formats/version.py": f'VERSION = "{version}"', "formats/topics.py": "", **(added or {})}
        originals = {name: (site / name).read_text(encoding="utf-8") for name in added}
        for name, text in originals.items():
            text = text.replace(f"\nPROTOCOL = {PROTOCOL}\n", f"\nPROTOCOL = {protocol}\n")
            (site / name).write_text(f"{text}\n{added[name]}\n", encoding="utf-8")
        disk.make_squashfs(folder / "image", folder / "tree")
        for name, text in originals.items():
            (site / name).write_text(text, encoding="utf-8")
        write_unsigned(folder / "image", version, base, folder / "unsigned")
        return kit.sign(folder / "unsigned")

    return make


@pytest.fixture(scope="module")
def hub(image, kit, tmp_path_factory):
    card = Card(image, tmp_path_factory.mktemp("hub"))
    card.copy_to_boot("gaze.toml", kit.text("hub").encode())
    with Machine(card, kit.key) as machine:
        machine.await_log("Started gaze-broker")
        machine.run("systemctl mask --runtime --now gaze-access-point")  # It would wait for a radio.
        yield machine


@pytest.fixture(scope="module")
def unit(image, kit, hub, tmp_path_factory):
    card = Card(image, tmp_path_factory.mktemp("unit"))
    card.copy_to_boot("gaze.toml", kit.text("unit-red").encode())
    card.fit_rig()
    with Machine(card, kit.key, hub=hub) as machine:
        machine.await_boot()
        yield machine


@pytest.fixture
def console(hub, kit):
    return Console(hub, kit)


class Console:
    """An operator who signs in again whenever the hub has restarted."""

    def __init__(self, hub, kit):
        self._hub, self._settings, self._red = hub, kit["hub"], kit["unit-red"].unit.id
        self.operator = None

    def awaits(self, such_that=lambda status: True):
        def look(operator):
            status = operator.read("/api/status")
            return status["updates"] and such_that(status) and status

        return self._patiently(look)

    def _patiently(self, look):
        def attempt():
            try:
                self.operator = self.operator or self._hub.sign_in(self._settings)
                return look(self.operator)
            except (OSError, http.client.HTTPException) as error:
                if isinstance(error, HTTPError):
                    error.close()
                self.operator = None
                return None

        return wait_for(attempt, PATIENCE_S, "the console", every_s=5)

    def uploads(self, file):
        self.awaits()
        self.operator.ask("/api/updates/upload", file)

    def shows(self, card, version, step=None):
        def is_shown(status):
            updates = status["updates"]
            shown = updates["hub"] if card == "hub" else updates["units"].get(self._red, {})
            return (shown.get("version"), shown.get("step")) == (version, step)

        return self.awaits(is_shown)

    @property
    def stored(self):
        return self._patiently(State.seen_by)


def mounted(machine, service):
    """What that service has at /opt/gaze."""
    pid = machine.show(service, "MainPID")
    return machine.run(f"findmnt --task {pid} --noheadings --output FSTYPE --target /opt/gaze")


def test_a_hub_and_a_unit_update_and_play(hub, unit, kit, console, later, unsigned, rival, capsys):
    red = Player(unit.rig, Table())
    red.sees(model.RoomsScreen)
    console.shows("unit", VERSION)
    console.operator.ask("/api/boards/upload", small_pack(name="Uploaded"))
    console.operator.post("/api/units/rename", unit=kit["unit-green"].unit.id, name="Jade")
    console.operator.post("/api/phones/allow", allowed=True)
    stored = console.stored
    assert mounted(hub, "gaze-hub") == mounted(unit, "gaze-unit") == "ext4"

    unit.run(WATCH_MEMORY)
    console.uploads(later("9.1.0"))
    assert console.shows("hub", "9.1.0")["version"] == "9.1.0"
    assert console.shows("unit", "9.1.0")["units"][0]["version"] == "9.1.0"
    least_mb = min(map(int, unit.run("systemctl stop watch; cat /run/free").split()[1::3])) * 1024 / 1e6
    assert console.stored == stored
    assert {mounted(hub, "gaze-hub"), mounted(hub, "gaze-phones"), mounted(unit, "gaze-unit")} == {"squashfs"}
    console.operator.post("/api/phones/allow", allowed=False)

    players = red, blue = red, rival(hub, kit["unit-blue"])
    start_a_race(players, started_by=blue)
    red.finds()
    for _ in range(4):
        blue.finds()
    assert red.sees(model.ResultScreen).winner.name == "Blue"
    for machine, service in ((hub, "gaze-hub"), (unit, "gaze-unit")):
        machine.await_status("Gaze 9.1.0")
        assert [machine.show(one, "NRestarts") for one in (service, "gaze-update")] == ["0", "0"]

    (updater_mb, _), (unit_mb, _) = memory(unit, "gaze-update"), memory(unit, "gaze-unit")
    with capsys.disabled():
        print(
            f"\nAn update is {unsigned.stat().st_size / 1e6:.1f} MB. During one, a unit had {least_mb:.0f} MB"
        )
        print(f"available at least. Peaks: gaze-update {updater_mb:.0f} MB, gaze-unit {unit_mb:.0f} MB")
    assert least_mb - LESS_ON_A_ZERO_MB > PICAMERA2_MB


def test_an_update_that_migrates_and_crashes_is_dropped_by_the_hub(hub, unit, console, later):
    stored = console.stored
    assert len(stored.games) > 1
    console.uploads(later("9.2.0", MIGRATE_AND_CRASH))
    assert console.shows("hub", "9.1.0", "crashed")["version"] == "9.1.0"
    assert "ZeroDivisionError" in hub.log
    assert console.stored == stored
    assert "Gaze 9.1.0" in hub.await_status("Version 9.2.0 crashed or hung")
    console.awaits(lambda status: status["units"][0]["online"])
    assert "9.2.0" not in unit.log


def test_an_update_that_hangs_is_dropped_by_the_unit(unit, console, later):
    console.uploads(later("9.3.0", HANG_ON_A_UNIT))
    unit.await_log("Trying version 9.3.0")
    unit.run("systemctl service-watchdogs yes")
    unit.await_log("gaze-unit.service: Watchdog timeout")
    unit.run("systemctl service-watchdogs no")
    console.shows("unit", "9.1.0", "crashed")
    assert "Gaze 9.1.0" in unit.await_status("Version 9.3.0 crashed or hung")
    console.awaits(
        lambda status: (status["units"][0]["online"], status["units"][0]["version"]) == (True, "9.1.0")
    )


def test_a_unit_from_a_cupboard_catches_up_across_a_change_of_protocol(hub, unit, console, later):
    unit.pull_plug()
    console.uploads(later("9.4.0", protocol=PROTOCOL + 1))
    console.shows("hub", "9.4.0")
    assert f"gaze/v{PROTOCOL}/" not in hub.run("cat /var/lib/gaze/hub/broker/*acl*")
    unit.switch_on()
    red = Player(unit.rig, None)
    red.sees(model.HubLostScreen)
    assert console.shows("unit", "9.4.0")["units"][0]["online"]
    red.joins()
    unit.pull_plug()


def test_ten_power_cuts_in_updates_leave_a_hub_that_plays(hub, kit, console, later, unsigned, rival, capsys):
    """Most fall in a step back to the release's own file, and the last two in an update that crashes."""

    def upload(operator, file):
        with suppress(OSError, http.client.HTTPException):
            operator.ask("/api/updates/upload?back", file)

    def start():
        hub.wake()
        hub.start_hub(wait=False)
        return console.awaits(lambda status: status["broker_connected"])

    def cut(file=None, *, at_step=None, at_log="", within_s=0):
        """Gives the step that the card is at once it is back."""
        uploading = threading.Thread(target=upload, args=[console.operator, file])
        if file:
            uploading.start()
        if at_step:
            console.awaits(lambda status: status["updates"]["hub"]["step"] == at_step)
        wait_for(lambda: re.search(at_log, hub.log, re.DOTALL), PATIENCE_S, at_log, every_s=0.1)
        time.sleep(chance.uniform(0, within_s))
        hub.pull_plug()
        if file:
            uploading.join()

        card = start()["updates"]["hub"]
        seen.append((at_step or at_log or "uploading", card["version"], card["step"]))
        with capsys.disabled():
            print("Cut at, then running:", json.dumps(seen[-1]))
        assert console.stored == stored, seen
        return card["step"]

    chance, stored, seen = random.Random(27), console.stored, []
    back, crashing = kit.sign(unsigned), later("9.5.0", MIGRATE_AND_CRASH)
    hub.save_for_quick_starts()
    start()
    assert cut(back, within_s=4) is cut(back, within_s=12) is cut(back, at_step="fetching") is None
    cut(back, at_log="Trying version")
    assert any(cut(at_step="on_trial", within_s=5) == "interrupted" for _ in range(MAX_TRIES))
    cut(back, at_log="Trying version.*Stopped gaze-hub", within_s=3)
    assert cut(at_log="Keeping version") is None
    assert cut(crashing, at_log="Trying version.*Scheduled restart", within_s=5) == "crashed"
    assert cut(crashing, at_log="Trying version.*was dropped") == "crashed"
    assert len(seen) >= 10

    hub.pull_plug()
    hub.switch_on()
    hub.await_log("Started gaze-broker")
    assert console.shows("hub", VERSION, "crashed")["version"] == VERSION
    assert mounted(hub, "gaze-hub") == "squashfs"
    players = blue, _ = rival(hub, kit["unit-blue"]), rival(hub, kit["unit-yellow"])
    start_a_race(players, started_by=blue)
    assert blue.finds()
