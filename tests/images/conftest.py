import subprocess
import sys
from pathlib import Path

import pytest

from images.host import run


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
