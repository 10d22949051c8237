"""The first screen. It stands apart from the others so that it can be drawn before OpenCV has loaded."""

from PIL.Image import Image

from device.screens.lcd.icons import Icon
from device.screens.lcd.paint import paint
from device.screens.lcd.palette import GOLD, SOFT
from device.screens.lcd.sheet import Box, LcdSheet
from formats.languages import load_language
from formats.phrase import short


def lay_out(sheet: LcdSheet) -> None:
    sheet.icon(Icon.EYE, (120, 78), 124, GOLD)
    sheet.text(short("Gaze"), Box(6, 122, 228, 60), size=52)
    sheet.text(short("Starting…"), Box(6, 190, 228, 30), SOFT)


def splash_image(language: str) -> Image:
    lay_out(sheet := LcdSheet(load_language(language), None))
    return paint(sheet)
