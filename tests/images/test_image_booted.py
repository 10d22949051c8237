"""A kit's life, in order, on cards that QEMU boots: one hub and one unit serve most of these tests.

Release 1.1.0 made the kit. It has been refreshed since, but the unit's card still has its old file.
"""

import asyncio
import json
import re
from urllib.error import HTTPError

import pytest
from msgspec.structs import replace

from bench.phones.visitor import visit
from device.faults import Code
from device.hardware import Key
from device.screens import model
from formats.topics import HUB_PRESENCE
from hub.console.probes import HOSTS
from images import disk
from images.card.network import profile
from tests.images.kit import Kit
from tests.images.wifi_guests import TRY_EVERY_WAY, TWO_GUESTS_AND_A_CABLE, WAYS
from tests.phones.table import jpeg
from tests.support.card import CONSOLE, PHONES, SSH, Card, Machine, Operator, eventually
from tests.support.card_player import Player, Table, start_a_race
from tests.support.packs import small_pack
from tests.support.picamera import PICAMERA2_MB

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]

PROFILES = "/run/NetworkManager/system-connections"
MACHINE_ID = "cat /etc/machine-id"
HOST_KEY = "ssh-keygen -y -f /var/lib/gaze/ssh/host_key"
LESS_ON_A_ZERO_MB = 60  # Its firmware keeps this much for the video core.
AS_THE_UNIT = "setpriv --reuid=gaze-unit --regid=gaze-unit --groups=gaze env GAZE_REQUESTS=/run/gaze/requests"
AS_A_PHONE = r"""
echo nameserver 10.42.0.1 >/tmp/dns
mount --bind /tmp/dns /etc/resolv.conf
for host; do getent ahosts $host | grep STREAM; done
exec 3<>/dev/tcp/connectivitycheck.gstatic.com/80
printf 'GET /generate_204 HTTP/1.0\r\nHost: connectivitycheck.gstatic.com\r\n\r\n' >&3
head -1 <&3
"""
A_CABLE_WITH_A_TIME_SERVER = """
cat >/run/time-server.py <<'END'
import socket, struct, time
server = socket.socket(type=socket.SOCK_DGRAM)
server.bind(("", 123))
while True:
    question, asker = server.recvfrom(48)
    now = int((2_208_988_800 + 2_000_000_000 + time.monotonic()) % 2**32 * 2**32)  # May 2033.
    server.sendto(struct.pack("!4b12xQ8s2Q", 0x24, 1, 0, -20, now, question[40:], now, now), asker)
END
ip netns add venue
ip link add eth7 type veth peer name far netns venue
ip -n venue address add 192.168.7.1/24 dev far; ip -n venue link set far up
beside="systemd-run --collect --property=NetworkNamespacePath=/run/netns/venue"
$beside --unit=time-server /usr/bin/python3 /run/time-server.py
$beside --unit=dhcp dnsmasq --keep-in-foreground --port=0 --leasefile-ro --dhcp-option=option:router \\
    --dhcp-range=192.168.7.9,192.168.7.99 --dhcp-option=option:ntp-server,192.168.7.1
nmcli connection add save no type ethernet ifname eth7
"""


@pytest.fixture(scope="module")
def kit(release_1_1_0, tmp_path_factory):
    kit = Kit(tmp_path_factory.mktemp("kit"), release_1_1_0)
    kit.refresh()
    return kit


@pytest.fixture(scope="module")
def hub(image, kit, tmp_path_factory):
    card = Card(image, tmp_path_factory.mktemp("hub"))
    card.copy_to_boot("gaze.toml.txt", kit.text("hub").replace("\n", "\r\n").encode("utf-16"))
    with Machine(card, kit.key, radios=3) as machine:
        machine.await_boot()
        yield machine


@pytest.fixture(scope="module")
def unit(image, kit, hub, tmp_path_factory):
    card = Card(image, tmp_path_factory.mktemp("unit"))
    card.copy_to_boot("gaze.toml", kit.as_first_written["unit-red"])
    card.fit_rig()
    with Machine(card, kit.key, hub=hub, radios=2) as machine:
        machine.await_boot()
        yield machine


def memory(machine, service):
    """In MB: the service's peak resident size, and what the whole machine has left."""
    pid = machine.show(service, "MainPID")
    lines = machine.run(f"grep -h -e VmHWM -e MemAvailable /proc/{pid}/status /proc/meminfo").splitlines()
    return [int(line.split()[1]) * 1024 / 1e6 for line in lines]


def scores(screen):
    return {seat.name: seat.score for seat in screen.seats}


def test_the_image_boots_as_a_hub_with_no_clock_and_no_internet(hub, kit):
    hub.await_status("no problem")
    hub.assert_healthy("gaze-hub", "gaze-broker")
    assert {hub.show(service, "ActiveState") for service in ("gaze-unit", "gaze-phones")} == {"inactive"}
    assert hub.run("ps --no-headers -o user:9 -C gaze,mosquitto").split() == ["gaze-hub", "mosquitto"]
    assert hub.run("cd /etc/systemd/system; systemd-analyze verify --recursive-errors=no gaze-* 2>&1") == ""
    for place, mode in (("/", "ro"), ("/boot/firmware", "ro"), ("/var/lib/gaze", "rw")):
        assert hub.run(f"findmnt --noheadings --output OPTIONS {place}").startswith(f"{mode},")
    assert (
        hub.run("cat /sys/class/watchdog/watchdog0/state /sys/class/watchdog/watchdog0/timeout")
        == "active\n15"
    )
    assert hub.run("pgrep getty || true") == ""

    status = hub.sign_in(kit["hub"]).read("/api/status")
    assert [each["name"] for each in status["units"]] == ["Red", "Blue", "Yellow", "Green"]
    with pytest.raises(HTTPError, match="403") as refused:
        Operator(f"http://127.0.0.1:{hub.ports[CONSOLE]}", kit["hub"].operator_password)
    refused.value.close()


def test_the_images_hub_speaks_french(hub, kit):
    words = hub.sign_in(kit["hub"]).read("/words.json?chosen=fr")
    assert (words["texts"]["Sign in"], words["pictures"]["Castle"]) == (["Se connecter"], "Château")
    assert words["offered"]["fr"] == "Français"


def test_the_image_boots_as_a_unit_with_an_identity_of_its_own(hub, unit):
    Player(unit.rig, None).sees(model.RoomsScreen)
    unit.assert_healthy("gaze-unit")
    assert {unit.show(service, "ActiveState") for service in ("gaze-hub", "gaze-broker")} == {"inactive"}
    assert "libopenblas" in unit.run(f"grep /usr/lib/ /proc/{unit.show('gaze-unit', 'MainPID')}/maps")
    for identity in (MACHINE_ID, HOST_KEY):
        assert unit.run(identity) != hub.run(identity)


def test_the_images_unit_learns_the_hubs_key_and_fetches_a_pack_under_it(hub, unit, kit):
    def red():
        return operator.read("/api/status")["units"][0]

    operator = hub.sign_in(kit["hub"])
    eventually(lambda: red()["first_use"], "the console to show it")
    assert kit["unit-red"].hub_fingerprint in unit.run("cat /var/lib/gaze/unit/hub.json")

    (usual,) = (board["pack"] for board in operator.read("/api/status")["boards"] if board["active"])
    pack = json.loads(operator.ask("/api/boards/upload", small_pack(name="Fetched")))["pack"]
    operator.post("/api/boards/activate", pack=pack)
    eventually(lambda: unit.run(f"find /var/lib/gaze/unit -name {pack}.gaze"), "the pack")
    operator.post("/api/boards/activate", pack=usual)

    unit.run(f"cat >/run/gaze/gaze.toml <<'END'\n{kit.text('unit-red')}\nEND\nsystemctl restart gaze-unit")
    eventually(lambda: red()["online"] and not red()["first_use"], "the refreshed file to name the key")


def test_the_images_wifi_profiles_connect_with_a_dhcp_lease(hub, unit, kit):
    """The profile that the booted unit made for itself, on the second of the hub's two virtual radios."""
    eventually(lambda: "type AP" in hub.run("iw dev"), "the access point")
    assert f"channel {kit['hub'].wifi.channel} " in hub.run("iw dev")
    assert "country FR" in hub.run("iw reg get")
    assert hub.run("iw dev wlan0 get power_save") == "Power save: off"

    def load(keyfile):
        hub.run(f"umask 077; cat >{path} <<'END'\n{keyfile}\nEND\nnmcli connection load {path}")
        return keyfile.partition("uuid=")[2].split()[0]

    def lease():
        return hub.run(f"sleep 10; nmcli --get-values DHCP4.OPTION connection show {client}")

    path = f"{PROFILES}/gaze-unit.nmconnection"
    client = load(unit.run(f"cat {PROFILES}/gaze.nmconnection"))
    assert "dhcp_server_identifier = 10.42.0.1 " in eventually(lease, "a lease")
    assert hub.run("iw dev wlan1 scan dump | grep 'Authentication suites'") == "* Authentication suites: PSK"
    eventually(
        lambda: json.loads(hub.run("cat /run/gaze/wifi.json"))["clients"] == 1, "the client to be counted"
    )
    # This stops NetworkManager from trying by itself, as a failed handshake does.
    hub.run(f"nmcli --wait 300 connection down {client}")
    assert "ip_address = 10.42.0." in eventually(lease, "a lease again")

    awkward = replace(kit["hub"].wifi, ssid="Musée;1", password=" a\\b c;#d ", outside=True)
    venue = load(profile(kit["unit-red"], awkward))
    fields = "802-11-wireless.ssid,802-11-wireless-security.psk"
    read = hub.run(f"LC_ALL=C.UTF-8 nmcli -s -e no -g {fields} connection show {venue}; echo end")
    assert read.split("\n") == [awkward.ssid, awkward.password, "end"]
    hub.run(f"rm {path}; nmcli connection reload")


def test_the_images_guests_reach_the_hub_and_neither_each_other_nor_its_cable(hub, kit):
    def ways_open():
        return set(hub.run(f"bash -es <<'END'\n{TRY_EVERY_WAY}END").split())

    def await_guests():
        eventually(lambda: hub.run("iw dev wlan0 station dump").count("authorized:\tyes") == 2, "two guests")

    wifi = kit["hub"].wifi
    hub.run(f"wpa_passphrase {wifi.ssid} {wifi.password} >/run/guest.conf\n{TWO_GUESTS_AND_A_CABLE}")
    await_guests()
    assert ways_open() == {"hub"}
    assert "no-resolv" in hub.run("cat /etc/NetworkManager/dnsmasq-shared.d/*")

    # Without the two guards every way is open, so the trial can tell. The power cut puts them back.
    hub.run("sed -i /ap_isolate/d /run/gaze/hostapd.conf; systemctl restart gaze-access-point")
    hub.run("nft delete table inet gaze")
    await_guests()
    eventually(lambda: ways_open() == {"hub", *WAYS}, "every way to open")
    hub.run("systemctl stop guest1 guest2; ip netns delete cable")


def test_the_images_access_point_tells_phones_that_there_is_internet(hub):
    *found, answer = hub.run(
        f"unshare --mount bash -es {' '.join(HOSTS)} <<'END'\n{AS_A_PHONE}END"
    ).splitlines()
    assert [line.split() for line in found] == [["10.42.0.1", "STREAM", host] for host in HOSTS]
    assert answer.split()[1] == "204"
    assert hub.run("readlink -f /lib/firmware/cypress/cyfmac43455-sdio.bin").endswith("-minimal.bin")


def test_the_images_broker_is_reloaded_however_often_it_is_asked(hub):
    request, times = "/run/gaze/requests/reload-broker", 12
    before = hub.log.count(done := "Finished gaze-reload-broker.service")
    hub.run(f"for n in $(seq {times}); do touch {request}; while [ -e {request} ]; do sleep 0.1; done; done")
    eventually(lambda: hub.log.count(done) >= before + times, "every request to be answered")
    eventually(lambda: hub.show("gaze-broker", "ActiveState") == "active", "the last reload to end")
    hub.assert_healthy("gaze-broker")
    assert hub.show("gaze-reload-broker.path", "ActiveState") == "active"


def test_a_game_on_the_images_outlives_a_power_cut_at_the_hub(hub, unit, kit, rival, capsys):
    players = red, blue, yellow = (
        Player(unit.rig, Table()),
        rival(hub, kit["unit-blue"]),
        rival(hub, kit["unit-yellow"]),
    )
    start_a_race(players, started_by=blue)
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
    hub.assert_healthy("gaze-hub", "gaze-broker")
    unit.assert_healthy("gaze-unit")
    assert hub.run("date +%Y") == unit.run("date +%Y") == "1970"
    assert b"SSH-2.0" in (overheard := unit.overheard)
    for text in (*kit.secrets, "MQTT", HUB_PRESENCE, "Authorization", "/packs/"):
        assert text.encode() not in overheard

    with capsys.disabled():
        for machine, service in ((unit, "gaze-unit"), (hub, "gaze-hub")):
            print("\n{}: peak {:.0f} MB, and {:.0f} MB available".format(service, *memory(machine, service)))
    peak_mb, available_mb = memory(unit, "gaze-unit")
    assert peak_mb + PICAMERA2_MB < int(unit.show("gaze-unit", "MemoryMax")) / 1e6
    assert available_mb - LESS_ON_A_ZERO_MB > PICAMERA2_MB


def test_the_image_restarts_a_stuck_unit(unit):
    stuck = unit.show("gaze-unit", "MainPID")
    unit.run(f"systemctl service-watchdogs yes; kill -STOP {stuck}")
    unit.await_log("gaze-unit.service: Watchdog timeout")
    unit.run("systemctl service-watchdogs no")
    eventually(lambda: unit.show("gaze-unit", "MainPID") not in (stuck, "0"), "a new process")
    Player(unit.rig, None).sees(model.RoomsScreen | model.ResultScreen)


def test_the_image_serves_a_phone_a_find(hub, kit, rival, capsys):
    operator = hub.sign_in(kit["hub"])
    operator.post("/api/phones/allow", allowed=True)
    hub.await_log("Started gaze-phones.service")
    for room in operator.read("/api/status")["rooms"]:
        for player in room["players"]:
            if player["seated"]:
                operator.post("/api/rooms/remove", room=room["id"], unit=player["unit"])
    code = operator.read("/api/status")["joining"]["code"]

    async def play():
        async with visit(f"http://127.0.0.1:{hub.ports[PHONES]}/?code={code}", "Otter") as otter:
            for tap in ("play", "ready"):
                await otter.tap(tap)
            await asyncio.to_thread(green.starts)
            await asyncio.to_thread(green.chooses)
            await otter.tap("choose")
            target = await otter.hunting()
            assert (await otter.ask(f"/api/shot/{target}", jpeg(target, off_deg=15)))["miss"]
            await otter.hunting()
            await otter.ask(f"/api/shot/{target}", jpeg(target))
            await asyncio.to_thread(green.sees, model.SearchScreen, lambda screen: scores(screen)["Otter"])

    green = rival(hub, kit["unit-green"])
    green.joins()
    green.is_ready()
    asyncio.run(play())
    hub.assert_healthy("gaze-hub", "gaze-broker", "gaze-phones")
    with capsys.disabled():
        print("\ngaze-phones: peak {:.0f} MB, and {:.0f} MB available".format(*memory(hub, "gaze-phones")))


def test_the_images_phones_see_nothing_else_of_the_hub_and_stop_when_told(hub, kit):
    pid = hub.show("gaze-phones", "MainPID")
    groups = hub.run(f"sed -n 's/^Groups:\\s*//p' /proc/{pid}/status").split()
    as_phones = (
        f"nsenter -m -t {pid} setpriv --reuid=gaze-phones --regid=gaze-phones --groups={','.join(groups)}"
    )
    places = "/var/lib/gaze /run/gaze /boot/firmware /run/NetworkManager/system-connections"
    readable = hub.run(f"{as_phones} find {places} -type f -readable 2>/dev/null || true").split()
    others = [path for path in readable if not path.startswith("/var/lib/gaze/phones/")]
    assert others == ["/var/lib/gaze/hub/phones/access.json"]

    operator = hub.sign_in(kit["hub"])
    hub.run("""systemctl stop gaze-status; echo '{"clients": 6, "capacity": 7}' >/run/gaze/wifi.json""")
    assert "6 of about 7" in " ".join(operator.read("/api/status")["notices"])
    hub.run("systemctl start gaze-status")
    operator.post("/api/phones/allow", allowed=False)
    hub.await_log("gaze-phones.service: Deactivated successfully")
    assert hub.show("gaze-phones.path", "SubState") == "waiting"


def test_the_images_hub_takes_the_date_from_the_operator_then_its_clock_then_its_cable(hub, kit):
    """QEMU's clock stands in for a fitted one. A dated file's name shows what day the hub takes it for."""

    def year():
        with hub.sign_in(kit["hub"]).open("/api/games.csv?dated") as answer:
            return re.findall(r"(\d{4})-\d\d-\d\d", answer.headers["Content-Disposition"])

    def fitted_year():
        return hub.run("cat /sys/class/rtc/rtc0/date")[:4]

    assert (year(), fitted_year(), hub.show("systemd-timesyncd", "ActiveState")) == ([], "1970", "inactive")
    hub.sign_in(kit["hub"]).post("/api/date", unix_s=1_940_000_000)
    eventually(lambda: fitted_year() == "2031", "the clock to be set")
    hub.run("systemctl restart gaze-hub")
    assert year() == ["2031"]

    hub.run(A_CABLE_WITH_A_TIME_SERVER)
    eventually(lambda: year() == ["2033"] and fitted_year() == "2033", "the network's date")
    hub.run("systemctl stop time-server dhcp; ip netns delete venue")


def test_the_image_shuts_down_with_its_root_unchanged_and_its_log_saved(image, hub, kit, tmp_path):
    """The last step, which a unit with a PiSugar asks for, gets as far as the bus that QEMU has not."""
    hub.run("touch /run/gaze/requests/battery-off")
    hub.sign_in(kit["hub"]).post("/api/shutdown")
    eventually(lambda: hub.is_off, "the hub to switch off")
    assert re.search("the battery: .*/dev/i2c-1", hub.log)
    assert hub.card.root_digest() == Card(image, tmp_path).root_digest()
    log, earlier = (
        hub.card.read_from_boot(name).decode() for name in ("gaze-log.txt", "gaze-log-earlier.txt")
    )
    assert "Stopped gaze-hub" in log
    assert "Started gaze-hub" in earlier
    assert [secret for secret in kit.secrets if secret in log + earlier] == []


def test_the_images_unit_tells_why_it_has_no_hub(unit, kit):
    """With the hub off, its second radio plays an access point that is put right one step at a time."""
    wifi, red = kit["hub"].wifi, Player(unit.rig, None)
    beside = "systemd-run --collect --property=NetworkNamespacePath=/run/netns/venue"

    def offer(password):
        lines = f"interface=wlan1 ssid={wifi.ssid} channel=6 hw_mode=g wpa=2 rsn_pairwise=CCMP"
        unit.run(
            f"printf '%s\\n' {lines} 'wpa_passphrase={password}' >/run/venue.conf\n"
            f"systemctl stop venue || true; {beside} --unit=venue /usr/sbin/hostapd /run/venue.conf"
        )

    def shows(code):
        red.sees(model.HubLostScreen, lambda screen: screen.code is code)

    unit.run("ip netns add venue; iw phy phy1 set netns name venue")
    shows(Code.NO_WIFI)
    offer("another password")
    shows(Code.WRONG_WIFI_PASSWORD)
    assert "E35 Wrong password" in unit.await_status("The unit shows E35")
    assert f'Wi-Fi "{wifi.ssid}" refuses the password' in unit.await_status("refuses")
    log = unit.run("cat /boot/firmware/gaze-log.txt")
    assert "WRONG_KEY" in log
    assert [secret for secret in kit.secrets if secret in log] == []

    offer(wifi.password)
    shows(Code.NO_ADDRESS)
    dhcp = "dnsmasq --keep-in-foreground --port=0 --leasefile-ro --dhcp-range=10.43.0.9,10.43.0.99"
    unit.run(f"ip -n venue address add 10.43.0.1/24 dev wlan1; {beside} {dhcp}")
    shows(Code.NO_HUB)
    eventually(lambda: unit.show("gaze-unit", "StatusText").startswith("E31 No hub"), "the system to be told")


def test_the_images_unit_leaves_its_network_and_is_reset_from_its_menu(unit, kit):
    forget = "from system.unit_settings import *; UnitStore(*map(Path, __import__('sys').argv[1:])).forget()"
    assert unit.run("nmcli radio wifi") == "enabled"
    unit.run("cat /boot/firmware/gaze.toml >/run/gaze/gaze.toml")  # The refreshed one is not on its card.
    unit.run(f'{AS_THE_UNIT} /opt/gaze/bin/python -c "{forget}" /run/gaze/gaze.toml /var/lib/gaze/unit')
    eventually(lambda: unit.run("nmcli radio wifi") == "disabled", "the unit to leave its network")

    red = Player(unit.rig, None)
    red.opens(model.Task.RESET, kit["hub"].pin)
    red.sees(model.ConfirmScreen)
    unit.rig.tap(Key.KEY3)
    eventually(lambda: unit.is_off, "the unit to restart")
    assert "pairing.json" in unit.card.debugfs(unit.card.layout.data, "ls /unit")


def test_the_image_after_a_reset_with_no_settings_waits_to_be_paired_and_lets_nobody_in(unit):
    card = unit.card
    old_id = card.debugfs(card.layout.data, "cat /machine-id")
    card.delete_from_boot("gaze.toml")
    unit.switch_on()
    unit.await_boot()
    # It looks for a hub, and QEMU has no Bluetooth to look with.
    assert Player(unit.rig, None).sees(model.FaultScreen).code is Code.NO_BLUETOOTH
    assert not unit.greets_on(SSH)
    assert "Failed to start" not in unit.log
    unit.pull_plug()

    card.replay_journal()
    assert "pairing.json" not in card.debugfs(card.layout.data, "ls /unit")
    assert re.fullmatch(r".*\n[0-9a-f]{32}\n", new_id := card.debugfs(card.layout.data, "cat /machine-id"))
    assert new_id != old_id
    assert "gaze-reset" not in card.boot_files()


def test_an_image_that_cannot_start_says_why_on_its_boot_partition(image, kit, tmp_path):
    card = Card(image, tmp_path)
    text = kit.text("hub").replace("[wifi]", "[wi-fi]")
    card.copy_to_boot("gaze.toml", text.encode())
    card.copy_to_boot("gaze-reset.txt", b"")
    card.overwrite(card.layout.data.start, disk.DATA_BYTES)
    with Machine(card) as machine:
        machine.await_log("Wrote gaze-status.txt")
    status = card.read_from_boot("gaze-status.txt").decode()
    line = text.split("\n").index("[wi-fi]") + 1
    assert f"gaze.toml, line {line}: this should probably be wifi." in status
    assert "damaged beyond repair" in status
    assert "nothing has been erased" in status
    assert "this should probably be wifi" in card.read_from_boot("gaze-log.txt").decode()
