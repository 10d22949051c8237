"""What makes a photo a poor reference. These only warn: the person who took it may know better."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from studio.enrol.reference import EnrolledPhoto
from studio.scene.arrays import Floats, Pixels

_DARK_BELOW = 60  # The level of the brightest twentieth of the subject and its surroundings.
_WASHED_OUT_ABOVE = 200  # The level of the darkest fiftieth.
_EDGE_SLOPE = 1.5  # Levels a pixel: several times a sensor's noise, once smoothed.
_FEATURELESS_BELOW = 0.02  # The share of the subject that lies on an edge.
_BLURRED_BELOW = 1.35  # A clean step scores about 2.3, and a step blurred without end 1.
_ALIKE_MATCHES = 25
_ALIKE_WITHIN_REGIONS = 0.75
_SUSPECTS, _OWNERS_A_KEY = 4, 8
_SAMPLED_BITS = np.random.RandomState(0).randint(256, size=(16, 22))


def faults(references: Sequence[EnrolledPhoto]) -> Iterator[str]:
    for reference in references:
        if fault := _fault(reference):
            yield f"{reference.file.path} {fault}"
    for first, second in _likely_pairs(references):
        if first.shows_the_same_as(second):
            yield (
                f"{first.reference.file.path} is too like {second.reference.file.path}: one shot could find "
                "both. Remove one, or check that each shows its own picture."
            )


def _fault(reference: EnrolledPhoto) -> str | None:
    """The first that applies, since a dark photo also lacks detail, and one without detail seems blurred."""
    around = reference.middle(2.0)
    if np.percentile(around.max(axis=2), 95) < _DARK_BELOW:
        return "is dark. Take it again in more light."
    if (_slopes(reference.middle(1.0), 1.5) > _EDGE_SLOPE).mean() < _FEATURELESS_BELOW:
        return "is featureless in the middle. Take it again with the picture in the centre."
    if np.percentile(around.min(axis=2), 2) > _WASHED_OUT_ABOVE:
        return "is too bright. Take it again without flash or glare."
    if _sharpness(around) < _BLURRED_BELOW:
        return "is blurred. Take it again, focused on the picture and held still."
    return None


def _gradients(pixels: Pixels, smoothing_px: float) -> tuple[Floats, Floats]:
    smooth = cv2.GaussianBlur(pixels.astype(np.float64), (0, 0), smoothing_px)
    down, across = np.gradient(smooth, axis=(0, 1))
    return across, down


def _slopes(pixels: Pixels, smoothing_px: float) -> Floats:
    steepest: Floats = np.hypot(*_gradients(pixels, smoothing_px)).max(axis=2)
    return steepest


def _sharpness(pixels: Pixels) -> float:
    """How much the strongest edges lose by a further blur, in the direction where they lose least.

    A ratio does not depend on contrast, and a shaken hand blurs one direction only.
    """
    fine, coarse = _gradients(pixels, 0.7), _gradients(pixels, 2.5)
    ratios = []
    for cos, sin in [(1, 0), (0.71, 0.71), (0, 1), (-0.71, 0.71)]:
        sharp, soft = (np.percentile(np.abs(x * cos + y * sin), 99.5) for x, y in (fine, coarse))
        ratios.append((sharp + 0.5) / (soft + 0.5))
    return float(min(ratios))


@dataclass(frozen=True, eq=False)
class _Corners:
    """The ORB corners round a subject, placed in widths of its region from its centre."""

    reference: EnrolledPhoto
    places: Floats
    descriptors: Pixels

    @classmethod
    def of(cls, reference: EnrolledPhoto) -> "_Corners":
        grey = cv2.cvtColor(reference.middle(3.0), cv2.COLOR_BGR2GRAY)
        points, descriptors = cv2.ORB.create(300, fastThreshold=8).detectAndCompute(
            grey, np.full_like(grey, 255)
        )
        places = np.array([point.pt for point in points]).reshape(-1, 2) - len(grey) / 2
        return cls(reference, places / reference.region.width, descriptors)

    def shows_the_same_as(self, other: "_Corners") -> bool:
        """Neighbouring targets share scenery, so the match must also carry one subject on to the other."""
        if min(len(self.places), len(other.places)) < _ALIKE_MATCHES:
            return False
        nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(self.descriptors, other.descriptors, k=2)
        pairs = [(a.queryIdx, a.trainIdx) for a, b in nearest if a.distance < 0.8 * b.distance]
        if len(pairs) < _ALIKE_MATCHES:
            return False
        here, there = np.array(pairs).T
        move, agreeing = cv2.estimateAffinePartial2D(
            self.places[here], other.places[there], ransacReprojThreshold=0.03
        )
        return bool(agreeing.sum() >= _ALIKE_MATCHES and np.hypot(*move[:, 2]) < _ALIKE_WITHIN_REGIONS)

    def samples(self) -> list[int]:
        """Sixteen samples of 22 bits of each descriptor. Two views of a corner mostly agree in one."""
        if not len(self.places):
            return []
        bits = np.unpackbits(self.descriptors, axis=1)[:, _SAMPLED_BITS].astype(np.int64)
        return np.unique(bits @ (1 << np.arange(22)) * 16 + np.arange(16)).tolist()  # type: ignore[no-any-return]


def _likely_pairs(references: Sequence[EnrolledPhoto]) -> Iterator[tuple[_Corners, _Corners]]:
    """Each photo with the few earlier ones that share most samples with it. Every pair would be quadratic."""
    owners: defaultdict[int, list[_Corners]] = defaultdict(list)
    for corners in map(_Corners.of, references):
        lists = [owners[key] for key in corners.samples()]
        votes = Counter(earlier for each in lists for earlier in each[:_OWNERS_A_KEY])
        yield from ((earlier, corners) for earlier, _ in votes.most_common(_SUSPECTS))
        for each in lists:
            each.append(corners)
