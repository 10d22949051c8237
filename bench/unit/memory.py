"""The peak memory of a unit's work, measured in a process of its own.

That process loads all of a unit's code but picamera2, keeps a camera's worth of frames, and hunts every
target of the pack in turn with the viewfinder drawn. Then it checks the whole board, if that was designed.
"""

import importlib
import subprocess
import sys
import tempfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from bench.meters import peak_mb
from bench.unit.samples import turned_references
from device.hardware import Frame
from device.infer import Matcher, sharpest
from device.infer.board import BoardCheck, Locator
from device.infer.network import Network
from device.screens.lcd.render import render
from device.screens.model import SearchScreen
from formats.errors import GazeError
from formats.game import POINTS
from formats.messages import Choice
from formats.pack import SCENE, Pack, read_pack

LIMIT_MB = 130
_KEPT_FRAMES = 6


@dataclass(frozen=True, slots=True)
class Memory:
    peak_mb: float | None

    def __str__(self) -> str:
        if self.peak_mb is None:
            return "Memory is measured on Linux only"
        return f"Memory, peak      {self.peak_mb:7.1f} MB  for a unit's code (at most {LIMIT_MB})"


def measure_memory(pack_file: Path) -> Memory:
    if peak_mb() is None:
        return Memory(None)
    child = subprocess.run([sys.executable, "-m", __name__, pack_file], capture_output=True, encoding="utf-8")
    if child.returncode:
        last_words = child.stderr.strip().rpartition("\n")[2]
        raise GazeError(
            f"The process that measures memory ended with status {child.returncode}: {last_words}"
        )
    return Memory(float(child.stdout))


def _work(pack_file: Path, cache: Path) -> float | None:
    importlib.import_module("device.runtime.assembly")
    pack = read_pack(pack_file, scene=False)
    network = Network()
    matcher = Matcher(pack, cache=cache, describer=network)
    frames: deque[Frame] = deque(maxlen=_KEPT_FRAMES)
    for sample in turned_references(pack, len(pack.targets)):
        target = pack.targets[sample.target_id]
        frames.append(sample.frame)
        matcher.hint(sample.frame, target.id)
        matcher.judge(sample.frame, target.id)
        matcher.judge(sharpest(frames), target.id)  # Mostly another target's, so the wider searches run too.
        render(
            SearchScreen(Choice(target.id, target.difficulty, POINTS[target.difficulty]), 0),
            pack,
            sample.frame,
        )
    if locator := _locator(read_pack(pack_file), network, cache):
        check = BoardCheck(pack, locator)
        for frame in frames:
            check.add(frame)
        check.findings()
    return peak_mb()


def _locator(pack: Pack, network: Network, cache: Path) -> Locator | None:
    painted = any(member.startswith(SCENE) and member.endswith(".png") for member in pack.members)
    return Locator(pack, network, cache) if painted else None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(_work(Path(sys.argv[1]), Path(folder)))
