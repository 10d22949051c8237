"""The two sizes of board, as the person who prints and folds one meets them."""

from enum import StrEnum


class Size(StrEnum):
    QUICK = "quick"
    CLASSIC = "classic"

    @classmethod
    def of(cls, side_mm: float) -> "Size":
        return cls.QUICK if side_mm == cls.QUICK.side_mm else cls.CLASSIC

    @property
    def side_mm(self) -> float:
        """Of the base, in four tiles or in six."""
        return 360.0 if self is Size.QUICK else 480.0

    @property
    def max_pages(self) -> int:
        return 14 if self is Size.QUICK else 24

    @property
    def tab_mm(self) -> float:
        """A glue stick needs a deeper tab than wet glue does."""
        return 11.0 if self is Size.QUICK else 8.0
