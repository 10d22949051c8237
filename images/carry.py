"""`gaze image carry`: all that an old card has stored goes to a newly flashed one."""

import os
import sys
import tempfile
from pathlib import Path

from formats.errors import GazeError
from formats.settings.file import settings_files
from images import disk
from images.host import BuildError, run


def carry(old: Path, new: Path) -> None:
    """Each is a card's device or an unpacked image."""
    if sys.platform != "linux":
        raise GazeError("Only Linux can read a card's data partition. Use the console's backup instead.")
    try:
        # On a device, O_EXCL fails while any of its partitions is mounted.
        with open(old, "rb", opener=_alone) as source, open(new, "r+b", opener=_alone) as target:
            (old_boot, old_data), (new_boot, new_data) = _partitions(old), _partitions(new)
            if not _has_started(old, old_data):
                raise GazeError(
                    f"{old} has never been started, so it holds nothing. Name the old card first."
                )
            if _has_started(new, new_data):
                raise GazeError(f"{new} has been started, and would lose what it holds. Flash it again.")
            if new_data.size < old_data.size:
                raise GazeError(f"The data partition of {new} is smaller than that of {old}.")
            _copy_settings(f"{old}@@{old_boot.start}", f"{new}@@{new_boot.start}")
            source.seek(old_data.start)
            target.seek(new_data.start)
            for done in range(0, old_data.size, disk.MIB):
                target.write(source.read(min(disk.MIB, old_data.size - done)))
            target.flush()
            os.fsync(target.fileno())
    except OSError as error:
        raise GazeError(
            f"Cannot use {error.filename or 'a card'}: {error.strerror}. Unmount both cards, and use sudo."
        ) from error


def _alone(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_EXCL)


def _partitions(card: Path) -> tuple[disk.Extent, disk.Extent]:
    try:
        layout = disk.read_table(card)
        if layout.data is None or _probe(card, layout.data) != disk.DATA_LABEL:
            raise BuildError("it has no data partition")
    except BuildError as error:
        raise GazeError(f"{card} is not a Gaze card: {error}.") from error
    return layout.boot, layout.data


def _probe(card: Path, data: disk.Extent) -> str:
    return run(
        "blkid", "--probe", f"--offset={data.start}", "--match-tag=LABEL", "--output=value", card
    ).strip()


def _has_started(card: Path, data: disk.Extent) -> bool:
    """A first boot writes a machine id, which after a power cut may be only in the journal."""
    where = f"{card}?offset={data.start}"
    said = run("debugfs", "-f", "-", where, feed="features\nls /")
    return "machine-id" in said or "needs_recovery" in said


def _copy_settings(old_boot: str, new_boot: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run("mcopy", "-s", "-i", old_boot, "::*", folder, what="Reading the old card's boot partition")
        for path in settings_files(Path(folder)):
            run("mcopy", "-o", "-i", new_boot, path, "::", what=f"Copying {path.name}")
