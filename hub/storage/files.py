"""Files that the hub puts by: damaged ones, what a restore replaced, and room for an emergency."""

import contextlib
from itertools import count
from pathlib import Path

from formats.errors import GazeError
from formats.files import sync_folder, write_atomically

RESTORES_KEPT = 5
_BEFORE_RESTORE = "before-restore-*.zip"
_BALLAST = "ballast"
_BALLAST_BYTES = 512 << 10  # Both copies of the pairings and the broker's passwords, for a hub full of units.


def set_aside(file: Path, companions: tuple[str, ...] = ()) -> Path:
    """Rename it, and any file named as it is plus one of `companions`. Nothing is ever overwritten."""
    names = (file.with_name(f"{file.stem}.damaged-{number}{file.suffix}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    try:
        # The file itself goes last: a cut in between must not leave its companions to a new one.
        for ending in (*companions, ""):
            if (part := file.with_name(file.name + ending)).exists():
                part.replace(aside.with_name(aside.name + ending))
        sync_folder(file.parent)
    except OSError as error:
        raise GazeError(f"{file} is damaged and cannot be set aside: {error.strerror}.") from error
    return aside


def keep_before_restore(data: Path, backup: bytes) -> None:
    """More than one is kept, since whoever has restored the wrong file will next try another."""
    numbers = (file.stem.rpartition("-")[2] for file in data.glob(_BEFORE_RESTORE))
    earlier = sorted(int(number) for number in numbers if number.isdecimal())

    def file(number: int) -> Path:
        return data / _BEFORE_RESTORE.replace("*", str(number))

    try:
        write_atomically(file(max(earlier, default=0) + 1), backup, mode=0o600)
        for number in earlier[: 1 - RESTORES_KEPT]:
            file(number).unlink(missing_ok=True)
    except OSError as error:
        raise GazeError(f"The hub cannot save: {error.strerror}. Nothing was changed.") from error


def kept_files(data: Path) -> dict[str, Path]:
    return {file.name: file for file in sorted([*data.glob("*.damaged-*"), *data.glob(_BEFORE_RESTORE)])}


def take_ballast(data: Path) -> None:
    """Hold a little of the disk, if there is that much, so that a unit can be revoked when it is full."""
    if not (data / _BALLAST).exists():
        with contextlib.suppress(OSError):
            write_atomically(data / _BALLAST, bytes(_BALLAST_BYTES))


def drop_ballast(data: Path) -> None:
    with contextlib.suppress(OSError):
        (data / _BALLAST).unlink()
