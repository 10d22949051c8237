"""A picture ready to be projected.

Picture coordinates run right and down from its centre, in units of its longer side.
"""

import math

import cv2
import numpy as np
from PIL.Image import Image

from studio.scene.arrays import Floats, Pixels

_CLEAR_PX = 2  # A transparent border, which stops a warp from smearing the outermost pixels.
_HALO_PX = 96


class Artwork:
    """Premultiplied BGRA pixels, centred on the origin and `extent` wide and high."""

    def __init__(self, pixels: Pixels, extent: tuple[float, float]) -> None:
        self.extent = extent
        self._pixels = pixels
        self._reduced: dict[int, tuple[Pixels, Floats]] = {}

    @classmethod
    def of(cls, image: Image) -> "Artwork":
        pixels = cv2.cvtColor(np.asarray(image.convert("RGBA").convert("RGBa")), cv2.COLOR_RGBA2BGRA)
        return cls(pixels, (image.width / max(image.size), image.height / max(image.size)))

    def at(self, px_per_unit: float) -> tuple[Pixels, Floats]:
        """Pixels at about this resolution, or the finest there are, and the matrix into them."""
        height, width = self._pixels.shape[:2]
        half_octaves = max(0, int(2 * math.log2(width / self.extent[0] / px_per_unit)))
        if half_octaves not in self._reduced:
            width, height = (max(1, round(side / 2 ** (half_octaves / 2))) for side in (width, height))
            pixels = cv2.resize(self._pixels, (width, height), interpolation=cv2.INTER_AREA)
            matrix = [
                [width / self.extent[0], 0, (width - 1) / 2 + _CLEAR_PX],
                [0, height / self.extent[1], (height - 1) / 2 + _CLEAR_PX],
                [0, 0, 1],
            ]
            border = ((_CLEAR_PX, _CLEAR_PX), (_CLEAR_PX, _CLEAR_PX), (0, 0))
            self._reduced[half_octaves] = np.pad(pixels, border), np.array(matrix)
        return self._reduced[half_octaves]

    def opacity(self, cells: int, side: float) -> Floats:
        """From 0 to 1 in each cell of a grid over the centred square `side` wide."""
        fine = 4 * cells
        pixels, to_pixels = self.at(fine / side)
        step = side / fine
        to_picture = np.array([[step, 0, (step - side) / 2], [0, step, (step - side) / 2], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        alpha = cv2.warpPerspective(pixels[..., 3], to_pixels @ to_picture, (fine, fine), flags=flags)
        opacity: Floats = alpha.reshape(cells, 4, cells, 4).mean(axis=(1, 3)) / 255
        return opacity

    def halo(self, margin: float) -> "Artwork":
        """A solid blot over the picture and everything within `margin` of it."""
        side = 1 + 2 * margin + 4 / _HALO_PX
        blank = (self.opacity(_HALO_PX, side) == 0).astype(np.uint8)
        near = cv2.distanceTransform(blank, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) <= margin * _HALO_PX / side
        return Artwork(np.dstack([near.astype(np.uint8) * 255] * 4), (side, side))
