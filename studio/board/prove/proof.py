"""Trying each target on the units' own matcher, with photos from right places and from wrong ones."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from device.hardware import Frame
from device.infer import Matcher, Verdict
from formats.pack import parse_pack
from studio.board.board import PaintedBoard
from studio.board.place.difficulty import WRONG_FROM_DEG
from studio.scene import UNIT_HFOV_DEG, Pose

_RIGHT_WITHIN_DEG = 4
_NEIGHBOUR_DEG = 40  # Another viewpoint this near is also tried with the camera turned on to the picture.
# A player's hand at the edge of the tolerance: which way off, how near, how far aimed off, how far rolled.
_UNSTEADY = ((20, 0.87, 10, 20), (110, 1.18, 6, -25), (200, 1.1, 10, -10), (290, 0.92, 6, 28))


@dataclass(frozen=True)
class Trial:
    place: str
    pose: Pose
    is_right: bool


Trials: TypeAlias = Callable[[str, Mapping[str, Pose]], Iterator[Trial]]


class Proof:
    def __init__(self, board: PaintedBoard) -> None:
        self._board = board
        self._matcher = Matcher(parse_pack(board.pack("Proof", textures=False)))
        self._frames: dict[Pose, Frame] = {}

    def verdict(self, target_id: str, pose: Pose) -> Verdict:
        frame = self._frames.get(pose) or Frame(self._board.renderer.render(pose), UNIT_HFOV_DEG)
        if pose in self._board.scene.viewpoints.values():  # Every target is tried from each of these.
            self._frames[pose] = frame
        return self._matcher.judge(frame, target_id)

    def fault(self, target_id: str, trials: Trials) -> str | None:
        """The first of a target's trials that the matcher gets wrong, if any, in words."""
        for trial in trials(target_id, self._board.scene.viewpoints):
            if self.verdict(target_id, trial.pose).accepted != trial.is_right:
                return f"{'refuses' if trial.is_right else 'accepts'} it from {trial.place}"
        return None

    def confusion(self, target_id: str) -> str | None:
        """Another target that the matcher accepts from this one's viewpoint, if any, in words."""
        pose = self._board.scene.viewpoints[target_id]
        others = (other for other in self._board.placements if other != target_id)
        return next(
            (f"takes it for {other!r}" for other in others if self.verdict(other, pose).accepted), None
        )


def nearby(target_id: str, viewpoints: Mapping[str, Pose]) -> Iterator[Trial]:
    true = viewpoints[target_id]
    yield Trial("its viewpoint", true, True)
    for towards, distance, aim, roll in _UNSTEADY:
        pose = true.orbited(_RIGHT_WITHIN_DEG, towards, distance).turned(aim, towards + 135, roll)
        yield Trial(f"{_RIGHT_WITHIN_DEG}° off its viewpoint", pose, True)
    for towards in range(0, 360, 45):
        yield Trial(f"{WRONG_FROM_DEG}° off its viewpoint", true.orbited(WRONG_FROM_DEG, towards), False)


def elsewhere(target_id: str, viewpoints: Mapping[str, Pose]) -> Iterator[Trial]:
    true = viewpoints[target_id]
    for other, pose in viewpoints.items():
        if other != target_id:
            place = f"the viewpoint of {other!r}"
            yield Trial(place, pose, False)
            if true.angle_to(pose.eye_mm) < _NEIGHBOUR_DEG:
                yield Trial(place, Pose(pose.eye_mm, true.look_at_mm), False)
