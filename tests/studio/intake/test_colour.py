"""HDR and wide-gamut files give the colours that a person saw."""

import numpy as np
import pillow_heif
import pytest
from coloraide import Color
from PIL import Image, PngImagePlugin

from studio.intake.decoding import decode_image

SEEN = [(240, 120, 20), (150, 200, 245), (40, 140, 70), (128, 128, 128), (255, 255, 255)]


def save(path, signals, primaries, transfer):
    image = Image.fromarray(np.round(255 * np.array([signals])).astype(np.uint8).repeat(64, 0).repeat(64, 1))
    if path.suffix == ".png":
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"cICP", bytes([primaries, transfer, 0, 1]))
        image.save(path, pnginfo=chunks)
    else:
        pillow_heif.from_pillow(image).save(
            path, quality=100, color_primaries=primaries, transfer_characteristics=transfer
        )
    return np.asarray(decode_image(path, 640).image, int)[32, 32::64]


@pytest.mark.parametrize("name", ["a.png", "a.heic"])
@pytest.mark.parametrize(
    ("space", "primaries", "transfer"),
    [("rec2100-pq", 9, 16), ("rec2100-hlg", 9, 18), ("display-p3", 12, 13)],
)
def test_a_files_coded_colours_come_out_as_they_were_seen(tmp_path, name, space, primaries, transfer):
    signals = [Color("srgb", np.divide(colour, 255).tolist()).convert(space).coords() for colour in SEEN]
    assert np.abs(save(tmp_path / name, signals, primaries, transfer) - SEEN).max() <= 10


def test_highlights_brighter_than_white_stay_apart(tmp_path):
    greys = save(tmp_path / "a.png", [[signal] * 3 for signal in (0.4, 0.58, 0.65, 0.75)], 9, 16)[:, 0]
    assert (np.diff(greys) > 4).all()
    assert (greys[0], greys[-1]) == pytest.approx((111, 255), abs=3)
