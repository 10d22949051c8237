"""Whatever colours a file's numbers stand for, as sRGB."""

import io
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

# By the code points of ITU-T H.273.
_PRIMARIES = {1: "srgb-linear", 9: "rec2020-linear", 12: "display-p3-linear"}
_PQ, _HLG = 16, 18
_WHITE_NITS, _WHITE_HLG = 203, 0.75  # Where HDR puts a sheet of white paper.
_KNEE = 0.7  # Above this share of white, there is room to be made for highlights.


class Coding(NamedTuple):
    """What a HEIC or AVIF file's `nclx` box says, or a PNG's `cICP` chunk."""

    primaries: int
    transfer: int


def as_srgb(image: Image.Image, profile: bytes | None, coding: Coding | None) -> Image.Image:
    """RGB or RGBA, with no metadata."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if coding and (coding.transfer in (_PQ, _HLG) or (not profile and coding.primaries in (9, 12))):
        image = _decoded(image.convert(mode), coding)
    elif profile and image.mode != "L":
        try:
            source, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(image, source, srgb, outputMode=mode)
        except (OSError, ImageCms.PyCMSError):
            converted = None  # A broken or mismatched profile costs a little colour, not the picture.
        image = converted or image
    plain = image.convert(mode)
    plain.info.clear()
    return plain


def _decoded(image: Image.Image, coding: Coding) -> Image.Image:
    from coloraide import Color

    pixels, space = np.array(image), _PRIMARIES.get(coding.primaries, "srgb-linear")
    to_srgb = np.array(
        [Color(space, primary).convert("srgb-linear").coords() for primary in np.eye(3).tolist()]
    )
    light = _light(np.arange(256) / 255, coding.transfer).astype(np.float32)[pixels[..., :3]]
    light = (light @ to_srgb.astype(np.float32)).clip(0, None)
    brightest = light.max(axis=2, keepdims=True)
    if (peak := np.percentile(brightest, 99)) > 1.05:
        # Reinhard's curve, from the knee up, which takes the peak to white.
        over, top = (brightest - _KNEE).clip(0, None) / (1 - _KNEE), (peak - _KNEE) / (1 - _KNEE)
        light *= (_KNEE + (1 - _KNEE) * over * (1 + over / top**2) / (1 + over)) / brightest.clip(_KNEE, None)
    light = light.clip(0, 1)
    pixels[..., :3] = (
        255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055) + 0.5
    )
    return Image.fromarray(pixels)


def _light(signal: NDArray[np.float64], transfer: int) -> NDArray[np.float64]:
    """As a share of white, by ITU-R BT.2100 or by sRGB's own curve."""
    if transfer == _PQ:
        power = signal ** (1 / 78.84375)
        light = ((power - 0.8359375).clip(0, None) / (18.8515625 - 18.6875 * power)) ** (16384 / 2610)
        return np.asarray(light * 10_000 / _WHITE_NITS)
    if transfer == _HLG:
        scene = np.where(
            signal < 0.5, signal**2 / 3, (np.exp((signal - 0.559911) / 0.178833) + 0.284669) / 12
        )
        return np.asarray(scene / np.interp(_WHITE_HLG, signal, scene))
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
