"""The targets' pictures at the sizes that screens use, whole or in fragments, and the camera's frame."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from device import pinhole
from device.hardware import Frame
from device.screens.lcd.icons import panel_mask
from device.screens.lcd.sheet import CameraWindow
from formats import invitation
from formats.image import open_image
from formats.pack import Pack

PAPER = (255, 255, 255)
USUAL_HFOV_DEG = 60.0  # Of a webcam, which does not say.
_SHADE = 0.68
_MARGIN = 0.04
# The picture falls into upright strips. Each slides by this share of its side, and shrinks to this share.
_FRAGMENTS = ((-0.2, 0.62), (0.2, 0.7), (-0.06, 0.5), (0.16, 0.6), (-0.18, 0.66))


def corners(side_px: int) -> Image.Image:
    return panel_mask(side_px, side_px, min(8, side_px // 8))


@lru_cache(maxsize=24)
def tile(encoded: bytes | None, side_px: int) -> Image.Image:
    """On white paper, whatever its own shape and transparency."""
    paper = Image.new("RGB", (side_px, side_px), PAPER)
    if encoded is not None:
        inner = round(side_px * (1 - 2 * _MARGIN))
        whole = open_image(encoded, inner)
        size = [max(1, round(side * inner / max(whole.size))) for side in whole.size]
        picture = whole.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
        paper.paste(picture, ((side_px - picture.width) // 2, (side_px - picture.height) // 2), picture)
    return paper


def picture_of(pack: Pack | None, target: str | None, side_px: int, scatter: float) -> Image.Image:
    """Blank paper if the pack has no such target."""
    if target is None:
        return _invitation(side_px, scatter)
    whole = tile(pack.picture(target) if pack and target in pack.targets else None, side_px)
    return _scattered(whole, scatter) if scatter else whole


def _invitation(side_px: int, scatter: float) -> Image.Image:
    large = Image.new("RGB", (2 * side_px,) * 2, invitation.PAPER)
    scale = large.width / invitation.SIDE
    for shard in invitation.SHARDS:
        ImageDraw.Draw(large).polygon(
            [(x * scale, y * scale) for x, y in shard.outline(scatter)], shard.colour
        )
    return large.reduce(2)


def _scattered(whole: Image.Image, scatter: float) -> Image.Image:
    side = whole.width
    paper = Image.new("RGB", whole.size, PAPER)
    for number, (slide, shrink) in enumerate(_FRAGMENTS):
        left, right = side * number // len(_FRAGMENTS), side * (number + 1) // len(_FRAGMENTS)
        scale = 1 - (1 - shrink) * scatter
        strip = whole.crop((left, 0, right, side)).resize(
            (round((right - left) * scale), round(side * scale))
        )
        top = round((side - strip.height) / 2 + slide * scatter * side)
        paper.paste(strip, ((left + right - strip.width) // 2, top))
    return paper


def live_picture(frame: Frame, live: CameraWindow) -> Image.Image:
    import cv2  # Not at the top: the splash is drawn seconds before OpenCV has loaded.

    rows, columns = frame.pixels.shape[:2]
    _, _, width, height = live.box
    scale = min(columns / width, rows / height)
    if live.focal_px is not None:  # So that a picture is the same size through every camera.
        scale = min(scale, pinhole.focal_px(columns, frame.hfov_deg or USUAL_HFOV_DEG) / live.focal_px)
    left, top = int(columns - width * scale) // 2, int(rows - height * scale) // 2
    pixels = cv2.resize(frame.pixels[top : rows - top, left : columns - left], (width, height))
    if (side := live.clear_px) is not None:
        square = np.s_[(height - side) // 2 : (height + side) // 2, (width - side) // 2 : (width + side) // 2]
        clear, pixels = pixels[square], cv2.convertScaleAbs(pixels, alpha=_SHADE)
        pixels[square] = clear
    return Image.frombytes("RGB", (width, height), pixels.data, "raw", "BGR")
