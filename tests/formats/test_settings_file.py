import codecs
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats.game import Colour
from formats.hub_key import hub_key
from formats.languages import load_language
from formats.settings import (
    CameraSettings,
    Credential,
    DisplaySettings,
    HubSettings,
    KeyPins,
    NetworkSettings,
    UnitSettings,
    Wifi,
)
from formats.settings.file import SettingsError, encode_settings, find_settings, parse_settings, read_settings
from formats.settings.keys import KEYS

SAMPLES = Path(__file__).parent / "samples"
HUB_TEXT = (SAMPLES / "format-1-hub.toml").read_text(encoding="utf-8")
UNIT_TEXT = (SAMPLES / "format-1-unit.toml").read_text(encoding="utf-8")

RED = Credential(id="red-1", name="Zoé", colour=Colour.RED, password="sample-red-password")
BLUE = Credential(id="blue-2", name="Blue", colour=Colour.BLUE, password="sample-blue-password")
SHARED = {
    "pin": "0420",
    "ssh_key": "ssh-ed25519 AAAAsampleAAAAsampleAAAAsample",
    "network": NetworkSettings(
        hub_host="192.168.77.1", console_port=8080, broker_host="broker.example", broker_port=1884
    ),
    "wifi": Wifi(country="FR", ssid="Gaze-démo", password="sample-wifi-password", channel=11),
}
HUB = HubSettings(
    password="sample-hub-password", operator_password="sample-operator-password", units=(RED, BLUE), **SHARED
)
UNIT = UnitSettings(
    unit=RED,
    battery="pisugar3",
    camera=CameraSettings(rotation=90, mains_hz=60, focus_cm=40),
    display=DisplaySettings(rotation=180, dim_after_s=30),
    keys=KeyPins(shutter=22),
    **SHARED,
)


def quoted(text, opening, closing):
    return re.sub(r'= "(.*)"', rf"= {opening}\1{closing}", text)


def complaint(data):
    with pytest.raises(SettingsError) as refusal:
        parse_settings(data.encode() if isinstance(data, str) else data)
    return str(refusal.value)


def test_files_of_format_1_still_open():
    assert read_settings(SAMPLES / "format-1-hub.toml") == HUB
    assert read_settings(SAMPLES / "format-1-unit.toml") == UNIT


def test_files_of_format_2_still_open():
    hub, unit = (read_settings(SAMPLES / f"format-2-{role}.toml") for role in ("hub", "unit"))
    assert hub == HUB
    assert unit == msgspec.structs.replace(UNIT, hub_fingerprint=hub_key(HUB.password).fingerprint)


@pytest.mark.parametrize("between", [" ", ":"])
def test_a_fingerprint_may_be_typed_as_a_browser_shows_it(between):
    unit = parse_settings(f'hub_fingerprint = "{between.join(["AB"] * 32)}"\n{UNIT_TEXT}'.encode())
    assert unit.hub_fingerprint == "ab" * 32


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "two BOMs": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "Notepad's Unicode": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-le"),
    "padded by the disk": lambda text: text.encode() + bytes(500),
    "UTF-16 with no BOM, padded": lambda text: text.encode("utf-16-le") + bytes(500),
    "UTF-32": lambda text: text.encode("utf-32"),
    "ANSI with curly quotes": lambda text: quoted(text, "“", "”").encode("cp1252"),
    "curly quotes": lambda text: quoted(text, "“", "”").encode(),
    "one quote retyped": lambda text: quoted(text, '"', "”  # was “x”").encode(),
    "single curly quotes": lambda text: quoted(text, "‘", "’").encode(),
    "German quotes": lambda text: quoted(text, "„", "“").encode(),
    "French quotes": lambda text: quoted(text, "«\u00a0", "\u00a0»").encode(),
    "spaces that do not break": lambda text: text.replace(" = ", "\u00a0=\u00a0").encode(),
    "numbers in quotes": lambda text: re.sub(r"= (\d+)", r'= "\1"', text).encode(),
    "capitals": lambda text: re.sub(r'"(hub|unit|red|FR)"', lambda m: m[0].swapcase(), text).encode(),
    "split accents": lambda text: text.replace("Zoé", unicodedata.normalize("NFD", "Zoé")).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_what_an_editor_does_to_the_file_changes_nothing(way):
    assert parse_settings(SAVED[way](HUB_TEXT)) == HUB
    assert parse_settings(SAVED[way](UNIT_TEXT)) == UNIT


@pytest.mark.parametrize("word", ["Léa", "Niño", "Cœur", "£5 note", "Straße", "Þór", "l’été"])
def test_notepads_ansi_keeps_a_password_and_is_never_read_silently(caplog, word):
    text = HUB_TEXT.replace("sample-operator", word).replace("démo", word)
    read = parse_settings(text.encode("cp1252"))
    assert (read.operator_password, read.wifi.ssid) == (f"{word}-password", f"Gaze-{word}")
    (said,) = caplog.messages
    assert said.startswith("gaze.toml is not Unicode, and was read as Windows-1252.")


@pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "mac_roman", "utf-8"])
def test_a_wifi_password_with_an_accent_is_refused_however_it_was_saved(encoding):
    said = complaint(HUB_TEXT.replace("sample-wifi", "café-wifi").encode(encoding))
    assert "password must be 8 to 63 characters without accents" in said


@pytest.mark.parametrize("outer", ['""', "“”"])
def test_curly_quotes_inside_a_password_are_part_of_it(outer):
    password = "l’été “42”-#1"
    text = HUB_TEXT.replace('"sample-operator-password"', outer[0] + password + outer[1])
    text = text.replace('"Blue"', "“Blue”")
    assert parse_settings(text.encode()).operator_password == password


@pytest.mark.parametrize(
    ("text", "right", "wrong", "cause"),
    [
        (HUB_TEXT, 'pin = "0420"', "pin = 0420", "put text, and a PIN, between one pair of quotes"),
        (HUB_TEXT, 'pin = "0420"', "pin = 1420", "pin must be 4 to 8 digits, in quotes"),
        (HUB_TEXT, 'role = "hub"', 'role = "server"', 'role must be "hub" or "unit"'),
        (HUB_TEXT, '"sample-operator-password"', '"short"', "operator_password must be 8 to 128 characters"),
        (HUB_TEXT, '"sample-operator-password"', "sample-word", "the value is missing, or is text without"),
        (HUB_TEXT, '"sample-operator-password"', '"sample-word', "the closing quote is missing"),
        (HUB_TEXT, '"sample-operator-password"', "'sample-word", "the closing quote is missing"),
        (HUB_TEXT, '"sample-operator-password"', '"sample\\word"', "write a backslash twice"),
        (HUB_TEXT, "operator_password =", "operator_pasword =", "this should probably be operator_password"),
        (HUB_TEXT, "operator_password =", "operator_password:", "write a setting as name = value"),
        (HUB_TEXT, "format = 1", "sample-pasted-here = 1", "there is no such setting"),
        (HUB_TEXT, "format = 1", 'battery = "none"', "a hub has no setting battery"),
        (HUB_TEXT, "channel = 11", "channel = 36", "channel must be a number from 1 to 13"),
        (HUB_TEXT, "channel = 11", 'country = "DE"', "this setting is given twice"),
        (HUB_TEXT, "channel = 11", 'ssh_key = "x"', "ssh_key belongs above the first [heading]"),
        (HUB_TEXT, "console_port = 8080", "channel = 6", "channel belongs under [wifi]"),
        (HUB_TEXT, "[wifi]", "[wi-fi]", "this should probably be wifi"),
        (HUB_TEXT, "[wifi]", "[wifi", "the closing bracket is missing"),
        (HUB_TEXT, '"Gaze-démo"', f'"{"é" * 17}"', "ssid must be 1 to 32 characters"),
        (HUB_TEXT, '"192.168.77.1"', '"gaze.local"', "on its own Wi-Fi, hub_host must be an address"),
        (HUB_TEXT, 'colour = "blue"', 'colour = "teal"', "colour must be one of red, blue"),
        (HUB_TEXT, 'id = "blue-2"', "id = 'red-1'", "two units have this id"),
        (UNIT_TEXT, "rotation = 180", "rotation = 45", "rotation must be 0, 90, 180 or 270"),
        (UNIT_TEXT, "key1 = 21", "key1 = 20", "pin 20 is taken by key2"),
        (UNIT_TEXT, "shutter = 22", "shutter = 25", "pin 25 is taken by the display"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_mistake_is_named_by_its_line_and_cause(text, right, wrong, cause):
    line = text[: text.index(right)].count("\n") + 1
    said = complaint(text.replace(right, wrong).replace("\n", "\r\n").encode("utf-16"))
    assert said.startswith(f"gaze.toml, line {line}: {cause}")
    assert "sample" not in said


def test_a_missing_setting_is_named_with_its_heading():
    line = HUB_TEXT.split("\n").index("[wifi]") + 1
    said = complaint(HUB_TEXT.replace('country = "FR"', ""))
    assert said == f"gaze.toml, line {line}: country is missing under [wifi]."
    assert complaint(HUB_TEXT.replace('role = "hub"', "")) == "gaze.toml: role is missing."


def test_a_channel_that_the_country_forbids_is_refused():
    text = HUB_TEXT.replace("channel = 11", "channel = 13")
    assert parse_settings(text.encode()).wifi.channel == 13
    assert "from 1 to 11 in US" in complaint(text.replace('"FR"', '"US"'))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no settings in it"),
        (rb"{\rtf1\ansi role = hub}", "Make Plain Text"),
        (b"PK\x03\x04\x00\x00\x81\xff", "not plain text"),
        (b"#" * 300_000, "larger than 256 KB"),
        (b"a = " + b"[" * 5000, "far too long"),
        (b"format = 3\nrole = 'robot'", "format 3, and this Gaze reads up to 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_settings_is_refused_as_a_whole(data, cause):
    assert cause in complaint(data)


@pytest.mark.parametrize(
    "name", ["gaze.toml.txt", "GAZE.TOML", "gaze.txt", "gaze (1).toml", "gaze.toml.toml"]
)
def test_the_file_is_found_under_the_name_that_an_editor_or_browser_gave_it(tmp_path, name):
    (tmp_path / name).write_text(HUB_TEXT, encoding="utf-8")
    (tmp_path / f"._{name}").write_bytes(b"\x00\x05\x16\x07")
    (tmp_path / "gaze-status.txt").write_text("All is well.", encoding="utf-8")
    assert read_settings(tmp_path / "gaze.toml") == HUB


def test_two_files_are_a_mistake_only_if_they_differ(tmp_path):
    for name in ("gaze.toml", "gaze.toml.txt"):
        (tmp_path / name).write_text(HUB_TEXT, encoding="utf-8")
    assert find_settings(tmp_path / "gaze.toml") == tmp_path / "gaze.toml"
    (tmp_path / "gaze.toml.txt").write_text(UNIT_TEXT, encoding="utf-8")
    with pytest.raises(SettingsError, match=r"gaze\.toml and gaze\.toml\.txt differ"):
        find_settings(tmp_path / "gaze.toml")


def test_a_file_that_is_not_there_is_named(tmp_path):
    with pytest.raises(SettingsError, match=r"Cannot read .*gaze\.toml: No such file"):
        read_settings(tmp_path / "gaze.toml")


def test_every_key_has_its_words_and_its_place_in_the_docs():
    def keys(struct, prefix=""):
        for name, value in msgspec.to_builtins(struct).items():
            table = value[0] if isinstance(value, tuple) else value
            yield from keys(table, f"{name}.") if isinstance(table, dict) else [prefix + name]

    assert {*keys(HUB), *keys(UNIT)} == set(KEYS)
    docs = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key.rpartition('.')[2]}`" not in docs] == []


@given(st.text(st.characters(codec="utf-8", min_codepoint=32, exclude_characters="\x7f"), min_size=8))
def test_any_password_is_read_back_as_it_was_written(password):
    hub = msgspec.structs.replace(HUB, operator_password=password[:128])
    assert parse_settings(encode_settings(hub)) == hub


DEBRIS = st.sampled_from(
    [*"\"'“”[]{}=#.,\\\n\0", "[[units]]", "[unit]", "role = 1", "units = 3", "1e999", "nan"]
)


@settings(max_examples=300, deadline=None)
@given(
    st.sampled_from([HUB_TEXT, UNIT_TEXT]),
    st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 40), DEBRIS | st.text(max_size=5)), max_size=4),
    st.binary(max_size=3),
)
def test_no_damage_gets_past_the_reader_as_another_error(text, edits, start):
    for at, length, debris in edits:
        text = text[:at] + debris + text[at + length :]
    for data in (text.encode(), start + text.encode()):
        try:
            read = parse_settings(data)
        except SettingsError:
            continue
        assert parse_settings(encode_settings(read)) == read


@pytest.mark.parametrize(
    ("typed", "code"), [("FR", "fr"), ("fr_FR", "fr"), (" de", "de"), ("Klingon", "en"), ("", "en")]
)
def test_a_file_opens_whatever_language_it_names(typed, code):
    text = re.sub(r'language = ".*"', f'language = "{typed}"', UNIT_TEXT)
    assert typed in (language := parse_settings(text.encode()).language)
    assert load_language(language).code == code


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_a_service_reads_its_card_and_loads_no_detector(tmp_path, encoding):
    (tmp_path / "gaze.toml").write_bytes(UNIT_TEXT.encode(encoding))
    service = """if True:
        import pathlib, sys
        from device.runtime.settings import StoredSettings
        from formats.errors import GazeError
        from hub.runtime.launch import run_hub
        card = pathlib.Path(sys.argv[1])
        stored = StoredSettings(card, card.parent)
        try:
            run_hub(card, card.parent, None, None)
        except GazeError as error:
            assert "is a unit's" in str(error)
        print(ascii((stored.card().unit.name, stored.load().unit.name)), "chardet" in sys.modules)
    """
    said = subprocess.check_output([sys.executable, "-c", service, tmp_path / "gaze.toml"], text=True)
    assert said == f"{(UNIT.unit.name,) * 2!a} False\n"


@pytest.mark.parametrize("mark", [codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_a_file_that_is_marked_as_unicode_is_never_read_as_a_code_page(mark):
    assert "not plain text" in complaint(mark + (2 * HUB_TEXT + " ").encode("cp1252"))
