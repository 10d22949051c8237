import shutil
from pathlib import Path

import pytest

from formats.boards import BUILT_IN
from studio.board import saved


@pytest.fixture(scope="module")
def quick_folder(tmp_path_factory):
    """As much of a built folder as holds its design."""
    folder = tmp_path_factory.mktemp("quick")
    shutil.copy(BUILT_IN["quick"], folder / "board.gaze")
    shutil.copy(Path(saved.__file__).with_name("designs") / "quick.design", folder / "board.design")
    return folder
