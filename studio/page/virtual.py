"""The virtual table, in a process of its own."""

import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from formats.errors import GazeError
from formats.phrase import phrase


class VirtualTable:
    """It has one board on it at a time."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command, self._laying = command, threading.RLock()
        self._process: subprocess.Popen[str] | None = None
        self._pack = self._address = ""

    def address(self, file: Path, pack_hash: str) -> str:
        """Once it has that board on it."""
        with self._laying:
            if self._process is None or self._pack != pack_hash or self._process.poll() is not None:
                self.close()
                command = [*self._command, "--board", str(file), "--port", "0", "--no-browser"]
                self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
                assert self._process.stdout
                words = (word for line in self._process.stdout for word in line.split())
                self._pack, self._address = pack_hash, next((word for word in words if "://" in word), "")
            if not self._address:
                raise GazeError(phrase("The virtual table did not start. See the terminal, or gaze.log."))
            return self._address

    def close(self) -> None:
        with self._laying:
            if self._process:
                with self._process as process:
                    process.terminate()
                self._process = None
