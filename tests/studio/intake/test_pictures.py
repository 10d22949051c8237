import io
import os
import unicodedata
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageDraw

from formats.errors import GazeError
from formats.game import Difficulty
from studio.pictures import DEFAULT_PICTURES
from tests.support.pictures import encoded, png_claiming, read_pictures

pillow_heif.register_heif_opener()

RED, NAVY, WHITE = (200, 40, 40), (20, 30, 110), (255, 255, 255)
SVG = """<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 200 160">{ground}
<rect x="40" y="40" width="120" height="80" fill="#c82828"/><rect x="40" y="40" width="30" height="30"
fill="#141e6e"/><circle cx="120" cy="90" r="15" fill="white"/><!-- é --></svg>"""


def flag(ground=WHITE, mode="RGB"):
    """A red flag, 3 by 2, with a navy top left corner and a white spot."""
    image = Image.new(mode, (200, 160), ground)
    pen = ImageDraw.Draw(image)
    pen.rectangle((40, 40, 159, 119), RED)
    pen.rectangle((40, 40, 69, 69), NAVY)
    pen.ellipse((105, 75, 135, 105), WHITE)
    return image


def clear_flag():
    return flag((0, 255, 0, 0), "RGBA")


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    undo = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}[orientation]
    return lambda path: flag().transpose(Image.Transpose(undo)).save(path, exif=exif.tobytes())


def sixteen_bit(image):
    return lambda path: path.write_bytes(cv2.imencode(".png", image.astype(np.uint16) * 257)[1].tobytes())


def svg(size="", ground="", encoding="utf-8", head=""):
    return lambda path: path.write_bytes((head + SVG.format(size=size, ground=ground)).encode(encoding))


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
IN_COLOUR = {
    "clear.png": clear_flag().save,
    "on white.png": flag().save,
    "on green.png": flag((60, 190, 90)).save,
    "on black.png": flag((0, 0, 0)).save,
    "opaque alpha.png": flag().convert("RGBA").save,
    "palette.png": flag().quantize(8).save,
    "clear palette.png": clear_flag().quantize(8).save,
    "colour key.png": lambda path: flag((1, 2, 3)).save(path, transparency=(1, 2, 3)),
    "16 bit.png": sixteen_bit(np.array(flag())[..., ::-1]),
    "16 bit clear.png": sixteen_bit(np.array(clear_flag())[..., [2, 1, 0, 3]]),
    "plain.jpg": flag().save,
    "UPPER.JPEG": lambda path: flag().save(path, progressive=True),
    "cmyk.jpg": flag().convert("CMYK").save,
    "profiled.jpg": lambda path: flag().save(path, icc_profile=SRGB),
    "broken profile.jpg": lambda path: flag().save(path, icc_profile=b"nonsense"),
    "broken exif.jpg": lambda path: flag().save(path, exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"),
    "really a png.jpg": lambda path: flag().save(path, "PNG"),
    "two frames.jpg": lambda path: flag().save(path, "MPO", save_all=True, append_images=[flag(NAVY)]),
    **{f"orientation {n}.jpg": turned(n) for n in range(2, 9)},
    **{f"orientation.{suffix}": turned(6) for suffix in ("png", "webp", "HEIC", "tif", "avif")},
    **{f"plain.{suffix}": flag().save for suffix in ("webp", "heic", "gif", "bmp", "tiff")},
    **{f"clear.{suffix}": clear_flag().save for suffix in ("webp", "heic")},
    "plain.svg": svg(),
    "inkscape.SVG": svg('width="200mm" height="160mm"', '<rect width="200" height="160" fill="white"/>'),
    "notepad.svg": svg(encoding="utf-16"),
    "latin.svg": svg(encoding="latin-1", head='\n<?xml version="1.0" encoding="ISO-8859-1"?>'),
}
IN_GREY = {
    "grey.jpg": flag().convert("L").save,
    "grey clear.png": clear_flag().convert("LA").save,
    "grey 16 bit.png": sixteen_bit(np.array(flag().convert("L"))),
    "grey 16 bit.tif": Image.fromarray(np.array(flag().convert("L")).astype(np.uint16) * 257).save,
}


def only_picture(folder):
    (picture,) = read_pictures(folder)
    return picture


@pytest.mark.parametrize("name", [*IN_COLOUR, *IN_GREY])
def test_every_format_gives_the_same_upright_cut_out(tmp_path, name):
    (IN_COLOUR | IN_GREY)[name](tmp_path / name)
    image = only_picture(tmp_path).image
    assert image.mode == "RGBA"
    assert image.width / image.height == pytest.approx(1.5, abs=0.06)
    expected = flag().convert("L" if name in IN_GREY else "RGB").convert("RGBA").crop((40, 40, 160, 120))
    found = image.resize((120, 80))
    for place in [(15, 15), (15, 60), (100, 15), (80, 50)]:
        assert found.getpixel(place) == pytest.approx(expected.getpixel(place), abs=12)


def test_a_keyed_picture_has_no_halo_and_no_specks(tmp_path):
    large = Image.new("RGB", (2400, 2400), WHITE)
    ImageDraw.Draw(large).ellipse((400, 400, 2000, 2000), NAVY)
    page = large.resize((600, 600), Image.Resampling.BOX)
    page.putpixel((20, 20), (90, 90, 90))
    page.save(tmp_path / "dot.png")
    image = only_picture(tmp_path).image
    assert image.size == pytest.approx((400, 400), abs=2)
    assert image.getpixel((10, 10))[3] == 0
    on_navy = Image.alpha_composite(Image.new("RGBA", image.size, NAVY), image)
    assert np.abs(np.array(on_navy)[..., :3] - np.array(NAVY)).max() < 12


def test_a_photo_with_no_plain_background_is_kept_whole(tmp_path):
    pixels = np.random.RandomState(0).randint(0, 256, (120, 160, 3), np.uint8)
    pixels[:50] = (120, 170, 240)  # Sky.
    Image.fromarray(pixels).save(tmp_path / "view.png")
    assert np.array_equal(only_picture(tmp_path).image, np.dstack([pixels, np.full((120, 160), 255)]))


def test_white_artwork_gets_an_outline(tmp_path):
    image = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(image).ellipse((20, 20, 180, 180), WHITE)
    image.save(tmp_path / "moon.png")
    moon = only_picture(tmp_path).image
    assert moon.getpixel((moon.width // 2, moon.height // 2)) == (*WHITE, 255)
    assert max(moon.getpixel((2, moon.height // 2))[:3]) < 60


def test_text_in_a_missing_font_still_shows(tmp_path):
    text = '<text x="5" y="35" font-size="30" font-family="No Such Font">Gaze</text>'
    (tmp_path / "word.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 50">{text}</svg>'
    )
    image = only_picture(tmp_path).image
    assert image.width > 2 * image.height


def test_names_ids_and_difficulties_come_from_the_files(tmp_path):
    names = ["Hard/Crème brûlée.PNG", "easy/1.png", "Hard/1.png", "ice_cream.png", "猫.png", "犬.png"]
    for name in [*names, "cafe.png", unicodedata.normalize("NFD", "café.png"), "Große Straße.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        flag().save(tmp_path / name)
    assert [(p.id, p.name, p.difficulty) for p in read_pictures(tmp_path)] == [
        ("Hard-1", "1", Difficulty.HARD),
        ("cafe", "Cafe", None),
        (f"cafe-{zlib.crc32('café'.encode()):08x}", "Café", None),
        ("creme-brulee", "Crème brûlée", Difficulty.HARD),
        ("easy-1", "1", Difficulty.EASY),
        ("grosse-strasse", "Große Straße", None),
        ("ice_cream", "Ice cream", None),
        *sorted((f"target-{zlib.crc32(name.encode()):08x}", name, None) for name in "猫犬"),
    ]


def test_a_file_name_in_another_encoding_is_usable(tmp_path):
    flag().save(tmp_path / os.fsdecode(b"f\xeate.png"))
    picture = only_picture(tmp_path)
    assert (picture.id, picture.name) == ("fte", "Fte")


def test_stray_files_are_skipped(tmp_path):
    flag().save(tmp_path / "flag.png")
    for stray in [".DS_Store", "._flag.png", "Thumbs.db", "notes.txt", "__MACOSX/flag.png", "old.png/a.png"]:
        (tmp_path / stray).parent.mkdir(exist_ok=True)
        (tmp_path / stray).write_bytes(b"\0\5\x16\7")
    assert only_picture(tmp_path).id == "flag"


BAD = {
    "empty.png": (b"", "is empty"),
    "page.jpg": (b"<html>Not found</html>", "is damaged, or is not an image"),
    **{
        f"cut.{kind}": (encoded(kind)[:-1500], "is damaged")
        for kind in ("png", "jpeg", "webp", "heif", "tiff")
    },
    "cut.svg": (SVG[:120].encode(), "is not an SVG drawing"),
    "binary.svg": (encoded("PNG"), "is not an SVG drawing"),
    "nothing.svg": (b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>', "is blank"),
    "large.png": (png_claiming(10_000, 7_000), "10000 x 7000, and the limit is 65 megapixels"),
    "huge.png": (png_claiming(60_000, 60_000), "the limit is 65 megapixels"),
    "long.svg": (b" " * (11 << 20), "11 MB, and the limit is 10 MB"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name):
    content, cause = BAD[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GazeError, match=f"{name} .*{cause}"):
        read_pictures(tmp_path)


def test_too_few_too_many_twice_and_nowhere(tmp_path):
    for name in ("a.png", "b.png"):
        flag().save(tmp_path / name)
    (tmp_path / "c.psd").write_bytes(b"8BPS")
    with pytest.raises(GazeError, match=r"has 2 pictures, too few: it needs at least 18.*Skipped: c\.psd"):
        read_pictures(tmp_path, at_least=18)
    with pytest.raises(GazeError, match="too many: the limit is 1"):
        read_pictures(tmp_path, at_most=1)
    flag().save(tmp_path / "A.jpg")
    with pytest.raises(GazeError, match=r"A\.jpg and .*a\.png have the same name"):
        read_pictures(tmp_path)
    with pytest.raises(GazeError, match=r"Cannot read .*elsewhere"):
        read_pictures(tmp_path / "elsewhere")


def test_the_default_pictures_can_be_told_apart_small_and_in_grey():
    small = []
    for picture in read_pictures(DEFAULT_PICTURES):
        icon = Image.open(io.BytesIO(picture.icon_png()))
        grey = Image.alpha_composite(Image.new("RGBA", icon.size, "white"), icon).convert("L")
        small.append(np.ravel(grey.resize((60, 60))))
    assert len(small) == 18
    assert (np.corrcoef(small) - np.eye(18)).max() < 0.6
