"""Cutting a picture's subject out of its background, or seeing that it is a photograph to keep whole."""

import enum
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from studio.intake.paper import Lifted, lift
from studio.scene.arrays import Pixels

_SAME_COLOUR = 28  # Per channel. Takes in JPEG ringing and the grain of scanned paper.
_PLAIN_SHARE = 0.6  # Of the border. A photo's clear sky fills up to half of it, and should stay.
_SPECK_SHARE = 2e-5  # Of the image's area.
_SHADED_SHARE = 0.5  # Clip art scores up to 0.35, even as a poor JPEG, and photographed things from 0.6.
_FLAT_SHARE = 0.3  # The same for the brightest channel alone, in which felt-tip scores up to 0.25.
_NIGHT, _WHITE = 60, 235
_PALE = 200  # A grey level that the tints of a board come near.
_OUTLINE_SHARE = 0.022  # Of the longer side.
_OUTLINE = (29, 27, 46)


class Background(enum.StrEnum):
    AUTOMATIC = "automatic"
    WHOLE = "whole"
    CUT_OUT = "cut out"


class Found(enum.Enum):
    SUBJECT = enum.auto()
    DRAWING = enum.auto()  # Lifted off its paper.
    WHOLE = enum.auto()
    UNSURE = enum.auto()  # Whole, though it has what may be a background.


class Cut(NamedTuple):
    """Both images are RGBA, in the frame of the one that was cut."""

    kept: Pixels
    everything: Pixels  # What can be brought back.
    found: Found
    lifted: Lifted | None = None


def cut_out(image: Image.Image, background: Background, *, is_vector: bool = False) -> Cut:
    pixels = np.array(image.convert("RGBA"))
    if background is Background.WHOLE:
        whole = np.array(
            Image.alpha_composite(Image.new("RGBA", image.size, "white"), Image.fromarray(pixels))
        )
        return Cut(whole if np.ptp(whole, axis=(0, 1)).any() else np.zeros_like(whole), whole, Found.WHOLE)
    if (pixels[..., 3] < 128).mean() >= 0.005:
        return Cut(pixels, pixels, Found.SUBJECT)
    return _without_background(pixels, background is Background.CUT_OUT, is_vector)


def _without_background(pixels: Pixels, asked: bool, is_vector: bool) -> Cut:
    if (unchequered := _without_chequers(pixels)) is not None:
        return Cut(unchequered, pixels, Found.SUBJECT)
    keyed = _keyed(pixels)
    is_art = keyed is not None and (is_vector or not _is_photograph(pixels, keyed))
    if keyed is not None and is_art and (is_vector or _is_noiseless(pixels, keyed)):
        return Cut(keyed, pixels, Found.SUBJECT)
    lifted = None if is_vector else lift(np.ascontiguousarray(pixels[..., :3]))
    level = np.median(_border(pixels[..., :3]))
    # A phone takes colour, and a scanner leaves paper light.
    is_black_and_white = level < 170 and (pixels[..., 0] == pixels[..., 2]).all()
    if lifted and (asked or (_is_drawing(lifted) and not is_black_and_white)):
        return Cut(lifted.pixels, np.dstack([lifted.evenly_lit, pixels[..., 3]]), Found.DRAWING, lifted)
    # Artwork with noise in it must be on white, or well inside its background.
    is_framed = keyed is not None and not lifted and not _border(keyed[..., 3]).any()
    if keyed is not None and (asked or (is_art and (level > _WHITE or is_framed))):
        return Cut(keyed, pixels, Found.SUBJECT)
    if asked:
        return Cut(_foreground(pixels), pixels, Found.SUBJECT)
    # A night sky is a part of its picture, beyond doubt.
    is_unsure = level > _NIGHT and keyed is not None and (keyed[..., 3] == 0).mean() > 0.3
    return Cut(pixels, pixels, Found.UNSURE if lifted or is_unsure else Found.WHOLE)


def _is_drawing(lifted: Lifted) -> bool:
    """A thing's shading dims all its colours, while uneven colouring leaves the brightest as it is."""
    brightest = np.maximum.reduce(cv2.split(lifted.evenly_lit))
    subject = np.dstack([brightest] * 3 + [255 * lifted.ink.astype(np.uint8)])
    is_flat = _shaded_share(subject, grain=6) < _FLAT_SHARE
    return lifted.is_on_paper and (is_flat or (lifted.has_strokes and lifted.is_mostly_bare))


def _is_noiseless(pixels: Pixels, keyed: Pixels) -> bool:
    """As a computer fills a background, but for the ringing beside the subject."""
    far = cv2.dilate(keyed[..., 3], np.ones((17, 17), np.uint8)) == 0
    ground, span = (far, [0.1, 99.9]) if far.mean() > 0.02 else (keyed[..., 3] == 0, [25, 75])
    return bool(np.ptp(np.percentile(pixels[ground][::3, :3], span, axis=0), axis=0).max() <= 6)


def _is_photograph(pixels: Pixels, keyed: Pixels) -> bool:
    """Its subject is shaded, or fades into the background: artwork has flat colours and crisp edges."""
    if keyed[..., 3].max() == 0:
        return False
    far = cv2.dilate(keyed[..., 3], np.ones((7, 7), np.uint8)) == 0
    colours = cv2.blur(pixels[..., :3], (3, 3))
    background = np.full_like(colours, np.median(_border(colours), axis=0))
    parts = cv2.connectedComponentsWithStats(keyed[..., 3])[2][1:]
    if len(parts) > 30 and parts[:, 2:4].max() < 0.15 * max(far.shape) and background.max() < _NIGHT:
        return True  # Stars, or the lights of a town.
    haze = far & (np.maximum.reduce(cv2.split(cv2.absdiff(colours, background))) > 9)
    return bool(haze.sum() > 0.05 * (~far).sum() or _shaded_share(keyed) > _SHADED_SHARE)


def _shaded_share(subject: Pixels, grain: int = 3) -> float:
    """How much of it lies in wide areas whose colour neither stays the same nor changes at a stroke."""
    x, y, width, height = cv2.boundingRect(subject[..., 3])
    scale = 160 / max(width, height, 160)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(subject[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)
    colours, near = cv2.medianBlur(np.ascontiguousarray(small[..., :3]), 5), np.ones((3, 3), np.uint8)
    change = cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, near).max(axis=2)
    smooth = (cv2.erode(small[..., 3], near) > 250) & (cv2.dilate(change, near) < 50)
    return float((smooth & (change > grain)).sum() / max(smooth.sum(), 0.05 * smooth.size))


def _foreground(pixels: Pixels) -> Pixels:
    """What differs from the photo's rim, by GrabCut. It is rough, so it is never done unasked."""
    small = cv2.resize(pixels[..., :3], (200, 200), interpolation=cv2.INTER_AREA)
    labels = np.zeros((200, 200), np.uint8)
    cv2.setRNGSeed(0)
    cv2.grabCut(
        small, labels, (8, 8, 184, 184), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_RECT
    )
    soft = cv2.resize(cv2.GaussianBlur((labels & 1).astype(np.float32), (0, 0), 1.2), pixels.shape[1::-1])
    return np.dstack([pixels[..., :3], np.clip(255 * (8 * soft - 3.5), 0, 255).astype(np.uint8)])


def _without_chequers(pixels: Pixels) -> Pixels | None:
    """The grid by which editors show what is clear gets painted into screenshots and stock pictures."""
    border = _border(pixels[..., :3])
    dark, light = np.percentile(border[:, 1], [15, 85])
    if not 8 <= light - dark <= 110 or np.median(np.ptp(border, axis=1)) > 6:
        return None
    is_light = pixels[..., 1] > (dark + light) / 2
    if not all(any(map(_alternates, each[[1, -2]])) for each in (is_light, is_light.T)):
        return None
    # With the grid made one colour, the background is a plain one.
    is_grid = cv2.inRange(pixels[..., :3], np.full(3, dark - 12), np.full(3, light + 12)) > 0
    is_grid &= np.ptp(pixels[..., :3], axis=2) <= 14
    count, patches = cv2.connectedComponents(is_grid.astype(np.uint8), connectivity=4)
    areas = np.bincount(patches.ravel(), minlength=count)
    tones = (np.abs(pixels[..., 1] - tone) <= (light - dark) / 4 for tone in (dark, light))
    has_both = np.logical_and(*(np.bincount(patches[tone], minlength=count) > 0.25 * areas for tone in tones))
    grid = is_grid & (has_both & (areas > 3e-4 * is_grid.size))[patches]  # Also through a mug's handle.
    plain = pixels.copy()
    plain[grid, :3] = (dark + light) / 2
    return _keyed(plain, grid)


def _alternates(is_light: NDArray[np.bool_]) -> bool:
    runs = np.diff(np.flatnonzero(np.diff(is_light)))
    if len(runs) < 6 or (usual := np.median(runs)) < 3:
        return False
    return bool(runs[np.abs(runs - usual) <= 1].sum() > 0.6 * len(is_light))


def _keyed(original: Pixels, known: NDArray[np.bool_] | None = None) -> Pixels | None:
    """Clear a plain colour where it reaches the border, so that a white eye on white paper stays white."""
    pixels = original.copy()
    colours = pixels[..., :3]
    background = np.median(_border(colours), axis=0).astype(np.uint8)
    difference = cv2.absdiff(colours, np.full_like(colours, background))
    distance = np.maximum.reduce(cv2.split(difference))
    plain = distance <= _SAME_COLOUR if known is None else known
    corners = plain[:: max(1, plain.shape[0] - 1), :: max(1, plain.shape[1] - 1)]
    share = _border(plain).mean()
    if share < _PLAIN_SHARE and not (corners.all() and share > _PLAIN_SHARE / 2):
        return None
    _, patches = cv2.connectedComponents(plain.astype(np.uint8), connectivity=4)
    outside = plain & np.isin(patches, np.unique(_border(patches))) if known is None else known.copy()
    _, parts, stats, _ = cv2.connectedComponentsWithStats((~outside).astype(np.uint8))
    outside |= (stats[:, cv2.CC_STAT_AREA] < _SPECK_SHARE * plain.size)[parts]

    # A pixel of the rim is a mixture of ink and background. Unmixed, it leaves no halo on another ground.
    near = np.ones((5, 5), np.uint8)
    rim = cv2.dilate(outside.astype(np.uint8), near[:3, :3]).astype(bool) & ~outside
    cover = (distance[rim] / np.maximum(cv2.dilate(distance, near)[rim], 1)).clip(0.05, 1)[:, None]
    colours[rim] = (background + (colours[rim].astype(float) - background) / cover).clip(0, 255)
    pixels[rim, 3] = pixels[rim, 3] * cover[:, 0]
    pixels[outside, 3] = 0
    return pixels


def _border(pixels: NDArray[np.generic]) -> NDArray[np.float64]:
    return np.asarray(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), np.float64)


def outlined_if_pale(subject: Image.Image) -> Image.Image:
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
