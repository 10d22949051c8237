"""The matchers that all phones share, each in a thread of its own. A shot goes before any hint.

Hints take turns, one at a time and only while no shot is being judged. So however many phones want them,
each merely gets fewer, and a matcher is free for the next shot.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from device.infer import Matcher
from formats.pack import Pack

_T = TypeVar("_T")

MATCHERS = 2  # More would only queue for Python's lock, and each holds about 25 MB.
PACKS_KEPT = 2  # A game goes on with its board after the operator has activated another.
HINT_SHARE = 0.5  # Of one core. The rest keeps the server and the hub answering.


class _Worker:
    def __init__(self) -> None:
        self.jobs = 0
        self.thread = ThreadPoolExecutor(1, "matcher")
        self._matcher = lru_cache(PACKS_KEPT)(Matcher)

    async def run(self, pack: Pack, job: Callable[[Matcher], _T]) -> _T:
        self.jobs += 1
        try:
            return await asyncio.wrap_future(self.thread.submit(lambda: job(self._matcher(pack))))
        finally:
            self.jobs -= 1


class MatcherPool:
    def __init__(self) -> None:
        self._workers = [_Worker() for _ in range(MATCHERS)]
        self._shots = 0
        self._no_shots = asyncio.Event()
        self._no_shots.set()
        self._turn = asyncio.Lock()
        self._rested_s = 0.0

    def close(self) -> None:
        for worker in self._workers:
            worker.thread.shutdown(cancel_futures=True)

    async def now(self, pack: Pack, job: Callable[[Matcher], _T]) -> _T:
        self._shots += 1
        self._no_shots.clear()
        try:
            return await min(self._workers, key=lambda worker: worker.jobs).run(pack, job)
        finally:
            self._shots -= 1
            if not self._shots:
                self._no_shots.set()

    async def when_idle(self, pack: Pack, job: Callable[[Matcher], _T], worker: int = -1) -> _T:
        async with self._turn:
            await asyncio.sleep(self._rested_s - time.monotonic())
            await self._no_shots.wait()
            began_s = time.monotonic()
            try:
                return await self._workers[worker].run(pack, job)
            finally:
                self._rested_s = began_s + (time.monotonic() - began_s) / HINT_SHARE

    async def prepare(self, pack: Pack, target: str) -> None:
        for worker in range(MATCHERS):
            await self.when_idle(pack, lambda matcher: matcher.prepare(target), worker)
