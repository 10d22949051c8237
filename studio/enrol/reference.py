"""From anyone's photo to a reference that a unit can use: its own scale, and not much more than its view."""

import math
from dataclasses import dataclass

import cv2
from PIL import Image, ImageOps

from formats.errors import GazeError
from formats.pack import Intrinsics, Region
from studio.intake.folders import ImageFile
from studio.intake.images import encode_image
from studio.intake.photos import read_photo
from studio.intake.pictures import ICON_PX
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, focal_px
from studio.scene.arrays import Pixels

MIN_SIDE_PX = 160
_READ_PX = 1920  # Enough for a unit's scale even through a phone's ultra-wide lens.
_MAX_SIDE_PX = 960
_ICON_MARGIN = 1.2  # The subject is only roughly in the middle, and only roughly of the stated size.


@dataclass(frozen=True, eq=False)
class EnrolledPhoto:
    file: ImageFile
    pixels: Pixels
    camera: Intrinsics
    region: Region
    hfov_assumed: bool

    def middle(self, regions_wide: float) -> Pixels:
        """A square about the subject, cut short where the photo ends."""
        side = min(round(self.region.width * regions_wide), *self.pixels.shape[:2])
        return _centre_crop(self.pixels, side)

    def jpeg(self) -> bytes:
        return encode_image(Image.fromarray(self.pixels[..., ::-1]), "JPEG", quality=95, subsampling=0)

    def icon_png(self) -> bytes:
        """The subject, for a target that has no picture of its own."""
        subject = Image.fromarray(self.middle(_ICON_MARGIN)[..., ::-1])
        # Cameras expose white card as grey, which is murky on a small screen.
        subject = ImageOps.autocontrast(subject, cutoff=0.5, preserve_tone=True)
        return encode_image(subject.resize((ICON_PX, ICON_PX), Image.Resampling.LANCZOS), "PNG")


def read_reference(file: ImageFile, hfov_deg: float | None, span_deg: float) -> EnrolledPhoto:
    photo = read_photo(file.path, hfov_deg=hfov_deg, long_side_px=_READ_PX)
    height, width = photo.pixels.shape[:2]
    if min(width, height) < MIN_SIDE_PX:
        raise GazeError(f"{file.path} is too small: a photo needs at least {MIN_SIDE_PX} pixels each way.")
    long_side = max(width, height)
    focal = focal_px(width, photo.hfov_deg) if photo.hfov_deg else focal_px(long_side, UNIT_HFOV_DEG)

    unit_focal = focal_px(UNIT_SIZE_PX[0], UNIT_HFOV_DEG)
    scale = min(1.0, max(unit_focal / focal, UNIT_SIZE_PX[0] / long_side))
    size = round(width * scale), round(height * scale)
    pixels = _centre_crop(cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA), _MAX_SIDE_PX)
    focal *= size[0] / width

    height, width = pixels.shape[:2]
    side = round(min(2 * focal * math.tan(math.radians(span_deg) / 2), 0.9 * min(width, height)))
    camera = Intrinsics(round(focal, 2), round(focal, 2), (width - 1) / 2, (height - 1) / 2)
    region = Region((width - side) / 2, (height - side) / 2, side, side)
    return EnrolledPhoto(file, pixels, camera, region, hfov_assumed=photo.hfov_deg is None)


def _centre_crop(pixels: Pixels, side_px: int) -> Pixels:
    """At most `side_px` each way. The same is cut from both ends, so that the optical axis stays central."""
    height, width = pixels.shape[:2]
    top, left = (max(0, (extent - side_px + 1) // 2) for extent in (height, width))
    return pixels[top : height - top, left : width - left]
