from dataclasses import dataclass

import cv2
import pytest

from device.infer.board import Locator
from formats.boards import BUILT_IN
from formats.pack import Pack, read_pack
from studio.scene import Scene


@dataclass
class Board:
    pack: Pack
    scene: Scene
    locator: Locator


def prepared(name):
    cv2.setNumThreads(1)
    pack = read_pack(BUILT_IN[name])
    return Board(pack, Scene.from_pack(pack), Locator(pack))


@pytest.fixture(scope="session")
def quick():
    return prepared("quick")


@pytest.fixture(scope="session")
def classic():
    return prepared("classic")
