"""The boards that come with Gaze. People have printed them, so their packs never change."""

from pathlib import Path
from types import MappingProxyType

from formats.errors import GazeError
from formats.pack import DEFAULT_PACK

BUILT_IN = MappingProxyType({"classic": DEFAULT_PACK, "quick": DEFAULT_PACK.with_name("quick.gaze")})


def find_board(text: str) -> Path:
    """The pack that `--board` means: a file, or else a built-in board's name."""
    path = Path(text)
    return path if path.is_file() else BUILT_IN.get(text.lower(), path)


def packs_in(place: Path) -> list[Path]:
    """A pack itself, or those of a folder: its numbered boards in order, or else its own."""
    if not place.is_dir():
        return [place]
    shared = sorted(place.glob("board-*/board.gaze"), key=lambda pack: (len(pack.parent.name), pack))
    if not (packs := shared or sorted(place.glob("*.gaze"))):
        raise GazeError(
            f"{place} holds no board. Give a .gaze file, or a folder that `gaze board build` wrote."
        )
    return packs
