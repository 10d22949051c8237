import gc
import os
import signal

import pytest
from hypothesis import settings

from tests.support import ports
from tests.support.catalogues import translate  # noqa: F401
from tests.support.servers import Mosquitto, program

# The same examples in every run, and no deadlines. `--hypothesis-profile default` looks for new ones.
settings.load_profile("ci")


def pytest_configure(config):
    os.environ["PYTHONPATH"] = str(config.rootpath)  # `gaze` keeps the current folder from its children.
    # A run in the background ignores Ctrl-C, and so would every command that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Files that play whole games go first, so that no worker begins one when the others have finished."""
    items.sort(
        key=lambda item: not item.nodeid.startswith(("tests/phones", "tests/sim", "tests/hub/console"))
    )


def pytest_collection_finish():
    gc.freeze()  # Else each full collection goes through every module and test.


@pytest.fixture(scope="module", autouse=True)
def _ports_are_given_back():
    with ports.held:
        yield


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture(scope="module")
def browser():
    """Debian's Chromium without its windows, which cost more than most of our pages. It has no camera."""
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium-headless-shell"), args=flags)
        yield chromium
        chromium.close()
