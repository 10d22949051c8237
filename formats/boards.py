"""The boards that come with Gaze. People have printed them, so their packs never change."""

from pathlib import Path
from types import MappingProxyType

from formats.pack import DEFAULT_PACK

BUILT_IN = MappingProxyType({"classic": DEFAULT_PACK, "quick": DEFAULT_PACK.with_name("quick.gaze")})


def find_board(text: str) -> Path:
    """The pack that `--board` means: a file, or else a built-in board's name."""
    path = Path(text)
    return path if path.is_file() else BUILT_IN.get(text.lower(), path)
