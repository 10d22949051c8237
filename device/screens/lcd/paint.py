"""From a sheet's marks to pixels. Every mask comes ready from a cache, so a screen is a few dozen pastes."""

from collections.abc import Iterable
from functools import lru_cache

from PIL import Image

from device.hardware import SCREEN_PX, Frame
from device.screens.lcd.icons import Icon, icon_mask
from device.screens.lcd.palette import NIGHT, PANEL, SOFT
from device.screens.lcd.pictures import corners, live_picture, picture_of
from device.screens.lcd.sheet import WHOLE, Box, CameraWindow, Ink, LcdSheet, Mark, PictureMark
from formats.pack import Pack

_WAITING_ICON_PX = 40


def paint(sheet: LcdSheet, frame: Frame | None = None) -> Image.Image:
    """For a new frame under an unchanged screen, only the camera's window is painted again."""
    still, live, over_live = _still(sheet)
    image = still.copy()
    if live is not None and frame is not None:
        window = live_picture(frame, live)
        _paste(window, live.box, over_live, sheet.pack)
        image.paste(window, live.box[:2])
    return image


@lru_cache(maxsize=4)
def _still(sheet: LcdSheet) -> tuple[Image.Image, CameraWindow | None, list[Mark]]:
    """The screen without a frame, the window for one, and the marks that lie over that window."""
    image = Image.new("RGB", (SCREEN_PX, SCREEN_PX), NIGHT)
    _paste(image, WHOLE, sheet.marks, sheet.pack)
    for number, live in enumerate(sheet.marks):
        if isinstance(live, CameraWindow):
            return image, live, [mark for mark in sheet.marks[number + 1 :] if mark.box.overlaps(live.box)]
    return image, None, []


def _paste(image: Image.Image, place: Box, marks: Iterable[Mark], pack: Pack | None) -> None:
    """`place` is where on the screen the image lies."""
    for mark in marks:
        x, y, width, height = mark.box
        x, y = x - place.x, y - place.y
        edges = x, y, x + width, y + height
        if isinstance(mark, Ink):
            image.paste(mark.colour, edges, mark.mask)
        elif isinstance(mark, PictureMark):
            image.paste(picture_of(pack, mark.target, width, mark.scatter), edges, corners(width))
        else:  # What shows while the camera is starting.
            image.paste(PANEL, edges)
            corner = x + (width - _WAITING_ICON_PX) // 2, y + (height - _WAITING_ICON_PX) // 2
            image.paste(SOFT, corner, icon_mask(Icon.CLOCK, _WAITING_ICON_PX))
