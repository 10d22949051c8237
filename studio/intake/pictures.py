"""The pictures that a board is painted with, and that players choose from."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from formats.errors import GazeError
from formats.game import Difficulty
from studio.intake.cutout import cut_out
from studio.intake.folders import ImageFile
from studio.intake.images import decode_image, encode_image

ICON_PX = 240  # A unit's whole screen.
_PICTURE_PX = 1024  # 300 dpi for a picture 87 mm across.
_CLOSER_LOOK_PX = 2560


@dataclass(frozen=True, eq=False)
class Picture:
    """`image` is RGBA, trimmed to the subject. `difficulty` is that of its subfolder, if any."""

    id: str
    name: str
    difficulty: Difficulty | None
    image: Image.Image
    path: Path

    def icon_png(self) -> bytes:
        """As a pack carries it: centred on a clear square."""
        icon = ImageOps.pad(self.image, (ICON_PX, ICON_PX), Image.Resampling.LANCZOS, color=(0, 0, 0, 0))
        return encode_image(icon, "PNG")


def read_picture(file: ImageFile) -> Picture:
    subject = cut_out(decode_image(file.path, _PICTURE_PX).image)
    if subject is None or max(subject.size) < 0.7 * _PICTURE_PX:  # A small drawing on a large page, perhaps.
        subject = cut_out(decode_image(file.path, _CLOSER_LOOK_PX).image)
    if subject is None:
        raise GazeError(f"{file.path} is blank: nothing stands out from its background.")
    subject.thumbnail((_PICTURE_PX, _PICTURE_PX), Image.Resampling.LANCZOS)
    return Picture(file.id, file.name, file.difficulty, subject, file.path)
