"""The yardstick for locating: SIFT on 36 renders of the board, a k-d tree, and PnP with RANSAC."""

import itertools
import math

import cv2
import numpy as np

from device.infer.board.vantage import PointPairs, Vantage, fit
from device.infer.network import Floats, Pixels
from device.infer.optics import centred_lens
from studio.scene import Pose, Renderer, Scene
from studio.scene.structure import NOTHING

RATIO = 0.8
INLIER_PX = 8.0
MIN_INLIERS = 12
_SAME_POINT_MM = 6  # Neighbouring renders show the same point, which is no rival to itself.
_USUAL_FOCAL = 0.78


class SiftBaseline:
    """The renders are described once; `locate` is the part to time."""

    def __init__(self, scene: Scene) -> None:
        self._detector, renderer = cv2.SIFT.create(), Renderer(scene)
        points, descriptors = [], []
        for up_deg, bearing_deg in itertools.product((22, 38, 54), range(0, 360, 30)):
            up, bearing = math.radians(up_deg), math.radians(bearing_deg)
            out_mm, up_mm = 1.3 * scene.side_mm * math.cos(up), 1.3 * scene.side_mm * math.sin(up)
            pose = Pose((out_mm * math.cos(bearing), out_mm * math.sin(bearing), up_mm), (0, 0, 30))
            places, described = self._describe(renderer.render(pose))
            rays = pose.rays(places)
            reach, faces = scene.cast(pose.eye_mm, rays)
            met = faces != NOTHING
            points.append(pose.eye_mm + rays[met] * reach[met, None])
            descriptors.append(described[met])
        self._points_mm = np.vstack(points)
        self._matcher = cv2.FlannBasedMatcher({"algorithm": 1, "trees": 4}, {"checks": 32})
        self._matcher.add([np.vstack(descriptors)])
        self._matcher.train()

    def locate(self, pixels: Pixels) -> Vantage | None:
        places, descriptors = self._describe(pixels)
        kept = [
            best
            for best, second in (self._matcher.knnMatch(descriptors, k=2) if len(places) else ())
            if best.distance < RATIO * second.distance
            or math.dist(self._points_mm[best.trainIdx], self._points_mm[second.trainIdx]) < _SAME_POINT_MM
        ]
        if len(kept) < MIN_INLIERS:
            return None
        pairs = PointPairs(self._points_mm[[m.trainIdx for m in kept]], places[[m.queryIdx for m in kept]])
        size = pixels.shape[1], pixels.shape[0]
        lens = centred_lens(_USUAL_FOCAL * max(size), size)
        solved, turn, shift, inliers = cv2.solvePnPRansac(
            *pairs,
            lens,
            np.zeros(4),
            iterationsCount=1000,
            reprojectionError=INLIER_PX,
            flags=cv2.SOLVEPNP_AP3P,
        )
        if not solved or len(inliers) < MIN_INLIERS:
            return None
        axes = np.asarray(cv2.Rodrigues(turn)[0], float)
        return fit(Vantage(-shift.ravel() @ axes, axes, lens, size), pairs, (8, 5, 3))

    def _describe(self, pixels: Pixels) -> tuple[Floats, Floats]:
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        points, descriptors = self._detector.detectAndCompute(grey, None)  # type: ignore[call-overload]
        if not points:
            return np.empty((0, 2)), np.empty((0, 128), np.float32)
        return np.array([point.pt for point in points]), descriptors
