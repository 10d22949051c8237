"""The yardstick for a unit's speed: the usual way to find an image target.

ORB (1,000 points), Lowe's ratio test and a RANSAC homography. Times are quoted as ratios to it, since a
ratio carries over from a workstation to a Pi far better than milliseconds do.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

POINTS = 1000
RATIO = 0.8
INLIER_PX = 4.0
MIN_PAIRS = 6


class OrbBaseline:
    """The reference is described once, as a unit would; `match` is the part to time."""

    def __init__(self, reference: NDArray[np.uint8]) -> None:
        # The default corner threshold finds few points on matt card, which would flatter the baseline's time.
        self._detector = cv2.ORB.create(POINTS, fastThreshold=10)
        self._matcher = cv2.BFMatcher(cv2.NORM_HAMMING)
        self._points, self._descriptors = self._describe(reference)

    def match(self, pixels: NDArray[np.uint8]) -> int:
        """How many points of a BGR photo fit one homography from the reference."""
        points, descriptors = self._describe(pixels)
        if min(len(points), len(self._points)) < MIN_PAIRS:
            return 0
        neighbours = self._matcher.knnMatch(self._descriptors, descriptors, k=2)
        pairs = [best for best, second in neighbours if best.distance < RATIO * second.distance]
        if len(pairs) < MIN_PAIRS:
            return 0
        here = np.array([self._points[pair.queryIdx].pt for pair in pairs], np.float32)
        there = np.array([points[pair.trainIdx].pt for pair in pairs], np.float32)
        _, inliers = cv2.findHomography(here, there, cv2.USAC_MAGSAC, INLIER_PX)
        return 0 if inliers is None else int(inliers.sum())

    def _describe(self, pixels: NDArray[np.uint8]) -> tuple[Sequence[cv2.KeyPoint], cv2.typing.MatLike]:
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        return self._detector.detectAndCompute(grey, None)  # type: ignore[call-overload, no-any-return]
