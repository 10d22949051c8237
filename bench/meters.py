"""Time and memory, as every benchmark reads them."""

import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

import numpy as np

_P = ParamSpec("_P")
_T = TypeVar("_T")

# This thread's processor time, which other programs' load hardly moves. Windows counts it in steps of 16 ms.
_clock_s = time.perf_counter if sys.platform == "win32" else time.thread_time


class Laps(list[float]):
    """Times in milliseconds."""

    def time(self, work: Callable[_P, _T], *arguments: _P.args, **options: _P.kwargs) -> _T:
        began_s = _clock_s()
        result = work(*arguments, **options)
        self.append(1000 * (_clock_s() - began_s))
        return result

    @property
    def median(self) -> float:
        return statistics.median(self)

    @property
    def mean(self) -> float:
        return statistics.fmean(self)

    def percentile(self, rank: float) -> float:
        return float(np.percentile(self, rank))


def peak_mb(process: int | None = None) -> float | None:
    """Of a running process, or of this one. Only Linux says.

    Unlike getrusage's peak, this one is not inherited from the parent.
    """
    status = Path(f"/proc/{process or 'self'}/status")
    if not status.exists():
        return None
    return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text(encoding="utf-8"))[0]) * 1024 / 1e6
