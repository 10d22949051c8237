"""What to say of a set of pictures before any card is printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from formats.phrase import Phrase, Text, phrase
from studio.intake.pictures import Picture, on_white

_GLIMPSE_PX = 40
_SLACK_PX = 2  # How far one picture may be shifted against the other.
_TWINS_FROM = 0.7  # Two different umbrellas score 0.62, and a picture with a spot added over 0.9.
_SAME_SHAPE = 1.25  # The ratio of their ratios of width to height.
_NEAREST = 10  # How many others each picture is closely compared with.
_LOOK_PX, _FRAME_PX, _PATCHES = 240, 10, 16
_SAME_FROM, _SAME_COLOUR_LEVELS = 0.9, 32


def warnings_for(pictures: Sequence[Picture]) -> list[Text]:
    """Each is one line that names its files."""
    return [
        *(line for picture in pictures for line in picture.warnings),
        *(line for *_, line in twins(pictures)),
    ]


def twins(pictures: Sequence[Picture]) -> Iterator[tuple[Picture, Picture, Phrase]]:
    """The pairs that a player could mistake for each other, each with its warning."""
    glimpses = [_Glimpse.of(_unframed(picture.image)) for picture in pictures]
    for one, other in _likeliest_pairs(glimpses):
        if glimpses[one].likeness(glimpses[other]) >= _TWINS_FROM:
            first, second = pictures[one], pictures[other]
            warning = phrase(
                "{file} and {other} are near twins, which players will mix up. Remove one.",
                file=first.path,
                other=second.path,
            )
            yield first, second, warning


def are_twins(first: Image.Image, second: Image.Image) -> bool:
    return _Glimpse.of(_unframed(first)).likeness(_Glimpse.of(_unframed(second))) >= _TWINS_FROM


def _likeliest_pairs(glimpses: Sequence["_Glimpse"]) -> list[tuple[int, int]]:
    """Each with its few nearest, by one product of matrices. A blur stands in for trying every shift."""
    if len(glimpses) < 2:
        return []
    coarse = np.array([cv2.GaussianBlur(each.detail, (0, 0), 1.2)[::2, ::2].ravel() for each in glimpses])
    coarse /= np.linalg.norm(coarse, axis=1, keepdims=True) + 1e-6
    shapes = np.log([each.aspect for each in glimpses])
    nearness = np.where(np.abs(shapes - shapes[:, None]) < np.log(_SAME_SHAPE), coarse @ coarse.T, -1)
    nearest = np.argsort(-nearness, axis=1, kind="stable")[:, : _NEAREST + 1].tolist()
    return sorted({(min(a, b), max(a, b)) for a, row in enumerate(nearest) for b in row if a != b})


def _unframed(image: Image.Image) -> Image.Image:
    """Two whole pictures are not alike for having the same outline, or the same plain margin."""
    small = np.asarray(image.resize((_LOOK_PX, _LOOK_PX), Image.Resampling.NEAREST))
    inside = small[_FRAME_PX:-_FRAME_PX, _FRAME_PX:-_FRAME_PX]
    if inside[..., 3].min() < 255:
        return image
    ground = np.median([inside[0], inside[-1], inside[:, 0], inside[:, -1]], axis=(0, 1))
    x, y, width, height = cv2.boundingRect(~cv2.inRange(inside, ground - 24, ground + 24))
    box = (np.array([[x, y], [x + width, y + height]]) + _FRAME_PX) * image.size // _LOOK_PX
    return image.crop(tuple(box.ravel())) if np.ptp(box, axis=0).min() >= 4 else image


@dataclass(frozen=True, eq=False)
class Look:
    """What stays of a picture that is saved again or resized. Twins in other colours do not share it."""

    glimpse: "_Glimpse"
    colours: NDArray[np.int16]  # (_PATCHES, _PATCHES, 3)

    @classmethod
    def of(cls, image: Image.Image) -> "Look":
        square = ImageOps.pad(image, (_LOOK_PX, _LOOK_PX), color=(0, 0, 0, 0))
        patches = on_white(square).resize((_PATCHES, _PATCHES), Image.Resampling.BOX)
        return cls(_Glimpse.of(square), np.asarray(patches, np.int16))

    def is_alike(self, other: "Look") -> bool:
        return self.glimpse.likeness(other.glimpse) >= _TWINS_FROM

    def is_same(self, other: "Look") -> bool:
        is_coloured_alike = np.abs(self.colours - other.colours).max() <= _SAME_COLOUR_LEVELS
        return bool(is_coloured_alike and self.glimpse.likeness(other.glimpse) >= _SAME_FROM)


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
