"""A whole unit as `step(event, now_s) -> effects`, with no thread, clock or I/O of its own.

One activity is home: the game, pairing, or a game with no hub on a unit for nothing else. That game and the
technician's menu open beside it. Over either comes whatever interrupts: a fault, a question, a warning.
"""

from enum import Enum, auto
from random import Random

from msgspec.structs import replace

from device.core import events
from device.core.context import LONG_AGO, NEVER, Activity, Context, Interlude, Profile
from device.core.events import Effect, Event, Tick
from device.core.game import IN_PLAY, HubGame
from device.core.leaflets import joined_after
from device.core.packs import Packs
from device.core.power import Power
from device.core.solo import SoloGame
from device.core.technician import Lock, Technician
from device.core.unpaired import CannotStart, Pairing
from device.core.uplink import Uplink
from device.core.walk import board_check
from device.cues import tick_every_s
from device.faults import Code
from device.hardware import Held, Key, Pressed
from device.screens import model
from device.screens.intents import ALSO_OK, BOTTOM, OK, TOP, Do, Intent, meaning_of
from device.screens.model import ConfirmScreen, FaultScreen, Question, Screen
from formats.game import Strictness
from formats.link import Down, LinkEvent, Received, Up
from formats.messages import CameraState, Command, InRoom, Lobby, Rooms, Stage, View

QUESTION_S = 10.0
SIDE_IDLE_S = 240.0  # A game with no hub or the menu, left lying, goes home for the next visitor.
REST_S = 30.0
BLINK_S = 0.5
DIM = 0.15
_LEAVING = (Question.LEAVE, Question.STOP)
_NOT_TO_COVER = (model.SearchScreen, model.FoundScreen, model.SuddenDeathScreen, model.PairCodeScreen)


class _Way(Enum):
    """Where a held key leads."""

    CLOSE_SIDE = auto()
    LEAVE = auto()
    POWER_OFF = auto()
    TECHNICIAN = auto()


class Unit:
    def __init__(self, profile: Profile, random: Random, now_s: float = 0.0) -> None:
        self._context = context = Context(profile, random, now_s)
        self._uplink = None if profile.unit is None else Uplink(context, profile.unit)
        self._packs = Packs(context)
        self._power = Power(context)
        self._lock = Lock(context)
        self._fault = Interlude(context)
        self._question = Interlude(context)
        self._identify_until_s = self._identified_until_s = LONG_AGO
        self._pressed_s = self._woken_s = now_s
        self._hold_meant: dict[Key, _Way | None] = {}
        self._home = self._choose_home()
        self._side: Activity | None = None
        self._screen: Screen | None = None
        self._tick_s: float | None = None

    def step(self, event: Event, now_s: float) -> list[Effect]:
        context = self._context
        context.now_s, context.effects, self._screen = now_s, [], None
        if not isinstance(event, Tick):
            self._take(event)
        self._open_and_close_sides()
        self._packs.want(self._pack_needed())
        self._home.hear(event)
        if self._side is not None:
            self._side.hear(event)
        self._power.tick()
        if self._power.warning_due and not self._is_racing():
            self._power.warn()
        if self._power.overdue:
            self._show_fault(Code.POWER_OFF_FAILED)
        if self._uplink is not None:
            self._uplink.tick()
        self._forget_the_visitor()
        if context.profile.has_sound:
            self._set_tick()
        return context.effects

    @property
    def screen(self) -> Screen:
        if self._screen is None:
            self._screen = self._interruption() or self._activity_screen()
        return self._screen

    @property
    def language(self) -> str:
        return self._context.language

    @property
    def view(self) -> View | None:
        """The last one believed."""
        return self._uplink.view if self._uplink else None

    @property
    def pending(self) -> Command | None:
        """The command that the hub has yet to answer."""
        return self._uplink.pending if self._uplink else None

    @property
    def fault(self) -> Code | None:
        """What stands in the way of a game, whatever is on the screen."""
        if lasting := self._context.profile.fault or self._context.camera_fault:
            return lasting.code
        return self._uplink.fault if self._uplink else None

    @property
    def is_linked(self) -> bool:
        return self._uplink is not None and not self._uplink.lost

    @property
    def is_in_use(self) -> bool:
        """Whether anybody would notice a restart."""
        is_in_hand = self._context.now_s - self._pressed_s < REST_S or self._side is not None
        return is_in_hand or isinstance(self._stage, (Lobby, *IN_PLAY))

    @property
    def is_flat(self) -> bool:
        return self._power.too_low_to_update

    @property
    def wants_frames(self) -> bool:
        """Beyond the viewfinder's needs, the camera is tried at the start and until a fault clears."""
        return self._context.camera is not CameraState.OK or model.shows_camera(self.screen)

    @property
    def brightness(self) -> float:
        """A hunt can go minutes without a key, so neither a game nor a viewfinder dims."""
        idle = self._context.now_s - self._woken_s >= self._context.profile.dim_after_s
        if not idle or isinstance(self._stage, IN_PLAY) or model.shows_camera(self.screen):
            return 1.0
        calling = model.IdentifyScreen | model.PairCodeScreen | model.StillPlayingScreen
        return 1.0 if isinstance(self.screen, calling) else DIM

    @property
    def _stage(self) -> Stage | None:
        return self._home.stage if isinstance(self._home, HubGame) else None

    def _choose_home(self) -> Activity:
        profile = self._context.profile
        if profile.fault is not None:
            return CannotStart(self._context, profile.fault)
        if profile.alone_only:
            return SoloGame(self._context, self._packs, Strictness.NORMAL)
        if self._uplink is None:
            return Pairing(self._context)
        return HubGame(self._context, self._uplink, self._packs)

    def _pack_needed(self) -> str:
        """What is open beside the game keeps the board that it began with, or the last one to hand."""
        uplink, packs = self._uplink, self._packs
        if uplink is None or uplink.view is None or uplink.lost:
            return packs.last_opened
        return packs.wanted if self._side is not None and packs.wanted is not None else uplink.view.pack

    def _take(self, event: Event) -> None:
        context = self._context
        match event:
            case Received() | Up() | Down():
                self._take_from_link(event)
            case Pressed(key):
                self._note_the_player()
                self._hold_meant[key] = self._meaning_of_hold(key)
                self._press(key)
            case Held(key):
                self._hold(key)
            case events.Tapped(intent):
                self._note_the_player()
                self._do(intent)
            case events.Moved():
                self._note_the_player()
            case events.Speak(language) if language in context.profile.languages:
                context.language = language
            case events.Arrived() | events.Left():
                pass  # The game hears them.
            case events.OtherBoardSeen(pack=pack):
                context.boards.see(pack, context.now_s)
            case events.Vitals():
                context.vitals = event
                self._power.read(event)
            case events.CameraWorks():
                context.camera, context.camera_fault = CameraState.OK, None
            case events.CameraFailed(code, detail):
                context.camera, context.camera_fault = CameraState.FAULT, FaultScreen(code, detail)
            case events.Faulted(code, detail):
                self._show_fault(code, detail)
            case _:
                self._packs.hear(event)

    def _note_the_player(self) -> None:
        self._context.presses += 1
        self._pressed_s = self._woken_s = self._context.now_s

    def _forget_the_visitor(self) -> None:
        """A unit that is left lying goes back to the venue's language, to sound and so on, for the next."""
        context, home = self._context, self._home
        if self._is_left_for(REST_S) and isinstance(home, HubGame):
            home.rest()
        if self._is_left_for(SIDE_IDLE_S):
            context.language, context.muted = context.profile.languages[0], False
            if isinstance(home, HubGame):
                home.forget_the_visitor()

    def _is_left_for(self, seconds: float) -> bool:
        is_idle = self._context.now_s - self._woken_s >= seconds and not isinstance(self._stage, InRoom)
        return is_idle and not self._context.profile.follows_page

    def _set_tick(self) -> None:
        every_s = None
        match self.screen:
            case model.SearchScreen(warmth=model.Warmth(level), enlarged=False) if (
                level and self._context.audible
            ):
                every_s = tick_every_s(level / model.WARMTH_STEPS)
        if every_s != self._tick_s:
            self._tick_s = every_s
            self._context.ask(events.SetTick(every_s))

    def _take_from_link(self, event: LinkEvent) -> None:
        news = self._uplink.hear(event) if self._uplink else None
        if news is None or not isinstance(self._home, HubGame):
            return
        self._context.sound_allowed = news.view.switches.sound_allowed
        self._context.boards.view = news.view
        self._home.take(news)
        self._identify_until_s = self._context.now_s + news.view.identify_s
        stage, before = news.view.stage, news.before.stage if news.before else None
        if stage != before and not (isinstance(stage, Rooms) and isinstance(before, Rooms)):
            self._woken_s = self._context.now_s
        asks_to_leave = (
            isinstance(asked := self._question.screen, ConfirmScreen) and asked.question in _LEAVING
        )
        if asks_to_leave and _to_leave(stage) != _to_leave(before):
            self._question.end()

    def _show_fault(self, code: Code, detail: str = "") -> None:
        if code is Code.POWER_OFF_FAILED:
            self._power.carry_on()
        self._fault.show(FaultScreen(code, detail, dismissible=True), NEVER)

    def _activity_screen(self) -> Screen:
        activity = self._side or self._home
        screen = activity.screen()
        if isinstance(screen, model.SearchScreen) and self._power.low:
            return replace(screen, battery_low=True)
        if isinstance(screen, model.RoomsScreen) and self._is_left_for(REST_S):
            is_awaited = screen.company or screen.round
            return screen if is_awaited else replace(screen, joined=joined_after(self._context.now_s))
        if (
            isinstance(screen, FaultScreen)
            and not screen.dismissible
            and not isinstance(activity, CannotStart)
        ):
            return replace(screen, can_switch_off=self._meaning_of_hold(BOTTOM) is _Way.POWER_OFF)
        return screen

    def _is_racing(self) -> bool:
        """Whether news of the battery had better wait."""
        return isinstance((self._side or self._home).screen(), _NOT_TO_COVER)

    def _interruption(self) -> Screen | None:
        power, now_s, fault = self._power, self._context.now_s, self._fault.screen
        if isinstance(fault, FaultScreen) and fault.code is Code.BATTERY_UNREADABLE and self._is_racing():
            fault = None
        if (screen := power.last_screen or self._question.screen or fault) is not None:
            return screen
        if self._identified_until_s <= now_s < self._identify_until_s and (view := self.view) is not None:
            return model.IdentifyScreen(view.name, view.colour, lit=int(now_s / BLINK_S) % 2 == 0)
        return power.warning.screen

    def _press(self, pressed: Key) -> None:
        interruption = self._interruption()
        screen = interruption or self._activity_screen()
        key = OK if pressed in ALSO_OK and not isinstance(screen, model.KeyTestScreen) else pressed
        if (intent := meaning_of(key, screen.intents())) is not None:
            self._do(intent)
        elif isinstance(screen, model.IdentifyScreen):
            self._identified_until_s = self._identify_until_s + BLINK_S
        elif interruption is None:
            (self._side or self._home).press(key)

    def _do(self, intent: Intent) -> None:
        interruption = self._interruption()
        if intent not in (interruption or self._activity_screen()).intents():
            return
        match interruption:
            case None if intent is Do.LEAVE_ROOM and not self._context.profile.alone_only:
                self._go(self._meaning_of_hold(BOTTOM))
            case None:
                (self._side or self._home).do(intent)
            case ConfirmScreen(question):
                self._question.end()
                if intent is Do.YES:
                    self._confirm(question)
            case FaultScreen():
                self._fault.end()
            case model.NoticeScreen():
                self._power.warning.end()

    def _meaning_of_hold(self, key: Key) -> _Way | None:
        """The bottom key is the way out of wherever one is, and the top key the technician's way in."""
        if self._context.profile.alone_only or self._power.last_screen is not None:
            return None
        if self._side is not None:
            return _Way.CLOSE_SIDE if key is BOTTOM else None
        if isinstance(self._stage, InRoom):
            return _Way.LEAVE if key is BOTTOM else None
        return {BOTTOM: _Way.POWER_OFF, TOP: _Way.TECHNICIAN}.get(key)

    def _hold(self, key: Key) -> None:
        """Every hold begins as a press. If that has led elsewhere, the hold was not meant for there."""
        meaning = self._meaning_of_hold(key)
        if self._hold_meant.pop(key, meaning) is meaning:
            self._go(meaning)

    def _go(self, meaning: _Way | None) -> None:
        match meaning:
            case _Way.CLOSE_SIDE if self._side is not None:
                self._side.back_out()
            case _Way.LEAVE:
                self._home.back_out()
                is_last = isinstance(self._stage, IN_PLAY) and len(self._stage.seats) == 1
                self._question.show(ConfirmScreen(Question.STOP if is_last else Question.LEAVE), QUESTION_S)
            case _Way.POWER_OFF:
                question = Question.POWER_OFF if self._context.profile.power_switch else Question.RESTART
                self._question.show(ConfirmScreen(question), QUESTION_S)
            case _Way.TECHNICIAN:
                self._side = Technician(self._context, self._lock, self._packs, self._uplink)

    def _confirm(self, question: Question) -> None:
        if question in _LEAVING and isinstance(self._home, HubGame):
            self._home.leave()
        elif question is Question.POWER_OFF and not isinstance(self._stage, InRoom):
            self._power.switch_off()
        elif question is Question.RESTART:
            self._context.ask(events.PowerOff())

    def _open_and_close_sides(self) -> None:
        home, context = self._home, self._context
        if self._side is not None:
            wanted = isinstance(self._stage, IN_PLAY) or (isinstance(home, Pairing) and home.comparing)
            if self._side.done or wanted or context.now_s - self._pressed_s >= SIDE_IDLE_S:
                self._side.close()
                self._side = None
        elif isinstance(home, HubGame | Pairing) and home.wants_solo:
            home.wants_solo = False
            strictness = self.view.switches.strictness if self.view else Strictness.NORMAL
            self._side = SoloGame(context, self._packs, strictness)
        elif isinstance(home, HubGame) and home.wants_check:
            home.wants_check = False
            self._side = board_check(context, self._packs, self._uplink)


def _to_leave(stage: Stage | None) -> tuple[str, bool] | None:
    """What "Leave?" asks about: a room's lobby, or its game and the result of that."""
    return (stage.room, isinstance(stage, Lobby)) if isinstance(stage, InRoom) else None
