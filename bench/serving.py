"""A `gaze` command that serves a page, in a process of its own."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from formats.errors import GazeError


@dataclass(frozen=True)
class Served:
    process: int
    said: str

    def after(self, label: str) -> str:
        """The word that it has printed after that label."""
        return self.said.partition(label)[2].split()[0]


@contextlib.contextmanager
def serving(*arguments: str, greeting: str) -> Iterator[Served]:
    """Once it has printed a line that starts with `greeting`."""
    command = [sys.executable, "-P", "-m", "cli", *arguments, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as server:
        try:
            said = ""
            for line in server.stdout or ():
                said += line
                if line.startswith(greeting):
                    break
            else:
                raise GazeError(f"The benchmark's `gaze {arguments[0]}` did not start.")
            yield Served(server.pid, said)
        finally:
            server.terminate()
            server.communicate()
