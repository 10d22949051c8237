"""A face's paint at print resolution."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from studio.printing import flat
from studio.printing.flat import Move, Points
from studio.printing.paper import BLEED_MM, PX_PER_MM
from studio.printing.sheet import PdfImage, Sheet
from studio.scene import Face
from studio.scene.arrays import Pixels

# A face's texture, in BGR or in grey levels, at so many pixels a millimetre.
Paint: TypeAlias = Callable[[Face, float], Pixels]

# Without chroma subsampling, this quality leaves no trace at 300 dpi that a printer could show.
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


def photo_of(pixels: Pixels) -> PdfImage:
    return PdfImage(cv2.imencode(".jpg", pixels, _JPEG)[1].tobytes())


@dataclass(frozen=True)
class Patch:
    """Paint for a rectangle of a page."""

    photo: PdfImage
    corner: complex
    size: complex

    def print_within(self, sheet: Sheet, outline: Points) -> None:
        with sheet.clipped(outline):
            sheet.image(self.photo, self.corner, self.size)


class Paintwork:
    def __init__(self, face: Face, paint: Paint, fineness: float = 1.0) -> None:
        """With `fineness` times as many pixels a millimetre as a page has."""
        self._px_per_mm = PX_PER_MM * fineness
        self._pixels = paint(face, self._px_per_mm)
        self._to_texture = face.to_texture((self._pixels.shape[1], self._pixels.shape[0]))

    def patch(self, placement: Move, outline: Points) -> Patch:
        """The paint under an outline on a page, and its bleed, where `placement` puts the face.

        It is turned here and not in the PDF, because PDFium, which prints for Chrome and Edge, misplaces the
        far end of a turned image by up to half a millimetre.
        """
        bleed, px_per_mm = complex(BLEED_MM, BLEED_MM), self._px_per_mm
        corner, extent_px = flat.low_corner(outline) - bleed, (flat.extent(outline) + 2 * bleed) * px_per_mm
        size_px = math.ceil(extent_px.real), math.ceil(extent_px.imag)
        first, right, below = placement.back(corner + (flat.outline(0, 1, 1j) + 0.5 + 0.5j) / px_per_mm)
        to_flat = np.vstack([flat.xy_of(flat.outline(right - first, below - first, first)).T, (0, 0, 1)])
        pixels = cv2.warpAffine(
            self._pixels,
            (self._to_texture @ to_flat)[:2],
            size_px,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return Patch(photo_of(pixels), corner, complex(*size_px) / px_per_mm)
