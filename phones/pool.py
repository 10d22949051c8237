"""The matcher that all phones share, with a thread for shots and one for hints. Shots go first.

Two threads of Python only slow each other down. So hints take turns, and one that has begun stands still
while a shot is judged. However many phones want hints, each merely gets fewer.
"""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Container, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TypeVar

from device.infer import Matcher
from device.infer.matcher import KEPT_REFERENCES
from device.infer.network import Features, Network, Pixels
from device.runtime.lookout import Fetch, Locators
from formats.pack import Pack

_T = TypeVar("_T")

BOARDS_KEPT = 16  # For locating: as many as a view lists, at under 2 MB each.
HINT_SHARE = 0.5  # Of one core. The rest keeps the server and the hub answering.


class _NetworkForEachThread(threading.local):
    """A thread that `gives_way` waits for that event before each of the few views that a hint takes."""

    def __init__(self) -> None:
        self._network = Network()
        self.name = self._network.name
        self.gives_way: threading.Event | None = None

    def describe(self, levels: Pixels) -> Features:
        if self.gives_way is not None:
            self.gives_way.wait()
        return self._network.describe(levels)


class MatcherPool:
    """`locators` are for the work of `step_by_step` alone."""

    def __init__(self, atlases: Path | None = None) -> None:
        self._network = network = _NetworkForEachThread()
        self._matchers: dict[Pack, Matcher] = {}
        self._later_steps = asyncio.Lock()
        self._preparing = asyncio.Lock()
        self._shots = 0
        self._no_shots = threading.Event()
        self._no_shots.set()
        self.locators = Locators(network, atlases, BOARDS_KEPT, self._no_shots.wait)
        self._shot_thread = ThreadPoolExecutor(1, "shots")
        self._hint_thread = ThreadPoolExecutor(1, "hints", setattr, (network, "gives_way", self._no_shots))
        self._turn = asyncio.Lock()
        self._rested_s = 0.0

    def close(self) -> None:
        self._no_shots.set()
        for thread in (self._shot_thread, self._hint_thread):
            thread.shutdown(cancel_futures=True)

    def keep_only(self, packs: Container[Pack | None]) -> None:
        """Each board that is in play keeps what has been prepared for it, however many there are."""
        self._matchers = {pack: matcher for pack, matcher in self._matchers.items() if pack in packs}

    async def now(self, pack: Pack, job: Callable[[Matcher], _T]) -> _T:
        self._shots += 1
        self._no_shots.clear()
        try:
            return await asyncio.wrap_future(self._shot_thread.submit(job, self._matcher(pack)))
        finally:
            self._shots -= 1
            if not self._shots:
                self._no_shots.set()

    async def when_idle(self, pack: Pack, job: Callable[[Matcher], _T], share: float = HINT_SHARE) -> _T:
        def after_the_shots(matcher: Matcher) -> _T:
            self._no_shots.wait()
            began_s = time.thread_time()
            try:
                return job(matcher)
            finally:
                self._rested_s = time.monotonic() + (time.thread_time() - began_s) * (1 / share - 1)

        async with self._turn:
            await asyncio.sleep(self._rested_s - time.monotonic())
            return await asyncio.wrap_future(self._hint_thread.submit(after_the_shots, self._matcher(pack)))

    async def step_by_step(self, pack: Pack, steps: Iterator[_T]) -> AsyncIterator[_T]:
        """Each step takes a turn as a hint does. Of all the phones' later steps, only one is in the queue.

        None joins it while a round's targets are being prepared, or shots would have to do that themselves.
        """

        async def step() -> list[_T]:
            async with self._preparing:
                pass
            return await self.when_idle(pack, lambda _: [*islice(steps, 1)])

        taken = await step()
        while taken:
            yield taken[0]
            async with self._later_steps:
                taken = await step()

    async def prepare(self, pack: Pack, target: str) -> None:
        await self.when_idle(pack, lambda matcher: matcher.prepare(target), share=1.0)

    async def prepare_board(self, pack: Pack, fetch: Fetch) -> None:
        """A target takes as long to prepare as fifteen shots to judge, and a class chooses all at once."""
        async with self._preparing:
            for target in islice(pack.targets, KEPT_REFERENCES):
                await self.prepare(pack, target)
        if pack.geometry is not None:
            await self.when_idle(pack, lambda _: self.locators.of(pack.hash, fetch))

    def _matcher(self, pack: Pack) -> Matcher:
        if pack not in self._matchers:
            self._matchers[pack] = Matcher(pack, describer=self._network)
        return self._matchers[pack]
