"""A round of many phones, hunting with hints through a real `gaze host`, beside the bare matcher."""

import asyncio
import contextlib
import itertools
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from random import Random

import aiohttp
import cv2
import numpy as np

from bench.meters import Laps, peak_mb
from bench.phones.teacher import signed_in
from bench.phones.visitor import Visitor, visit
from bench.renders.trials import Trials
from bench.serving import Served, serving
from device.core.viewfinder import HINT_EVERY_S
from device.hardware import Frame
from device.infer import Matcher
from formats.errors import GazeError
from formats.pack import DEFAULT_PACK, Pack, read_pack
from phones.photos import decode_photo
from web.http import Refusal
from web.server import LOOPBACK

SEATED_S = 5.0  # From seating the class to starting the round.
SHOT_EVERY_S = (2.0, 4.0)
_KINDS = ("near-miss", "wrong-view", "near-miss", "plain")  # A hunt's shots, of which the last is a find.


@dataclass
class _Tally:
    sent: int = 0
    frames: int = 0
    accepted: int = 0
    scored: int = 0  # The finds that the hub has, after the bell.
    good_photos: Counter[str] = field(default_factory=Counter)
    verdict_ms: Laps = field(default_factory=Laps)


@dataclass(frozen=True)
class PhoneFigures:
    """A shot is `lost` if it gets no verdict, or is accepted and does not count exactly once."""

    phones: int
    shots: int
    finds: int
    lost: int
    ratio: float
    median_ms: float
    p95_ms: float
    matcher_ms: float
    frames_per_phone_per_s: float
    host_mb: float | None

    def __str__(self) -> str:
        return (
            f"{self.phones} phones took {self.shots} shots for {self.finds} finds, and lost {self.lost}.\n"
            f"Photo sent to verdict received  median {self.median_ms} ms, 95th percentile {self.p95_ms} ms\n"
            f"The bare matcher                median {self.matcher_ms} ms\n"
            f"Ratio                           {self.ratio}\n"
            f"Frames taken for hints          {self.frames_per_phone_per_s} a second from each phone\n"
            f"The host's peak memory          {self.host_mb or 'unknown'} MB"
        )


def measure(phones: int, seconds: int) -> PhoneFigures:
    cv2.setNumThreads(1)
    pack = read_pack(DEFAULT_PACK)
    trials = Trials(pack, seed=1)
    photos = {
        target: [_jpeg(trials.sample(target, kind).frame) for kind in _KINDS] for target in pack.targets
    }
    matcher_ms = _bare_matcher_ms(pack, photos)
    with (
        tempfile.TemporaryDirectory(prefix="gaze-") as data,
        serving("host", "--address", LOOPBACK, "--data", data, greeting="Join: ") as host,
    ):
        tally = asyncio.run(_round(host, phones, seconds, photos))
        host_mb = peak_mb(host.process)
    if not tally.verdict_ms:
        raise GazeError(f"None of {tally.sent} shots got a verdict.")
    median_ms, p95_ms = tally.verdict_ms.median, tally.verdict_ms.percentile(95)
    return PhoneFigures(
        phones=phones,
        shots=tally.sent,
        finds=tally.scored,
        lost=tally.sent - len(tally.verdict_ms) + abs(tally.accepted - tally.scored),
        ratio=round(p95_ms / matcher_ms, 2),
        median_ms=round(median_ms, 2),
        p95_ms=round(p95_ms, 2),
        matcher_ms=round(matcher_ms, 2),
        frames_per_phone_per_s=round(tally.frames / phones / seconds, 2),
        host_mb=host_mb and round(host_mb),
    )


def _jpeg(frame: Frame) -> bytes:
    return cv2.imencode(".jpg", frame.pixels, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def _aimed_afresh(photo: bytes, number: int) -> bytes:
    """A photo finds its picture once, and no two hands aim alike: each number is 3 pixels from any other."""
    shift_px = 3 * np.array(divmod(number, 8))
    return _jpeg(Frame(np.roll(decode_photo(photo).pixels, tuple(shift_px), axis=(0, 1)), None))


def _bare_matcher_ms(pack: Pack, photos: dict[str, list[bytes]]) -> float:
    """In processor time, so that a busy machine cannot flatter the ratio."""
    matcher, times_ms = Matcher(pack), Laps()
    for target, shots in photos.items():
        matcher.prepare(target)
        for frame in map(decode_photo, shots):
            times_ms.time(matcher.judge, frame, target)
    return times_ms.median


async def _round(host: Served, phones: int, seconds: int, photos: dict[str, list[bytes]]) -> _Tally:
    tally, enter = _Tally(), (opened := contextlib.AsyncExitStack()).enter_async_context
    async with opened:
        teacher = await enter(signed_in(host.after("Console: "), host.after("Password: ")))
        visitors = [await enter(visit(host.after("Join: "), f"Phone {n}")) for n in range(phones)]
        await asyncio.gather(*(visitor.until(lambda page: page["kind"] == "rooms") for visitor in visitors))
        await teacher.order("/api/rounds/seat")
        room = (await teacher.room())["id"]
        await asyncio.gather(asyncio.sleep(SEATED_S), *(visitor.tap("hints:on") for visitor in visitors))
        await teacher.order("/api/rounds/start", room=room)
        await asyncio.gather(*(visitor.tap("choose") for visitor in visitors))
        ends_s = time.monotonic() + seconds
        await asyncio.gather(
            *(_hunt(visitor, Random(seed), photos, tally, ends_s) for seed, visitor in enumerate(visitors)),
            *(_look(visitor, photos, tally, ends_s) for visitor in visitors),
        )
        await teacher.order("/api/rounds/bell", room=room)
        await asyncio.gather(*(visitor.until(lambda page: page["kind"] == "result") for visitor in visitors))
        tally.scored = sum(len(player["finds"]) for player in (await teacher.room())["players"])
    return tally


async def start_game(players: list[Visitor]) -> None:
    for player in players:
        for tap in ("play", "hints:on", "ready"):
            await player.tap(tap)
    await players[0].tap("start")
    await asyncio.gather(*(player.tap("choose") for player in players))
    await asyncio.gather(*(player.hunting() for player in players))


async def _hunt(
    visitor: Visitor, random: Random, photos: dict[str, list[bytes]], tally: _Tally, ends_s: float
) -> None:
    await asyncio.sleep(random.uniform(0, SHOT_EVERY_S[0]))
    for number in itertools.count(random.randrange(len(_KINDS))):
        page = await visitor.until(
            lambda page: page["kind"] == "offer" or page.get("search", {}).get("armed")
        )
        if page["kind"] == "offer":
            await visitor.tap("choose")
        target = await visitor.hunting()
        if time.monotonic() >= ends_s:
            return
        if (photo := photos[target][number % len(_KINDS)]) is photos[target][-1]:
            tally.good_photos[target] += 1
            photo = await asyncio.to_thread(_aimed_afresh, photo, tally.good_photos[target] - 1)
        tally.sent, began_s = tally.sent + 1, time.perf_counter()
        with contextlib.suppress(Refusal, aiohttp.ClientError, TimeoutError):
            verdict = await visitor.ask(f"/api/shot/{target}", photo)
            tally.verdict_ms.append(1000 * (time.perf_counter() - began_s))
            tally.accepted += verdict["miss"] is None
        await asyncio.sleep(random.uniform(*SHOT_EVERY_S))


async def _look(visitor: Visitor, photos: dict[str, list[bytes]], tally: _Tally, ends_s: float) -> None:
    """The view leaps about from frame to frame, which is the dearest case for a hint."""
    for number in itertools.count():
        if time.monotonic() >= ends_s:
            return
        if visitor.page.get("search", {}).get("armed"):
            shots = photos[visitor.page["pictures"][0]["target"]]
            with contextlib.suppress(Refusal):  # On a busy machine, its turn may never come.
                await visitor.ask("/api/frame", shots[number % len(shots)])
                tally.frames += 1
        await asyncio.sleep(HINT_EVERY_S)
