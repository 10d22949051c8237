import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from msgspec.structs import replace

from formats.settings.file import encode_settings
from images.card.system import Card
from images.host import run
from tests.support.card import PROJECT
from tests.support.card_player import Player, Table
from tests.support.card_rig import Rig


@pytest.fixture
def card(tmp_path):
    """Folders that stand in for a running card's."""
    card = Card(*(tmp_path / name for name in ("boot", "run", "data", "nm/profiles", "sys", "firmware")))
    for folder in (card.boot, card.run / "flags", card.data, card.profiles, tmp_path / "nm/conf.d"):
        folder.mkdir(parents=True)
    return card


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """What `gaze image build --stand-in` hands over. With an empty cache it takes a quarter of an hour."""
    out = tmp_path_factory.mktemp("release")
    subprocess.run([sys.executable, "-m", "cli", "image", "build", "--stand-in", "--out", out], check=True)
    return out


@pytest.fixture(scope="session")
def image(release, tmp_path_factory):
    (packed,) = release.glob("*.img.xz")
    link = tmp_path_factory.mktemp("image") / "card.img.xz"
    link.symlink_to(packed)
    run("xz", "--decompress", "--keep", "--force", link)
    return Path(link.with_suffix(""))


@pytest.fixture(scope="session")
def release_1_1_0(tmp_path_factory):
    """Its source, from this repository's history."""
    checkout = tmp_path_factory.mktemp("1.1.0")
    archive = subprocess.check_output(["git", "archive", "4db7397"], cwd=PROJECT)
    subprocess.run(["tar", "-x", "-C", checkout], input=archive, check=True)
    return checkout


@pytest.fixture
def rival(tmp_path):
    """Starts a real unit on this machine, which reaches a booted hub through its forwarded ports."""

    def start(hub, settings):
        folder = tmp_path / settings.unit.id
        folder.mkdir()
        (folder / "gaze.toml").write_bytes(encode_settings(replace(settings, network=hub.network)))
        rig = Rig(folder / "gaze.toml", folder / "data")
        thread = threading.Thread(target=rig.service.run)
        thread.start()
        running.callback(thread.join)
        running.callback(rig.service.stop)
        return Player(rig, table)

    table = Table()
    with ExitStack() as running:
        yield start
