import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from device.hardware import reference_frame
from device.infer import Matcher
from device.runtime.judge import _verdict_ms
from formats.image import open_image, thumbnail
from formats.pack import DEFAULT_PACK, encode_pack, parse_pack, read_pack


def tagged_as_turned(encoded, kind):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.open(io.BytesIO(encoded)).convert("RGB").save(file, kind, exif=exif, quality=95)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_an_exif_rotation_in_a_pack_turns_nothing(kind):
    plain = read_pack(DEFAULT_PACK, scene=False)
    target = next(iter(plain.targets.values()))
    members = {
        name: tagged_as_turned(plain.members[name], kind) for name in (target.picture, target.reference)
    }
    pack = parse_pack(encode_pack("Tagged", [target], members))

    upright, read = (reference_frame(one, target.id).pixels.astype(int) for one in (plain, pack))
    assert np.abs(upright - read).mean() < 3
    assert (
        _verdict_ms(pack, Matcher(pack)) > 0
    )  # The self-test, which raises E42 if its own photo is refused.
    assert not Image.open(io.BytesIO(thumbnail(pack.picture(target.id), 192))).getexif()


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    Image.fromarray(np.full((4, 4), 128 * 257, np.uint16)).save(file := io.BytesIO(), "PNG")
    assert open_image(file.getvalue()).getpixel((0, 0)) == (128, 128, 128, 255)
