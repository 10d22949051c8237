"""A picture's mends, from the folder's file to what is printed."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from formats.errors import GazeError
from studio.intake.choices import list_pictures, picture_file
from studio.intake.mends import Mends, Stroke, read_mends, save_mends
from studio.intake.pictures import on_white, read_picture
from tests.support.drawings import draw, photograph

SAMPLE = Path(__file__).with_name("samples") / "mends-1.json"


@pytest.fixture
def flags(tmp_path):
    """A red bar of 100 x 200 and a blue square, on white."""
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).rectangle((50, 50, 149, 249), "red")
    ImageDraw.Draw(image).rectangle((300, 50, 349, 99), "blue")
    image.save(tmp_path / "flags.png")
    return tmp_path / "flags.png"


def mended(path, **mends):
    save_mends(path.parent, path, Mends(**mends))
    return read_picture(picture_file(path)).image


def test_each_tool_changes_what_is_printed_and_never_the_file(flags):
    original, on_blue = flags.read_bytes(), ((0.81, 0.25),)
    rub, back = Stroke("rub out", 0.25, on_blue), Stroke("bring back", 0.05, on_blue)
    assert mended(flags, crop=(0, 0, 0.5, 1)).size == (100, 200)
    assert mended(flags, turn_deg=90).getpixel((190, 290)) == (0, 0, 255, 255)
    assert mended(flags, strokes=(rub,)).size == (100, 200)
    assert mended(flags, strokes=(rub, back)).size == (285, 200)
    assert mended(flags, crop=(0.5, 0, 1, 1), strokes=(rub, back)).size == (21, 21)
    gap = Stroke("bring back", 0.05, ((0.4, 0.25), (0.7, 0.25)))
    assert mended(flags, strokes=(gap,)).getpixel((170, 25)) == (255, 255, 255, 255)
    assert mended(flags).size == (300, 200)
    assert (flags.read_bytes(), read_mends(flags.parent)) == (original, {})


def test_a_stroke_lands_where_it_was_drawn_on_a_sheet_that_is_then_straightened(tmp_path):
    photo = photograph(draw("paint"))
    Image.fromarray(photo).save(path := tmp_path / "a.jpg")

    def yellow(pixels):
        red, green, blue = np.moveaxis(np.asarray(pixels, int)[..., :3], 2, 0)
        return (green > blue + 90) & (red > green)

    y, x = np.argwhere(yellow(photo)).mean(axis=0) / photo.shape[:2]
    assert yellow(on_white(mended(path))).sum() > 10_000
    dab = Stroke("rub out", 0.13, ((float(x), float(y)),))
    assert not yellow(on_white(mended(path, strokes=(dab,)))).any()


def test_mends_follow_a_renamed_picture_and_not_another_of_its_name(flags, tmp_path):
    save_mends(tmp_path, flags, Mends(turn_deg=180))
    (tmp_path / "hard").mkdir()
    flags.rename(tmp_path / "hard" / "bunting.png")
    Image.new("RGB", (9, 9)).save(flags)
    listing = list_pictures(tmp_path)
    assert {file.id: file.mends.turn_deg for file in listing.images} == {"bunting": 180, "flags": 0}
    assert (picture_file(tmp_path / "hard" / "bunting.png").mends.turn_deg, listing.skipped) == (180, [])


def test_the_first_format_is_read(tmp_path):
    (tmp_path / "mends.json").write_bytes(SAMPLE.read_bytes())
    stroke = Stroke("rub out", 0.05, ((0.1, 0.2), (0.3, 0.2)))
    assert read_mends(tmp_path) == {"0" * 64: Mends((0, 0, 0.5, 1), 90, (stroke,))}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("}}}", "", "damaged"),
        ("0.5,", "0.0,", "at least 5%"),
        ("90", "45", "turn_deg"),
        (":1,", ":2,", "update Gaze"),
    ],
)
def test_a_file_of_mends_that_cannot_be_read_is_named_and_not_replaced(flags, old, new, cause):
    (file := flags.with_name("mends.json")).write_text(text := SAMPLE.read_text().replace(old, new))
    with pytest.raises(GazeError, match=rf"mends\.json.*{cause}"):
        save_mends(flags.parent, flags, Mends(turn_deg=90))
    assert file.read_text() == text
