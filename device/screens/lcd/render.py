"""A screen as a picture, or as plain text."""

from functools import lru_cache

from PIL import Image

from device.hardware import Frame
from device.screens import model
from device.screens.lcd import before, checking, during, interruptions, technician
from device.screens.lcd.paint import paint
from device.screens.lcd.parts import KEYS
from device.screens.lcd.sheet import LcdSheet
from device.screens.model import Screen
from formats.languages import load_language
from formats.pack import Pack


def draw(sheet: LcdSheet, screen: Screen) -> None:
    if isinstance(screen, model.BeforeGame):
        before.draw(sheet, screen)
    elif isinstance(screen, model.InGame):
        during.draw(sheet, screen)
    elif isinstance(screen, model.WalkScreen):
        checking.walk(sheet, screen)
    elif isinstance(screen, model.FindingsScreen):
        checking.findings(sheet, screen)
    elif isinstance(screen, model.InMenu):
        technician.draw(sheet, screen)
    else:
        interruptions.draw(sheet, screen)


@lru_cache(maxsize=8)
def lay_out(screen: Screen, pack: Pack | None, language: str) -> LcdSheet:
    draw(sheet := LcdSheet(load_language(language), pack), screen)
    return sheet


def render(
    screen: Screen, pack: Pack | None = None, frame: Frame | None = None, language: str = "en"
) -> Image.Image:
    """`pack` supplies the pictures, and `frame` what the camera sees."""
    return paint(lay_out(screen, pack, language), frame)


def read_aloud(screen: Screen, pack: Pack | None = None, language: str = "en") -> str:
    """All that the screen says and shows, then its keys, as sentences for a screen reader."""
    sheet = lay_out(screen, pack, language)
    labels = sheet.key_labels
    keys = [sheet.language(said.given(label=labels[key])) for key, said in KEYS.items() if key in labels]
    sentences = dict.fromkeys(" ".join(sentence.split()) for sentence in [*sheet.sentences, *keys])
    return " ".join(one if one.endswith((".", "!", "?", "…")) else f"{one}." for one in sentences)
