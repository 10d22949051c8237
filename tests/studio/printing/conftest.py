import pytest

from formats.pack import DEFAULT_PACK, read_pack
from studio.board.saved import built_in
from studio.printing import Paper, Size
from studio.printing.plan import plan_pages
from studio.scene import Scene
from tests.support.folding import Printout


@pytest.fixture(scope="session")
def pack():
    return read_pack(DEFAULT_PACK)


@pytest.fixture(scope="session")
def scene(pack):
    return Scene.from_pack(pack)


@pytest.fixture(scope="session")
def plan(scene):
    return plan_pages(scene.solids, scene.side_mm)


@pytest.fixture(scope="module")
def printouts(tmp_path_factory):
    paths = {paper: tmp_path_factory.mktemp(paper) / "board.pdf" for paper in Paper}
    saved = built_in(Size.CLASSIC).marked()
    for paper, path in paths.items():
        saved.paper = paper
        saved.write_pages(path)
    return {paper: Printout(path) for paper, path in paths.items()}


@pytest.fixture(scope="module")
def printout(printouts):
    return printouts[Paper.A4]
