"""What makes the screens fit for a panel 23 mm wide, held over the whole gallery."""

import ast
import itertools
import re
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
from device.screens.lcd.lettering import line_mask
from device.screens.lcd.palette import GOLD
from device.screens.lcd.render import draw, lay_out, render
from device.screens.lcd.sheet import WHOLE, Box, LcdSheet
from device.words import Words, load_words
from formats.game import Colour, Miss
from formats.languages import offered
from formats.pack import DEFAULT_PACK, read_pack
from formats.pairing.wire import Setback
from formats.typeface import font
from sim.gallery.examples import WIDEST_NAME, examples, with_captions
from sim.gallery.faults import text_faults
from sim.gallery.sheets import example_frame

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
    sheet = LcdSheet(load_words(), None)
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
        ("result", {"winner": GALLERY["result"].seats[1]}),
        ("offer-practice", {"hints": False}),
    ],
)
def test_each_state_shows_in_grey(name, change):
    assert differ_in_grey(grey(GALLERY[name]), grey(replace(GALLERY[name], **change)))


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
        model.ResultScreen((seat,), None, seat),
        model.IdentifyScreen(name, Colour.RED),
        model.ReportScreen(model.Task.ABOUT, (model.Finding("name", name),)),
    ):
        assert render(screen).size == WHOLE[2:]
        assert not any(line.cut for line in lay_out(screen, None, "en").lines)


def test_every_word_drawn_comes_from_the_words_file():
    """With every text of the file blanked to digits, the only letters are in names, captions and codes."""
    blank = Words(dict.fromkeys(load_words().texts, "0"))
    for name, screen in GALLERY.items():
        draw(sheet := LcdSheet(blank, PACK), screen)
        given = f"{screen!r} English {list(PACK.targets.values())}"
        strays = [w for line in sheet.lines for w in re.findall(r"[^\W\d]+", line.text) if w not in given]
        assert (name, strays) == (name, [])


def test_the_gallery_shows_every_word_of_the_file():
    used = set()

    class Watched(Words):
        def __call__(self, key, **values):
            used.add(key)
            return super().__call__(key, **values)

    for screen in GALLERY.values():
        draw(LcdSheet(Watched(load_words().texts), PACK), screen)
    assert set(load_words().texts) - used == set()


def test_every_finding_that_the_core_can_report_has_words():
    source = (Path(device.__file__).parent / "core" / "selftests.py").read_text(encoding="utf-8")
    calls = (
        node
        for node in ast.walk(ast.parse(source))
        if getattr(getattr(node, "func", 0), "id", 0) == "Finding"
    )
    named = {
        node.value for call in calls for node in ast.walk(call.args[0]) if isinstance(node, ast.Constant)
    }
    assert {f"finding.{what}" for what in named} == {
        key for key in load_words().texts if key.startswith("finding.")
    }


def test_every_miss_fault_and_setback_has_words_of_its_own():
    words = load_words()
    said = [(words(f"miss.{miss}.what"), words(f"miss.{miss}.do")) for miss in Miss]
    said += [(words(f"fault.{code}.what"), words(f"fault.{code}.do")) for code in Code]
    said += [words(f"setback.{setback}") for setback in Setback]
    assert len(set(said)) == len(said)
