"""What the model costs, read from the file as the runtime sees it.

`python -m bench.unit.model [MODEL ...]` says which kernels run it here, and how long they take. XNNPACK has
the quickest, but a runtime may be built to give it only floats.
"""

import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.meters import Laps
from bench.unit.rivals import FLOAT_MODEL
from device.infer.locate import USUAL
from device.infer.network import MARGIN_PX, MODEL, load_runtime
from device.infer.optics import QUICK_SIZE, VIEW_SIZE

# Operators that multiply nothing, or next to nothing. Any other but a convolution would go uncounted.
_FREE = {"DEPTH_TO_SPACE", "TANH"}


@dataclass(frozen=True, slots=True)
class ModelCost:
    """The verdict on a fair shot runs the network twice: once to search, and once on the turned view."""

    runtime: str
    size_kb: float
    verdict_mmac: float
    float_tensors: int

    def __str__(self) -> str:
        kind = f"{self.float_tensors} float tensors" if self.float_tensors else "integers only"
        work = f"{self.verdict_mmac:.0f} MMAC a verdict"
        return f"Model             {self.size_kb:7.1f} KB  {work}, {kind}, on {self.runtime}"


def model_cost(model: Path = MODEL) -> ModelCost:
    module, runtime = load_runtime()
    # A delegate would keep the shapes between layers to itself.
    plain = module.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    macs = 0
    for size in ((USUAL.side_px, USUAL.side_px), QUICK_SIZE):
        interpreter = _interpreter(model, *size, experimental_op_resolver_type=plain)
        tensors = {tensor["index"]: tensor for tensor in interpreter.get_tensor_details()}
        for operator in interpreter._get_ops_details():
            if operator["op_name"] == "CONV_2D":
                kernel, output = tensors[operator["inputs"][1]], tensors[operator["outputs"][0]]
                macs += math.prod(kernel["shape"].tolist()) * math.prod(output["shape"][1:3].tolist())
            elif operator["op_name"] not in _FREE:
                raise ValueError(f"the cost of {operator['op_name']} is not known")
    floats = sum(not np.issubdtype(tensor["dtype"], np.integer) for tensor in tensors.values())
    return ModelCost(runtime, model.stat().st_size / 1000, macs / 1e6, floats)


def report(model: Path) -> str:
    interpreter, view_ms = _interpreter(model, *VIEW_SIZE, num_threads=1), Laps()
    for _ in range(51):
        view_ms.time(interpreter.invoke)
    delegated = any(operator["op_name"] == "DELEGATE" for operator in interpreter._get_ops_details())
    kernels = "XNNPACK" if delegated else "the built-in kernels"
    return f"{model.name}: {view_ms.median:.2f} ms a view, on {kernels} of {load_runtime()[1]}"


def _interpreter(model: Path, width: int, height: int, **options: object) -> Any:
    interpreter = load_runtime()[0].Interpreter(model_content=model.read_bytes(), **options)
    shape = 1, height + 2 * MARGIN_PX, width + 2 * MARGIN_PX, 3
    interpreter.resize_tensor_input(interpreter.get_input_details()[0]["index"], shape)
    interpreter.allocate_tensors()
    return interpreter


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or [MODEL, FLOAT_MODEL]:
        print(report(path))
