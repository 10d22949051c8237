"""One phone: a unit's core, its link to the hub, and its page. It lives on the server's event loop."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Coroutine, Iterator
from dataclasses import dataclass
from functools import partial
from random import SystemRandom
from typing import assert_never

import msgspec
from msgspec.structs import replace

from device.core import events
from device.core.context import Profile
from device.core.events import AskHint, Effect, Event, Judge
from device.core.game import IN_PLAY
from device.core.unit import Unit
from device.core.uplink import last_will, subscriptions
from device.faults import Code, Fault
from device.hardware import Frame
from device.infer import Hint, Matcher, Tracker, Verdict
from device.runtime.lookout import Lookout, Sighting
from device.runtime.motion import Motion
from device.screens import model, ways
from device.screens.intents import Do
from formats.errors import GazeError
from formats.languages import load_language
from formats.link import Down, Publish
from formats.messages import InRoom, Lobby
from formats.pack import Pack
from formats.phones import Access, Lease
from formats.phrase import phrase
from formats.settings import NetworkSettings
from phones.once import Once
from phones.packs import SharedPacks
from phones.page import Kept, Page
from phones.photos import decode_photo
from phones.pool import MatcherPool
from phones.screens import PhoneScreen
from phones.sounds import PageSounder
from phones.used_photos import UsedPhotos
from system.connection import Connection, Trust
from system.mqtt import Link, MakeLink
from web.http import Refusal
from web.server import LOOPBACK

log = logging.getLogger(__name__)

# A page is silent while the screen is locked or the camera app is open. In a game, its unit stays online.
PATIENCE_S = 300.0
SHORT_PATIENCE_S = 8.0  # Out of a game, or once the page has been closed. An open page is pinged sooner.
WATCH_EVERY_S = 5.0  # For a sign that its player is walking.
WAKE_S = 5.0  # How long a photo waits for a unit that was offline to find its hunt again.
UNATTENDED_S = 4.0  # Longer than a stream is between its pings.
INSPECT_S = 2.0  # How long the answer to a photo of a check waits for its outcome.
_ENDED = (model.ResultScreen, model.FarewellScreen)
TOO_LATE = phrase("Too late: the game ended before your photo.")


@dataclass(frozen=True)
class Shared:
    access: Access
    pool: MatcherPool
    packs: SharedPacks
    used_photos: UsedPhotos
    link: MakeLink


class Phone:
    """`changed` is set, and replaced, whenever `json` is new or the lease has `ended`."""

    def __init__(self, lease: Lease, shared: Shared) -> None:
        self.lease = lease
        self.joined_with: str | None = None  # The code, unless this service has restarted since.
        self.heard_s = self._seen_s = time.monotonic()
        self._page_closed = False
        self.pack: Pack | None = None
        self.json = b""
        self.changed = asyncio.Event()
        self.ended = False
        self.photos: Once[object] = Once()
        self._was_late = False  # With a photo, for the game whose end is on its screen.
        self._shared = shared
        self._connection = _connection(shared.access, lease)
        self._link: Link | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._shot: Judge | None = None
        self._hint: AskHint | None = None
        self._hinting = False
        self.fetch = partial(shared.packs.with_scene, self._connection)
        self._lookout = Lookout(shared.pool.locators, self.fetch)
        self._sighting: Sighting | None = None  # Until it is given its photo.
        self._explained: Sighting | None = None  # The last photo's, which ends the search for any before.
        self._tracker = Tracker()
        self._motion, self._watch_at_s = Motion(), 0.0
        self._screen: model.Screen | None = None
        self._words, self._sounder = load_language(), PageSounder()
        self._boot()

    @property
    def page(self) -> Page:
        return self._shown.page

    @property
    def in_room(self) -> bool:
        """Whether it has a seat that waits for it, which one in a lobby does only for a round."""
        view = self._unit.view
        if view is None or time.monotonic() - self.heard_s >= PATIENCE_S:
            return False
        is_waited_for = self._link is not None or view.round is not None or not isinstance(view.stage, Lobby)
        return isinstance(view.stage, InRoom) and is_waited_for

    @property
    def in_round(self) -> bool:
        return self._unit.view is not None and self._unit.view.round is not None

    @property
    def is_unattended(self) -> bool:
        """No page of its own is in sight."""
        return self._page_closed or time.monotonic() - self._seen_s >= UNATTENDED_S

    def speak(self, language: str) -> None:
        self._words, self._screen = load_language(language), None
        self._step(events.Tick())

    def hear(self) -> None:
        """Its page has asked for something, so somebody is there."""
        self.heard_s = self._seen_s = time.monotonic()
        self._page_closed = False
        self.tick()

    def see(self) -> None:
        """Its page's stream is still open."""
        self._seen_s = time.monotonic()

    def note_closed_page(self) -> None:
        """It may be a reload, or one tab of two, so the phone is not lost at once."""
        self._page_closed = True
        self._step(events.Left())

    def arrive(self, arrival: events.Arrived) -> None:
        self._step(arrival)

    def tick(self) -> None:
        view = self._unit.view
        may_be_hunting = view is not None and isinstance(view.stage, IN_PLAY) and not self._page_closed
        patience_s = PATIENCE_S if may_be_hunting else SHORT_PATIENCE_S
        if self.ended or time.monotonic() - self._seen_s >= patience_s:
            self._disconnect()
        elif self._link is None:
            self._connect()
        self._step(events.Tick())

    async def end(self) -> None:
        self.ended = True
        self.changed.set()
        self._disconnect()
        await asyncio.shield(asyncio.gather(*self._tasks))  # Its link must close, even if this is cancelled.

    def tap(self, name: str) -> None:
        """Any tap shows that somebody is playing. One on a button that has gone does nothing more."""
        intent = self._shown.taps.get(name)
        self._step(events.Moved() if intent is None else events.Tapped(intent))

    async def shoot(self, target: str, photo: bytes) -> Kept | None:
        """Returns once the verdict is on the screen, with what the page should keep an accepted photo as."""
        await self._wait_for_the_hunt()
        self._refuse_if_late()
        screen = self._unit.screen
        if isinstance(screen, model.HubLostScreen | model.LoadingScreen):
            raise Refusal(503, phrase("The hub does not answer. Try again in a moment."))
        if isinstance(screen, model.PausedScreen):
            raise Refusal(409, ways.PAUSED[1])
        if not isinstance(screen, model.SearchScreen) or screen.choice.target != target or not self.pack:
            raise Refusal(409, phrase("That picture is not being hunted any more."))
        if screen.shutter is not model.Shutter.ARMED:
            raise Refusal(429, phrase("One photo at a time. Try again in a second."))
        stage = None if screen.checking or not self._unit.view else self._unit.view.stage
        kept = Kept(stage.room, target, self.page.pictures[0].name) if isinstance(stage, InRoom) else None
        self._step(events.Tapped(Do.SHOOT))
        shot, verdict = self._shot, None
        assert shot is not None

        def judge(matcher: Matcher) -> Verdict:
            frame = decode_photo(photo)
            verdict = matcher.judge(frame, shot.target, shot.strictness, tracker=self._tracker)
            if verdict.accepted and not self._shared.used_photos.use(frame):
                raise Refusal(409, phrase("That photo has been used already. Take a new one."))
            return verdict

        try:
            verdict = await self._shared.pool.now(self.pack, judge)
        finally:
            is_late = isinstance(self._unit.screen, _ENDED)
            self._step(events.Judged(shot.ticket, None if is_late else verdict))
        if is_late:
            self._refuse_if_late()
        if (sighting := self._take_sighting()) is not None:
            self._start(self._sight(sighting, self.pack, photo))  # The stream brings what comes of it.
        return kept if verdict.accepted else None

    async def inspect(self, photo: bytes) -> None:
        """One of a walk round the board. The screen says what became of it."""
        screen = self._unit.screen
        if not isinstance(screen, model.WalkScreen) or not self.pack:
            raise Refusal(409, phrase("The check is over. Start it again from the first screen."))
        frame = await asyncio.to_thread(decode_photo, photo)
        self._step(events.Tapped(Do.SHOOT))
        if (sighting := self._take_sighting()) is None:
            raise Refusal(429, phrase("One photo at a time. Try again in a second."))
        await asyncio.wait([self._start(self._sight(sighting, self.pack, frame))], timeout=INSPECT_S)

    async def look(self, photo: bytes) -> None:
        """A viewfinder's frame. It returns when the next is wanted, which is how hints thin out."""
        if time.monotonic() >= self._watch_at_s:
            self._watch_at_s = time.monotonic() + WATCH_EVERY_S
            if self._motion.sees_a_move(await asyncio.to_thread(decode_photo, photo)):
                self._step(events.Moved())
        asked, pack = self._hint, self.pack
        if asked is None or pack is None or self._hinting or asked.target not in pack.targets:
            return
        self._hint, self._hinting = None, True

        def hint(matcher: Matcher) -> Hint:
            return matcher.hint(decode_photo(photo), asked.target, tracker=self._tracker)

        try:
            self._step(events.Hinted(asked.target, await self._shared.pool.when_idle(pack, hint)))
            if (sighting := self._take_sighting()) is not None:
                await self._sight(sighting, pack, photo)
        finally:
            self._hinting = False

    def _refuse_if_late(self) -> None:
        if isinstance(self._unit.screen, _ENDED):
            self._was_late, self._screen = True, None
            self._step(events.Tick())
            raise Refusal(410, TOO_LATE)

    def _take_sighting(self) -> Sighting | None:
        sighting, self._sighting = self._sighting, None
        return sighting

    async def _sight(self, job: Sighting, pack: Pack, photo: bytes | Frame | None) -> None:
        def steps() -> Iterator[Event | None]:
            frame = decode_photo(photo) if isinstance(photo, bytes) else photo
            yield from self._lookout.work(job, pack, frame)

        is_search = isinstance(job, events.Locate | events.Inspect) and job.ticket is not None
        if is_search:
            self._explained = job
        try:
            async for event in self._shared.pool.step_by_step(pack, steps()):
                self._step(event or events.Tick())
                if not is_search or self.ended or self._explained is not job:
                    break
        except Exception:
            if isinstance(job, events.Inspect):
                self._step(events.Inspected(job.ticket))
            raise

    async def _wait_for_the_hunt(self) -> None:
        """Back from a long time in the camera app, a photo is itself the answer to "Still playing?"."""
        covers = model.HubLostScreen | model.LoadingScreen | model.StillPlayingScreen
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(WAKE_S):
                while isinstance(self._unit.screen, covers) and not self.ended:
                    changed = self.changed
                    self.tap("stay")
                    await changed.wait()

    def _boot(self) -> None:
        lease, pack = self.lease, self._shared.packs.latest
        profile = Profile(
            unit=lease.id,
            pack=pack,
            name=lease.name,
            colour=lease.colour,
            follows_page=True,
            has_sound=True,
            offers_check=True,
        )
        self._unit = Unit(profile, SystemRandom(), time.monotonic())
        self._sounder.tick(None)
        self._advance(events.CameraWorks())

    def _step(self, event: Event) -> None:
        """One phone's fault must not stop the rest. The hub holds its game, so a new core loses nothing."""
        try:
            self._advance(event)
        except Exception:
            log.exception("%s", Fault(Code.CRASHED))
            self._boot()
            self._advance(events.Faulted(Code.CRASHED))
            self._disconnect()  # The next tick connects again, and so says hello.

    def _advance(self, event: Event) -> None:
        if isinstance(event, events.PackOpened):
            self.pack = event.pack
        for effect in self._unit.step(event, time.monotonic()):
            self._carry_out(effect)
        if (screen := self._unit.screen) == model.NoticeScreen(model.Notice.TOO_LATE):
            self._was_late, self._screen = True, None  # A phone has room for that beside the result.
            self._advance(events.Tapped(Do.DISMISS))
        elif screen != self._screen and isinstance(screen, model.PlayerScreen):
            self._shown, self._screen = PhoneScreen(screen, self.pack, self._words), screen
            self._was_late &= isinstance(screen, _ENDED)
            page = replace(self.page, too_late=self._words(TOO_LATE)) if self._was_late else self.page
            if (json := msgspec.json.encode(self._sounder.added_to(page))) != self.json:
                self.json, changed, self.changed = json, self.changed, asyncio.Event()
                changed.set()

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Publish():
                if self._link is not None:
                    self._link.publish(effect)
            case events.OpenPack(pack):
                self._start(self._open(pack))
            case events.Prepare(target):
                if self.pack is not None:
                    self._start(self._shared.pool.prepare(self.pack, target))
            case Judge():
                self._shot = effect
            case AskHint():
                self._hint = effect
            case events.Locate() | events.Inspect():
                self._sighting = effect
            case events.BeginWalk():
                if self.pack is not None:
                    self._start(self._sight(effect, self.pack, None))
            case events.Play(cue, audible):
                self._sounder.play(cue, audible=audible)
                self._screen = None
            case events.SetTick(every_s):
                self._sounder.tick(every_s)
                self._screen = None
            case (
                events.MeasureFocus() | events.MeasureSpeed() | events.CheckBluetooth() | events.TurnCamera()
            ):
                pass  # No tap leads to the technician's menu,
            case events.AnswerPairing() | events.Reload() | events.ForgetHub() | events.FactoryReset():
                pass  # or to pairing,
            case events.PowerOff():
                pass  # or to a power switch.
            case _:
                assert_never(effect)

    async def _open(self, pack_hash: str) -> None:
        try:
            self._step(events.PackOpened(await self._shared.packs.open(pack_hash, self._connection)))
        except Fault as fault:
            log.error("%s", fault)
            self._step(events.PackFailed(pack_hash, fault.code, fault.detail))

    def _connect(self) -> None:
        unit, loop = self.lease.id, asyncio.get_running_loop()
        self._link = link = self._shared.link(self._connection, subscriptions(unit), last_will(unit))

        def take(event: Event) -> None:
            if self._link is link:
                self._step(event)

        def deliver(event: Event) -> None:
            loop.call_soon_threadsafe(take, event)

        link.start(deliver)

    def _disconnect(self) -> None:
        if (link := self._link) is not None:
            self._link = None
            self._start(asyncio.to_thread(link.close))
            self._step(Down())

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        async def run() -> None:
            try:
                await work
            except GazeError as error:
                log.error("%s", error)
                self._step(events.Faulted(Code.MATCHER_FAILED))

        self._tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._tasks.discard)
        return task


def _connection(access: Access, lease: Lease) -> Connection:
    network = NetworkSettings(
        hub_host=LOOPBACK, console_port=access.console_port, broker_port=access.broker_port
    )
    password = lease.credential(access.secret).password
    return Connection(network, lease.id, password, Trust(access.fingerprint), access.plain_broker)
