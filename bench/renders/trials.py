"""Shots of a pack's own 3D scene, good and bad, from all over the tolerance that the game promises."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

import cv2
import numpy as np
from msgspec.structs import replace

from bench.renders import copies, mishaps
from bench.unit.samples import DISTANCES, MAX_AIM_DEG, MAX_ROLL_DEG, Sample
from device import pinhole
from device.hardware import Frame
from device.infer.network import Pixels
from formats.errors import GazeError
from formats.game import Miss
from formats.image import open_image
from formats.pack import Intrinsics, Pack, Region, encode_pack, parse_pack
from studio.scene import UNIT_HFOV_DEG, UNIT_SIZE_PX, Pose, Renderer, Scene, focal_px

GOOD_DEG = (0, 4)
RETRY_DEG = (12, 30)
GOOD_KINDS = ("plain", "dim", "shake", "shadow", "glare", "clutter", "plain")
BAD_KINDS = (*5 * ["near-miss"], "wrong-view", "wrong-view", "other-target", "covered", "flat-copy")
# Misses with one plain cause, and the reason that a player should be given.
CAUSES = {
    "almost": Miss.ALMOST,
    "elsewhere": Miss.NOT_FOUND,
    "sky": Miss.NOT_FOUND,
    "aside": Miss.OFF_CENTRE,
    "near": Miss.TOO_NEAR,
    "far": Miss.TOO_FAR,
    "rolled": Miss.NOT_LEVEL,
    "covered": Miss.COVERED,
    "dark": Miss.TOO_DARK,
    "burnt": Miss.TOO_BRIGHT,
    "smeared": Miss.BLURRED,
}

Span: TypeAlias = tuple[float, float]


class Hardship(StrEnum):
    PHONE = "phone"  # A lens that is not given, upright or sideways.
    HOME = "home"  # Crooked solids and pale ink.
    DUSK = "dusk"  # One hard coloured lamp.
    GREY = "grey"  # A black-and-white printer.


_COPIES = {Hardship.HOME: copies.home_made, Hardship.DUSK: copies.spotlit, Hardship.GREY: copies.printed_grey}


@dataclass(frozen=True, slots=True)
class _Hold:
    """Where a player stands, and how the camera is held. The defaults are the game's tolerance."""

    off_deg: Span = GOOD_DEG
    distance: Span = DISTANCES
    aim_deg: Span = (0, MAX_AIM_DEG)
    roll_deg: Span = (0, MAX_ROLL_DEG)


_HOLDS = {
    "near-miss": _Hold((10, 15)),
    "wrong-view": _Hold((15, 45)),
    "retry": _Hold(RETRY_DEG),
    "flat-copy": _Hold((0, 45)),
    "almost": _Hold((10, 19)),
    "elsewhere": _Hold((22, 90)),
    "sky": _Hold(aim_deg=(120, 180)),
    "aside": _Hold(aim_deg=(21, 27), roll_deg=(0, 10)),
    "near": _Hold(distance=(0.42, 0.6), aim_deg=(0, 8)),
    "far": _Hold(distance=(1.65, 2.4), aim_deg=(0, 8)),
    "rolled": _Hold(roll_deg=(70, 180)),
}
_MISHAPS = {
    "dim": mishaps.dim,
    "shake": mishaps.shake,
    "shadow": mishaps.shadow,
    "glare": mishaps.glare,
    "dark": mishaps.dark,
    "smeared": mishaps.smeared,
}
_PHONE_SIZES_PX = ((640, 480), (480, 640), (640, 360), (360, 640))
_PHONE_LENSES_DEG = (64, 78)
_WALK_FRAMES, _WALK_DEG, _WOBBLE_DEG = 48, 45, 1.0
_CLEARANCE_MM = 15
_TRIES = 1000


class Trials:
    """Seeded. The targets take turns, so any count is spread evenly over them."""

    def __init__(
        self, pack: Pack, seed: int, hfov_deg: float = UNIT_HFOV_DEG, hardship: Hardship | None = None
    ) -> None:
        self._pack, self._hfov_deg, self._hardship = pack, hfov_deg, hardship
        self._size = UNIT_SIZE_PX
        self._scene = Scene.from_pack(pack)
        self._renderer = Renderer(self._scene)
        self._rng = np.random.default_rng(seed)

    def good(self, count: int) -> Iterator[Sample]:
        return self._in_turn(GOOD_KINDS, count)

    def bad(self, count: int) -> Iterator[Sample]:
        return self._in_turn(BAD_KINDS, count)

    def misses(self, count: int) -> Iterator[Sample]:
        """So many for each of the CAUSES, with no other trouble."""
        for kind in CAUSES:
            yield from self._in_turn((kind,), count, troubled=False)

    def walk(self, target_id: str) -> Iterator[Frame]:
        """Viewfinder frames in an unsteady hand, from far off and too far back to the viewpoint."""
        rng, viewpoint = self._rng, self._scene.viewpoints[target_id]
        towards_deg, wobble = rng.uniform(0, 180), np.zeros(3)
        for left in np.linspace(1, -0.15, _WALK_FRAMES).clip(0).tolist():
            right, up, roll_deg = wobble = 0.7 * wobble + rng.normal(0, _WOBBLE_DEG, 3)
            pose = viewpoint.orbited(_WALK_DEG * left, towards_deg, 1 + 0.8 * left**0.5)
            pose = pose.turned(math.hypot(right, up), math.degrees(math.atan2(up, right)), roll_deg)
            yield Frame(mishaps.sensor(rng, self._renderer.render(pose)), UNIT_HFOV_DEG)

    def retries(self, target_id: str, count: int) -> Iterator[Sample]:
        """A player who has the right picture in the frame, stays at the wrong spot, and keeps pressing."""
        return (self.sample(target_id, "retry") for _ in range(count))

    def sample(self, target_id: str, kind: str, *, troubled: bool = True) -> Sample:
        """A bad shot has the good ones' troubles too, unless told not to, or it would be easier to refuse."""
        rng, viewpoint = self._rng, self._scene.viewpoints[target_id]
        if self._hardship is Hardship.PHONE:
            self._size = _PHONE_SIZES_PX[rng.integers(len(_PHONE_SIZES_PX))]
            focal = focal_px(max(self._size), rng.uniform(*_PHONE_LENSES_DEG))
            self._hfov_deg = pinhole.span_deg(self._size[0], focal)
        pose = self._stand(self._another(target_id) if kind == "other-target" else viewpoint, kind)
        pixels = self._obstruct(
            self._renderer.render(pose, self._size, self._hfov_deg), target_id, kind, pose
        )
        trouble = str(rng.choice(GOOD_KINDS)) if troubled and kind not in GOOD_KINDS else kind
        if trouble in _MISHAPS:
            pixels = _MISHAPS[trouble](rng, pixels)
        pixels = mishaps.burnt(rng, pixels) if kind == "burnt" else mishaps.sensor(rng, pixels)
        frame = Frame(pixels, None if self._hardship is Hardship.PHONE else self._hfov_deg)
        return Sample(frame, target_id, kind in GOOD_KINDS, kind, viewpoint.angle_to(pose.eye_mm))

    def _in_turn(self, kinds: tuple[str, ...], count: int, *, troubled: bool = True) -> Iterator[Sample]:
        targets = list(self._pack.targets)
        for index in range(count):
            lap, turn = divmod(index, len(targets))
            if turn == 0 and self._hardship in _COPIES:
                self._renderer = Renderer(_COPIES[self._hardship](self._rng, self._scene))
            yield self.sample(targets[turn], kinds[(lap + turn) % len(kinds)], troubled=troubled)

    def _another(self, target_id: str) -> Pose:
        others = [pose for other, pose in self._scene.viewpoints.items() if other != target_id]
        if not others:
            raise GazeError("Rendered trials need a board with at least two targets.")
        return others[self._rng.integers(len(others))]

    def _stand(self, viewpoint: Pose, kind: str) -> Pose:
        """Somewhere that a camera fits. If it is aimed aside, the picture's middle is still in the frame."""
        draw, hold = self._rng.uniform, _HOLDS.get(kind, _Hold())
        for _ in itertools.repeat(None, _TRIES):
            pose = viewpoint.orbited(draw(*hold.off_deg), draw(0, 360), draw(*hold.distance))
            pose = pose.turned(draw(*hold.aim_deg), draw(0, 360), draw(*hold.roll_deg) * np.sign(draw(-1, 1)))
            middle = pose.project(viewpoint.look_at_mm, self._size, self._hfov_deg) / self._size
            framed = kind == "sky" or np.abs(middle - 0.5).max() < 0.45
            if framed and not self._scene.inside(pose.eye_mm, _CLEARANCE_MM):
                return pose
        raise GazeError(f"A camera cannot take a shot of the kind {kind!r} around {viewpoint.eye_mm}.")

    def _obstruct(self, pixels: Pixels, target_id: str, kind: str, pose: Pose) -> Pixels:
        target, viewpoint = self._pack.targets[target_id], self._scene.viewpoints[target_id]
        size_px = max(target.region.width, target.region.height) / target.camera.fx
        size_px *= focal_px(self._size[0], self._hfov_deg)
        if kind not in ("clutter", "covered", "flat-copy"):
            return pixels
        centre = pose.project(viewpoint.look_at_mm, self._size, self._hfov_deg)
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
