"""Cutting a picture's subject out of its background."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_SAME_COLOUR = 28  # Per channel. Takes in JPEG ringing and the grain of scanned paper.
_PLAIN_SHARE = 0.6  # Of the border. A photo's clear sky fills up to half of it, and should stay.
_SPECK_SHARE = 2e-5  # Of the image's area.
_PALE = 215
_OUTLINE = (29, 27, 46)


def cut_out(image: Image.Image) -> Image.Image | None:
    """The subject as RGBA, trimmed to its own bounds; None if the image is blank."""
    pixels = np.array(image.convert("RGBA"))
    if (pixels[..., 3] < 128).mean() < 0.005:
        _key_out_background(pixels)
    x, y, width, height = cv2.boundingRect((pixels[..., 3] > 24).astype(np.uint8))
    if min(width, height) < 4:
        return None
    return _outlined_if_pale(Image.fromarray(pixels[y : y + height, x : x + width]))


def _key_out_background(pixels: NDArray[np.uint8]) -> None:
    """Clear a plain colour where it reaches the border, so that a white eye on white paper stays white."""
    colours = pixels[..., :3]
    background = np.median(_border(colours), axis=0).astype(np.uint8)
    difference = cv2.absdiff(colours, np.full_like(colours, background))
    distance = np.maximum.reduce(cv2.split(difference))
    plain = distance <= _SAME_COLOUR
    corners = plain[:: max(1, plain.shape[0] - 1), :: max(1, plain.shape[1] - 1)]
    share = _border(plain).mean()
    if share < _PLAIN_SHARE and not (corners.all() and share > _PLAIN_SHARE / 2):
        return
    _, patches = cv2.connectedComponents(plain.astype(np.uint8), connectivity=4)
    outside = plain & np.isin(patches, np.unique(_border(patches)))
    _, parts, stats, _ = cv2.connectedComponentsWithStats((~outside).astype(np.uint8))
    outside |= (stats[:, cv2.CC_STAT_AREA] < _SPECK_SHARE * plain.size)[parts]

    # A pixel of the rim is a mixture of ink and background. Unmixed, it leaves no halo on another ground.
    near = np.ones((5, 5), np.uint8)
    rim = cv2.dilate(outside.astype(np.uint8), near[:3, :3]).astype(bool) & ~outside
    cover = (distance[rim] / np.maximum(cv2.dilate(distance, near)[rim], 1)).clip(0.05, 1)[:, None]
    colours[rim] = (background + (colours[rim].astype(float) - background) / cover).clip(0, 255)
    pixels[rim, 3] = pixels[rim, 3] * cover[:, 0]
    pixels[outside, 3] = 0


def _border(pixels: NDArray[np.generic]) -> NDArray[np.float64]:
    return np.asarray(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), np.float64)


def _outlined_if_pale(subject: Image.Image) -> Image.Image:
    """White artwork would vanish on white card, so it gets the dark outline that our own pictures have."""
    grey, alpha = np.asarray(subject.convert("L")), np.asarray(subject.getchannel("A"))
    if (grey[alpha > 24] < _PALE).mean() > 0.02:
        return subject
    width = max(1, max(subject.size) // 36)
    gap = cv2.distanceTransform((np.pad(alpha, width) <= 24).astype(np.uint8), cv2.DIST_L2, 5)
    outlined = Image.new("RGBA", (gap.shape[1], gap.shape[0]), _OUTLINE)
    outlined.putalpha(Image.fromarray(((width + 0.5 - gap).clip(0, 1) * 255).astype(np.uint8)))
    outlined.alpha_composite(subject, (width, width))
    return outlined
