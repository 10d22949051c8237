"""The int8 network: from a photo to the dense features that the rest of the matcher compares.

Both kinds of feature are zero wherever the photo is plain, and neither depends on its exposure or tint.
"""

import hashlib
import sys
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.errors import GazeError

Pixels: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.floating[Any]]

MODEL = Path(__file__).with_name("features.tflite")

MARGIN_PX = 1  # The first layer reads this far around the area that it describes.
FINE_PX = 2
COARSE_PX = 4
FINE_DEPTH = 4
COARSE_DEPTH = 16
PATCH_CELLS = 8
LEVELS_PER_LOG = 96  # An input step is about 1% of brightness, and 256 steps span 14 to 1.
PLAIN_LENGTH = 0.5  # A descriptor much shorter than this describes noise, and is left short.

_ONES = np.ones(COARSE_DEPTH, np.float32)
_LEVELS = np.arange(256, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Features:
    """`coarse` tells places apart, one descriptor of length up to 1 a cell; `fine` pins a place down."""

    coarse: Floats
    fine: Floats


class Describer(Protocol):
    @property
    def name(self) -> str:
        """Changes whenever the features might."""

    def describe(self, levels: Pixels) -> Features:
        """`levels`, BGR or grey, is `log_levels` with MARGIN_PX around a whole number of coarse cells."""


def white_level(pixels: Pixels) -> float:
    """The brightness of the lightest things in a photo, small highlights aside."""
    sample = pixels[::7, ::7].ravel()
    rank = len(sample) * 49 // 50
    return float(np.partition(sample, rank)[rank])


def log_levels(pixels: Pixels, white: float) -> Pixels:
    """Log brightness, to which a change of light only adds a constant. A toe keeps shadows' noise down."""
    return np.asarray(cv2.LUT(pixels, _log_table(white)))


@lru_cache(maxsize=256)
def _log_table(white: float) -> Pixels:
    table = LEVELS_PER_LOG * np.log1p(_LEVELS / max(white / 11, 2)) + 0.5
    return np.asarray(np.minimum(table, 255), np.uint8)


def unit_length(descriptors: Floats) -> Floats:
    """Scales in place."""
    rows = descriptors.reshape(-1, COARSE_DEPTH)
    squares = ((rows * rows) @ _ONES).reshape(descriptors.shape[:-1])
    descriptors *= (1 / np.sqrt(squares + PLAIN_LENGTH**2))[..., None]
    return descriptors


def padded(field: Floats, reach: int) -> Floats:
    """(height, width, depth) with so many cells of zeros all round, and then one row a cell."""
    height, width, depth = field.shape
    wider = np.zeros((height + 2 * reach, width + 2 * reach, depth), np.float32)
    wider[reach:-reach, reach:-reach] = field
    return wider.reshape(-1, depth)


def load_runtime() -> tuple[ModuleType, str]:
    """The `interpreter` module of whichever runtime is installed, and that runtime's name and version."""
    for package in ("tflite_runtime", "ai_edge_litert"):
        if find_spec(package):
            try:
                interpreter = import_module(f"{package}.interpreter")
            except (ImportError, OSError) as error:
                raise GazeError(f"The matcher's runtime does not load: {error}. {_remedy()}") from error
            return interpreter, f"{package} {import_module(package).__version__}"
    raise GazeError("The matcher needs tflite-runtime or ai-edge-litert, and neither is installed.")


def _remedy() -> str:
    """LiteRT needs MSVCP140.dll and VCRUNTIME140_THREADS.dll, which come with neither Windows nor Python."""
    if sys.platform == "win32":
        return "Install Microsoft's latest Visual C++ Redistributable: https://aka.ms/vc14/vc_redist.x64.exe"
    return "Install Gaze again."


class Network:
    """Keeps an interpreter for each size of input, since resizing one costs more than running it."""

    def __init__(self, threads: int = 1, model: Path = MODEL) -> None:
        self._runtime, version = load_runtime()
        self._threads = threads
        self._model = model.read_bytes()
        self._sessions: dict[tuple[int, ...], _Session] = {}
        self.name = f"{hashlib.sha256(self._model).hexdigest()[:16]} {version}"

    def describe(self, levels: Pixels) -> Features:
        if levels.ndim == 2:
            levels = np.asarray(cv2.cvtColor(levels, cv2.COLOR_GRAY2BGR))
        if levels.shape not in self._sessions:
            interpreter = self._runtime.Interpreter(model_content=self._model, num_threads=self._threads)
            self._sessions[levels.shape] = _Session(interpreter, levels.shape)
        return self._sessions[levels.shape].run(levels)


class _Session:
    def __init__(self, interpreter: Any, shape: tuple[int, ...]) -> None:
        self._interpreter = interpreter
        self._input = interpreter.get_input_details()[0]["index"]
        interpreter.resize_tensor_input(self._input, (1, *shape))
        interpreter.allocate_tensors()
        outputs = {int(output["shape"][-1]): output for output in interpreter.get_output_details()}
        self._coarse, self._fine = outputs[COARSE_DEPTH], outputs[FINE_DEPTH]

    def run(self, levels: Pixels) -> Features:
        # Flipping the top bit subtracts 128. No view of a tensor may be alive during `invoke`.
        self._interpreter.tensor(self._input)()[0] = (levels ^ 0x80).view(np.int8)
        self._interpreter.invoke()
        return Features(unit_length(self._read(self._coarse)), self._read(self._fine))

    def _read(self, output: dict[str, Any]) -> Floats:
        values: Floats = self._interpreter.tensor(output["index"])()[0].astype(np.float32)
        scale, zero = output["quantization"]
        if scale:  # The float model, which the benchmark compares, has none.
            if zero:
                values -= zero
            values *= scale
        return values
