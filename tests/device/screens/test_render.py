import io
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from cli.main import main
from device.faults import Code
from device.hardware import Frame
from device.screens import model
from device.screens.lcd.palette import RED
from device.screens.lcd.pictures import tile
from device.screens.lcd.render import lay_out, read_aloud, render
from formats.game import Colour, Difficulty, Miss
from formats.languages import offered
from formats.messages import Choice, Seat
from formats.pack import Label, parse_pack
from sim.gallery.examples import examples
from tests.released.outputs import assert_keys_kept
from tests.support.packs import small_pack

PACK = parse_pack(small_pack())
EASY, MEDIUM, HARD = (
    Choice(f"{kind}1", kind, points) for kind, points in zip(Difficulty, (2, 4, 7), strict=True)
)
MAGENTA = (255, 0, 255)


def spot_frame(width, height, hfov_deg, spot_deg=15):
    """Black, with a magenta square of that angle in the middle."""
    half = round(width / 2 / np.tan(np.radians(hfov_deg / 2)) * np.tan(np.radians(spot_deg / 2)))
    pixels = np.zeros((height, width, 3), np.uint8)
    pixels[height // 2 - half : height // 2 + half, width // 2 - half : width // 2 + half] = MAGENTA
    return Frame(pixels, hfov_deg)


@pytest.mark.parametrize(("width", "height", "hfov_deg"), [(640, 480, 52), (640, 480, 62), (480, 640, 49)])
def test_a_picture_is_one_size_and_shape_in_the_viewfinder_through_any_camera(width, height, hfov_deg):
    image = np.asarray(render(model.SearchScreen(EASY), PACK, spot_frame(width, height, hfov_deg)))
    rows, columns = np.nonzero((image == MAGENTA).all(axis=2))
    assert (np.ptp(rows), np.ptp(columns)) == pytest.approx((81, 81), abs=3)
    assert (rows.mean(), columns.mean()) == pytest.approx((120, 120), abs=1)


def test_the_viewfinder_shows_the_cameras_colours_the_right_way_round():
    blue = Frame(np.full((480, 640, 3), (255, 0, 0), np.uint8), None)
    assert render(model.SearchScreen(EASY), PACK, blue).getpixel((120, 120)) == (0, 0, 255)


def test_the_red_cross_is_top_left():
    assert render(model.SearchScreen(EASY), PACK).getpixel((4, 15)) == RED


@pytest.mark.parametrize("place", range(4))
def test_the_reason_for_a_miss_never_hides_ones_own_score(place):
    seats = tuple(Seat(colour, colour, colour, score=11 + n) for n, colour in enumerate(list(Colour)[:4]))
    screen = model.SearchScreen(EASY, miss=Miss.ALMOST, seats=seats, me=seats[place])
    assert f"{seats[place].score}" in [line.text for line in lay_out(screen, PACK, "en").lines]


def test_an_offer_shows_the_selected_picture_large_between_the_other_two():
    marks = lay_out(model.OfferScreen((EASY, MEDIUM, HARD), 1), PACK, "en").marks
    left, middle, right = sorted((mark for mark in marks if hasattr(mark, "target")), key=lambda m: m.box.x)
    assert (left.target, middle.target, right.target) == ("easy1", "medium1", "hard1")
    assert middle.box.width > 2 * left.box.width == 2 * right.box.width


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "L", "1", "I;16"])
@pytest.mark.parametrize("size", [(64, 64), (2048, 2), (1, 1)])
def test_any_picture_of_a_pack_is_shown(mode, size):
    Image.new(mode, size).save(encoded := io.BytesIO(), "PNG")
    middle = np.asarray(tile(encoded.getvalue(), 53))[25:28, 26]
    assert middle.min() == (255 if mode.endswith("A") else 0)


def test_a_sixteen_bit_picture_keeps_its_greys():
    Image.new("I;16", (64, 64), 0x8080).save(encoded := io.BytesIO(), "PNG")
    assert tile(encoded.getvalue(), 53).getpixel((26, 26)) == (128, 128, 128)


def test_a_long_settings_mistake_is_shown_whole_page_by_page():
    detail = " ".join(f"word{number}" for number in range(30))
    shown = []
    for page in range(3):
        sheet = lay_out(model.FaultScreen(Code.BAD_SETTINGS, detail, page=page), None, "en")
        shown += [line.text for line in sheet.lines if line.text.startswith("word")]
    assert " ".join(shown) == detail


def test_the_viewfinder_reads_as_plain_text():
    red, blue = (
        Seat("red", "Red", Colour.RED, score=4, finds=1),
        Seat("blue", "<b>", Colour.BLUE, online=False),
    )
    screen = model.SearchScreen(HARD, 12, miss=Miss.TOO_FAR, seats=(red, blue), me=red)
    assert read_aloud(screen, PACK) == (
        "Find: Hard1, Hard, 7 points. The red cross works in 12 s. Red (you): 4 points, 1 found. "
        "<b> (not connected): 0 points, 0 found. Too far. Come a little closer. OK key: Photo. "
        "Bottom key: Big."
    )


def test_no_two_screens_of_the_gallery_read_alike_but_the_frames_of_an_animation():
    screens = [screen for group in examples(PACK).values() for screen in group.values()]
    readings = [read_aloud(screen, PACK) for screen in screens if not getattr(screen, "joined", 0)]
    assert len(set(readings)) == len(readings)


def test_a_translation_is_used_and_falls_back_to_english(translate):
    translate('msgctxt "display"\nmsgid "Found it!"\nmsgstr "Trouvé !"')
    assert read_aloud(model.FoundScreen(EASY), PACK, "fr-CA") == "Trouvé ! Easy1."
    assert read_aloud(model.LoadingScreen(), PACK, "fr") == "Opening the board."


def test_a_caption_is_in_the_readers_language_unless_the_typeface_lacks_its_script():
    def reading(*labels):
        return read_aloud(model.ReadingScreen("easy1"), parse_pack(small_pack(labels=labels)), "fr")

    assert "<b>Peint {0}. Zoé." in reading(
        Label(caption="Painted.", credit="Zoé"), Label("fr", caption="<b>Peint {0}.")
    )
    assert "Painted." in reading(Label("fr", caption="猫"), Label("en", caption="Painted."))
    assert "Minou. Peint." in reading(Label("fr", "Minou", "Peint.", "葛飾北斎"))


def test_every_word_of_the_longest_caption_is_on_some_page():
    label = Label(
        caption=" ".join(f"w{n:03}" for n in range(60)), credit=" ".join(f"c{n:03}" for n in range(24))
    )
    pack = parse_pack(small_pack(labels=(label,)))
    sheets = [lay_out(model.ReadingScreen("easy1", page=page), pack, "en") for page in range(8)]
    shown = {word for sheet in sheets for line in sheet.lines for word in line.text.split()}
    assert shown >= {*label.caption.split(), *label.credit.split()}


def test_the_gallery_is_drawn_in_colour_and_grey_and_names_words_that_do_not_fit(tmp_path, translate, capsys):
    translate('msgctxt "display"\nmsgid "Pick a picture"\nmsgstr "Choisissez une image parmi les trois"')
    (board := tmp_path / "small.gaze").write_bytes(small_pack())
    assert main(["screens", "--out", f"{tmp_path}/out", "--board", f"{board}", "--language", "fr"]) == 1
    said = capsys.readouterr().err
    assert "offer-first: 'Choisissez" in said
    assert "'Found it!' is not translated" in said
    with Image.open(tmp_path / "out/game.png") as colour, Image.open(tmp_path / "out/game-grey.png") as grey:
        assert (colour.mode, grey.mode, grey.size) == ("RGB", "L", colour.size)
    with Image.open(tmp_path / "out/screens/result-four-way-tie.png") as screen:
        assert screen.size == (240, 240)


def test_the_gallery_refuses_a_language_that_has_no_file(tmp_path, capsys):
    assert main(["screens", "--out", f"{tmp_path}", "--language", "xx"]) == 1
    assert f"no language 'xx'. On offer: {', '.join(offered())}" in capsys.readouterr().err


def test_the_benchmark_reports_a_ratio_to_the_baseline(capsys):
    assert main(["bench", "screen", "--seconds", "2", "--json"]) == 0
    times = json.loads(capsys.readouterr().out)
    assert_keys_kept("gaze bench screen", times)
    assert times["frames"] == 30
    assert times["ratio"] == pytest.approx((times["draw_ms"] + times["convert_ms"]) / times["orb_ms"])


def test_the_splash_needs_neither_opencv_nor_the_model():
    code = (
        "import sys, device.runtime.service, device.runtime.settings, device.drivers.display;"
        "import device.screens.lcd.splash;"
        "device.screens.lcd.splash.splash_image('en'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"cv2", "tflite_runtime", "ai_edge_litert", "picamera2"} & set(loaded.split()) == set()
