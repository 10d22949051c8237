"""Putting a build's files into a folder, all of them or none."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from formats.errors import GazeError
from formats.phrase import phrase


@contextlib.contextmanager
def all_or_nothing(out: Path) -> Iterator[Path]:
    """A folder to write in. Its files replace their namesakes in `out` if the block ends well.

    It is made at once, so that a place that cannot be written is refused before any work.
    """
    new_folders: list[Path] = []
    try:
        if out.exists() and not out.is_dir():
            raise GazeError(f"{out} is a file. Give --out a folder.")
        new_folders = [folder for folder in (out, *out.parents) if not folder.exists()]
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".building-", dir=out, ignore_cleanup_errors=True) as work:
            draft, replaced = Path(work, "new"), Path(work, "old")
            draft.mkdir()
            replaced.mkdir()
            yield draft
            _swap(draft, out, replaced)
    except OSError as error:
        raise GazeError(
            phrase("Cannot write to {folder}: {cause}.", folder=out, cause=error.strerror or error)
        ) from error
    finally:
        for folder in new_folders:
            with contextlib.suppress(OSError):  # It stays unless it is empty.
                folder.rmdir()


def _swap(draft: Path, out: Path, replaced: Path) -> None:
    """Pages from one build with the pack of another would be unplayable, so a failure undoes every move."""
    names = sorted(file.name for file in draft.iterdir())
    if blocked := [name for name in names if (out / name).is_dir()]:
        raise GazeError(f"{out / blocked[0]} is a folder, where a file has to go. Move it away.")
    moves = [(out / name, replaced / name) for name in names if (out / name).exists()]
    moves += [(draft / name, out / name) for name in names]
    with contextlib.ExitStack() as undo:
        for source, destination in moves:
            try:
                source.replace(destination)
            except PermissionError as error:  # Windows, when a viewer has the file open.
                raise GazeError(
                    phrase("Cannot replace {file}. Close it, if it is open.", file=out / source.name)
                ) from error
            undo.callback(destination.replace, source)
        undo.pop_all()
