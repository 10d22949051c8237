"""Any image file to pixels. A drawing may hold rasters, so this stands above both."""

from pathlib import Path

from studio.intake.images import Decoded, decode_raster, is_svg
from studio.intake.svg import draw_svg


def decode_image(path: Path, long_side_px: int) -> Decoded:
    """A raster image is shrunk to `long_side_px` but never enlarged; a drawing is rendered at that size."""
    if is_svg(path):
        image, faults = draw_svg(path, long_side_px)
        return Decoded(image, {}, faults)
    return decode_raster(path, str(path), long_side_px)
