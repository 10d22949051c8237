"""The clock of the benchmarks: this thread's processor time, which other programs' load hardly moves."""

import sys
import time


def now_ms() -> float:
    # Windows counts a thread's time in steps of 16 ms, too coarse for this.
    return 1000 * (time.perf_counter() if sys.platform == "win32" else time.thread_time())
