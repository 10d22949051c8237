"""A kit's life, in order, on cards that QEMU boots: one hub and one unit serve most of these tests."""

import threading
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from cli.main import main
from device.faults import Code
from device.screens import model
from formats.settings import Network
from formats.settings.file import encode_settings, parse_settings, read_settings
from images import disk
from images.card.network import profile
from images.host import run
from tests.support.card import BROKER, CONSOLE, SSH, Card, Machine, Operator, eventually
from tests.support.card_player import Player, Table
from tests.support.card_rig import Rig

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]

PROFILES = "/run/NetworkManager/system-connections"
MACHINE_ID = "cat /etc/machine-id"
HOST_KEY = "ssh-keygen -y -f /var/lib/gaze/ssh/host_key"


class Kit:
    def __init__(self, folder):
        self.key = folder / "key"
        self._folder = folder / "kit"
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.key)
        assert (
            main(["kit", "--country", "FR", "--out", str(self._folder), "--ssh-key", f"{self.key}.pub"]) == 0
        )

    def __getitem__(self, card):
        return read_settings(self._folder / card / "gaze.toml")

    def text(self, card):
        return (self._folder / card / "gaze.toml").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return Kit(tmp_path_factory.mktemp("kit"))


@pytest.fixture(scope="module")
def hub(image, kit, tmp_path_factory):
    card = Card(image, tmp_path_factory.mktemp("hub"))
    card.copy_to_boot("gaze.toml.txt", kit.text("hub").replace("\n", "\r\n").encode("utf-16"))
    with Machine(card, kit.key, radios=True) as machine:
        machine.await_boot()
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
def rival(hub, tmp_path):
    """Starts a real unit on this machine, which reaches the booted hub through its forwarded ports."""

    def start(settings):
        network = Network(
            hub_host="127.0.0.1", console_port=hub.ports[CONSOLE], broker_port=hub.ports[BROKER]
        )
        folder = tmp_path / settings.unit.id
        folder.mkdir()
        (folder / "gaze.toml").write_bytes(encode_settings(replace(settings, network=network)))
        rig = Rig(folder / "gaze.toml", folder / "data")
        thread = threading.Thread(target=rig.service.run)
        thread.start()
        running.callback(thread.join)
        running.callback(rig.service.stop)
        return Player(rig, table)

    table = Table()
    with ExitStack() as running:
        yield start


def show(machine, service, name):
    return machine.run(f"systemctl show --value --property={name} {service}")


def assert_healthy(machine, *services):
    assert machine.run("systemctl is-system-running --wait || systemctl --failed") == "running"
    for service in services:
        assert (show(machine, service, "ActiveState"), show(machine, service, "NRestarts")) == ("active", "0")


def memory(machine, service):
    """In MB: the service's peak resident size, and what the whole machine has left."""
    pid = show(machine, service, "MainPID")
    lines = machine.run(f"grep -h -e VmHWM -e MemAvailable /proc/{pid}/status /proc/meminfo").splitlines()
    return [int(line.split()[1]) * 1024 / 1e6 for line in lines]


def scores(screen):
    return {seat.name: seat.score for seat in screen.seats}


def test_the_image_boots_as_a_hub_with_no_clock_and_no_internet(hub, kit):
    hub.await_log("gaze-status.service: Deactivated successfully")
    assert "no problem" in hub.run("cat /boot/firmware/gaze-status.txt")
    assert_healthy(hub, "gaze-hub", "gaze-broker")
    assert show(hub, "gaze-unit", "ActiveState") == "inactive"
    assert hub.run("ps --no-headers -o user:9 -C gaze,mosquitto").split() == ["gaze-hub", "mosquitto"]
    assert hub.run("cd /etc/systemd/system; systemd-analyze verify --recursive-errors=no gaze-* 2>&1") == ""
    for place, mode in (("/", "ro"), ("/boot/firmware", "ro"), ("/var/lib/gaze", "rw")):
        assert hub.run(f"findmnt --noheadings --output OPTIONS {place}").startswith(f"{mode},")
    assert (
        hub.run("cat /sys/class/watchdog/watchdog0/state /sys/class/watchdog/watchdog0/timeout")
        == "active\n15"
    )
    assert hub.run("pgrep getty || true") == ""

    status = Operator(hub, kit["hub"].operator_password).read("/api/status")
    assert [each["name"] for each in status["units"]] == ["Red", "Blue", "Yellow", "Green"]


def test_the_image_boots_as_a_unit_with_an_identity_of_its_own(hub, unit):
    Player(unit.rig, None).sees(model.RoomsScreen)
    assert_healthy(unit, "gaze-unit")
    assert {show(unit, service, "ActiveState") for service in ("gaze-hub", "gaze-broker")} == {"inactive"}
    assert "libopenblas" in unit.run(f"grep /usr/lib/ /proc/{show(unit, 'gaze-unit', 'MainPID')}/maps")
    for identity in (MACHINE_ID, HOST_KEY):
        assert unit.run(identity) != hub.run(identity)


def test_the_images_wifi_profiles_connect_with_a_dhcp_lease(hub, unit, kit):
    """The profile that the booted unit made for itself, on the second of the hub's two virtual radios."""
    eventually(lambda: "type AP" in hub.run("iw dev"), "the access point")
    assert f"channel {kit['hub'].wifi.channel} " in hub.run("iw dev")
    assert "country FR" in hub.run("iw reg get")

    def load(keyfile):
        hub.run(f"umask 077; cat >{path} <<'END'\n{keyfile}\nEND\nnmcli connection load {path}")
        return keyfile.partition("uuid=")[2].split()[0]

    def lease():
        return hub.run(f"sleep 10; nmcli --get-values DHCP4.OPTION connection show {client}")

    path = f"{PROFILES}/gaze-unit.nmconnection"
    client = load(unit.run(f"cat {PROFILES}/gaze.nmconnection"))
    assert "dhcp_server_identifier = 10.42.0.1 " in eventually(lease, "a lease")
    # This stops NetworkManager from trying by itself, as a failed handshake does.
    hub.run(f"nmcli connection down {client}")
    assert "ip_address = 10.42.0." in eventually(lease, "a lease again")

    awkward = replace(kit["hub"].wifi, ssid="Musée;1", password=" a\\b c;#d ", outside=True)
    venue = load(profile(kit["unit-red"], awkward))
    fields = "802-11-wireless.ssid,802-11-wireless-security.psk"
    read = hub.run(f"LC_ALL=C.UTF-8 nmcli -s -e no -g {fields} connection show {venue}; echo end")
    assert read.split("\n") == [awkward.ssid, awkward.password, "end"]
    hub.run(f"rm {path}; nmcli connection reload")


def test_a_game_on_the_images_outlives_a_power_cut_at_the_hub(hub, unit, kit, rival, capsys):
    players = red, blue, yellow = (
        Player(unit.rig, Table()),
        rival(kit["unit-blue"]),
        rival(kit["unit-yellow"]),
    )
    for move in (Player.joins, Player.is_ready):
        for player in players:
            move(player)
    blue.starts()
    for player in players:
        player.chooses()
    assert red.misses()
    earned = {"Red": red.finds() + red.finds(), "Blue": blue.finds(), "Yellow": 0}
    red.chooses()
    hunt = red.sees(model.SearchScreen, lambda screen: scores(screen) == earned).choice
    identity = hub.run(f"{MACHINE_ID}; {HOST_KEY}")

    hub.pull_plug()
    red.sees(model.HubLostScreen)
    hub.switch_on()
    hub.await_boot()
    resumed = red.sees(model.SearchScreen)
    assert (resumed.choice, scores(resumed)) == (hunt, earned)

    earned["Yellow"] += yellow.finds()
    earned["Red"] += red.finds() + red.finds()
    for player in players:
        result = player.sees(model.ResultScreen)
        assert (result.winner.name, scores(result)) == ("Red", earned)
    assert hub.run(f"{MACHINE_ID}; {HOST_KEY}") == identity
    assert_healthy(hub, "gaze-hub", "gaze-broker")
    assert_healthy(unit, "gaze-unit")

    with capsys.disabled():
        for machine, service in ((unit, "gaze-unit"), (hub, "gaze-hub")):
            print("\n{}: peak {:.0f} MB, and {:.0f} MB available".format(service, *memory(machine, service)))


def test_the_image_restarts_a_stuck_unit_and_answers_its_requests(unit):
    stuck = show(unit, "gaze-unit", "MainPID")
    unit.run(f"kill -STOP {stuck}")
    unit.await_log("gaze-unit.service: Watchdog timeout")
    eventually(lambda: show(unit, "gaze-unit", "MainPID") not in (stuck, "0"), "a new process")
    Player(unit.rig, None).sees(model.RoomsScreen | model.ResultScreen)

    as_the_unit = (
        "setpriv --reuid=gaze-unit --regid=gaze-unit --groups=gaze env GAZE_REQUESTS=/run/gaze/requests"
    )
    forget = "from system.unit_settings import *; UnitStore(*map(Path, __import__('sys').argv[1:])).forget()"
    assert unit.run("nmcli radio wifi") == "enabled"
    unit.run(f'{as_the_unit} /opt/gaze/bin/python -c "{forget}" /run/gaze/gaze.toml /var/lib/gaze/unit')
    eventually(lambda: unit.run("nmcli radio wifi") == "disabled", "the unit to leave its network")
    unit.run(f"{as_the_unit} touch /run/gaze/requests/power-off")
    eventually(lambda: unit.is_off, "the unit to switch off")


def test_a_hub_flashed_with_the_image_again_keeps_its_units(image, hub, kit, rival, tmp_path):
    operator = Operator(hub, kit["hub"].operator_password)
    spare = rival(parse_settings(operator.ask("/api/units/new", b"{}")))
    spare.sees(model.RoomsScreen)
    backup, old_id = operator.ask("/api/backup.zip"), hub.run(MACHINE_ID)
    operator.ask("/api/shutdown", b"{}")
    eventually(lambda: hub.is_off, "the hub to switch off")
    spare.sees(model.HubLostScreen)

    new_card = Card(image, tmp_path)
    assert hub.card.root_digest() == new_card.root_digest()
    edited = kit.text("hub").replace(f'"{kit["hub"].operator_password}"', "“a new password”")
    new_card.copy_to_boot("gaze.toml", edited.encode("utf-8-sig"))
    # While we are at it: a data partition whose first superblock is gone must be mended at boot.
    new_card.overwrite(new_card.layout.data.start, 4096)
    hub.card = new_card
    hub.switch_on()
    hub.await_boot()

    assert hub.run(MACHINE_ID) != old_id
    rival(kit["unit-green"]).sees(model.RoomsScreen)
    Operator(hub, "a new password").ask("/api/restore", backup)
    spare.sees(model.RoomsScreen)
    hub.pull_plug()


def test_an_image_that_cannot_start_says_why_on_its_boot_partition(image, kit, tmp_path):
    card = Card(image, tmp_path)
    text = kit.text("hub").replace("[wifi]", "[wi-fi]")
    card.copy_to_boot("gaze.toml", text.encode())
    card.overwrite(card.layout.data.start, disk.DATA_BYTES)
    with Machine(card) as machine:
        machine.await_log("gaze-status.service: Deactivated successfully")
    status = card.read_from_boot("gaze-status.txt").decode()
    line = text.split("\n").index("[wi-fi]") + 1
    assert f"gaze.toml, line {line}: this should probably be wifi." in status
    assert "damaged beyond repair" in status


def test_the_image_alone_is_a_unit_that_waits_to_be_paired_and_lets_nobody_in(image, tmp_path):
    card = Card(image, tmp_path)
    card.fit_rig()
    with Machine(card) as machine:
        machine.await_boot()
        # It looks for a hub, and QEMU has no Bluetooth to look with.
        assert Player(machine.rig, None).sees(model.FaultScreen).code is Code.NO_BLUETOOTH
        assert not machine.greets_on(SSH)
        assert "Failed to start" not in machine.log
