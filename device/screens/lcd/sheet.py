"""A screen laid out but not yet painted: a list of marks, and the same content as sentences.

A layout writes both at once, so what a screen reader hears cannot drift from what the panel shows.
"""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from PIL import Image

from device.hardware import SCREEN_PX
from device.screens.lcd.icons import Icon, icon_mask, panel_mask
from device.screens.lcd.lettering import SMALLEST, line_height, line_mask, shorten, width_of, words_of, wrap
from device.screens.lcd.palette import WHITE, Rgb
from formats.labels import label_in
from formats.languages import Language
from formats.pack import Label, Pack
from formats.phrase import Phrase, Text
from formats.typeface import undrawable


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def middle(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def overlaps(self, other: "Box") -> bool:
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )

    def grown(self, by: int) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


WHOLE = Box(0, 0, SCREEN_PX, SCREEN_PX)


class Align(Enum):
    LEFT = 0.0
    CENTRE = 0.5
    RIGHT = 1.0


@dataclass(frozen=True, slots=True)
class Ink:
    """One colour, through a mask or else over the whole box."""

    box: Box
    colour: Rgb
    mask: Image.Image | None = None


@dataclass(frozen=True, slots=True)
class PictureMark:
    """A target's picture, or with none the invitation, its fragments `scatter`ed from 0 (whole) to 1."""

    box: Box
    target: str | None
    scatter: float = 0.0


@dataclass(frozen=True, slots=True)
class CameraWindow:
    """The middle of the camera's frame, filling the box.

    It is magnified to `focal_px`, or else as little as will do, and shaded outside a square of `clear_px`.
    """

    box: Box
    focal_px: float | None = None
    clear_px: int | None = None


Mark = Ink | PictureMark | CameraWindow


@dataclass(frozen=True, slots=True)
class Line:
    """A line of text as it was set. It is `cut` if words of ours were lost for want of room."""

    text: str
    size: int
    ink: Ink
    cut: bool


class LcdSheet:
    def __init__(self, language: Language, pack: Pack | None) -> None:
        self.language = language
        self.pack = pack
        self.marks: list[Mark] = []
        self.lines: list[Line] = []
        self.sentences: list[str] = []
        self.key_labels: dict[str, Phrase] = {}

    def say(self, text: Text) -> None:
        """Put into words what the screen shows by other means."""
        self.sentences.append(self.language(text))

    def label_of(self, target: str) -> Label:
        """Texts in a script that the typeface lacks would be rows of boxes, so another language stands in."""
        if self.pack is None or (known := self.pack.targets.get(target)) is None:
            return Label(name=target)
        drawable = (
            Label(
                one.language,
                *("" if undrawable(text) else text for text in (one.name, one.caption, one.credit)),
            )
            for one in known.labels
        )
        return label_in(self.language, known.name, drawable)

    def fill(self, box: Box, colour: Rgb) -> None:
        self.marks.append(Ink(box, colour))

    def panel(self, box: Box, colour: Rgb, radius: int = 8, *, outline: int = 0) -> None:
        self.marks.append(Ink(box, colour, panel_mask(box.width, box.height, radius, outline)))

    def icon(
        self, icon: Icon, middle: tuple[int, int], side: int, colour: Rgb = WHITE, turn_deg: int = 0
    ) -> None:
        box = Box(middle[0] - side // 2, middle[1] - side // 2, side, side)
        self.marks.append(Ink(box, colour, icon_mask(icon, side, turn_deg)))

    def picture(self, target: str | None, box: Box, scatter: float = 0.0) -> None:
        self.marks.append(PictureMark(box, target, scatter))

    def live(self, box: Box, focal_px: float | None = None, clear_px: int | None = None) -> None:
        self.marks.append(CameraWindow(box, focal_px, clear_px))

    def text(
        self,
        text: Text,
        box: Box,
        colour: Rgb = WHITE,
        size: int = SMALLEST,
        align: Align = Align.CENTRE,
        *,
        silent: bool = False,
    ) -> None:
        """Wrapped, and centred in the box's height. It shrinks to fit, but never below SMALLEST."""
        text = self.language(text)
        while size > SMALLEST and not _fits(text, size, box):
            size = max(SMALLEST, size - 2)
        lines = list(wrap(text, size, box.width))
        room = max(1, box.height // line_height(size))
        if len(lines) > room:
            lines[room - 1 :] = [shorten(" ".join(lines[room - 1 :]), size, box.width)]
        top = box.y + (box.height - len(lines) * line_height(size)) // 2
        cut = not _fits(text, size, box)
        for number, line in enumerate(lines):
            mask, left, down = line_mask(line, size)
            x = box.x + round((box.width - width_of(line, size)) * align.value) + left
            ink = Ink(Box(x, top + number * line_height(size) + down, *mask.size), colour, mask)
            self.marks.append(ink)
            self.lines.append(Line(line, size, ink, cut))
        if not silent:
            self.sentences.append(text)

    def name(
        self, name: str, box: Box, colour: Rgb = WHITE, size: int = SMALLEST, align: Align = Align.LEFT
    ) -> None:
        """Text that people chose, which may be of any width: one line, shortened if need be, and not said."""
        self.text(shorten(name, SMALLEST, box.width), box, colour, size, align, silent=True)


def _fits(text: str, size: int, box: Box) -> bool:
    whole_words = all(width_of(word, size) <= box.width for word in words_of(text))
    return whole_words and len(wrap(text, size, box.width)) * line_height(size) <= box.height
