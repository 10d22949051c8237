"""The printed instructions, followed on real units: each quoted word is on the key that they name."""

import io
import re

import pytest

from device.core import events
from device.hardware import Key
from device.screens import model
from device.screens.lcd.render import read_aloud
from studio.printing import Paper
from studio.printing.assembly import draw_steps
from studio.printing.rule_sheet import draw_rule_sheet
from studio.printing.sheet import Sheet
from tests.device.core.table import EASY, OK, Table
from tests.support.folding import Printout

KEYS = {"Top": Key.KEY1, "Middle": Key.KEY2, "Bottom": Key.KEY3}  # Down the HAT's right side.


@pytest.fixture(scope="module")
def pages(pack, scene, plan, tmp_path_factory):
    file, path = io.BytesIO(), tmp_path_factory.mktemp("rules") / "pages.pdf"
    sheet = Sheet(file, Paper.A4, pack.name, "0b5e55ed", 2)
    draw_rule_sheet(sheet, pack, scene, pack.name)
    draw_steps(sheet, scene, plan, has_marks=True)
    sheet.save()
    path.write_bytes(file.getvalue())
    return Printout(path)


@pytest.fixture(scope="module")
def rules(pages):
    return pages.text(1)


def shown(player):
    return read_aloud(player.sees, *player.packs.values())


def key_for(label, rules, player):
    """The key that the sheet gives that label, which the unit's screen must give it too."""
    place = re.findall(r"(\w+) key:", rules[: rules.index(f"“{label}”")])[-1]
    assert f"{'OK' if place == 'Middle' else place} key: {label}" in shown(player)
    return KEYS[place]


def test_getting_ready_goes_as_the_sheet_says(rules):
    play, ready, start = re.findall("“(.*?)”", re.search("Get ready(.*)Choose a picture", rules)[1])
    table = Table()
    red, blue = table.switch_on(), table.switch_on()
    assert f"{play}, selected" in shown(red)
    red.join()
    blue.join()
    red.press(key_for("Hints", rules, red))
    assert red.sees.me.hints
    for player, label in ((red, ready), (blue, ready), (red, start)):
        assert f"OK key: {label}" in shown(player)
        player.press(OK)
    assert isinstance(blue.sees, model.OfferScreen)


def test_in_a_hunt_each_key_does_what_the_sheet_says(rules):
    red, blue, yellow, green = Table().start(EASY, EASY, EASY, EASY)
    red.press(key_for("Swap", rules, red))
    assert isinstance(red.sees, model.OfferScreen)
    blue.press(key_for("Photo", rules, blue))
    assert len(blue.asked(events.Judge)) == 1
    yellow.press(key_for("Big", rules, yellow))
    assert yellow.sees.enlarged
    green.hold(KEYS[re.search(r"(\w+) key:[^:]*Hold it to leave", rules)[1]])
    assert green.sees.question is model.Question.LEAVE


def test_the_last_step_of_assembly_names_an_entry_of_the_technicians_menu(pages):
    assert f'choose "{model.Task.BOARD.what}"' in pages.text(2)
    assert "answer key" not in pages.text(2)
