"""What the search for a drawing needs of OpenCV, mostly for masks of bool."""

from typing import Any, TypeAlias

import cv2
import numpy as np

from studio.scene.arrays import Pixels

Levels: TypeAlias = Any  # Images of float32 or of bool, which the types of OpenCV and NumPy lose track of.

SMALL_PX = 512


def fitted(pixels: Pixels, long_side_px: int) -> Pixels:
    scale = long_side_px / max(pixels.shape)
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def resized(mask: Levels, like: Pixels) -> Levels:
    return cv2.resize(mask.astype(np.uint8) * 255, like.shape[1::-1], interpolation=cv2.INTER_AREA) > 100


def grown(mask: Levels, across_px: int) -> Levels:
    return cv2.dilate(mask.astype(np.uint8), disc(across_px)) > 0


def shrunk(mask: Levels, across_px: int) -> Levels:
    """From the image's edge too."""
    return cv2.erode(mask.astype(np.uint8), disc(across_px), borderValue=[0]) > 0


def closed(levels: Levels, across_px: int) -> Levels:
    """With narrower valleys filled. One that lies along the image's edge may be of any width, and stays."""
    padded = cv2.copyMakeBorder(levels, across_px, across_px, across_px, across_px, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, disc(across_px))[
        across_px:-across_px, across_px:-across_px
    ]


def disc(across_px: int) -> Levels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across_px | 1, across_px | 1))


def logs_of(small: Pixels) -> Levels:
    """In logs, a shadow takes the same from paper and from ink."""
    return np.log(cv2.blur(small.astype(np.float32), (3, 3)) + 4)


def long_lines(marks: Levels, least_share: float, most: int) -> list[Levels]:
    """The straight lines among thin marks, best first. Each is (a, b, c): ax + by + c is the way past it.

    That is in pixels, seen from the middle of the image.
    """
    found = cv2.HoughLines(marks.astype(np.uint8), 2, np.pi / 360, round(least_share * SMALL_PX))
    points = np.argwhere(marks)[:, ::-1].astype(np.float32)
    lines: list[Levels] = []
    for distance, angle in [] if found is None else found[: 20 * most, 0]:
        if len(lines) == most:
            break
        off = np.abs(points @ np.array([np.cos(angle), np.sin(angle)], np.float32) - distance)
        if np.count_nonzero(off < 1.5) > least_share * SMALL_PX:
            dx, dy, x, y = cv2.fitLine(points[off < 3], cv2.DIST_HUBER, 0, 0.01, 0.01)[:, 0]
            line = np.array([dy, -dx, dx * y - dy * x], float)
            lines.append(-line if line @ [marks.shape[1] / 2, marks.shape[0] / 2, 1] > 0 else line)
            points = points[off > 4]
    return lines
