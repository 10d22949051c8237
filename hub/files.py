"""What the hub does with a file that it can no longer read."""

from itertools import count
from pathlib import Path

from formats.errors import GazeError
from formats.files import sync_folder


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
