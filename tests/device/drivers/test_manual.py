"""docs/hardware.md says what the code does."""

import re
from pathlib import Path
from xml.etree import ElementTree

from device.faults import Code
from device.hardware import Key
from formats.game import Colour
from formats.settings import Credential, KeyPins, NetworkSettings, UnitSettings
from formats.settings.file import SettingsError, encode_settings, parse_settings

DOCS = Path(__file__).parents[3] / "docs"
MANUAL = (DOCS / "hardware.md").read_text(encoding="utf-8")
PINS = {key: getattr(KeyPins(), key) for key in Key}


def rows(first_cell):
    lines = re.findall(rf"^\| ({first_cell} \|.*) \|$", MANUAL, re.MULTILINE)
    return [line.split(" | ") for line in lines]


def test_every_error_code_is_listed_in_the_screens_own_words():
    on_screen = [[code, str(code.what), str(code.more)] for code in Code]
    assert [row[:3] for row in rows(r"E\d\d")] == on_screen


def test_the_table_of_pins_has_the_defaults():
    ((_, *keys),), ((_, *numbers),) = rows("Key"), rows("GPIO")
    assert {key.strip("`"): int(number) for key, number in zip(keys, numbers, strict=True)} == PINS


def may_be_the_shutter(number):
    unit = Credential(id="red", name="Red", colour=Colour.RED, password="red's own password")
    card = UnitSettings(
        pin="1234", network=NetworkSettings(hub_host="hub"), unit=unit, keys=KeyPins(shutter=number)
    )
    try:
        return parse_settings(encode_settings(card)) == card
    except SettingsError:
        return False


def test_the_settings_allow_a_key_on_the_pins_called_free_and_no_others():
    """Claiming one of the display's SPI pins would succeed, and silently take it from the bus."""
    listed = map(int, re.findall(r"\d+", re.search(r"GPIO ([\d, and]+) are free", MANUAL)[1]))
    assert set(filter(may_be_the_shutter, range(28))) == {*listed, PINS[Key.SHUTTER]}


def test_the_wiring_picture_has_each_key_beside_its_pin():
    labels = [text.text for text in ElementTree.parse(DOCS / "pictures/wiring.svg").iterfind("{*}text")]
    for key in set(Key) - {Key.SHUTTER}:
        assert labels[labels.index(f"GPIO{PINS[key]}") + 1].lower().removeprefix("stick ") == key
