"""What makes the screens fit for a panel 23 mm wide, held over the whole gallery."""

import itertools
import re
from gettext import NullTranslations
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import ImageChops

import device
from device.faults import Code
from device.infer import Step
from device.screens import model
from device.screens.lcd import parts
from device.screens.lcd.icons import Icon, icon_mask
from device.screens.lcd.interruptions import SETBACKS
from device.screens.lcd.lettering import line_mask
from device.screens.lcd.palette import GOLD
from device.screens.lcd.render import draw, lay_out, render
from device.screens.lcd.sheet import WHOLE, Box, LcdSheet
from device.screens.texts import MISSES
from formats.game import Colour, Miss
from formats.languages import Language, load_language, offered
from formats.languages.catalogue import forms
from formats.messages import BoardName
from formats.pack import DEFAULT_PACK, read_pack
from formats.pairing.wire import Setback
from formats.typeface import font
from scripts.texts import texts_in
from sim.gallery.examples import WIDEST_NAME, examples, with_captions
from sim.gallery.faults import text_faults
from sim.gallery.sheets import example_frame

DEVICE = Path(device.__file__).parent
PACK = with_captions(read_pack(DEFAULT_PACK, scene=False))
GALLERY = {name: screen for group in examples(PACK).values() for name, screen in group.items()}


def lines():
    for name, screen in GALLERY.items():
        for line in lay_out(screen, PACK, "en").lines:
            yield name, line


def grey(screen):
    return render(screen, PACK).convert("L")


def differ_in_grey(one, other):
    """By enough pixels, and by enough lightness, to be seen."""
    return (np.asarray(ImageChops.difference(one, other)) > 64).sum() >= 30


def test_the_gallery_has_every_kind_of_screen():
    assert {type(screen) for screen in GALLERY.values()} == set(get_args(model.Screen))


def test_all_text_is_at_least_twenty_pixels_high():
    """Measured on the ink, from the top of an h to the foot of a p."""
    heights = {line_mask("hp", line.size)[0].getbbox() for _, line in lines()}
    assert min(bottom - top for _, top, _, bottom in heights) >= 20


@pytest.mark.parametrize("language", offered())
def test_all_words_are_whole_on_the_panel_apart_and_stand_out_from_what_is_behind_them(language):
    """With a busy board in the viewfinder."""
    faults = [
        (name, fault)
        for name, screen in GALLERY.items()
        for fault in text_faults(lay_out(screen, PACK, language), example_frame(PACK, screen))
    ]
    assert faults == []


@pytest.mark.parametrize(
    ("text", "box", "fault"),
    [
        ("Far too many words for one short line", Box(0, 0, 120, 30), "is cut"),
        ("名前", Box(0, 0, 120, 30), "has no glyph for 名前"),
        ("Too far right", Box(200, 0, 200, 30), "is off the panel"),
        ("On top", Box(0, 100, 120, 30), "overlaps other words"),
        ("On a star", Box(120, 100, 120, 30), "does not stand out"),
        ("Under a tab", Box(0, 200, 120, 30), "is covered"),
    ],
)
def test_each_kind_of_fault_is_noticed(text, box, fault):
    sheet = LcdSheet(load_language(), None)
    sheet.text("First words", Box(0, 100, 120, 30))
    sheet.icon(Icon.STAR, (180, 115), 30)
    sheet.text(text, box)
    sheet.panel(Box(60, 200, 60, 30), GOLD)
    assert [fault in one for one in text_faults(sheet)] == [True]


def test_no_two_screens_differ_by_colour_alone():
    greys = {name: grey(screen) for name, screen in GALLERY.items()}
    pairs = [
        pair for pair in itertools.combinations(GALLERY, 2) if len({type(GALLERY[n]) for n in pair}) == 1
    ]
    assert [(one, other) for one, other in pairs if not differ_in_grey(greys[one], greys[other])] == []


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("search", {"abandon_in_s": 5}),
        ("search", {"shutter": model.Shutter.RESTING}),
        ("search", {"me": GALLERY["search"].seats[1]}),
        ("hint-warmer", {"warmth": model.Warmth(5, model.Trend.COLDER, Step.LEFT)}),
        ("rooms", {"selected": 1}),
        ("result", {"winners": GALLERY["result"].seats[1:2]}),
        ("offer-no-hub", {"hints": False}),
    ],
)
def test_each_state_shows_in_grey(name, change):
    assert differ_in_grey(grey(GALLERY[name]), grey(replace(GALLERY[name], **change)))


@pytest.mark.parametrize("step", Step)
def test_the_sign_for_aiming_is_not_the_arrow_for_walking(step):
    def signs(screen):
        return [mark.mask for mark in lay_out(screen, PACK, "en").marks if hasattr(mark, "mask")]

    arrows = [icon_mask(Icon.ARROW, side, turn) for side in (26, 36) for turn in (0, 90, 180, 270)]
    for miss in (Miss.ALMOST, Miss.OFF_CENTRE):
        hint = model.Warmth(6, model.Trend.WARMER, step, miss if miss is Miss.OFF_CENTRE else None)
        for told in ({"warmth": hint}, {"miss": miss, "step": step}):
            has_arrow = any(sign in arrows for sign in signs(replace(GALLERY["search"], **told)))
            assert has_arrow == (miss is Miss.ALMOST)


def test_each_colour_of_player_has_its_own_shape():
    shapes = [icon_mask(parts.SHAPES[colour], 17) for colour in Colour]
    assert all(differ_in_grey(one, other) for one, other in itertools.combinations(shapes, 2))


@pytest.mark.parametrize(
    "name", ["Żółty", "Nguyệt quế đỏ", "Şeftali ağacı", "Rød þráður", "Бабушка", "Γιαγιά"]
)
def test_the_font_has_the_letters_of_names(name):
    def ink(letter):
        return bytes(font(22).getmask(letter))

    assert ink("\uffff") not in {ink(letter) for letter in name.replace(" ", "")}


def test_a_name_typed_with_separate_accents_looks_the_same():
    composed, separate = (model.IdentifyScreen(name, Colour.RED) for name in ("Zo\u00eb", "Zoe\u0308"))
    assert render(composed).tobytes() == render(separate).tobytes()


@pytest.mark.parametrize(
    "name", [WIDEST_NAME, " ", "{name} %s {", "😀" * 16, "\u0301" * 16, "\u202eabc", "名前"]
)
def test_any_name_is_drawn_as_text(name):
    seat = model.Seat("a", name, Colour.RED)
    for screen in (
        model.LobbyScreen(1, (seat,), seat),
        model.ResultScreen((seat,), seats=(seat,)),
        model.SeatedScreen(1, 1, seat, 60, model.PlayerOptions(boards=(BoardName("", name),) * 2)),
        model.IdentifyScreen(name, Colour.RED),
        model.ReportScreen(model.Task.ABOUT, (model.Finding(model.Fact.NAME, name),)),
    ):
        assert render(screen).size == WHOLE[2:]
        assert not any(line.cut for line in lay_out(screen, None, "en").lines)


class Blank(Language):
    """Has a digit for every text, and notes which were asked for."""

    def __init__(self):
        self.asked = set()
        super().__init__("en", NullTranslations())

    def text(self, one, many=None, count=1, context=None):
        self.asked.add((context, one))
        return "0" + "".join(re.findall(r"\{\w+\}", one))


def test_every_word_drawn_can_be_translated():
    """With every text blanked, the only letters are in names, captions and codes."""
    for name, screen in GALLERY.items():
        draw(sheet := LcdSheet(Blank(), PACK), screen)
        given = f"{screen!r} English {PACK.name} {list(PACK.targets.values())}"
        strays = [w for line in sheet.lines for w in re.findall(r"[^\W\d]+", line.text) if w not in given]
        assert (name, strays) == (name, [])


def test_the_gallery_shows_every_text_of_a_unit():
    watched = Blank()
    for screen in GALLERY.values():
        draw(sheet := LcdSheet(watched, PACK), screen)
        for key, label in sheet.key_labels.items():
            watched(parts.KEYS[key].given(label=label))
    files = [*(DEVICE / "screens").rglob("*.py"), DEVICE / "faults.py"]
    written = {(text.context, forms(text.id)[0]) for file in files for text in texts_in(file)}
    assert len(written) > 200
    assert written - watched.asked == set()


def test_the_core_reports_every_fact_that_has_words():
    source = (DEVICE / "core" / "selftests.py").read_text(encoding="utf-8")
    assert set(re.findall(r"\bFact\.(\w+)", source)) == {fact.name for fact in model.Fact}


def test_every_miss_fault_and_setback_has_words_of_its_own():
    said = [MISSES[miss] for miss in Miss] + [(code.what, code.more) for code in Code]
    said += [SETBACKS[setback] for setback in Setback]
    assert len(set(said)) == len(said)
