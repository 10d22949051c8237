import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import IFDRational

from studio.intake import read_photo

pillow_heif.register_heif_opener()


def take(path, size, orientation=1, **tags):
    exif = Image.Exif()
    exif[Tag.Orientation] = orientation
    exif.get_ifd(IFD.Exif).update({Tag[name]: value for name, value in tags.items()})
    Image.new("RGB", size, (250, 120, 10)).save(path, exif=exif.tobytes())
    return path


@pytest.mark.parametrize(
    ("name", "size", "orientation", "shape", "hfov_deg"),
    [
        ("48 megapixels.jpg", (8064, 6048), 1, (480, 640), 67.3),
        ("portrait.jpg", (1600, 1200), 6, (640, 480), 53.1),
        ("portrait.heic", (800, 600), 6, (640, 480), 53.1),
        ("16 by 9.jpg", (1920, 1080), 1, (360, 640), 67.3),
        ("3 by 2.jpg", (1500, 1000), 1, (427, 640), 69.4),
        ("square.jpg", (900, 900), 1, (640, 640), 53.1),
        ("small.webp", (320, 240), 1, (240, 320), 67.3),
    ],
)
def test_a_phone_photo_is_upright_with_its_field_of_view(tmp_path, name, size, orientation, shape, hfov_deg):
    photo = read_photo(take(tmp_path / name, size, orientation, FocalLengthIn35mmFilm=26))
    assert photo.pixels.shape == (*shape, 3)
    assert photo.pixels[9, 9].tolist() == pytest.approx([10, 120, 250], abs=5)
    assert photo.hfov_deg == pytest.approx(hfov_deg, abs=0.1)


def test_a_camera_that_gives_its_sensor_instead(tmp_path):
    sensor = {"FocalPlaneXResolution": 6000 / 22.3 * 25.4, "ExifImageWidth": 6000, "ExifImageHeight": 4000}
    photo = read_photo(take(tmp_path / "shrunk.jpg", (900, 600), FocalLength=18.0, **sensor))
    assert photo.hfov_deg == pytest.approx(63.6, abs=0.1)


@pytest.mark.parametrize(
    "tags",
    [
        {},
        {"FocalLength": 4.2},
        {"FocalLengthIn35mmFilm": 0},
        {"FocalLengthIn35mmFilm": 2},
        {"FocalLength": IFDRational(1, 0), "FocalPlaneXResolution": 9000.0, "ExifImageWidth": 640},
    ],
)
def test_a_missing_or_absurd_field_of_view_is_unknown(tmp_path, tags):
    assert read_photo(take(tmp_path / "photo.jpg", (640, 480), **tags)).hfov_deg is None


def test_a_stated_field_of_view_wins(tmp_path):
    assert (
        read_photo(take(tmp_path / "photo.jpg", (64, 48), FocalLengthIn35mmFilm=26), hfov_deg=50).hfov_deg
        == 50
    )
