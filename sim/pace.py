"""Two ways to run the bots' scripts: at a person's pace, or in turns and as fast as the units go."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sim.bot import Rest, Script, Until

POLL_S = 0.01
PATIENCE_S = 10.0  # A unit that takes longer has been interrupted, so its bot looks at the screen afresh.
_NEVER = threading.Event()


@contextmanager
def at_leisure(script: Script) -> Iterator[None]:
    """In a thread of its own."""
    stopping = threading.Event()

    def run() -> None:
        for pause in script:
            if isinstance(pause, Until):
                wait(pause.met, stopping)
            if stopping.wait(0 if isinstance(pause, Until) else pause):
                return

    thread = threading.Thread(target=run, name="bot", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def take_turn(script: Script) -> float:
    """Up to its next `Rest`. Walking and thinking take no time, and it returns how long they would have."""
    seconds = 0.0
    while True:
        if isinstance(pause := next(script), Until):
            wait(pause.met)
            continue
        seconds += pause
        if isinstance(pause, Rest):
            return seconds


def wait(met: Callable[[], bool], stopping: threading.Event = _NEVER) -> None:
    deadline_s = time.monotonic() + PATIENCE_S
    while not (met() or time.monotonic() > deadline_s or stopping.wait(POLL_S)):
        pass
