"""Run as a script by the Python under test: judges the frames of an .npz file, and prints JSON."""

import json
import platform
import sys

import numpy as np

from device.hardware import Frame
from device.infer import Matcher
from device.infer.network import load_runtime
from formats.pack import DEFAULT_PACK, read_pack


def judge_sample(path):
    matcher, sample = Matcher(read_pack(DEFAULT_PACK, scene=False)), np.load(path)
    shots = zip(sample["pixels"], sample["targets"].tolist(), strict=True)
    verdicts = [matcher.judge(Frame(pixels, float(sample["hfov_deg"])), target) for pixels, target in shots]
    system = f"{platform.machine()} Python 3.{sys.version_info.minor} {load_runtime()[1]}"
    return {"system": system, "verdicts": [(verdict.accepted, verdict.angle_deg) for verdict in verdicts]}


if __name__ == "__main__":
    print(json.dumps(judge_sample(sys.argv[1])))
