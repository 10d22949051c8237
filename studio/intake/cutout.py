"""Cutting a picture's subject out of its background."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

_SAME_COLOUR = 28  # Per channel. Takes in JPEG ringing and the grain of scanned paper.
_PLAIN_SHARE = 0.6  # Of the border. A photo's clear sky fills up to half of it, and should stay.
_SPECK_SHARE = 2e-5  # Of the image's area.
_PALE = 200  # A grey level that the tints of a board come near.
_OUTLINE_SHARE = 0.022  # Of the longer side.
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
    """A mostly pale edge would be lost on pale card, so it gets a dark outline as our own pictures have."""
    width_px = max(1, round(_OUTLINE_SHARE * max(subject.size)))
    padded = ImageOps.expand(subject, width_px + 1, (0, 0, 0, 0))
    grey, alpha = cv2.split(np.asarray(padded.convert("LA")))
    solid = (alpha > np.max(alpha) // 2).astype(np.uint8)
    edge = (solid > 0) & (cv2.distanceTransform(solid, cv2.DIST_L2, 5) <= width_px / 2 + 1)
    if (grey[edge] > _PALE).mean() < 0.5:
        return subject
    outside_px = cv2.distanceTransform(1 - solid, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    backing = Image.new("RGBA", padded.size, _OUTLINE)
    backing.putalpha(Image.fromarray((np.clip(width_px + 1 - outside_px, 0, 1) * 255).astype(np.uint8)))
    return Image.alpha_composite(backing, padded)
