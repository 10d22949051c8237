"""What to say of a set of pictures before any card is printed."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from formats.phrase import phrase
from studio.intake.labels import label_warnings
from studio.intake.pictures import Picture, on_white

_GLIMPSE_PX = 40
_SLACK_PX = 2  # How far one picture may be shifted against the other.
_TWINS_FROM = 0.7  # Two different umbrellas score 0.62, and a picture with a spot added over 0.9.
_SAME_SHAPE = 1.25  # The ratio of their ratios of width to height.


def warnings_for(pictures: Sequence[Picture]) -> list[str]:
    """Each is one line that names its files."""
    return [
        *(line for picture in pictures for line in picture.warnings),
        *(line for picture in pictures for line in label_warnings(picture.path, picture.labels)),
        *(line for *_, line in twins(pictures)),
    ]


def twins(pictures: Sequence[Picture]) -> Iterator[tuple[Picture, Picture, str]]:
    """Each pair that a player could mistake for each other, with its warning."""
    glimpses = [(picture, _Glimpse.of(picture.image)) for picture in pictures]
    for (first, one), (second, other) in itertools.combinations(glimpses, 2):
        if one.likeness(other) >= _TWINS_FROM:
            warning = phrase(
                "{file} and {other} are near twins, which players will mix up. Remove one.",
                file=first.path,
                other=second.path,
            )
            yield first, second, warning


def are_twins(first: Image.Image, second: Image.Image) -> bool:
    return _Glimpse.of(first).likeness(_Glimpse.of(second)) >= _TWINS_FROM


@dataclass(frozen=True, eq=False)
class _Glimpse:
    """A picture's coarse detail in grey, which is all that tells it from another at a glance."""

    detail: NDArray[np.float32]
    aspect: float

    @classmethod
    def of(cls, image: Image.Image) -> "_Glimpse":
        small = on_white(image.resize((_GLIMPSE_PX, _GLIMPSE_PX), Image.Resampling.BOX))
        grey = np.asarray(small.convert("L"), np.float32)
        detail = cv2.GaussianBlur(grey, (0, 0), 0.9) - cv2.GaussianBlur(grey, (0, 0), 3)
        return cls(detail.astype(np.float32), image.width / image.height)

    def likeness(self, other: "_Glimpse") -> float:
        """Their correlation, up to 1."""
        if not 1 / _SAME_SHAPE < self.aspect / other.aspect < _SAME_SHAPE or other.detail.std() < 0.5:
            return 0
        padded = np.pad(self.detail, _SLACK_PX, mode="edge")
        return float(cv2.matchTemplate(padded, other.detail, cv2.TM_CCOEFF_NORMED).max())
