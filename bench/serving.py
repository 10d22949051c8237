"""A `gaze` command that serves a page, in a process of its own."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator

from formats.errors import GazeError


@contextlib.contextmanager
def serving(*arguments: str, greeting: str) -> Iterator[tuple[str, int]]:
    """The address that it prints after `greeting`, and its process id."""
    command = [sys.executable, "-P", "-m", "cli", *arguments, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as server:
        try:
            line = next((line for line in server.stdout or () if line.startswith(greeting)), None)
            if line is None:
                raise GazeError(f"The benchmark's `gaze {arguments[0]}` did not start.")
            yield line.removeprefix(greeting).split()[0], server.pid
        finally:
            server.terminate()
            server.communicate()
