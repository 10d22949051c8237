"""The thread of a unit's `Lookout`. Preparing a board takes seconds on a Pi, and no shot may wait for it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

from device.core.events import Event, Faulted, Inspect, Inspected
from device.faults import Code, Fault
from device.hardware import Frame
from device.infer.network import Features, Network, Pixels
from device.runtime.lookout import Locators, Lookout, Sighting
from device.runtime.pack_cache import PackCache
from formats.pack import Pack

log = logging.getLogger(__name__)

BOARDS_KEPT = 2  # Its own, and the last other.
CLOSING_S = 10.0  # Only a download can take so long, since any other work stops at its next step.


class _Closed(BaseException):
    """No fault, so it passes the handlers of faults."""


class SharedNetwork:
    """One for both threads, since each size of view costs it megabytes. A view takes milliseconds."""

    def __init__(self) -> None:
        self._network, self._turn = Network(), threading.Lock()
        self.name = self._network.name

    def describe(self, levels: Pixels) -> Features:
        with self._turn:
            return self._network.describe(levels)


class LookoutThread:
    """It works while `free` is set. Jobs take turns, and each replaces the last of its kind."""

    def __init__(self, pack_cache: PackCache, deliver: Callable[[Event], None]) -> None:
        self.free = threading.Event()
        self.free.set()
        self._pack_cache, self._deliver = pack_cache, deliver
        self._lookout: Lookout | None = None
        self._changed = threading.Condition()
        self._jobs: dict[object, Iterator[Event | None]] = {}
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="lookout", daemon=True)

    @cached_property
    def network(self) -> SharedNetwork:
        """For the judge too, who asks first, as it opens a pack."""
        return SharedNetwork()

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self.free.set()
        self._thread.join(CLOSING_S)

    def ask(self, job: Sighting, pack: Pack, frame: Frame | None) -> None:
        kind = type(job), getattr(job, "ticket", None) is None
        with self._changed:
            self._jobs.pop(kind, None)  # So that it goes to the back of the queue.
            self._jobs[kind] = self._steps(job, pack, frame)
            self._changed.notify()

    def _run(self) -> None:
        with suppress(_Closed):
            while (taken := self._take()) is not None:
                kind, steps = taken
                self._give_way()
                for event in steps:
                    if event is not None:
                        self._deliver(event)
                    with self._changed:
                        self._jobs.setdefault(kind, steps)
                    break

    def _give_way(self) -> None:
        """Or end the thread. If it were still inside OpenCV as Python exits, the process would abort."""
        self.free.wait()
        if self._closing:
            raise _Closed

    def _take(self) -> tuple[object, Iterator[Event | None]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closing or self._jobs)
            if self._closing:
                return None
            kind = next(iter(self._jobs))
            return kind, self._jobs.pop(kind)

    def _steps(self, job: Sighting, pack: Pack, frame: Frame | None) -> Iterator[Event | None]:
        try:
            if self._lookout is None:
                locators = Locators(self.network, self._pack_cache.atlases, BOARDS_KEPT, self._give_way)
                self._lookout = Lookout(locators, self._pack_cache.with_scene)
            yield from self._lookout.work(job, pack, frame)
        except Exception as error:
            fault = error if isinstance(error, Fault) else Fault(Code.MATCHER_FAILED, repr(error))
            log.error("%s", fault, exc_info=None if fault is error else error)
            if isinstance(job, Inspect):
                self._deliver(Inspected(job.ticket))
                yield Faulted(fault.code, fault.detail)
