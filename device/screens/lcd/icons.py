"""The screens' symbols, as masks of any size. Each is drawn on a square of 100, large, and then reduced."""

import math
from collections.abc import Callable, Sequence
from enum import Enum
from functools import lru_cache

from PIL import Image, ImageDraw

OVERSAMPLING = 4
Points = Sequence[tuple[float, float]]
_SPEAKER = ((2, 34), (24, 34), (52, 10), (52, 90), (24, 66), (2, 66))


class _Drawing:
    """Each stroke returns a drawing that has one more. `ink=0` rubs out."""

    def __init__(self, *strokes: Callable[[ImageDraw.ImageDraw, float], object]) -> None:
        self.strokes = strokes  # Each takes a pen, and the pixels in a unit.

    def disc(self, x: float, y: float, radius: float, ink: int = 255) -> "_Drawing":
        corners = (x - radius, y - radius), (x + radius, y + radius)
        return _Drawing(*self.strokes, lambda pen, px: pen.ellipse(_at(corners, px), ink))

    def box(
        self, left: float, top: float, right: float, bottom: float, radius: float, ink: int = 255
    ) -> "_Drawing":
        corners = (left, top), (right, bottom)
        return _Drawing(
            *self.strokes, lambda pen, px: pen.rounded_rectangle(_at(corners, px), int(radius * px), ink)
        )

    def shape(self, points: Points, ink: int = 255) -> "_Drawing":
        return _Drawing(*self.strokes, lambda pen, px: pen.polygon(_at(points, px), ink))

    def line(self, points: Points, width: float, ink: int = 255) -> "_Drawing":
        drawing = _Drawing(*self.strokes, lambda pen, px: pen.line(_at(points, px), ink, int(width * px)))
        for x, y in points:
            drawing = drawing.disc(x, y, width / 2 - 0.5, ink)
        return drawing


_BLANK = _Drawing()


def _at(points: Points, px: float) -> list[float]:
    return [number * px for point in points for number in point]


def _arc(x: float, y: float, radius: float, from_deg: int, to_deg: int, step_deg: int = 10) -> Points:
    """Clockwise from straight up."""
    angles = map(math.radians, range(from_deg, to_deg + 1, step_deg))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def _star() -> Points:
    tips, hollows = _arc(50, 55, 52, 0, 288, 72), _arc(50, 55, 24, 36, 324, 72)
    return [point for pair in zip(tips, hollows, strict=True) for point in pair]


def _hand() -> _Drawing:
    fingers = _BLANK
    for x, top in ((33, 18), (48, 9), (63, 14), (78, 27)):
        fingers = fingers.line([(x, top), (x, 60)], 13)
    return fingers.box(26.5, 48, 84.5, 97, 22).line([(11, 54), (36, 82)], 14)


class Icon(Enum):
    # One shape for each colour of player.
    DISC = _BLANK.disc(50, 50, 47)
    SQUARE = _BLANK.box(8, 8, 92, 92, 6)
    TRIANGLE = _BLANK.shape([(50, 4), (100, 92), (0, 92)])
    DIAMOND = _BLANK.shape([(50, 0), (96, 50), (50, 100), (4, 50)])
    PLUS = _BLANK.box(34, 3, 66, 97, 5).box(3, 34, 97, 66, 5)
    MOON = _BLANK.disc(52, 50, 47).disc(78, 38, 37, 0)
    HEART = _BLANK.disc(28, 33, 26).disc(72, 33, 26).shape([(8, 50), (50, 30), (92, 50), (50, 96)])
    RING = _BLANK.disc(50, 50, 47).disc(50, 50, 25, 0)

    # These point right until they are turned.
    ARROW = _BLANK.box(4, 35, 56, 65, 4).shape([(48, 6), (98, 50), (48, 94)])
    POINTER = _BLANK.shape([(22, 4), (86, 50), (22, 96)])
    AIM = _BLANK.disc(34, 50, 33).disc(34, 50, 22, 0).disc(34, 50, 10).shape([(74, 26), (100, 50), (74, 74)])

    BATTERY = (
        _BLANK.box(0, 24, 90, 76, 10).box(9, 33, 81, 67, 3, 0).box(88, 40, 99, 60, 3).box(14, 38, 32, 62, 2)
    )
    BLUETOOTH = _BLANK.line([(26, 30), (72, 70), (49, 92), (49, 8), (72, 30), (26, 70)], 10)
    BOARD = (
        _BLANK.box(0, 84, 100, 94, 4)
        .box(8, 50, 32, 80, 2)
        .box(38, 24, 58, 80, 2)
        .shape([(62, 80), (79, 42), (96, 80)])
    )
    BOX = _BLANK.box(3, 3, 97, 97, 18).box(14, 14, 86, 86, 9, 0)
    BULB = _BLANK.disc(50, 36, 33).box(34, 50, 66, 77, 4).box(36, 83, 64, 97, 6)
    CAMERA = _BLANK.box(2, 24, 98, 90, 12).box(30, 10, 70, 34, 8).disc(50, 56, 25, 0).disc(50, 56, 15)
    CLOCK = _BLANK.disc(50, 50, 48).disc(50, 50, 37, 0).line([(50, 27), (50, 52), (66, 62)], 10)
    CORNER = _BLANK.line([(14, 86), (14, 14), (86, 14)], 13)
    CORNER_EDGE = _BLANK.line([(14, 86), (14, 14), (86, 14)], 27)
    CROSS = _BLANK.line([(16, 16), (84, 84)], 22).line([(84, 16), (16, 84)], 22)
    CROWN = _BLANK.shape([(12, 86), (0, 22), (30, 48), (50, 10), (70, 48), (100, 22), (88, 86)])
    DOOR = (
        _BLANK.line([(50, 8), (10, 8), (10, 92), (50, 92)], 11)
        .line([(38, 50), (90, 50)], 11)
        .line([(70, 29), (92, 50), (70, 71)], 11)
    )
    EYE = (
        _BLANK.shape([*_arc(50, 77, 57, -60, 60), *_arc(50, 23, 57, 120, 240)])
        .disc(50, 50, 23, 0)
        .disc(50, 50, 13)
    )
    FLASH = _BLANK.shape([(62, 0), (16, 58), (45, 58), (36, 100), (84, 38), (54, 38)])
    FORBIDDEN = _BLANK.disc(50, 50, 49).disc(50, 50, 41, 0).line([(20, 20), (80, 80)], 8)
    GLOBE = (
        _BLANK.disc(50, 50, 49)
        .disc(50, 50, 40, 0)
        .line([(6, 50), (94, 50)], 8)
        .line(_arc(16, 50, 55, 38, 142), 8)
        .line(_arc(84, 50, 55, 218, 322), 8)
    )
    HAND = _hand()
    LENS = _BLANK.line([(60, 60), (89, 89)], 17).disc(40, 40, 38).disc(40, 40, 25, 0)
    MUTED = _BLANK.shape(_SPEAKER).line([(66, 36), (94, 64)], 10).line([(94, 36), (66, 64)], 10)
    OK = _BLANK.disc(50, 50, 49).disc(50, 50, 38, 0).disc(50, 50, 26)
    PAUSE = _BLANK.box(14, 8, 42, 92, 6).box(58, 8, 86, 92, 6)
    POWER = _BLANK.line(_arc(50, 55, 37, 40, 320), 12).line([(50, 8), (50, 48)], 12)
    SOUND = _BLANK.shape(_SPEAKER).line(_arc(46, 50, 24, 50, 130), 9).line(_arc(46, 50, 46, 45, 135), 9)
    SPROUT = (
        _BLANK.line([(50, 92), (50, 52)], 12)
        .shape([*_arc(2, 66, 48, 0, 90), *_arc(50, 18, 48, 180, 270)])
        .shape([*_arc(98, 54, 48, 270, 360), *_arc(50, 6, 48, 90, 180)])
    )
    STAR = _BLANK.shape(_star())
    TICK = _BLANK.line([(12, 54), (38, 80), (88, 22)], 20)
    TROPHY = (
        _BLANK.line([(24, 18), (7, 18), (11, 40), (30, 52), (70, 52), (89, 40), (93, 18), (76, 18)], 8)
        .shape([(23, 5), (77, 5), *_arc(50, 38, 27, 90, 270)])
        .box(43, 60, 57, 86, 0)
        .box(26, 82, 74, 96, 4)
    )
    WARNING = _BLANK.shape([(50, 2), (100, 94), (0, 94)]).line([(50, 38), (50, 62)], 12, 0).disc(50, 80, 7, 0)
    WIFI = (
        _BLANK.line(_arc(50, 82, 62, -45, 45, 5), 11).line(_arc(50, 82, 36, -45, 45, 5), 11).disc(50, 79, 11)
    )


@lru_cache(maxsize=256)
def icon_mask(icon: Icon, side_px: int, turn_deg: int = 0) -> Image.Image:
    """Turned anticlockwise."""
    large = Image.new("L", (side_px * OVERSAMPLING,) * 2)
    pen = ImageDraw.Draw(large)
    for stroke in icon.value.strokes:
        stroke(pen, large.width / 100)
    return large.rotate(turn_deg).reduce(OVERSAMPLING)


@lru_cache(maxsize=256)
def panel_mask(width: int, height: int, radius: int, outline: int = 0) -> Image.Image:
    """A rounded rectangle, filled or as an outline of that width."""
    large = Image.new("L", (width * OVERSAMPLING, height * OVERSAMPLING))
    ImageDraw.Draw(large).rounded_rectangle(
        (0, 0, large.width - 1, large.height - 1),
        radius * OVERSAMPLING,
        fill=None if outline else 255,
        outline=255,
        width=outline * OVERSAMPLING,
    )
    return large.reduce(OVERSAMPLING)
