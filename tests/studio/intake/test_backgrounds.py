"""What is cut out, what stays whole, and what is said of it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from studio.intake.choices import picture_file
from studio.intake.pictures import on_white, read_picture
from studio.intake.review import twins, warnings_for
from tests.support.drawings import close_up, draw, photograph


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


def heart(colour, width, paper=255):
    """A closed outline that touches both sides of its sheet. With a width of -1, it is filled."""
    turn = np.linspace(0, 2 * np.pi, 90)
    points = np.column_stack(
        [305 * np.sin(turn) ** 3, -220 * np.cos(turn) + 85 * np.cos(2 * turn) + 35 * np.cos(3 * turn)]
    )
    sheet = np.full((640, 640, 3), paper, np.uint8)
    return cv2.drawContours(
        sheet, [np.add(points, (320, 270)).astype(np.int32)], 0, colour, width, cv2.LINE_AA
    )


@pytest.mark.parametrize("lamp", [(0.72, 0.7, 0.66), (0.5, 0.45, 0.38)], ids=["grey", "brown"])
@pytest.mark.parametrize(
    ("colour", "width"),
    [((40, 110, 50), 26), ((230, 195, 240), 14), ((170, 160, 150), 24), ((255, 225, 235), -1)],
    ids=["felt-tip", "pale lilac", "grey", "pink colouring"],
)
def test_a_close_photo_gives_the_whole_drawing_with_white_paper_inside(tmp_path, colour, width, lamp):
    picture = read(tmp_path, close_up(heart(colour, width), lamp))
    pixels, drawn = np.asarray(picture.image), heart(colour, width).min(axis=2) < 250
    assert picture.image.size == pytest.approx(cv2.boundingRect(drawn.astype(np.uint8))[2:], abs=12)
    *middle, alpha = pixels[200:260, 280:340].mean(axis=(0, 1))
    assert (alpha, pixels[-40:, :150, 3].max(), picture.warnings) == (255, 0, ())
    if width > 0:
        assert min(middle) > 248
        assert (np.asarray(on_white(picture.image)).min(axis=2) < 200).sum() > 0.85 * drawn.sum()
    else:
        assert middle[0] > 245 > middle[1] + 15


@pytest.mark.parametrize("squared", [False, True])
def test_ruling_is_taken_out_and_the_picture_is_named_until_its_owner_has_looked(tmp_path, squared):
    sheet = np.full((900, 900, 3), 255, np.uint8)
    for at in range(20, 900, 45):
        cv2.line(sheet, (0, at), (900, at + 30), (195, 205, 220), 2, cv2.LINE_AA)
        if squared:
            cv2.line(sheet, (at, 0), (at - 30, 900), (195, 205, 220), 2, cv2.LINE_AA)
    sheet[130:770, 130:770] = np.minimum(sheet[130:770, 130:770], heart((90, 90, 95), 4))
    picture = read(tmp_path, close_up(sheet))
    assert picture.image.width == pytest.approx(620, abs=15)
    assert np.percentile(np.asarray(picture.image)[170:300, 200:420], 1) > 235
    assert ["may have lost faint lines" in str(line) for line in picture.warnings] == [True]
    assert not read(tmp_path, close_up(sheet), background="cut out").warnings


def test_a_faint_thin_drawing_is_made_bold_enough_to_see_from_across_a_table(tmp_path):
    sheet = heart((205, 205, 205), 2)
    glimpse = on_white(read(tmp_path, close_up(sheet)).image).reduce(10)
    assert np.percentile(Image.fromarray(sheet).reduce(10), 2) > 235
    assert np.percentile(glimpse, 2) < 190


@pytest.mark.parametrize(
    ("name", "tones", "square_px"),
    [("a.png", (255, 204), 16), ("a.jpg", (254, 235), 10), ("b.png", (102, 153), 25)],
)
def test_a_painted_transparency_grid_goes_even_through_a_hole_and_a_white_eye_stays(
    tmp_path, name, tones, square_px
):
    grid = np.array(tones, np.uint8)[(np.indices((500, 600)) // square_px).sum(axis=0) % 2]
    pixels = cv2.circle(np.dstack([grid] * 3), (300, 250), 140, (200, 40, 40), 100)
    picture = read(tmp_path, cv2.circle(pixels, (300, 110), 25, (255, 255, 255), -1), name)
    assert picture.image.size == pytest.approx((381, 381), abs=8)
    assert [picture.image.getpixel(place)[3] for place in ((10, 10), (190, 190), (190, 50))] == [0, 0, 255]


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


def test_a_part_that_is_whiter_than_the_paper_is_not_lost_in_silence(tmp_path):
    sheet = heart((200, 40, 40), -1, paper=200)
    assert read(tmp_path, close_up(sheet)).warnings == ()
    cv2.circle(sheet, (320, 330), 70, (255, 255, 255), -1)
    (warning,) = read(tmp_path, close_up(sheet)).warnings
    assert "may have lost" in str(warning)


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


def test_whole_pictures_are_not_twins_for_their_frames_and_margins(tmp_path):
    def framed(name, shape):
        page = Image.new("RGB", (2000, 2000), "ivory")
        page.paste(shape, (550, 550), shape)
        return read(tmp_path, page.reduce(4), name, background="whole")

    one = house("gold", "navy", 16)
    pictures = (
        framed("a.png", one),
        framed("b.png", one.rotate(150)),
        framed("c.png", house("pink", "navy", 16)),
    )
    assert [(first.id, second.id) for first, second, _ in twins(pictures)] == [("a", "c")]


def test_twins_are_found_among_many_pictures_even_if_shifted(tmp_path):
    one, random = read(tmp_path, house("gold", "navy", 16), "a.png"), np.random.RandomState(0)
    blots = [cv2.resize(random.randint(0, 255, (14, 14, 3), np.uint8), (84, 84)) for _ in range(100)]
    crops = [each[:80, :80] for each in blots] + [each[4:, 2:82] for each in blots[:20]]
    pictures = [
        replace(one, id=n, image=Image.fromarray(crop).convert("RGBA")) for n, crop in enumerate(crops)
    ]
    assert [(first.id, second.id) for first, second, _ in twins(pictures)] == [
        (n, n + 100) for n in range(20)
    ]
