import asyncio
import contextlib
import threading

from phones.pool import MatcherPool
from tests.phones.table import PACK


def test_a_shot_passes_every_hint_even_one_that_has_begun():
    done, begun, release = [], threading.Event(), threading.Event()

    def hint(_):
        begun.set()
        release.wait(60)
        done.append("hint")

    async def crowd():
        with contextlib.closing(MatcherPool()) as pool:
            hints = [asyncio.create_task(pool.when_idle(PACK, hint)) for _ in range(5)]
            await asyncio.to_thread(begun.wait)
            await pool.now(PACK, lambda _: done.append("shot"))
            release.set()
            await asyncio.gather(*hints)

    asyncio.run(crowd())
    assert done == ["shot", *5 * ["hint"]]
