"""A search for blind spots: wrong places that the matcher takes for the viewpoint.

Random shots seldom land on one. So this takes the near misses that read nearest, and climbs from each to
wherever it reads nearer still.
"""

import math
from dataclasses import dataclass

import numpy as np

from bench.renders import mishaps
from bench.unit.samples import DISTANCES, MAX_AIM_DEG, MAX_ROLL_DEG
from device.hardware import Frame
from device.infer import Matcher
from device.infer.network import Floats
from formats.game import Miss
from formats.pack import Pack
from studio.scene import UNIT_HFOV_DEG, Renderer, Scene

SAMPLES = 36
CLIMBS = 2

# A place: how far off and which way, the distance, how far aimed off and which way, and the roll.
_LEAST = np.array([10, -360, DISTANCES[0], 0, -360, -MAX_ROLL_DEG])
_MOST = np.array([16, 720, DISTANCES[1], MAX_AIM_DEG, 720, MAX_ROLL_DEG])
_STRIDE = np.array([0.8, 7, 0.03, 1.5, 25, 4])
_CLEARANCE_MM = 15


@dataclass(frozen=True, slots=True)
class BlindSpots:
    """Every shot is from 10 degrees off or more. `least_deg` is the smallest angle that one read."""

    shots: int
    accepted: int
    least_deg: float
    nearest_target: str

    def __str__(self) -> str:
        return (
            f"{self.accepted}/{self.shots} shots that climb towards a false find are accepted. "
            f"The nearest, of {self.nearest_target}, reads {self.least_deg:.1f} deg"
        )


def climb(pack: Pack, steps: int, seed: int) -> BlindSpots:
    climber = _Climber(pack, seed)
    least_deg, nearest = min((climber.least_deg(target_id, steps), target_id) for target_id in pack.targets)
    return BlindSpots(climber.shots, climber.accepted, least_deg, nearest)


class _Climber:
    def __init__(self, pack: Pack, seed: int) -> None:
        self._scene, self._matcher = Scene.from_pack(pack), Matcher(pack)
        self._rng = np.random.default_rng(seed)
        self._renderer = Renderer(self._scene)
        self.shots = self.accepted = 0

    def least_deg(self, target_id: str, steps: int) -> float:
        places = self._rng.uniform(_LEAST, _MOST, (SAMPLES, len(_LEAST)))
        places[:, 1] = np.arange(SAMPLES) * 360 / SAMPLES
        readings = np.array([self._read(target_id, place) for place in places])
        # A shot that reads far under its true angle is a better lead than one that merely stands nearer.
        for index in (readings / places[:, 0]).argsort()[:CLIMBS]:
            for _ in range(steps):
                place = self._rng.normal(places[index], _STRIDE).clip(_LEAST, _MOST)
                if (reading := self._read(target_id, place)) < readings[index]:
                    places[index], readings[index] = place, reading
        return float(readings.min())

    def _read(self, target_id: str, place: Floats) -> float:
        pose = self._scene.viewpoints[target_id].orbited(*place[:3]).turned(*place[3:])
        if self._scene.inside(pose.eye_mm, _CLEARANCE_MM):
            return math.inf
        frame = Frame(mishaps.sensor(self._rng, self._renderer.render(pose)), UNIT_HFOV_DEG)
        verdict = self._matcher.judge(frame, target_id)
        self.shots += 1
        self.accepted += verdict.accepted
        return verdict.angle_deg if verdict.angle_deg and verdict.miss in (None, Miss.ALMOST) else math.inf
