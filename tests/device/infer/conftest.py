import cv2
import pytest

from device.hardware import Frame
from device.infer import Matcher
from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import UNIT_HFOV_DEG, Renderer, Scene


class Hunt:
    """One target of the default board, and a player who stands, aims and shoots."""

    def __init__(self, pack, scene, renderer, matcher, target):
        self.pack, self.target, self.matcher = pack, target, matcher
        self.renderer, self._viewpoint = renderer, scene.viewpoints[target]

    def frame(
        self,
        off_deg=0,
        towards_deg=90,
        distance=1,
        aim_deg=0,
        roll_deg=0,
        size=(640, 480),
        hfov_deg=UNIT_HFOV_DEG,
    ):
        pose = self._viewpoint.orbited(off_deg, towards_deg, distance).turned(aim_deg, 0, roll_deg)
        return Frame(self.renderer.render(pose, size, hfov_deg), hfov_deg)

    def shoot(self, *where, **how):
        return self.matcher.judge(self.frame(*where, **how), self.target)

    def judge(self, pixels):
        return self.matcher.judge(Frame(pixels, UNIT_HFOV_DEG), self.target)


@pytest.fixture(scope="session")
def pack():
    cv2.setNumThreads(1)
    return read_pack(DEFAULT_PACK)


@pytest.fixture(scope="session")
def hunts(pack, scene):
    """One of each difficulty."""
    renderer, matcher = Renderer(scene), Matcher(pack)
    targets = {target.difficulty: target.id for target in pack.targets.values()}
    return {
        difficulty: Hunt(pack, scene, renderer, matcher, target) for difficulty, target in targets.items()
    }


@pytest.fixture(params=["easy", "medium", "hard"])
def hunt(hunts, request):
    return hunts[request.param]


@pytest.fixture
def easy(hunts):
    return hunts["easy"]


@pytest.fixture(scope="session")
def scene(pack):
    return Scene.from_pack(pack)
