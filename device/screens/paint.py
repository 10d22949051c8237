"""From a sheet's marks to pixels. Every mask comes ready from a cache, so a frame is a few dozen pastes."""

from PIL import Image

from device.hardware import SCREEN_PX, Frame
from device.screens.icons import Icon, icon_mask
from device.screens.pictures import corners, fill_with, picture_of
from device.screens.sheet import NIGHT, PANEL, SOFT, Ink, Picture, Sheet


def paint(sheet: Sheet, frame: Frame | None = None) -> Image.Image:
    image = Image.new("RGB", (SCREEN_PX, SCREEN_PX), NIGHT)
    for mark in sheet.marks:
        x, y, width, height = mark.box
        edges = x, y, x + width, y + height
        if isinstance(mark, Ink):
            image.paste(mark.colour, edges, mark.mask)
        elif isinstance(mark, Picture):
            image.paste(picture_of(sheet.pack, mark.target, width, mark.scatter), edges, corners(width))
        elif frame is not None:
            image.paste(fill_with(frame, width, height), edges)
        else:  # The camera is still starting.
            image.paste(PANEL, edges)
            image.paste(SOFT, (x + width // 2 - 20, y + height // 2 - 20), icon_mask(Icon.CLOCK, 40))
    return image
