"""Several files as one download."""

import io
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from studio.board.folder import LESSON, PACK, PAGES, board_folder
from studio.board.workshop import export_board


def share_zip(folders: Sequence[Path]) -> bytes:
    """Unpacked, it is laid out as `gaze board build --share` lays it out."""
    return _zipped(
        {
            (board_folder(Path(), number) / name).as_posix(): folder / name
            for number, folder in enumerate(folders, start=1)
            for name in (PAGES, LESSON, PACK)
        }
    )


def workshop_zip(folder: Path, scale: float, table_mm: int) -> bytes:
    with tempfile.TemporaryDirectory() as out:
        export_board(folder, Path(out), scale, table_mm)
        return _zipped({file.name: file for file in sorted(Path(out).iterdir())})


def _zipped(files: Mapping[str, Path]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files.items():
            archive.write(file, name)
    return content.getvalue()
