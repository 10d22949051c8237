"""The part of a page that any home printer reaches, the same on A4 and on Letter.

A4 is the narrower and Letter the shorter. One layout fits both, centred, so only the margins differ: at
least 10 mm at the sides and 12.7 mm (half an inch) at the ends.
"""

from enum import StrEnum


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size_mm(self) -> tuple[float, float]:
        return (210.0, 297.0) if self is Paper.A4 else (215.9, 279.4)


PX_PER_MM = 300 / 25.4
WIDTH_MM = 190.0
HEIGHT_MM = 244.0  # Below the heading.
HEADING_MM = 10.0
BLEED_MM = 1.0  # Paint printed past a cut or a fold, so that a slip of the knife shows no white.
