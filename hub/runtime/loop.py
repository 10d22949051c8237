"""The one thread that steps the hub and uses its database. Other threads only put things in its queue."""

import logging
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from formats.errors import GazeError
from formats.link import Down, LinkRefusal, Up
from formats.phrase import phrase
from hub.console.history import Clock, no_clock
from hub.core.hub import Event, Hub, Tick
from hub.rules.state import InPlay
from system.mqtt import Link
from system.pulse import Pulse
from system.watchdog import Watchdog

log = logging.getLogger(__name__)
_T = TypeVar("_T")

TICK_S = 0.1
MAX_BATCH = 256  # Events under one commit.
_CALL_LIMIT_S = 60.0

_Call = tuple[Callable[[Hub], Any], "Future[Any]"]


class Loop:
    def __init__(
        self, hub: Hub, link: Link, watchdog: Watchdog | None = None, clock: Clock = no_clock
    ) -> None:
        self._hub, self._link, self._watchdog, self._clock = hub, link, watchdog, clock
        self._queue: queue.SimpleQueue[Event | _Call] = queue.SimpleQueue()
        self._stopping = False

    def run(self, when_dated: Callable[[Hub], None] | None = None) -> None:
        """Until `stop`. `when_dated` is called once, when the clock first has the date."""
        self._link.start(self._queue.put)
        tick_at_s = 0.0
        try:
            while not self._stopping:
                events, call = self._take(max(0.0, tick_at_s - time.monotonic()))
                now_s = time.monotonic()
                if now_s >= tick_at_s:
                    tick_at_s = now_s + TICK_S
                    events.append(Tick())
                    if self._watchdog:
                        self._watchdog.feed(now_s)
                        self._watchdog.show(_pulse(self._hub))
                # Every time, since a laptop's uptime stands still while it sleeps.
                if (unix_s := self._clock()) is not None:
                    self._hub.unix_offset_s = unix_s - now_s
                    if when_dated:
                        when_dated(self._hub)
                        when_dated = None
                self._step(events, now_s)
                if call:
                    self._answer(*call)
                    self._step([], time.monotonic())
        finally:
            self._stopping = True
            self._link.close()

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._stopping = True
        # If the handler runs past the wait's deadline, CPython waits again with a negative timeout: for ever.
        self._queue.put(Tick())

    def call(self, job: Callable[[Hub], _T]) -> _T:
        """Run `job` between two steps, and wait for what it returns or raises."""
        future: Future[_T] = Future()
        self._queue.put((job, future))
        deadline_s = time.monotonic() + _CALL_LIMIT_S
        while True:
            try:
                return future.result(TICK_S)
            except TimeoutError:
                if (self._stopping or time.monotonic() > deadline_s) and future.cancel():
                    raise GazeError(phrase("The hub is not running.")) from None

    def _take(self, wait_s: float) -> tuple[list[Event], _Call | None]:
        """Whatever has queued up, so that the busier the hub is, the more each commit carries."""
        events: list[Event] = []
        try:
            while len(events) < MAX_BATCH:
                item = self._queue.get_nowait() if events else self._queue.get(timeout=wait_s)
                if isinstance(item, tuple):
                    return events, item
                _log_link(item)
                events.append(item)
        except queue.Empty:
            pass
        return events, None

    def _step(self, events: list[Event], now_s: float) -> None:
        for message in self._hub.step_all(events, now_s):
            self._link.publish(message)

    def _answer(self, job: Callable[[Hub], _T], future: "Future[_T]") -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job(self._hub))
            except GazeError as refusal:
                future.set_exception(refusal)
            except BaseException as bug:
                # The hub may be half changed. A restart recovers it from its store.
                future.set_exception(GazeError(phrase("The hub has met a fault and is restarting.")))
                raise bug


def _pulse(hub: Hub) -> Pulse:
    in_play = any(isinstance(room.phase, InPlay) for room in hub.ledger.hall.rooms.values())
    return Pulse(in_use=in_play, linked=hub.connected, fault="cannot save" if hub.cannot_save else "")


_WHY_DOWN = {
    None: "The broker is gone.",
    LinkRefusal.PASSWORD: "The broker refuses the hub's password.",
    LinkRefusal.WRONG_HUB: "The broker does not have the hub's key. Give it the hub's broker files.",
}


def _log_link(event: Event) -> None:
    if isinstance(event, Up):
        log.info("Connected to the broker.")
    elif isinstance(event, Down):
        log.warning(_WHY_DOWN[event.refusal])
