"""What makes the screens fit for a panel 23 mm wide, held over the whole gallery."""

import ast
import itertools
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageChops

import device
from device.faults import Code
from device.infer import Step
from device.screens import model
from device.screens.lcd import parts
from device.screens.lcd.icons import icon_mask
from device.screens.lcd.lettering import line_mask
from device.screens.lcd.paint import paint
from device.screens.lcd.render import LAYOUTS, lay_out, render
from device.screens.lcd.sheet import WHOLE, Box, Sheet
from device.words import Words, load_words
from formats.game import Colour, Miss
from formats.pack import DEFAULT_PACK, read_pack
from formats.pairing.wire import Setback
from formats.typeface import font
from sim.gallery.examples import WIDEST_NAME, examples
from sim.gallery.sheets import example_frame

PACK = read_pack(DEFAULT_PACK, scene=False)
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


def luminance(rgb):
    channels = np.asarray(rgb, float) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_the_gallery_has_every_kind_of_screen():
    every = {
        kind for kind in vars(model).values() if isinstance(kind, type) and issubclass(kind, model.Screen)
    }
    assert {type(screen) for screen in GALLERY.values()} == set(LAYOUTS) == every - {model.Screen}


def test_all_text_is_at_least_twenty_pixels_high():
    """Measured on the ink, from the top of an h to the foot of a p."""
    heights = {line_mask("hp", line.size)[0].getbbox() for _, line in lines()}
    assert min(bottom - top for _, top, _, bottom in heights) >= 20


def test_no_words_of_ours_are_cut_short():
    assert [(name, line.text) for name, line in lines() if line.cut] == []


def test_text_that_does_not_fit_is_noticed():
    sheet = Sheet(load_words(), None)
    sheet.text("Far too many words for one short line", Box(0, 0, 120, 30))
    assert [(line.cut, line.text[-1]) for line in sheet.lines] == [(True, "…")]


def test_all_text_is_on_the_panel():
    def inside(box):
        return box.x >= 0 and box.y >= 0 and box.right <= WHOLE.right and box.bottom <= WHOLE.bottom

    assert [(name, line.text) for name, line in lines() if not inside(line.ink.box)] == []


def test_all_text_is_uncovered_and_stands_out_from_what_is_behind_it():
    """WCAG's contrast of 4.5, under every pixel of every letter, with a busy board in the viewfinder."""
    faint = []
    for name, screen in GALLERY.items():
        sheet, frame = lay_out(screen, PACK, "en"), example_frame(PACK, screen)
        bare = Sheet(sheet.words, PACK)
        bare.marks = [mark for mark in sheet.marks if all(mark is not line.ink for line in sheet.lines)]
        shown, behind = np.asarray(paint(sheet, frame)), np.asarray(paint(bare, frame))
        for line in sheet.lines:
            box, solid = line.ink.box, np.asarray(line.ink.mask) == 255
            place = np.s_[box.y : box.bottom, box.x : box.right]
            ink, paper = luminance(line.ink.colour) + 0.05, luminance(behind[place][solid]) + 0.05
            if (
                np.maximum(ink / paper, paper / ink).min() < 4.5
                or (shown[place][solid] != line.ink.colour).any()
            ):
                faint.append((name, line.text))
    assert faint == []


def test_no_two_lines_touch():
    touching = []
    for name, screen in GALLERY.items():
        inked = np.zeros((WHOLE.height, WHOLE.width), bool)
        for line in lay_out(screen, PACK, "en").lines:
            box, ink = line.ink.box, np.asarray(line.ink.mask) > 0
            if (inked[box.y : box.bottom, box.x : box.right] & ink).any():
                touching.append((name, line.text))
            inked[box.y : box.bottom, box.x : box.right] |= ink
    assert touching == []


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
    """With every text of the file blanked to digits, no letter is left but those of names and codes."""
    blank = Words(dict.fromkeys(load_words().texts, "0"))
    for name, screen in GALLERY.items():
        LAYOUTS[type(screen)](sheet := Sheet(blank, PACK), screen)
        given = repr(screen)
        strays = [w for line in sheet.lines for w in re.findall(r"[^\W\d]+", line.text) if w not in given]
        assert (name, strays) == (name, [])


def test_the_gallery_shows_every_word_of_the_file():
    used = set()

    class Watched(Words):
        def __call__(self, key, **values):
            used.add(key)
            return super().__call__(key, **values)

    for screen in GALLERY.values():
        LAYOUTS[type(screen)](Sheet(Watched(load_words().texts), PACK), screen)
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
