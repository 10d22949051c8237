"""Ctrl-C and SIGTERM end a command as `KeyboardInterrupt`, whatever it is doing.

An import, a finaliser or a library can swallow that exception or turn it into another. So it is raised again
until it has come out of the command, though never into the cleaning up that it has set off.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_AGAIN_S = 0.05
_PARENT, _PARENT_POLL_S = "GAZE_ENDS_WITH", 0.5


class Stopped(Exception):
    def __init__(self, number: int) -> None:
        self.status = 128 + number  # As a shell gives it.


@contextmanager
def stoppable() -> Iterator[None]:
    """Raises `Stopped` after a signal, however the block then ended."""
    heard: list[int] = []
    over = threading.Event()

    def remind() -> None:
        while not over.wait(_AGAIN_S):
            signal.raise_signal(heard[0])

    reminder = threading.Thread(target=remind, name="stop", daemon=True)

    def stop(number: int, _: object) -> None:
        if not heard:
            heard.append(number)
            reminder.start()
        if not over.is_set() and not _cleaning_up(sys.exception()):
            raise KeyboardInterrupt

    with ExitStack() as handling:
        for number in (signal.SIGINT, signal.SIGTERM):  # A background job would ignore the first.
            handling.callback(signal.signal, number, signal.signal(number, stop))
        if parent := os.environ.pop(_PARENT, ""):
            threading.Thread(target=_stop_after, args=[int(parent)], name="parent", daemon=True).start()
        try:
            yield
        finally:
            over.set()
            if heard:
                reminder.join()
                raise Stopped(heard[0])


def tie_children() -> None:
    """A command that this process starts will end with it, even if it is killed."""
    os.environ[_PARENT] = str(os.getpid())


def _stop_after(pid: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_POLL_S)
    signal.raise_signal(signal.SIGTERM)


def _cleaning_up(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, KeyboardInterrupt) or _cleaning_up(error.__context__))
