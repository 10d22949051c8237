"""The system that a card starts from: Raspberry Pi OS Lite 64-bit, fetched or given."""

import hashlib
import http.client
import lzma
import re
import shutil
import urllib.request
from pathlib import Path
from typing import BinaryIO, NamedTuple

from formats.settings import FORMAT
from images import disk
from images.cache import cached
from images.host import BuildError


class Download(NamedTuple):
    url: str
    sha256: str


# Its kernel is 6.12.25. Those of June 2026 are reported unable to advertise over Bluetooth.
OFFICIAL = Download(
    "https://downloads.raspberrypi.com/raspios_lite_arm64/images/raspios_lite_arm64-2025-05-13/"
    "2025-05-13-raspios-bookworm-arm64-lite.img.xz",
    "62d025b9bc7ca0e1facfec74ae56ac13978b6745c58177f081d39fbb8041ed45",
)
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}
# An update brings only Gaze and its wheels. Raise this when they come to need more of a card than earlier
# ones have: another Debian package, or a change in systemd/, images/overlay/ or images/card/.
BASE_LEVEL = 1
STAND_IN_MARK = "etc/gaze-stand-in"

_XZ_MAGIC = b"\xfd7zXZ\x00"
_PATIENCE_S = 60


class System(NamedTuple):
    release: str
    is_stand_in: bool

    @property
    def python(self) -> str:
        return PYTHONS[self.release]

    @property
    def base(self) -> str:
        """Which an update must name. The flashed copy has to read any settings that the update writes."""
        return f"{self.release}{'-stand-in' * self.is_stand_in}.{BASE_LEVEL}.{FORMAT}"


def fetch(download: Download) -> Path:
    name = download.url.rpartition("/")[2]

    def save(folder: Path) -> None:
        try:
            with urllib.request.urlopen(download.url, timeout=_PATIENCE_S) as source:
                _copy(source, folder / name)
        except (OSError, http.client.HTTPException) as error:
            raise BuildError(f"Cannot fetch {download.url}: {error}. Give the file with --base.") from error
        if digest(folder / name) != download.sha256:
            raise BuildError(f"{name} did not arrive with its pinned SHA-256, {download.sha256}.")

    return cached("download", download, save) / name


def digest(path: Path) -> str:
    with BuildError.if_unable(f"read {path}"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unpack(base: Path, *, head: Path, tree: Path) -> None:
    """Part an .img or .img.xz into its table and boot partition (`head`), and the files of its root."""
    unpacked = head.with_name("unpacked.img")
    try:
        with base.open("rb") as file:
            compressed = file.read(len(_XZ_MAGIC)) == _XZ_MAGIC
        if compressed:
            with lzma.open(base) as source:
                _copy(source, unpacked)
        image = unpacked if compressed else base.resolve()
        layout = disk.read_table(image)
        if layout.data:
            raise BuildError("it has a third partition. Start from Raspberry Pi OS as it comes")
        disk.copy_head(image, layout, head)
        disk.write_table(head, layout)
        disk.copy_root(image, layout.root, tree)
        identify(tree)
    except (BuildError, lzma.LZMAError, EOFError) as error:
        raise BuildError(f"{base} cannot be the base: {error}.") from error
    finally:
        unpacked.unlink(missing_ok=True)


def identify(tree: Path) -> System:
    is_stand_in = (tree / STAND_IN_MARK).exists()
    if not is_stand_in and not (tree / "etc/rpi-issue").exists():
        raise BuildError("it is not Raspberry Pi OS")
    if not (tree / "usr/lib/aarch64-linux-gnu/libc.so.6").exists():
        raise BuildError("it is a 32-bit system, and Gaze needs the 64-bit one")
    text = (tree / "usr/lib/os-release").read_text(encoding="utf-8")
    release = "".join(re.findall(r"^VERSION_CODENAME=(\w+)", text, re.MULTILINE))
    if release not in PYTHONS:
        raise BuildError(f"its release is {release or 'unknown'}, and Gaze needs {' or '.join(PYTHONS)}")
    return System(release, is_stand_in)


def _copy(source: BinaryIO | lzma.LZMAFile, path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(source, file, disk.MIB)
