"""Play at the hub's table: the view becomes a screen, and an intent on that screen becomes a command.

The hub decides everything. Kept here is only what it has no need to know: a cursor, a page of the teaching,
the shot being judged. So a unit that restarts is back in its game with the first view.
"""

from msgspec.structs import replace

from device.core.context import LONG_AGO, Activity, Context, Interlude
from device.core.cues import cues_between
from device.core.events import Event
from device.core.leaflets import Captions, Leaflet, Teaching
from device.core.packs import Packs
from device.core.rooms import RoomList
from device.core.uplink import News, Uplink
from device.core.viewfinder import FOUND_SHOWN_S, Viewfinder
from device.cues import Cue
from device.faults import Code
from device.screens import model
from device.screens.intents import Browse, Do, Intent
from device.screens.model import Notice, Screen
from device.verdict import Verdict
from formats import messages
from formats.messages import (
    Action,
    Answer,
    Hunt,
    InRoom,
    Lobby,
    Offer,
    Outcome,
    Paused,
    Result,
    Rooms,
    Seat,
    Stage,
    View,
    Waiting,
    Watching,
)

NOTICE_S = 2.5
SUDDEN_DEATH_SHOWN_S = 2.5
# Everyone presses Start at once, and the game ends under a thumb on the shutter. Neither press is an answer
# to the screen that follows.
FIRST_OFFER_DEAF_S = 0.5
RESULT_DEAF_S = 1.5
HUB_PATIENCE_S = 10.0
GAME_GIVEN_UP_S = 60.0  # With the hub lost for so long, the unit may practise or be switched off.

IN_PLAY = (Offer, Waiting, Hunt, Watching, Paused)
_JOINING: dict[Intent, Action] = {Do.PLAY: messages.Join(), Do.NEW_ROOM: messages.Create()}
NOTICES = {
    Outcome.TOO_LATE: Notice.TOO_LATE,
    Outcome.NOT_READY: Notice.NOT_READY,
    Outcome.ROOM_FULL: Notice.ROOM_FULL,
    Outcome.HUB_FULL: Notice.HUB_FULL,
    Outcome.FORBIDDEN: Notice.FORBIDDEN,
}


class HubGame(Activity):
    def __init__(self, context: Context, uplink: Uplink, packs: Packs) -> None:
        self._context = context
        self._uplink = uplink
        self._packs = packs
        self._interlude = Interlude(context)
        self._deaf_until_s = LONG_AGO
        self._rooms = RoomList(context)
        self._wants_hints = context.profile.hints
        self._selected = 0
        self._viewfinder: Viewfinder | None = None  # Outlives its stage, for a shot that is too late.
        self._captioned_find: str | None = None  # The latest, while the next picture is being chosen.
        self._leaflet: Leaflet | None = None
        self.wants_practice = False

    @property
    def stage(self) -> Stage | None:
        """None when there is no hub, or has not been for so long that nobody is waiting for it."""
        view, lost_for_s = self._uplink.view, self._uplink.lost_for_s
        if view is None or not self._uplink.lost:
            return view.stage if view else None
        patience_s = GAME_GIVEN_UP_S if isinstance(view.stage, IN_PLAY) else HUB_PATIENCE_S
        waited_for = lost_for_s < patience_s and not self._leaving
        return view.stage if waited_for and isinstance(view.stage, InRoom) else None

    @property
    def _leaving(self) -> bool:
        return any(isinstance(command.action, messages.Leave) for command in self._uplink.outbox)

    # From the hub and the judge

    def take(self, news: News) -> None:
        before = news.before.stage if news.before else None
        self._enter(news.view, before)
        left = self._leaving
        if news.answered is not None:
            left = left or isinstance(news.answered[0], messages.Leave)
            self._settle(*news.answered, news.view)
        for cue in cues_between(before, news.view.stage, self._context.profile.unit):
            self._context.play(cue)
        if isinstance(news.view.stage, Rooms) and isinstance(before, (Lobby, *IN_PLAY)) and not left:
            self._interlude.show(model.NoticeScreen(Notice.ROOM_GONE), NOTICE_S)

    def hear(self, event: Event) -> None:
        self._keep_out_of_the_way()
        if (viewfinder := self._viewfinder) is None:
            return
        if (verdict := viewfinder.hear(event)) is not None:
            self._uplink.send(messages.Shot(viewfinder.hunt, verdict.miss, _reportable_angle(verdict)))
        # With the hub lost, the pack that is open may be another than the game's.
        if isinstance(self.stage, Hunt) and self._packs.obstacle is None and not self._uplink.lost:
            viewfinder.look()

    def back_out(self) -> None:
        if self._viewfinder is not None:
            self._viewfinder.enlarged = False  # The hold began as a press, which enlarged the picture.

    def leave(self) -> None:
        if isinstance(stage := self.stage, InRoom) and not self._leaving:
            self._uplink.send(messages.Leave(stage.room))

    def _keep_out_of_the_way(self) -> None:
        """A unit that cannot play, or that nobody holds any more, must not be counted in."""
        uplink, view = self._uplink, self._uplink.view
        if uplink.outbox:
            if uplink.lost_for_s >= GAME_GIVEN_UP_S:
                uplink.withdraw(messages.Join, messages.Create, messages.Rematch)
        elif self._context.camera_fault and view and isinstance(view.stage, Lobby) and self._me(view).ready:
            uplink.send(messages.Ready(view.stage.lobby, False))

    def _enter(self, view: View, before: Stage | None) -> None:
        if type(view.stage) is not type(before):
            self._captioned_find = self._leaflet = None
        match stage := view.stage:
            case Lobby() if not (isinstance(before, Lobby) and before.room == stage.room):
                self._enter_lobby(view, stage, before)
            case Offer() if not (isinstance(before, Offer) and before.offer == stage.offer):
                self._selected = 0
                if isinstance(before, Lobby):
                    self._deaf_until_s = self._context.now_s + FIRST_OFFER_DEAF_S
            case Hunt() if self._viewfinder is None or self._viewfinder.hunt != stage.hunt:
                self._viewfinder = Viewfinder(
                    self._context,
                    stage.choice,
                    stage.strictness,
                    hints=stage.hints,
                    hunt=stage.hunt,
                    advice=stage.advice,
                )
                if stage.sudden_death:
                    self._interlude.show(model.SuddenDeathScreen(stage.choice), SUDDEN_DEATH_SHOWN_S)
            case Hunt() if self._viewfinder is not None:
                self._viewfinder.strictness, self._viewfinder.hints = stage.strictness, stage.hints
            case Result() if not isinstance(before, Result):
                self._deaf_until_s = self._context.now_s + RESULT_DEAF_S

    def _enter_lobby(self, view: View, lobby: Lobby, before: Stage | None) -> None:
        """From a result it is a rematch, and from another lobby the hub has moved us to meet one."""
        if self._me(view).ready or isinstance(before, Result):
            self._leaflet = None
        elif not isinstance(before, Lobby):
            self._leaflet = Teaching(self._context, self._packs)
        if isinstance(before, Rooms) and self._wants_hints and view.switches.hints_allowed:
            self._uplink.send(messages.Hints(lobby.room, True))

    def _settle(self, action: Action, answer: Answer, view: View) -> None:
        if isinstance(action, messages.Shot) and action.miss is not None:
            return  # A miss has been shown already, and is none the worse for being late.
        viewfinder = self._viewfinder
        if (notice := NOTICES.get(answer.outcome)) is not None:
            self._interlude.show(model.NoticeScreen(notice), NOTICE_S)
        elif isinstance(action, messages.Shot) and answer.outcome is Outcome.DONE and viewfinder:
            self._context.play(Cue.FIND)
            if viewfinder.hunt == action.hunt:  # Else sudden death has begun, which is the greater news.
                found = model.FoundScreen(viewfinder.choice, answer.points, self._me(view))
                self._interlude.show(found, FOUND_SHOWN_S)
                if found.choice.target in self._packs.captioned:
                    self._captioned_find = found.choice.target
                if isinstance(view.stage, Result):
                    self._deaf_until_s = self._context.now_s + FOUND_SHOWN_S + RESULT_DEAF_S

    # To the screen

    def screen(self) -> Screen:
        uplink = self._uplink
        if (view := uplink.view) is None or uplink.lost:
            return self._hub_lost()
        if view.trouble is not None and uplink.pending is not None:
            return model.FaultScreen(Code.HUB_CANNOT_SAVE)
        if (obstacle := self._packs.obstacle or self._interlude.screen) is not None:
            return obstacle
        if view.close_in_s is not None and isinstance(view.stage, InRoom):
            return model.StillPlayingScreen(self._left_of(view.close_in_s), view.stage.room)
        if self._context.camera_fault is not None and not isinstance(view.stage, Result | Watching):
            return self._context.camera_fault
        if self._leaflet is not None and not self._leaflet.done:
            return self._leaflet.screen()
        return self._stage_screen(view)

    def _hub_lost(self) -> Screen:
        code = self._uplink.fault
        lasting = code in (Code.REFUSED, Code.WRONG_HUB, Code.WRONG_PROTOCOL)
        patient = self._uplink.lost_for_s < HUB_PATIENCE_S and not lasting
        return model.HubLostScreen(None if patient else code, in_game=self.stage is not None)

    def _stage_screen(self, view: View) -> Screen:
        busy = self._uplink.pending is not None or self._context.now_s < self._deaf_until_s
        me = self._me(view)
        match stage := view.stage:
            case Rooms():
                return self._rooms.screen(view, stage, busy)
            case Lobby():
                return model.LobbyScreen(
                    stage.number,
                    stage.seats,
                    me,
                    stage.can_start,
                    view.switches.hints_allowed,
                    busy,
                    stage.lobby,
                    stage.room,
                )
            case Offer():
                left_s = None if stage.auto_pick_in_s is None else self._left_of(stage.auto_pick_in_s)
                selected = self._selected % len(stage.choices)
                return model.OfferScreen(
                    stage.choices,
                    selected,
                    left_s,
                    busy,
                    seats=stage.seats,
                    me=me,
                    to_read=self._captioned_find,
                    offer=stage.offer,
                )
            case Waiting():
                return model.WaitingScreen(stage.choice, stage.seats, me, self._left_of(stage.auto_pick_in_s))
            case Hunt():
                assert self._viewfinder is not None
                return replace(
                    self._viewfinder.screen(sending=self._uplink.pending is not None),
                    abandon_in_s=None if stage.sudden_death else self._left_of(stage.abandon_in_s),
                    seats=stage.seats,
                    me=me,
                    sudden_death=stage.sudden_death,
                )
            case Watching() | Paused():
                return model.WatchingScreen(tuple(seat for seat in stage.seats if seat.contender))
            case Result():
                winner = next((seat for seat in stage.seats if seat.unit in stage.winners), None)
                return model.ResultScreen(
                    stage.seats, me, winner, stage.sudden_death, busy, stage.game, stage.room
                )

    def _me(self, view: View) -> Seat:
        unit = self._context.profile.unit or ""
        for seat in view.stage.seats if isinstance(view.stage, InRoom) else ():
            if seat.unit == unit:
                return seat
        return Seat(unit, view.name, view.colour)

    def _left_of(self, countdown_s: float) -> int:
        return self._context.seconds_until(self._uplink.view_at_s + countdown_s)

    # From the player

    def do(self, intent: Intent) -> None:
        screen = self.screen()
        match screen, intent:
            case model.RoomsScreen() as rooms, _ if self._rooms.stays_after(intent, rooms):
                pass
            case model.TeachingScreen() | model.ReadingScreen(), _ if self._leaflet is not None:
                self._leaflet.do(intent)
            case model.SearchScreen(), Do() if self._viewfinder is not None:
                self._viewfinder.do(intent)
            case model.OfferScreen(selected=selected), Browse(by) if self._uplink.pending is None:
                self._selected = selected + by
            case model.OfferScreen(to_read=str(target)), Do.READ_CAPTION:
                self._leaflet = Captions([(target, None)])
            case model.ResultScreen(finds=finds), Do.SEE_FINDS:
                self._leaflet = Captions(finds)
            case _, Do.HELP:
                self._leaflet = Teaching(self._context, self._packs)
            case _, Do.PRACTICE:
                self.wants_practice = True
            case _, Do.DISMISS:
                self._interlude.end()
            case _ if self._uplink.pending is None and not getattr(screen, "busy", False):
                self._command(_JOINING.get(intent, intent))

    def _command(self, intent: Intent) -> None:
        if isinstance(intent, messages.Hints):
            self._wants_hints = self._context.profile.hints and intent.on
        if isinstance(intent, Action):
            self._uplink.send(intent)


def _reportable_angle(verdict: Verdict) -> float | None:
    """The hub would drop a shot with any other angle as malformed, and it would be resent for ever."""
    angle_deg = verdict.angle_deg
    return round(float(angle_deg), 2) if angle_deg is not None and 0 <= angle_deg <= 180 else None
