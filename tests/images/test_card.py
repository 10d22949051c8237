"""What runs as a card boots, on folders that stand in for its partitions."""

import configparser
import subprocess

import pytest
from msgspec.structs import replace

from formats.settings.file import encode_settings, read_settings
from images import appliance
from images.card import network, setup
from images.kit.cards import Venue, new_credentials, new_hub, unit_settings
from phones import phone
from system.unit_settings import UnitStore

KEY = "ssh-ed25519 AAAAsampleAAAAsampleAAAAsample"
HUB = new_hub(Venue(country="FR", channel=11))
UNIT = unit_settings(HUB, *new_credentials(1, ()))
AT_A_VENUE = new_hub(Venue(country="FR", outside_wifi=("Musée", " a\\b c;#d"), broker=("mqtt.example", 1883)))


@pytest.fixture
def commands(monkeypatch):
    called = []
    monkeypatch.setattr(network, "call", lambda *words: called.append(" ".join(words)))
    return called


def insert(card, settings, name="gaze.toml"):
    (card.boot / name).write_bytes(encode_settings(settings))


def flags(card):
    return {path.name for path in (card.run / "flags").iterdir()}


def keyfile(card):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(card.profiles / "gaze.nmconnection", encoding="utf-8")
    return parser


def test_a_blank_card_is_a_unit_with_its_wifi_off_and_no_way_in(card, commands):
    assert setup.prepare(card) == "gaze"
    network.apply(card)
    assert [path.name for path in card.run.rglob("*")] == ["flags"]
    assert commands[-1] == "nmcli radio wifi off"


def test_a_hub_starts_its_broker_and_its_access_point(card, commands):
    insert(card, HUB, "gaze.toml.txt")
    setup.prepare(card)
    network.apply(card)
    assert flags(card) == {"hub-card", "hub", "broker"}
    assert read_settings(card.run / "gaze.toml") == HUB
    assert commands == ["iw reg set FR", "nmcli connection reload", "nmcli radio wifi on"]
    profile = keyfile(card)
    assert (profile["connection"]["type"], profile["connection"]["interface-name"]) == ("bridge", "gaze0")
    assert dict(profile["ipv4"]) == {"method": "shared", "address1": "10.42.0.1/24"}
    hostapd = dict(line.split("=", 1) for line in (card.run / "hostapd.conf").read_text().splitlines())
    wanted = {"bridge": "gaze0", "channel": "11", "wpa": "2", "wpa_key_mgmt": "WPA-PSK", "ieee80211w": "0"}
    assert hostapd.items() >= (wanted | {"ap_isolate": "1"}).items()
    assert int(hostapd["ap_max_inactivity"]) == phone.PATIENCE_S
    assert (bytes.fromhex(hostapd["ssid2"]).decode(), hostapd["wpa_passphrase"]) == (
        HUB.wifi.ssid,
        HUB.wifi.password,
    )
    assert (card.run / "hostapd.conf").stat().st_mode & 0o077 == 0


def test_at_a_venue_the_hub_joins_the_network_and_runs_no_broker(card, commands):
    insert(card, AT_A_VENUE)
    assert f"{setup.prepare(card)}.local" == AT_A_VENUE.network.hub_host
    network.apply(card)
    assert flags(card) == {"hub-card", "hub"}
    assert not (card.run / "hostapd.conf").exists()
    profile = keyfile(card)
    assert dict(profile["wifi"]) == {"ssid": "77;117;115;195;169;101;", "powersave": "2"}
    assert dict(profile["wifi-security"]) == {
        "key-mgmt": "wpa-psk",
        "wps-method": "1",
        "psk": r"\sa\\b\sc;#d",
    }


def test_a_unit_follows_its_pairing_from_network_to_network(card, commands):
    insert(card, UNIT)
    network.apply(card)
    first = keyfile(card)["connection"]
    assert first["autoconnect-retries"] == "0"

    store = UnitStore(card.boot / "gaze.toml", card.data / "unit")
    store.pair(replace(UNIT, wifi=AT_A_VENUE.wifi))
    network.apply(card)
    assert keyfile(card)["connection"]["uuid"] != first["uuid"]

    store.forget()
    network.apply(card)
    assert (list(card.profiles.iterdir()), commands[-1]) == ([], "nmcli radio wifi off")


def test_only_the_card_itself_can_open_ssh(card):
    UnitStore(card.boot / "gaze.toml", card.data / "unit").pair(replace(UNIT, ssh_key=KEY))
    setup.prepare(card)
    assert not (card.run / "authorized_keys").exists()
    insert(card, replace(UNIT, ssh_key=KEY))
    setup.prepare(card)
    assert (card.run / "authorized_keys").read_text(encoding="ascii") == f"{KEY}\n"


def test_a_unit_with_a_mistake_starts_so_that_it_can_show_it(card):
    mistaken = encode_settings(UNIT).replace(b"[wifi]", b"[wifi")
    (card.boot / "gaze.toml").write_bytes(mistaken)
    setup.prepare(card)
    assert flags(card) == set()
    assert (card.run / "gaze.toml").read_bytes() == mistaken


@pytest.mark.parametrize(
    ("name", "content", "confirmed"),
    [
        ("gaze-reset.txt", b"ERASE\n", True),
        ("Gaze-Reset.TXT.txt", " erase\r\n".encode("utf-16"), True),
        ("gaze-reset", "“Erase”".encode("utf-8-sig"), True),
        ("gaze-reset.txt", b"", False),
        ("gaze-reset.txt", b"Do not ERASE", False),
        ("gaze-reset.rtf", rb"{\rtf1 ERASE}", False),
        ("notes.txt", b"ERASE", False),
    ],
)
def test_a_factory_reset_needs_the_one_word(card, name, content, confirmed):
    (card.boot / name).write_bytes(content)
    (card.boot / f"._{name}").write_bytes(b"\0\5Mac OS X")
    script = appliance.OVERLAY / "usr/lib/gaze/reset-confirmed"
    assert (subprocess.run(["sh", script, card.boot]).returncode == 0) == confirmed
