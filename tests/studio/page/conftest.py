import contextlib
import re

import pytest

from tests.support.command import GAZE, running
from tests.support.ports import reserved_port


@pytest.fixture
def studio(tmp_path):
    """Starts `gaze studio` on the test's folder, and gives the process and its address, which stays."""
    port = reserved_port()

    @contextlib.contextmanager
    def start():
        with running(*GAZE, "studio", "--data", tmp_path / "work", "--port", port, "--no-browser") as process:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]

    return start
