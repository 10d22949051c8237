"""Two ways to run the bots' scripts: at a person's pace, or in turns and as fast as the units go."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sim.bot import Rest, Script, Until

POLL_S = 0.01
PATIENCE_S = 10.0  # A unit that takes longer has been interrupted, so its bot looks at the screen afresh.


@contextmanager
def at_leisure(script: Script) -> Iterator[None]:
    """In a thread of its own."""
    stopping = threading.Event()

    def run() -> None:
        for pause in script:
            if isinstance(pause, Until):
                _wait(pause.met, stopping)
            if stopping.wait(0 if isinstance(pause, Until) else pause):
                return

    thread = threading.Thread(target=run, name="bot", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def in_turns(scripts: Sequence[Script], settled: Callable[[], bool]) -> Iterator[None]:
    """Each item is one bot's turn, up to its next `Rest`. Walking and thinking take no time.

    A turn begins only when the table has `settled`, with every unit showing what the last turn did. So the
    hub hears the same commands in the same order however busy the machine is, and a seed replays its game.
    """
    never = threading.Event()
    for script in itertools.cycle(scripts):
        _wait(settled, never)
        yield
        while not isinstance(pause := next(script), Rest):
            if isinstance(pause, Until):
                _wait(pause.met, never)


def _wait(met: Callable[[], bool], stopping: threading.Event) -> None:
    deadline_s = time.monotonic() + PATIENCE_S
    while not (met() or time.monotonic() > deadline_s or stopping.wait(POLL_S)):
        pass
