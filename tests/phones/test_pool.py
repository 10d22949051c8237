import asyncio
import contextlib
import threading
from dataclasses import replace

from device.infer import Tracker
from phones.photos import decode_photo
from phones.pool import MatcherPool
from tests.phones.table import PACK, jpeg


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


def test_a_hint_stands_still_while_a_shot_is_judged_and_both_share_what_is_prepared():
    target, begun, shooting = next(iter(PACK.targets)), threading.Event(), threading.Event()
    frame, hinted = decode_photo(jpeg(target)), threading.Event()

    def hint(matcher):
        begun.set()
        shooting.wait(60)
        matcher.hint(frame, target, tracker=Tracker())
        hinted.set()
        return matcher.prepare(target)

    def shot(matcher):
        shooting.set()
        assert matcher.examine(frame, target).verdict.accepted
        assert not hinted.wait(0.5)
        return matcher.prepare(target)

    async def both():
        with contextlib.closing(MatcherPool()) as pool:
            await pool.prepare(PACK, target)
            hinting = asyncio.create_task(pool.when_idle(PACK, hint))
            await asyncio.to_thread(begun.wait)
            assert await pool.now(PACK, shot) is await hinting

    asyncio.run(both())


def test_a_round_over_many_boards_keeps_a_matcher_for_each_until_its_board_is_left():
    packs = [replace(PACK, hash=digit * 64) for digit in "1234"]

    async def matchers(pool):
        return [await pool.now(pack, lambda matcher: matcher) for pack in packs]

    with contextlib.closing(MatcherPool()) as pool:
        before = asyncio.run(matchers(pool))
        pool.keep_only(packs[1:])
        kept = [old is new for old, new in zip(before, asyncio.run(matchers(pool)), strict=True)]
    assert kept == [False, True, True, True]


def test_long_searches_of_other_boards_leave_a_hint_every_other_turn():
    done = []

    def search():
        for _ in range(3):
            yield done.append("search")

    async def follow(pool):
        async for _ in pool.step_by_step(PACK, search()):
            pass

    async def crowd():
        with contextlib.closing(MatcherPool()) as pool:
            searches = asyncio.gather(*(follow(pool) for _ in range(4)))
            while not searches.done():
                await pool.when_idle(PACK, lambda _: done.append("hint"))

    asyncio.run(crowd())
    assert done.count("search") == 12
    assert "search search" not in " ".join(done[6:])


def test_a_look_at_the_whole_board_stands_still_while_a_shot_is_judged():
    """From where the board was last seen, which takes no view of the network."""
    frame, begun, shooting, located = decode_photo(jpeg("cat")), *(threading.Event() for _ in range(3))

    async def crowd():
        with contextlib.closing(MatcherPool()) as pool:

            def look(_):
                locator = pool.locators.of(PACK.hash, lambda _: PACK).locator
                near = locator.locate(frame).vantage
                begun.set()
                shooting.wait(60)
                locator.locate(frame, near)
                located.set()

            looking = asyncio.create_task(pool.when_idle(PACK, look))
            await asyncio.to_thread(begun.wait, 60)
            assert not await pool.now(PACK, lambda _: shooting.set() or located.wait(0.5))
            await looking

    asyncio.run(crowd())
    assert located.is_set()
