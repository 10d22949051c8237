"""What is cut out, what stays whole, and what is said of it."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from studio.intake.choices import picture_file
from studio.intake.pictures import on_white, read_picture
from studio.intake.review import warnings_for
from tests.support.drawings import draw, photograph


def read(tmp_path, pixels, name="a.jpg", background=None):
    image = (
        pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    )
    image.save(tmp_path / name, quality=85)
    if background:
        (tmp_path / "pictures.csv").write_text(f"picture,background\n{name},{background}\n")
    return read_picture(picture_file(tmp_path / name))


def darkness(pixels):
    return 255 - cv2.resize(pixels, (160, 120), interpolation=cv2.INTER_AREA).min(axis=2)


@pytest.mark.parametrize(
    ("kind", "setting"),
    [
        ("pencil", {}),
        ("pencil", {"table": (250, 250, 250)}),
        ("crayon", {"table": (200, 200, 205), "fills": 0.65}),
        ("felt", {"fills": 1.25, "lamp": (0.5, 0.52, 0.56)}),
        ("paint", {"table": (60, 90, 160), "fills": 1.02, "shadow_px": 5}),
    ],
    ids=["wood", "white table", "grey table", "no table, dim", "hard shadow"],
)
def test_a_photo_of_a_drawing_gives_the_drawing_alone_with_its_faint_lines(tmp_path, kind, setting):
    sheet = draw(kind)
    picture = read(tmp_path, photograph(sheet, **setting))
    x, y, width, height = cv2.boundingRect((sheet.min(axis=2) < 250).astype(np.uint8))
    assert picture.image.width / picture.image.height == pytest.approx(width / height, rel=0.08)
    got, drawn = darkness(np.asarray(on_white(picture.image))), darkness(sheet[y : y + height, x : x + width])
    for one, other in (got, drawn), (drawn, got):
        assert (cv2.dilate(other, np.ones((9, 9), np.uint8))[one > 12] > 4).mean() > 0.97
    assert picture.image.getpixel((5, picture.image.height - 5))[3] == 0


def ball(ground):
    """A lit, mottled ball."""
    y, x = (np.indices((300, 400)) - np.array([150, 200])[:, None, None]) / 110
    mottle = cv2.resize(np.random.RandomState(0).uniform(0.6, 1, (30, 40)), (400, 300))
    lit = (np.clip(0.55 + 0.5 * x, 0.02, 1) * mottle)[..., None] * (250, 200, 150)
    return np.where((np.hypot(x, y) < 1)[..., None], lit, ground)


def stars():
    sky = np.zeros((300, 400, 3), np.uint8)
    for place in np.random.RandomState(0).randint(0, 400, (150, 2)).tolist():
        cv2.circle(sky, place, 2, (255, 240, 200), -1)
    return sky


@pytest.mark.parametrize("photo", [ball((0, 0, 0)), ball((8, 9, 22)), stars()], ids=["moon", "dusk", "stars"])
def test_a_dark_photo_stays_whole(tmp_path, photo):
    picture = read(tmp_path, photo)
    assert (picture.image.size, picture.image.getextrema()[3], picture.warnings) == (
        (400, 300),
        (255, 255),
        (),
    )


def test_a_photo_with_a_plain_background_stays_whole_and_says_so_until_it_is_chosen(tmp_path):
    photo = ball((120, 170, 230))
    (warning,) = map(str, read(tmp_path, photo).warnings)
    assert "a.jpg was kept whole" in warning
    whole, cut = (read(tmp_path, photo, background=choice) for choice in ("Whole", "cut-out"))
    assert (whole.image.size, whole.warnings) == ((400, 300), ())
    assert cut.image.size == pytest.approx((220, 220), abs=6)


def test_artwork_can_be_kept_whole_and_a_busy_photo_cut_out(tmp_path):
    assert read(tmp_path, draw("paint"), background="whole").is_whole
    grass = cv2.resize(np.random.RandomState(1).uniform(0.2, 1, (60, 80)), (400, 300))[..., None] * (
        60,
        220,
        70,
    )
    assert read(tmp_path, ball(grass), background="cut out").image.size == pytest.approx((220, 220), abs=25)


def house(fill, line, width, knob=False):
    image = Image.new("RGBA", (900, 900))
    pen = ImageDraw.Draw(image)
    pen.polygon(
        [(50, 400), (450, 40), (850, 400), (750, 400), (750, 860), (150, 860), (150, 400)], fill, line, width
    )
    pen.rectangle((250, 560, 430, 860), fill and "white", line, width)
    if knob:
        pen.ellipse((370, 690, 410, 730), "red")
    return image


def test_pale_and_thin_pictures_and_twins_are_named(tmp_path):
    pictures = {
        "house.png": house("gold", "navy", 16),
        "knob.png": house("skyblue", "navy", 16, knob=True),
        "pale.png": house("#fdf3f1", "#f1efec", 16).rotate(90),
        "thin.png": house(None, "navy", 1).rotate(180),
        "yellow.png": house("yellow", "yellow", 16).rotate(270),
    }
    said = [*map(str, warnings_for([read(tmp_path, image, name) for name, image in pictures.items()]))]
    assert [line.replace(f"{tmp_path}/", "")[:37] for line in said] == [
        "pale.png is too pale to see on a boar",
        "thin.png has lines too thin or faint ",
        "house.png and knob.png are near twins",
    ]
