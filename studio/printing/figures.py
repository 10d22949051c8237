"""Small drawings that the instruction pages share."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from formats.game import Difficulty
from formats.phrase import phrase
from studio.printing import flat
from studio.printing.flat import Points
from studio.printing.nets import letter
from studio.printing.sheet import ACCENT, GREY, INK, MID_GREY, PALE, WHITE, Pen, Sheet, Type
from studio.scene import Scene, Solid
from studio.scene.arrays import Floats, unit

OUTLINE = Pen(INK, 0.25)
DIFFICULTY_NAMES = {
    Difficulty.EASY: phrase("Easy"),
    Difficulty.MEDIUM: phrase("Medium"),
    Difficulty.HARD: phrase("Hard"),
}
_TO_EYE = unit(np.array([0.45, -1.0, 0.55]))
_RIGHT = unit(np.cross([0, 0, 1], _TO_EYE))
_DOWN = np.cross(_RIGHT, _TO_EYE)
CARD, SHADED_CARD = "#fff0c8", "#ffd98a"
_SHADES = (SHADED_CARD, "#ffe6ad", "#fff6df")


def sketched(points_mm: Floats) -> Points:
    """As seen from the south-east and a little above, without perspective."""
    return np.asarray(points_mm @ _RIGHT + 1j * (points_mm @ _DOWN), complex)


def fitting(points: Points, corner: complex, size: complex) -> Callable[[Points], Points]:
    """The scaling and shift that centre the points in a box."""
    spread = flat.extent(points)
    scale = min(size.real / spread.real, size.imag / spread.imag)
    middle = flat.low_corner(points) + spread / 2
    return lambda any_points: (any_points - middle) * scale + corner + size / 2


def draw_solid(sheet: Sheet, solid: Solid, place: Callable[[Points], Points]) -> None:
    for face in solid.faces:
        if face.normal @ _TO_EYE > 0:
            light = (face.normal @ unit(np.array([-0.6, -0.4, 0.7])) + 0.5) / 1.3
            shade = _SHADES[int(np.clip(light * len(_SHADES), 0, len(_SHADES) - 1))]
            sheet.shape(place(sketched(face.corners_mm)), shade, OUTLINE)


def from_above(points_mm: Floats | Sequence[Sequence[float]]) -> Points:
    """With north up."""
    return flat.points_of(np.asarray(points_mm)).conj()


def draw_plan(
    sheet: Sheet,
    scene: Scene,
    place: Callable[[Points], Points],
    letter_mm: float,
    arrows: Iterable[tuple[complex, complex]] = (),
) -> None:
    sheet.shape(place(from_above(scene.base.corners_mm)), WHITE, OUTLINE)
    for solid in scene.solids:
        sheet.shape(place(from_above(solid.footprint_mm)), PALE, Pen(MID_GREY, 0.2))
    for ends in arrows:
        sheet.arrow(ends, Pen(ACCENT, 0.2))
    for solid in scene.solids:
        middle = complex(place(from_above(solid.footprint_mm)).mean())
        sheet.label(middle, letter(solid), Type(letter_mm, True, GREY), PALE)


def draw_stars(sheet: Sheet, start: complex, difficulty: Difficulty, size_mm: float) -> None:
    """One, two or three, as a unit shows a difficulty."""
    star = np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5)) * np.tile([0.5, 0.21], 5)
    for place in range(list(Difficulty).index(difficulty) + 1):
        sheet.shape(start + (star + place + 0.5) * size_mm, INK)
