"""A face's paint at print resolution, and where on it a mark would spoil nothing."""

from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np

from studio.printing.flat import Move, Points
from studio.printing.paper import PX_PER_MM
from studio.printing.sheet import Photo, Sheet
from studio.scene import Face
from studio.scene.arrays import Pixels

Paint: TypeAlias = Callable[[Face, float], Pixels]  # A face's BGR texture at so many pixels a millimetre.

# Without chroma subsampling, this quality leaves no trace at 300 dpi that a printer could show.
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
_PALE_FROM = 150
_SAME_COLOUR = 3


def photo_of(pixels: Pixels) -> Photo:
    return Photo(cv2.imencode(".jpg", pixels, _JPEG)[1].tobytes())


class Paintwork:
    """Positions are the face's own flat coordinates."""

    def __init__(self, face: Face, paint: Paint) -> None:
        self._pixels = paint(face, PX_PER_MM)
        self._px_mm = face.size_mm[0] / self._pixels.shape[1], face.size_mm[1] / self._pixels.shape[0]
        self._ground = _commonest_pale_colour(self._pixels)

    def is_bare(self, at: complex, within_mm: float) -> bool:
        """Whether there is only the face's ground colour this near to a point."""
        if self._ground is None:
            return False
        reach = complex(within_mm, within_mm)
        window, _, _ = self._window(at - reach, at + reach)
        return bool((np.abs(window.astype(int) - self._ground) <= _SAME_COLOUR).all())

    def printer(self, low: complex, high: complex) -> Callable[[Sheet, Move, Points], None]:
        """Prints the paint between two corners: on a sheet, moved, and clipped to an outline."""
        window, corner, size = self._window(low, high)
        photo = photo_of(window)

        def print_paint(sheet: Sheet, move: Move, outline: Points) -> None:
            with sheet.clipped(outline):
                sheet.image(photo, size, Move(move.turn, move.shift + move.turn * corner))

        return print_paint

    def _window(self, low: complex, high: complex) -> tuple[Pixels, complex, complex]:
        """The whole pixels that cover a rectangle, with their own corner and size."""
        across, down = self._px_mm
        left, top = max(0, int(low.real / across)), max(0, int(low.imag / down))
        window = self._pixels[top : int(high.imag / down) + 1, left : int(high.real / across) + 1]
        return (
            window,
            complex(left * across, top * down),
            complex(window.shape[1] * across, len(window) * down),
        )


def _commonest_pale_colour(pixels: Pixels) -> Pixels | None:
    samples = pixels[::24, ::24].reshape(-1, 3)
    colours, counts = np.unique(samples[samples.min(axis=1) >= _PALE_FROM], axis=0, return_counts=True)
    return np.asarray(colours[counts.argmax()]) if len(colours) else None
