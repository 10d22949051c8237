"""What runs as a card boots, on folders that stand in for its partitions."""

import configparser

import pytest
from msgspec.structs import replace

from formats.settings.file import encode_settings, read_settings
from images.card import network, setup, status
from images.card.system import Card
from images.kit.cards import Venue, new_credentials, new_hub, unit_settings
from system.unit_settings import UnitStore

KEY = "ssh-ed25519 AAAAsampleAAAAsampleAAAAsample"
HUB = new_hub(Venue(country="FR", channel=11))
UNIT = unit_settings(HUB, *new_credentials(1, ()))
AT_A_VENUE = new_hub(Venue(country="FR", outside_wifi=("Musée", " a\\b c;#d"), broker=("mqtt.example", 1883)))


@pytest.fixture
def card(tmp_path):
    card = Card(*(tmp_path / name for name in ("boot", "run", "data", "profiles")))
    for folder in (card.boot, card.run / "flags", card.data, card.profiles):
        folder.mkdir(parents=True)
    return card


@pytest.fixture
def commands(monkeypatch):
    called = []
    for module in (network, status):
        monkeypatch.setattr(
            module, "call", lambda *words: called.append(" ".join(map(str, words))) or "active"
        )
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
    assert (profile["wifi"]["mode"], profile["wifi"]["channel"]) == ("ap", "11")
    assert dict(profile["ipv4"]) == {"method": "shared", "address1": "10.42.0.1/24"}
    assert (profile["wifi-security"]["pmf"], profile["wifi-security"]["proto"]) == ("1", "rsn;")


def test_at_a_venue_the_hub_joins_the_network_and_runs_no_broker(card, commands):
    insert(card, AT_A_VENUE)
    assert f"{setup.prepare(card)}.local" == AT_A_VENUE.network.hub_host
    network.apply(card)
    assert flags(card) == {"hub-card", "hub"}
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


def test_a_hub_with_a_mistake_stays_off_and_names_the_line_once(card, commands):
    (card.boot / "gaze.toml").write_bytes(encode_settings(HUB).replace(b"channel = 11", b"chanel = 11"))
    setup.prepare(card)
    assert flags(card) == {"hub-card"}
    status.publish(card)
    status.publish(card)
    assert (card.boot / "gaze-status.txt").read_text(encoding="utf-8").splitlines()[-1] == (
        "PROBLEM: gaze.toml, line 24: this should probably be channel."
    )
    assert commands == [f"mount -o remount,{mode} {card.boot}" for mode in ("rw", "ro")]


def test_a_file_that_is_not_unicode_is_named_in_the_status(card):
    (card.boot / "gaze.toml").write_bytes(encode_settings(UNIT) + "# Café".encode("cp1252"))
    assert "gaze.toml is not Unicode, and was read as Windows-1252" in status.report(card.read(), [])


def test_a_unit_with_a_mistake_starts_so_that_it_can_show_it(card):
    mistaken = encode_settings(UNIT).replace(b"[wifi]", b"[wifi")
    (card.boot / "gaze.toml").write_bytes(mistaken)
    setup.prepare(card)
    assert flags(card) == set()
    assert (card.run / "gaze.toml").read_bytes() == mistaken


def test_a_hub_that_could_save_nothing_stays_off_and_says_so(card, commands):
    insert(card, HUB)
    (card.data / "damaged").touch()
    setup.prepare(card)
    status.publish(card)
    assert flags(card) == {"hub-card"}
    assert "damaged beyond repair" in (card.boot / "gaze-status.txt").read_text(encoding="utf-8")


def test_the_status_quotes_a_service_that_will_not_start(card):
    def system(*words):
        if words[0] == "systemctl":
            return "activating\n" if words[-1] == "gaze-broker" else "active\n"
        return "gaze:activating\n" if words[0] == "nmcli" else f"the log of {words[1]}\n"

    insert(card, HUB)
    assert list(status.running_problems(card.read(), system)) == [
        "gaze-broker is not running. It last said:\nthe log of --unit=gaze-broker",
        f"Wi-Fi {HUB.wifi.ssid} is not up. The system said:\nthe log of --unit=NetworkManager",
    ]


def test_a_problem_that_passes_is_taken_off_the_status(card, commands, monkeypatch):
    seen = []

    def look(*_):
        seen.extend(path.read_text(encoding="utf-8") for path in card.boot.glob("*.txt"))
        return [] if seen else ["No Wi-Fi."]

    monkeypatch.setattr(status, "_PATIENCE_S", 0)
    monkeypatch.setattr(status, "running_problems", look)
    insert(card, HUB)
    status.publish(card)
    assert seen[0].endswith("PROBLEM: No Wi-Fi.\n")
    assert "no problem" in (card.boot / "gaze-status.txt").read_text(encoding="utf-8")
