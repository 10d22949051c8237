"""A card's partitions, read and written in an image file: boot (FAT), root and data (ext4)."""

import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from images.host import BuildError, run, run_isolated

MIB = 1 << 20
DATA_BYTES = 1024 * MIB
DATA_LABEL = "gaze-data"

_SECTOR = 512
_ALIGNMENT = 8 * MIB  # A multiple of every card's erase block.
_FAT, _LINUX = "c", "83"


class Extent(NamedTuple):
    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size


class Layout(NamedTuple):
    disk_id: str  # Eight hex digits. A partition's PARTUUID is this and its number.
    boot: Extent
    root: Extent
    data: Extent | None = None


def read_table(image: Path) -> Layout:
    try:
        table = json.loads(run("sfdisk", "--json", image))["partitiontable"]
    except BuildError:
        raise BuildError("it has no partition table, so it is not a card image") from None
    partitions = table.get("partitions", [])
    if [each["type"] for each in partitions] not in ([_FAT, _LINUX], [_FAT, _LINUX, _LINUX]):
        raise BuildError("it does not have Raspberry Pi OS's partitions, one FAT and one Linux")
    extents = [Extent(each["start"] * _SECTOR, each["size"] * _SECTOR) for each in partitions]
    with image.open("rb") as file:  # A card's device has no size to `stat`.
        if extents[-1].end > file.seek(0, os.SEEK_END):
            raise BuildError("it is cut short")
    return Layout(table["id"].removeprefix("0x"), *extents)


def write_table(image: Path, layout: Layout) -> None:
    """Also gives the file its size. What is in the partitions stays."""
    parts = [(layout.boot, _FAT), (layout.root, _LINUX), *([(layout.data, _LINUX)] if layout.data else [])]
    run("truncate", f"--size={parts[-1][0].end}", image)
    lines = [f"start={at.start // _SECTOR}, size={at.size // _SECTOR}, type={kind}" for at, kind in parts]
    script = "\n".join(["label: dos", f"label-id: 0x{layout.disk_id}", *lines])
    run("sfdisk", "--quiet", "--no-tell-kernel", "--wipe-partitions=never", image, feed=script)


def room_for(tree: Path) -> int:
    """The size of a root partition for `tree`, which will never grow."""
    used = int(run("du", "--summarize", "--block-size=1", "--apparent-size", tree).split()[0])
    files = int(run("du", "--summarize", "--inodes", tree).split()[0])
    needed = (used + files * 4096) * 21 // 20 + 32 * MIB
    return -(-needed // _ALIGNMENT) * _ALIGNMENT


def make_fat(image: Path, at: Extent) -> None:
    offset = f"--offset={at.start // _SECTOR}"
    run("mkfs.vfat", "-F", "32", "-s", "4", "-n", "bootfs", offset, image, str(at.size // 1024))


def make_root(image: Path, at: Extent, tree: Path) -> None:
    """With no journal, since it is never written."""
    _make_ext4(image, at, "-L", "rootfs", "-O", "^has_journal", "-m", "0", "-d", str(tree))


def make_data(image: Path, at: Extent) -> None:
    """With few inodes, which keeps the check at every boot short. A factory reset makes the same."""
    _make_ext4(image, at, "-L", DATA_LABEL, "-N", "16384", "-m", "1")


def make_squashfs(image: Path, tree: Path) -> None:
    """With gzip, which every kernel reads, and a Zero 2 W far faster than xz."""
    run("mksquashfs", tree, image, "-comp", "gzip", "-all-root", "-no-xattrs", "-noappend", "-quiet")


def copy_root(image: Path, at: Extent, tree: Path) -> None:
    tree.mkdir()
    with tempfile.TemporaryDirectory() as mounted:
        options = f"ro,noload,loop,offset={at.start},sizelimit={at.size}"
        run_isolated(
            ["cp", "-a", f"{mounted}/.", tree],
            mounts=[("-t", "ext4", "-o", options, image, mounted)],
            what="Reading the base's root partition",
        )


def copy_head(image: Path, layout: Layout, to: Path) -> None:
    """Everything up to the end of the boot partition."""
    count = f"count={layout.boot.end}"
    run("dd", f"if={image}", f"of={to}", "bs=1M", count, "iflag=count_bytes", "conv=sparse", "status=none")


def read_boot_file(image: Path, at: Extent, name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        run("mcopy", "-i", f"{image}@@{at.start}", f"::{name}", Path(folder, "file"), what=f"Reading {name}")
        return Path(folder, "file").read_bytes()


def write_boot_file(image: Path, at: Extent, name: str, data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "file").write_bytes(data)
        run("mcopy", "-o", "-i", f"{image}@@{at.start}", Path(folder, "file"), f"::{name}")


def _make_ext4(image: Path, at: Extent, *options: str) -> None:
    extended = f"offset={at.start},nodiscard,lazy_itable_init=0,lazy_journal_init=0"
    run("mke2fs", "-qF", "-t", "ext4", "-b", "4096", "-E", extended, *options, image, f"{at.size // 1024}k")
