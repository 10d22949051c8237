"""A benchmark's memory."""

import sys


def peak_mb(*, of_children: bool = False) -> float | None:
    """Of this process, or of the largest child that it has waited for. Windows does not say."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_CHILDREN if of_children else resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
