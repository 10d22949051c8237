import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from formats.game import Colour
from formats.settings import Credential, NetworkSettings, UnitSettings
from formats.settings.file import SettingsError, encode_settings, read_settings
from system.unit_settings import UnitStore

SAMPLES = Path(__file__).parents[1] / "formats/samples"
FROM_KIT = read_settings(SAMPLES / "format-1-unit.toml")
FINGERPRINT = read_settings(SAMPLES / "format-2-unit.toml").hub_fingerprint
FROM_HUB = UnitSettings(
    pin="9999",
    network=NetworkSettings(hub_host="127.0.0.1"),
    unit=Credential(id="spare", name="Spare", colour=Colour.PINK, password="paired-password"),
)


@pytest.fixture
def card(tmp_path):
    return tmp_path / "gaze.toml"


@pytest.fixture
def boot(card, tmp_path):
    """Each call is the store of a unit that has just been switched on."""
    return lambda: UnitStore(card, tmp_path / "data")


def test_a_blank_card_waits_to_be_paired_and_then_remembers(boot):
    assert boot().load() is None
    boot().pair(FROM_HUB)
    assert boot().load() == FROM_HUB
    boot().forget()
    assert boot().load() is None


def test_forgetting_holds_until_the_cards_file_changes(boot, card):
    card.write_bytes(encode_settings(FROM_KIT))
    assert boot().load() == FROM_KIT
    boot().forget()
    assert boot().load() is None
    card.write_bytes(encode_settings(replace(FROM_KIT, pin="1111")))
    assert boot().load().pin == "1111"


def test_a_file_copied_after_pairing_wins(boot, card):
    boot().pair(FROM_HUB)
    card.with_name("gaze.toml.txt").write_bytes(encode_settings(FROM_KIT))
    assert boot().load() == FROM_KIT


def test_pairing_keeps_what_the_card_says_of_the_hardware(boot, card):
    card.write_bytes(encode_settings(FROM_KIT))
    boot().pair(FROM_HUB)
    assert boot().load() == replace(
        FROM_KIT, pin="9999", network=FROM_HUB.network, wifi=None, unit=FROM_HUB.unit
    )


def test_a_mistake_on_the_card_is_reported_and_can_be_paired_over(boot, card):
    card.write_text('role = "unit"\npin = 0420\n', encoding="utf-8")
    with pytest.raises(SettingsError, match=r"^gaze\.toml, line 2"):
        boot().load()
    boot().pair(FROM_HUB)
    assert boot().load() == FROM_HUB


def test_the_hubs_file_is_not_a_units(boot, card):
    shutil.copy(SAMPLES / "format-1-hub.toml", card)
    with pytest.raises(SettingsError, match="is the hub's"):
        boot().load()


@pytest.mark.parametrize(("version", "fingerprint"), [(1, None), (2, FINGERPRINT)])
def test_a_pairing_of_each_format_opens(boot, tmp_path, version, fingerprint):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLES / f"format-{version}-pairing.json", tmp_path / "data/pairing.json")
    assert boot().load() == replace(FROM_KIT, hub_fingerprint=fingerprint)


def test_the_first_hub_is_remembered_for_as_long_as_the_credential_stays(boot, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLES / "format-1-hub.json", tmp_path / "data/hub.json")
    assert boot().trust(replace(FROM_KIT, pin="1111")).fingerprint == FINGERPRINT
    assert boot().trust(FROM_HUB).fingerprint is None
    assert boot().trust(replace(FROM_KIT, hub_fingerprint="0" * 64)).fingerprint == "0" * 64
    (tmp_path / "data/hub.json").write_bytes(b'{"format": 2}')
    with pytest.raises(SettingsError, match=r"hub\.json has format 2"):
        boot().trust(FROM_KIT)


@pytest.mark.parametrize(
    "damage", [b"", b"[]", b'{"format": 1', b'{"format": 1}', b'{"\xff": 1}', b"\0" * 99]
)
def test_a_damaged_pairing_counts_as_none(boot, tmp_path, damage):
    boot().pair(FROM_HUB)
    (tmp_path / "data/pairing.json").write_bytes(damage)
    assert boot().load() is None


def test_a_newer_pairing_is_refused(boot, tmp_path):
    boot().pair(FROM_HUB)
    (tmp_path / "data/pairing.json").write_bytes(b'{"format": 3}')
    with pytest.raises(SettingsError, match=r"pairing\.json has format 3 and this Gaze reads up to 2"):
        boot().load()


def test_the_system_is_asked_to_change_network_only_once_the_pairing_is_kept(boot, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    (tmp_path / "data").write_bytes(b"")
    with pytest.raises(SettingsError, match="Cannot write"):
        boot().pair(FROM_HUB)
    assert not (tmp_path / "apply-network").exists()

    (tmp_path / "data").unlink()
    boot().pair(FROM_HUB)
    assert (tmp_path / "apply-network").exists()
    assert (tmp_path / "data/pairing.json").stat().st_mode & 0o077 == 0
