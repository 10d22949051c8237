import pytest

from device.verdict import Step
from formats.pack import DEFAULT_PACK, read_pack
from sim.guide import NextMove, next_tip
from sim.stance import Stance, opening
from sim.window import Window
from studio.scene import Scene

SCENE = Scene.from_pack(read_pack(DEFAULT_PACK))
PHONE = Window((375, 553))
STRIDES = {Step.LEFT: (-3, 0), Step.RIGHT: (3, 0), Step.UP: (0, 3), Step.DOWN: (0, -3)}


def by_tapping(stance, _ring, viewpoint):
    return stance.face(viewpoint.look_at_mm)


def by_the_keys(stance, ring, viewpoint):
    x, y = ring
    if max(abs(x - 0.5), abs(y - 0.5)) < 0.05:
        return by_tapping(stance, ring, viewpoint)
    return stance.turn(10 * (x - 0.5), 10 * (0.5 - y))


@pytest.mark.parametrize("aim", [by_tapping, by_the_keys])
@pytest.mark.parametrize("bearing_deg", [-80, 40, 100, 160])
def test_its_tips_lead_to_every_viewpoint_with_nothing_in_the_way(bearing_deg, aim):
    for target, viewpoint in SCENE.viewpoints.items():
        stance = Stance(SCENE, opening(SCENE, bearing_deg))
        for _ in range(200):
            tip = next_tip(stance.pose, viewpoint, PHONE)
            if tip.move is NextMove.SHOOT:
                break
            if tip.ring:
                assert aim(stance, tip.ring, viewpoint) is None, target
            elif tip.step:
                assert stance.walk(*STRIDES[tip.step]) is None, target
            else:
                assert stance.walk(away=0.15 if tip.move is NextMove.FARTHER else -0.15) is None, target
        assert tip.move is NextMove.SHOOT, target
        assert viewpoint.angle_to(stance.pose.eye_mm) < 4
