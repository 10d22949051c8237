"""One hub's card, in order: it takes over from release 1.1.0, loses its power again and again, and is reset.

The old hub is 1.1.0's own program, run from this repository's history on the machine that runs the tests.
"""

import csv
import http.client
import io
import itertools
import json
import random
import re
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from cli.main import main
from device.screens import model
from formats.archive import zipped
from formats.pack import parse_pack
from formats.settings import NetworkSettings
from formats.settings.file import encode_settings, parse_settings
from images import disk
from images.host import run
from system.unit_settings import UnitStore
from tests.images.kit import Kit, inside
from tests.support.card import Card, Machine, Operator, eventually
from tests.support.command import running
from tests.support.packs import small_pack
from tests.support.ports import reserved_port
from tests.support.servers import is_listening

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]

PASSWORD = "a new password"
UPLOADED = small_pack(name="Uploaded")
CUTS = ("restore", "rename", "restore", "start", "restore") * 2
PAIR_A_UNIT = """
import pathlib, sys
from formats.settings.file import parse_settings
from system.unit_settings import UnitStore
data = pathlib.Path(sys.argv[1])
UnitStore(data / "gaze.toml", data).pair(parse_settings(sys.stdin.buffer.read()))
"""


class State(NamedTuple):
    """One thing from each of the hub's three stores, and then some."""

    names: dict
    boards: dict
    games: list
    tallies: list

    @classmethod
    def seen_by(cls, operator):
        status = operator.read("/api/status")
        return cls(
            {unit["id"]: unit["name"] for unit in status["units"]},
            {
                board["pack"]: (board["name"], board["active"])
                for board in status["boards"]
                if not board["built_in"]
            },
            *(rows(operator.ask(f"/api/{name}.csv")) for name in ("games", "targets")),
        )

    def without_columns_added_since(self, old):
        games = [row[: len(old.games[0])] for row in self.games]
        return self._replace(games=games, tallies=[row[: len(old.tallies[0])] for row in self.tallies])


def rows(table):
    return list(csv.reader(table.decode().splitlines()))


class OldHub(NamedTuple):
    kit: Kit
    state: State
    backup: bytes
    spare: bytes  # The settings of a unit that was paired in its console.
    data: Path  # What the hub and that unit have stored, as on a data partition.


@pytest.fixture(scope="module")
def old(release_1_1_0, tmp_path_factory):
    checkout, folder = release_1_1_0, tmp_path_factory.mktemp("old")
    kit, port = Kit(folder, checkout), reserved_port()
    on_loopback = NetworkSettings(hub_host="127.0.0.1", console_port=port, broker_port=reserved_port())
    by_hand = replace(kit["hub"], format=1, network=on_loopback, wifi=None)
    (folder / "gaze.toml").write_bytes(encode_settings(by_hand))
    options = ("--settings", folder / "gaze.toml", "--data", folder / "data/hub", "--broker-wait", 0)
    with running(sys.executable, "-m", "cli", "hub", *options, stderr=None, **inside(checkout)):
        eventually(lambda: is_listening(port), "the old hub", limit_s=120)
        operator = Operator(f"http://127.0.0.1:{port}", kit["hub"].operator_password)
        operator.ask("/api/restore", (checkout / "tests/hub/samples/backup-1.zip").read_bytes())  # For games.
        pack = json.loads(operator.ask("/api/boards/upload", UPLOADED))["pack"]
        operator.post("/api/boards/activate", pack=pack)
        operator.post("/api/units/rename", unit=kit["unit-red"].unit.id, name="Renée")
        operator.post("/api/units/revoke", unit=kit["unit-yellow"].unit.id)
        spare = operator.ask("/api/units/new", b"{}")
        pair = [sys.executable, "-c", PAIR_A_UNIT, folder / "data/unit"]
        subprocess.run(pair, input=spare, check=True, **inside(checkout))
        return OldHub(kit, State.seen_by(operator), operator.ask("/api/backup.zip"), spare, folder / "data")


@pytest.fixture(scope="module")
def hub(image, old, tmp_path_factory):
    card = Card(image, tmp_path_factory.mktemp("hub"))
    edited = old.kit.text("hub").replace(f'"{old.kit["hub"].operator_password}"', f"“{PASSWORD}”")
    card.copy_to_boot("gaze.toml", edited.encode("utf-8-sig"))
    # While we are at it: a data partition whose first superblock is gone must be mended at boot.
    card.overwrite(card.layout.data.start, 4096)
    with Machine(card, old.kit.key) as machine:
        machine.await_log("Started gaze-broker")
        machine.run("systemctl mask --runtime --now gaze-access-point")  # It would wait for a radio.
        yield machine


def sign_in(hub):
    return hub.sign_in(parse_settings(hub.card.read_from_boot("gaze.toml")))


def test_a_new_image_takes_over_the_history_boards_and_pairings_of_1_1_0(hub, old, rival):
    rival(hub, old.kit["unit-green"]).sees(model.RoomsScreen)
    operator = sign_in(hub)
    operator.ask("/api/restore", old.backup)

    assert State.seen_by(operator).without_columns_added_since(old.state) == old.state
    assert len(old.state.games) > 1
    assert old.kit["unit-yellow"].unit.id not in old.state.names
    rival(hub, parse_settings(old.spare)).sees(model.RoomsScreen)
    assert rival(hub, old.kit["unit-red"]).sees(model.RoomsScreen).name == "Renée"
    pack = parse_pack(UPLOADED).hash
    assert hub.run(f"sha256sum </var/lib/gaze/hub/packs/{pack}.gaze") == hashed(UPLOADED)


def hashed(data):
    return subprocess.check_output(["sha256sum"], input=data).decode().strip()


def altered(backup, unit):
    """With another name for the unit, another board in use, and a far longer history."""
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["backup.json"])
    options, game = manifest["options"], manifest["games"][0]
    manifest["pairings"]["names"][unit] = "Ruby"
    options["active_pack"] = next(pack for pack in options["boards"] if pack != options["active_pack"])
    manifest["games"] = [game | {"id": f"{number:016x}"} for number in range(300)]
    return zipped(members | {"backup.json": json.dumps(manifest)})


class Cut:
    """Takes `steps`, pairs of an action and the state that it leads to, until the power goes."""

    def __init__(self, state, steps):
        self.done, self.under_way, self.cut = state, state, False
        self.answered = 0
        self._steps = steps

    def after(self, hub, delay_s):
        def cut():
            self.cut = True
            hub.pull_plug()

        timer = threading.Timer(delay_s, cut)
        timer.start()
        with suppress(OSError, http.client.HTTPException):
            for act, state in self._steps:
                self.under_way = state
                act()
                self.done = self.under_way
                self.answered += 1
        assert self.cut, "a request failed while the power was on"
        timer.join()
        return self.done, self.under_way


def timed(action, *arguments):
    began_s = time.monotonic()
    action(*arguments)
    return time.monotonic() - began_s


def test_the_images_hub_keeps_all_or_nothing_through_power_cuts(hub, old, capsys):
    """QEMU is killed, so whatever the guest has not yet sent to the card is lost. One card takes all."""
    chance = random.Random(seed := random.randrange(1 << 32))
    red, operator = old.kit["unit-red"].unit.id, sign_in(hub)
    backups, states, restore_s = [altered(old.backup, red), old.backup], [], 0
    for backup in backups:
        restore_s += timed(operator.ask, "/api/restore", backup)
        states.append(State.seen_by(operator))
    assert all(one != other for one, other in zip(states[0][:3], states[1][:3], strict=True))

    def restores():
        first = state.games == states[0].games
        for which in itertools.cycle([first, not first]):
            yield lambda which=which: operator.ask("/api/restore", backups[which]), states[which]

    def renames():
        for name in map("Red {}".format, itertools.count()):
            yield (
                lambda name=name: operator.post("/api/units/rename", unit=red, name=name),
                state._replace(names=state.names | {red: name}),
            )

    state, story, answered = states[1], [f"seed {seed}"], []
    hub.save_for_quick_starts()
    hub.wake()
    start_s = timed(hub.start_hub)
    operator = sign_in(hub)
    for number, during in enumerate(CUTS, 1):
        if during == "start":
            hub.pull_plug()  # So that there is a journal to replay.
            hub.wake()
            threading.Timer(delay_s := chance.uniform(0, start_s), hub.pull_plug).start()
            with suppress(AssertionError):
                hub.start_hub()
            eventually(lambda: hub.is_off, "the cut")
            allowed = state, state
            answered.append(0)
        else:
            cut = Cut(state, restores() if during == "restore" else renames())
            allowed = cut.after(hub, delay_s := chance.uniform(0, restore_s))
            answered.append(cut.answered)

        if number < len(CUTS):
            hub.wake()
            hub.start_hub()
        else:
            hub.switch_on()
            hub.await_log("Started gaze-broker")
        operator = sign_in(hub)
        state = State.seen_by(operator)
        assert state in allowed, story
        assert operator.read("/api/status")["notices"] == [], story
        assert not re.search("draft|change-|[.]part", hub.run("ls -AR /var/lib/gaze/hub")), story
        assert hub.run("cd /var/lib/gaze; ls; ls lost+found").split() == [
            "hub",
            "lost+found",
            "machine-id",
            "slots",
            "ssh",
        ]
        outcome = "not made" if state == allowed[0] else "made"
        story.append(f"{during} at {delay_s:.1f} s: {answered[-1]} answered and kept, the next {outcome}")
    with capsys.disabled():
        print("\nPower cuts:", *story, sep="\n  ")
    assert any(answered), "every cut came before there was anything to lose"


def test_the_images_hub_is_reset_by_a_file_that_confirms_it(hub, old):
    hub.pull_plug()
    hub.card.copy_to_boot("Gaze-Reset.txt.txt", "erase\r\n".encode("utf-16"))
    hub.wake()
    hub.start_hub()
    state = State.seen_by(sign_in(hub))
    assert list(state.names.values()) == ["Red", "Blue", "Yellow", "Green"]
    assert (state.boards, len(state.games)) == ({}, 1)
    assert "gaze-reset" not in hub.run("ls /boot/firmware").lower()


def test_an_old_cards_data_is_carried_to_a_new_image(image, hub, old, tmp_path, capsys):
    """The old card has a root of another size, as a card of another release would."""
    hub.pull_plug()
    old_card, new_card = tmp_path / "old.img", Card(image, tmp_path)
    boot, root = disk.Extent(disk.MIB, 160 * disk.MIB), disk.Extent(168 * disk.MIB, 8 * disk.MIB)
    disk.write_table(old_card, disk.Layout("6a5e0001", boot, root, disk.Extent(root.end, disk.DATA_BYTES)))
    disk.make_fat(old_card, boot)
    disk.write_boot_file(old_card, boot, "gaze.toml", hub.card.read_from_boot("gaze.toml"))
    (old.data / "machine-id").write_text("1" * 32, encoding="ascii")
    where = ("-E", f"offset={root.end}", old_card, f"{disk.DATA_BYTES // 1024}k")
    run("mke2fs", "-qF", "-t", "ext4", "-L", disk.DATA_LABEL, "-N", "16384", "-d", old.data, *where)

    def carry(*cards):
        return main(["image", "carry", *map(str, cards)]), capsys.readouterr().err

    assert "Name the old card first" in carry(new_card.path, old_card)[1]
    assert "would lose what it holds" in carry(old_card, hub.card.path)[1]
    assert "not a Gaze card" in carry(old_card, old.kit.key)[1]
    assert carry(old_card, new_card.path) == (0, "")

    new_card.debugfs(new_card.layout.data, f'dump /unit/pairing.json "{tmp_path}/pairing.json"')
    assert UnitStore(tmp_path / "gaze.toml", tmp_path).load() == parse_settings(old.spare)
    new_card.path.replace(hub.card.path)
    hub.wake()
    hub.start_hub()
    assert State.seen_by(sign_in(hub)).without_columns_added_since(old.state) == old.state
