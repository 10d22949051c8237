"""Which of a folder's pictures go on the board, and how many at each difficulty."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import RandomState
from PIL import Image, ImageOps

from formats.errors import GazeError
from formats.game import PLAYABLE_MINIMUM, Difficulty
from studio.intake.folders import ImageFile, list_images
from studio.intake.pictures import MAX_PICTURES, Picture, read_picture

MIN_TARGETS = 18
MAX_OF_A_DIFFICULTY = 8  # The solids offer only so many ways to break a picture.
_PALE = 200  # A grey level that the faces' own tints come near.
_KEYLINE = 0.022  # Of a picture's longer side.
_INK = (28, 26, 46, 255)


@dataclass(frozen=True)
class Selection:
    pictures: list[Picture]
    quota: Counter[Difficulty]
    warnings: list[str]


def select_pictures(folder: Path, seed: int) -> Selection:
    listing = list_images(folder, noun="picture", at_least=MIN_TARGETS, at_most=MAX_PICTURES)
    files, quota = _choose(listing.images, seed)
    if lacking := Counter(PLAYABLE_MINIMUM) - quota:
        needs = " and ".join(f"{count} more {level}" for level, count in lacking.items())
        raise GazeError(f"The subfolders of {folder} give too few of a difficulty: a game needs {needs}.")
    warnings = [f"{path} was skipped: it is not a picture that Gaze reads." for path in listing.skipped]
    if spare := [file.path.name for file in listing.images if file not in files]:
        warnings.append(
            f"A board has room for {MAX_OF_A_DIFFICULTY} pictures of each difficulty, "
            f"so these were left out: {', '.join(spare)}."
        )
    return Selection([_standing_out(read_picture(file)) for file in files], quota, warnings)


def _choose(files: list[ImageFile], seed: int) -> tuple[list[ImageFile], Counter[Difficulty]]:
    """Those in a subfolder keep its difficulty. The others fill what a game lacks, then even things up."""
    shuffled = [files[index] for index in RandomState(seed).permutation(len(files))]
    quota = Counter(dict.fromkeys(Difficulty, 0))
    shuffled.sort(key=lambda file: file.difficulty is None)
    chosen: list[ImageFile] = []
    for must_fill in (False, True):  # Uneven subfolders may need more than the usual share to make a board.
        for file in (file for file in shuffled if file not in chosen):
            level = file.difficulty or min(
                Difficulty, key=lambda d: (quota[d] >= PLAYABLE_MINIMUM[d], quota[d])
            )
            if len(chosen) < MIN_TARGETS if must_fill else quota[level] < MAX_OF_A_DIFFICULTY:
                quota[level] += 1
                chosen.append(file)
    return [file for file in files if file in chosen], quota


def _standing_out(picture: Picture) -> Picture:
    """With a dark keyline, if most of its edge would be lost on pale card."""
    width_px = max(1, round(_KEYLINE * max(picture.image.size)))
    image = ImageOps.expand(picture.image, width_px + 1, (0, 0, 0, 0))
    grey, alpha = cv2.split(np.asarray(image.convert("LA")))
    solid = (alpha > alpha.max() // 2).astype(np.uint8)
    edge = (solid > 0) & (cv2.distanceTransform(solid, cv2.DIST_L2, 5) <= width_px / 2 + 1)
    if (grey[edge] > _PALE).mean() < 0.5:
        return picture
    outside_px = cv2.distanceTransform(1 - solid, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    backing = Image.new("RGBA", image.size, _INK)
    backing.putalpha(Image.fromarray((np.clip(width_px + 1 - outside_px, 0, 1) * 255).astype(np.uint8)))
    return replace(picture, image=Image.alpha_composite(backing, image))
