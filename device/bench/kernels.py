"""`python -m device.bench.kernels [MODEL ...]`: which kernels run the network here, and how long they take.

XNNPACK has the quickest, but a runtime may be built to give it only floats.
"""

import statistics
import sys
from pathlib import Path

from device.bench.clock import now_ms
from device.bench.rivals import FLOAT_MODEL
from device.infer.network import MARGIN_PX, MODEL, load_runtime
from device.infer.optics import VIEW_SIZE

_RUNS = 51


def report(model: Path) -> str:
    module, runtime = load_runtime()
    interpreter = module.Interpreter(model_content=model.read_bytes(), num_threads=1)
    width, height = (side + 2 * MARGIN_PX for side in VIEW_SIZE)
    interpreter.resize_tensor_input(interpreter.get_input_details()[0]["index"], (1, height, width, 3))
    interpreter.allocate_tensors()
    times_ms = []
    for _ in range(_RUNS):
        began_ms = now_ms()
        interpreter.invoke()
        times_ms.append(now_ms() - began_ms)
    delegated = any(operator["op_name"] == "DELEGATE" for operator in interpreter._get_ops_details())
    kernels = "XNNPACK" if delegated else "the built-in kernels"
    return f"{model.name}: {statistics.median(times_ms):.2f} ms a view, on {kernels} of {runtime}"


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or [MODEL, FLOAT_MODEL]:
        print(report(path))
