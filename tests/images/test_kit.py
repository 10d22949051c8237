import errno
import os
import re
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from msgspec.structs import replace

from cli.main import main
from formats.hub_key import hub_key
from formats.languages import offered
from formats.settings import PIEZO_PIN
from formats.settings.file import encode_settings, read_settings
from formats.update.file import public_half
from images.kit.signing import read_key
from tests.support.pdf_text import pdf_faults

SAMPLES = Path(__file__).parents[1] / "formats/samples"
PUBLIC_KEY = "ssh-ed25519 AAAAsampleAAAAsampleAAAAsample"


@pytest.fixture
def kit(tmp_path):
    return tmp_path / "my kit é"


def gaze_kit(kit, *arguments):
    return main(["kit", "--out", str(kit), *arguments])


def cards(kit):
    return {path.parent.name: read_settings(path) for path in kit.glob("*/gaze.toml")}


def contents(kit):
    return {path: path.is_file() and path.read_bytes() for path in kit.rglob("*")}


def sheet(kit):
    """Its pages, its text, and what a camera reads from the codes on the first page."""
    document = pypdfium2.PdfDocument(kit / "kit-sheet.pdf")
    text = " ".join(page.get_textpage().get_text_range() for page in document)
    page = np.asarray(document[0].render(scale=2).to_pil().convert("L"))
    return document, text, sorted(cv2.QRCodeDetectorAruco().detectAndDecodeMulti(page)[1])


def test_every_card_of_a_kit_is_already_paired(kit):
    assert gaze_kit(kit, "--country", "us", "--units", "4") == 0
    units = cards(kit)
    hub = units.pop("hub")
    assert sorted(units) == ["unit-blue", "unit-green", "unit-red", "unit-yellow"]
    assert {card.unit for card in units.values()} == set(hub.units)
    assert {(card.wifi, card.network, card.pin) for card in units.values()} == {
        (hub.wifi, hub.network, hub.pin)
    }
    assert (hub.wifi.country, units["unit-red"].camera.mains_hz) == ("US", 60)
    assert hub.wifi.channel in (1, 6, 11)
    assert hub.ssh_key is None


def test_no_secret_is_used_twice_or_given_to_a_card_that_does_not_need_it(tmp_path):
    secrets = []
    for kit in (tmp_path / "one", tmp_path / "two"):
        gaze_kit(kit, "--country", "FR", "--units", "2")
        hub = cards(kit)["hub"]
        red, blue = hub.units
        secrets += [hub.password, hub.operator_password, hub.wifi.password, red.password, blue.password]
        reds_file = (kit / "unit-red/gaze.toml").read_text(encoding="utf-8")
        assert not [s for s in (hub.password, hub.operator_password, blue.password) if s in reds_file]
    assert len(set(secrets)) == 10
    assert min(map(len, secrets)) >= 14


def test_the_sheet_takes_a_phone_to_the_console(kit):
    gaze_kit(kit, "--country", "GB")
    hub = cards(kit)["hub"]
    pages, text, codes = sheet(kit)
    assert codes == [f"WIFI:T:WPA;S:{hub.wifi.ssid};P:{hub.wifi.password};;", "https://10.42.0.1/console"]
    assert hub_key(hub.password).fingerprint in "".join(text.lower().split())
    assert len(pages) == 1
    for fact in (hub.operator_password, hub.pin, hub.wifi.password, "Yellow", "Opening", "Closing"):
        assert fact in text


def test_a_venues_network_and_broker_reach_every_card_and_stay_text(kit, tmp_path):
    key = tmp_path / "id.pub"
    key.write_text(f"{PUBLIC_KEY} zoé@laptop\r\n", encoding="utf-8-sig")
    venue = ["--wifi", "<b>Musée;1", "--wifi-password", 'a"b\\c&amp;', "--broker", "mqtt.example:1884"]
    assert gaze_kit(kit, "--country", "CA", "--units", "20", "--ssh-key", str(key), *venue) == 0
    assert len(cards(kit)) == 21
    for card in cards(kit).values():
        assert (card.wifi.ssid, card.wifi.password, card.wifi.outside) == ("<b>Musée;1", 'a"b\\c&amp;', True)
        assert (card.network.broker_host, card.network.broker_port) == ("mqtt.example", 1884)
        assert card.network.hub_host.endswith(".local")
        assert card.ssh_key == PUBLIC_KEY
    pages, text, codes = sheet(kit)
    assert codes[0] == r"WIFI:T:WPA;S:<b>Musée\;1;P:a\"b\\c&amp\;;;"
    assert "<b>Musée;1" in text
    assert "Green 3" in text
    assert "cannot play" in text
    assert pages[0].get_size() == (612, 792)


def test_adding_a_unit_keeps_every_secret_and_the_technicians_edits(kit):
    gaze_kit(kit, "--country", "GB", "--units", "2")
    before, red = cards(kit)["hub"], (kit / "unit-red/gaze.toml").read_bytes()
    hub_file = kit / "hub/gaze.toml"
    edited = hub_file.read_text(encoding="utf-8").replace(
        f'"{before.operator_password}"', "“my new password”"
    )
    hub_file.write_text(f"# East wing\n{edited}", encoding="utf-16")

    assert gaze_kit(kit, "--add") == 0
    after = cards(kit)
    assert after["hub"].units == (*before.units, after["unit-yellow"].unit)
    assert (after["hub"].operator_password, after["unit-yellow"].wifi) == ("my new password", before.wifi)
    assert hub_file.read_text(encoding="utf-8").startswith("# East wing")
    assert (kit / "unit-red/gaze.toml").read_bytes() == red
    assert "my new password" in sheet(kit)[1]


@pytest.fixture
def older_kit(kit):
    """Of format 1. The unit's file was edited in Notepad, renamed, and put in another folder."""
    for name in ("hub", "Zoé's"):
        (kit / name).mkdir(parents=True)
    (kit / "hub/gaze.toml").write_bytes((SAMPLES / "format-1-hub.toml").read_bytes())
    text = (SAMPLES / "format-1-unit.toml").read_text(encoding="utf-8").replace('"0420"', "“7777”")
    (file := kit / "Zoé's/gaze.toml.txt").write_text(
        f"# East wing\n{text}", encoding="utf-16", newline="\r\n"
    )
    return file


def test_refreshing_names_the_hubs_key_and_keeps_all_else(kit, older_kit, capsys):
    before, lines = read_settings(older_kit), set(older_kit.read_text(encoding="utf-16").splitlines())
    assert gaze_kit(kit, "--refresh") == 0
    fingerprint = hub_key(cards(kit)["hub"].password).fingerprint
    update_key = public_half(read_key(kit))
    assert read_settings(older_kit) == replace(before, hub_fingerprint=fingerprint, update_key=update_key)
    assert lines - set(older_kit.read_text(encoding="utf-8").splitlines()) == {"format = 1", "pin = “7777”"}
    old_hub = SAMPLES / "format-1-hub.toml"
    assert cards(kit)["hub"] == replace(read_settings(old_hub), update_key=update_key)
    assert set(old_hub.read_bytes().splitlines()) - set(
        (kit / "hub/gaze.toml").read_bytes().splitlines()
    ) == {b"format = 1"}
    assert "https://192.168.77.1:8443/console" in sheet(kit)[2]
    once = contents(kit)
    assert gaze_kit(kit, "--refresh") == 0
    assert contents(kit) == once
    assert capsys.readouterr().out.count("No gaze.toml has changed") == 1


def test_refreshing_follows_a_new_password_of_the_hub(kit):
    gaze_kit(kit, "--country", "GB", "--units", "1")
    hub = replace(cards(kit)["hub"], password="a new and long password")
    (kit / "hub/gaze.toml").write_bytes(encode_settings(hub))
    gaze_kit(kit, "--refresh")
    assert cards(kit)["unit-red"].hub_fingerprint == hub_key(hub.password).fingerprint


@pytest.mark.parametrize(
    ("old", "new", "cause"), [("red-1", "red-9", "another kit"), ("pin =", "pn =", "line 7")]
)
def test_a_strange_file_stops_a_refresh_and_nothing_changes(kit, older_kit, capsys, old, new, cause):
    (kit / "unit-odd").mkdir()
    (kit / "unit-odd/gaze.toml").write_bytes(
        older_kit.read_text(encoding="utf-16").replace(old, new).encode()
    )
    before = contents(kit)
    assert gaze_kit(kit, "--refresh") == 1
    assert re.search(f"unit-odd.*{cause}", capsys.readouterr().err)
    assert contents(kit) == before


def test_a_unit_that_was_taken_out_of_the_hubs_file_keeps_its_folder(kit):
    gaze_kit(kit, "--country", "GB", "--units", "1")
    old = cards(kit)["unit-red"]
    hub_file = kit / "hub/gaze.toml"
    hub_file.write_text(hub_file.read_text(encoding="utf-8").partition("[[units]]")[0], encoding="utf-8")
    gaze_kit(kit, "--add")
    (new,) = cards(kit)["hub"].units
    assert new.id != old.unit.id
    assert (cards(kit)["unit-red"], cards(kit)[f"unit-{new.id}"].unit) == (old, new)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--country", "GB"], "already holds a kit"),
        (["--add", "--country", "FR"], "takes no --country"),
        (["--refresh", "--add"], "takes no --add"),
        (["--add", "256"], "at most 256 units"),
    ],
)
def test_a_kit_is_never_overwritten(kit, capsys, arguments, cause):
    gaze_kit(kit, "--country", "GB", "--units", "1")
    before = contents(kit)
    assert gaze_kit(kit, *arguments) == 1
    assert cause in capsys.readouterr().err
    assert contents(kit) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs --country"),
        (["--add"], "holds no kit"),
        (["--country", "UK"], "use GB"),
        (["--country", "France"], "not the code of a country"),
        (["--country", "US", "--channel", "13"], "channel must be from 1 to 11 in US"),
        (["--country", "GB", "--wifi", "Museum"], "go together"),
        (["--country", "GB", "--wifi", "Museum", "--wifi-password", "short"], "password must be 8 to 63"),
        (["--country", "GB", "--ssh-key", __file__], "not a public SSH key"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(kit, capsys, arguments, cause):
    assert gaze_kit(kit, *arguments) == 1
    assert cause in capsys.readouterr().err
    assert not kit.exists()


def test_a_full_disk_leaves_no_half_kit(kit, capsys, monkeypatch):
    write = Path.write_bytes

    def fill_up(path, data):
        if path.suffix == ".pdf":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert gaze_kit(kit, "--country", "GB") == 1
    assert "No space left" in capsys.readouterr().err
    assert contents(kit) == {}


def test_a_name_that_the_sheet_cannot_print_is_still_in_its_code(kit):
    gaze_kit(kit, "--country", "PL", "--wifi", "Łódź", "--wifi-password", "a password")
    _, text, codes = sheet(kit)
    assert "(see gaze.toml)" in text
    assert codes[0] == "WIFI:T:WPA;S:Łódź;P:a password;;"


def batteries(kit):
    return {name: card.battery for name, card in cards(kit).items() if name != "hub"}


def sheet_words(kit):
    return " ".join(sheet(kit)[1].split())


def test_the_battery_is_set_on_every_unit_and_on_those_added_later(kit, capsys):
    gaze_kit(kit, "--country", "GB", "--units", "2", "--battery", "PiSugar3")
    (kit / "unit-lost").mkdir()
    gaze_kit(kit, "--add")
    assert batteries(kit) == dict.fromkeys(("unit-red", "unit-blue", "unit-yellow"), "pisugar3")
    assert "The battery's lights go out" in sheet_words(kit)
    assert "No battery is set" not in capsys.readouterr().out

    gaze_kit(kit, "--add", "--battery", "none")
    assert batteries(kit)["unit-green"] == "none"
    assert "switch the battery off too" in sheet_words(kit)


def test_a_kit_without_a_battery_says_so(kit, capsys):
    gaze_kit(kit, "--country", "GB", "--units", "1")
    assert batteries(kit) == {"unit-red": "none"}
    assert "--battery pisugar3" in capsys.readouterr().out


def test_the_sheet_says_how_phones_join_and_how_many_fit_on_one_page(kit):
    gaze_kit(kit, "--country", "US", "--units", "8")
    words = sheet_words(kit)
    for fact in ("holds about 19 devices", "Allow phones", "Table card", "hold the bottom key"):
        assert fact in words
    assert len(sheet(kit)[0]) == 1


def test_the_language_and_the_piezo_reach_every_card_and_those_added_later(kit):
    gaze_kit(kit, "--country", "CH", "--units", "8", "--language", "DE_ch", "--piezo")
    gaze_kit(kit, "--add")
    units = cards(kit)
    assert units.pop("hub").language == "de"
    assert {(card.language, card.piezo_pin) for card in units.values()} == {("de", PIEZO_PIN)}
    assert [units[name].unit.name for name in ("unit-green", "unit-red-2")] == ["Grün", "Rot 2"]
    assert "Handys erlauben" in sheet_words(kit)
    assert gaze_kit(kit, "--add", "--language", "fr") == 1
    gaze_kit(kit, "--add", "--no-piezo")
    assert cards(kit)["unit-blue-2"].piezo_pin is None


def test_an_unknown_language_is_named_with_those_on_offer(kit, capsys):
    assert gaze_kit(kit, "--country", "IT", "--language", "ja") == 0
    assert (
        f"There is no language 'ja', so English is used. On offer: {', '.join(offered())}"
        in capsys.readouterr().err
    )
    assert {card.language for card in cards(kit).values()} == {"en"}


@pytest.mark.parametrize("language", offered())
@pytest.mark.parametrize(
    "venue",
    [
        "--country US --battery pisugar3",
        "--country US",
        "--country FR --wifi Musée --wifi-password password --broker mqtt.example",
    ],
)
def test_every_word_of_the_sheet_can_be_read_on_its_one_page(kit, language, venue):
    gaze_kit(kit, "--units", "8", "--language", language, *venue.split())
    assert pdf_faults(kit / "kit-sheet.pdf") == []
    with pypdfium2.PdfDocument(kit / "kit-sheet.pdf") as pages:
        assert len(pages) == 1
        assert (" the " in pages[0].get_textpage().get_text_range()) == (language == "en")
