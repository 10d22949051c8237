"""What a laptop must be asked before it can host an evening, and a QR code for any terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

import segno
from wakepy import keep

OPEN_FILES = 4096  # A browser costs 10 to 15, and macOS allows 256 until it is asked for more.
_BLACK, _WHITE, _RESET = 16, 231, "\033[0m"  # No theme changes these two of the 256 colours.


def allow_many_files() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < OPEN_FILES else OPEN_FILES, most))


@contextmanager
def kept_awake() -> Iterator[bool]:
    """Nobody touches a laptop in play. The screen stays on too, for the scores. Yields whether it worked."""
    with keep.presenting(on_fail="pass") as mode:
        yield bool(mode.active)


def terminal_qr(text: str, encoding: str) -> str:
    """Black on white, whatever the terminal's own colours. With no half blocks, it is twice the size."""
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    rows = [[_BLACK if dark else _WHITE for dark in row] for row in segno.make_qr(text).matrix_iter(border=2)]
    if encoding.lower().startswith("utf"):
        pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[_WHITE] * len(rows))
        lines = [[f"\033[38;5;{a};48;5;{b}m▀" for a, b in zip(*pair, strict=True)] for pair in pairs]
    else:
        lines = [[f"\033[48;5;{colour}m  " for colour in row] for row in rows]
    return "\n".join("".join(line) + _RESET for line in lines)
