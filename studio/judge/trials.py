"""Shots of a pack's own 3D scene, good and bad, from all over the tolerance that the game promises."""

import itertools
import math
from collections.abc import Iterator

import cv2
import numpy as np
from msgspec.structs import replace

from device.bench.samples import DISTANCES, MAX_AIM_DEG, MAX_ROLL_DEG, Sample
from device.hardware import Frame
from device.infer.network import Pixels
from formats.errors import GazeError
from formats.image import open_image
from formats.pack import Intrinsics, Pack, Region, encode_pack, parse_pack
from studio.judge import mishaps
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, Renderer, Scene, focal_px

GOOD_DEG = (0, 4)
RETRY_DEG = (12, 30)
GOOD_KINDS = ("plain", "dim", "shake", "shadow", "glare", "clutter", "plain")
BAD_KINDS = (*5 * ["near-miss"], "wrong-view", "wrong-view", "other-target", "covered", "flat-copy")

_ANGLES_DEG = {"near-miss": (10, 15), "wrong-view": (15, 45), "retry": RETRY_DEG, "flat-copy": (0, 45)}
_MISHAPS = {"dim": mishaps.dim, "shake": mishaps.shake, "shadow": mishaps.shadow, "glare": mishaps.glare}
_CLEARANCE_MM = 15
_TRIES = 1000


class Trials:
    """Seeded. The targets take turns, so any count is spread evenly over them."""

    def __init__(self, pack: Pack, seed: int, hfov_deg: float = UNIT_HFOV_DEG) -> None:
        self._pack, self._hfov_deg = pack, hfov_deg
        self._scene = Scene.from_pack(pack)
        self._renderer = Renderer(self._scene)
        self._rng = np.random.default_rng(seed)

    def good(self, count: int) -> Iterator[Sample]:
        return self._in_turn(GOOD_KINDS, count)

    def bad(self, count: int) -> Iterator[Sample]:
        return self._in_turn(BAD_KINDS, count)

    def retries(self, target_id: str, count: int) -> Iterator[Sample]:
        """A player who has the right picture in the frame, stays at the wrong spot, and keeps pressing."""
        return (self.sample(target_id, "retry") for _ in range(count))

    def sample(self, target_id: str, kind: str) -> Sample:
        rng, viewpoint = self._rng, self._scene.viewpoints[target_id]
        pose = self._stand(self._another(target_id) if kind == "other-target" else viewpoint, kind)
        pixels = self._renderer.render(pose, UNIT_SIZE_PX, self._hfov_deg)
        pixels = self._obstruct(pixels, target_id, kind, pose)
        # A bad shot has the good ones' troubles too, or it would be easier to refuse.
        trouble = kind if kind in GOOD_KINDS else str(rng.choice(GOOD_KINDS))
        if trouble in _MISHAPS:
            pixels = _MISHAPS[trouble](rng, pixels)
        frame = Frame(mishaps.sensor(rng, pixels), self._hfov_deg)
        return Sample(frame, target_id, kind in GOOD_KINDS, kind, viewpoint.angle_to(pose.eye_mm))

    def _in_turn(self, kinds: tuple[str, ...], count: int) -> Iterator[Sample]:
        targets = list(self._pack.targets)
        for index in range(count):
            lap, turn = divmod(index, len(targets))
            yield self.sample(targets[turn], kinds[(lap + turn) % len(kinds)])

    def _another(self, target_id: str) -> Pose:
        others = [pose for other, pose in self._scene.viewpoints.items() if other != target_id]
        if not others:
            raise GazeError("Rendered trials need a board with at least two targets.")
        return others[self._rng.integers(len(others))]

    def _stand(self, viewpoint: Pose, kind: str) -> Pose:
        rng = self._rng
        low, high = _ANGLES_DEG.get(kind, GOOD_DEG)
        for _ in itertools.repeat(None, _TRIES):
            pose = viewpoint.orbited(rng.uniform(low, high), rng.uniform(0, 360), rng.uniform(*DISTANCES))
            if pose.eye_mm[2] > _CLEARANCE_MM and not self._scene.inside(pose.eye_mm, _CLEARANCE_MM):
                roll_deg = rng.uniform(-MAX_ROLL_DEG, MAX_ROLL_DEG)
                return pose.turned(rng.uniform(0, MAX_AIM_DEG), rng.uniform(0, 360), roll_deg)
        raise GazeError(
            f"A camera cannot stand {low} to {high} degrees from the viewpoint {viewpoint.eye_mm}."
        )

    def _obstruct(self, pixels: Pixels, target_id: str, kind: str, pose: Pose) -> Pixels:
        target, viewpoint = self._pack.targets[target_id], self._scene.viewpoints[target_id]
        size_px = max(target.region.width, target.region.height) / target.camera.fx
        size_px *= focal_px(UNIT_SIZE_PX[0], self._hfov_deg)
        if kind not in ("clutter", "covered", "flat-copy"):
            return pixels
        centre = pose.project(viewpoint.look_at_mm, UNIT_SIZE_PX, self._hfov_deg)
        if kind == "flat-copy":
            picture = open_image(self._pack.picture(target_id))
            bgra = np.asarray(picture.crop(picture.getbbox()))[..., [2, 1, 0, 3]]
            return mishaps.card(self._rng, pixels, bgra, centre, size_px)
        size_px *= viewpoint.distance_mm / math.dist(pose.eye_mm, viewpoint.look_at_mm)
        gap = self._rng.uniform(1.1, 1.6) if kind == "clutter" else self._rng.uniform(-0.4, -0.1)
        return mishaps.finger(self._rng, pixels, centre, gap * size_px, size_px * self._rng.uniform(0.8, 1.1))


def with_references_at(pack: Pack, hfov_deg: float) -> Pack:
    """The same board, as if its references had been taken through another lens."""
    scene, members, targets = Scene.from_pack(pack), dict(pack.members), []
    renderer, (width, height) = Renderer(scene), UNIT_SIZE_PX
    focal = focal_px(width, hfov_deg)
    camera = Intrinsics(focal, focal, (width - 1) / 2, (height - 1) / 2)
    for target in pack.targets.values():
        pixels = renderer.render(scene.viewpoints[target.id], UNIT_SIZE_PX, hfov_deg)
        members[target.reference] = cv2.imencode(".jpg", pixels)[1].tobytes()
        old, box, scale = target.camera, target.region, focal / target.camera.fx
        x, y = camera.cx + scale * (box.x - old.cx), camera.cy + scale * (box.y - old.cy)
        targets.append(
            replace(target, camera=camera, region=Region(x, y, scale * box.width, scale * box.height))
        )
    return parse_pack(encode_pack(pack.name, targets, members))
