"""Play at the hub's table: the view becomes a screen, and an intent on that screen becomes a command.

The hub decides everything. Kept here is only what it has no need to know: a cursor, a page of the help,
the shot being judged. So a unit that restarts is back in its game with the first view.
"""

from msgspec.structs import replace

from device.core import scores
from device.core.context import LONG_AGO, NEVER, Activity, Context, Interlude
from device.core.cues import cues_between
from device.core.events import Arrived, Event, Left
from device.core.leaflets import Captions, Leaflet, Teaching
from device.core.packs import Packs
from device.core.rooms import Lists, options_in
from device.core.uplink import News, Uplink
from device.core.viewfinder import FOUND_SHOWN_S, RESULT_DEAF_S, Viewfinder
from device.cues import Cue
from device.faults import Code
from device.screens import model
from device.screens.intents import Browse, Do, Intent, SwitchHints
from device.screens.model import Notice, Screen
from device.verdict import Verdict
from formats import messages
from formats.game import Ending, Level, Parting
from formats.messages import Hunt, InRoom, Lobby, Offer, Paused, Result, Rooms, View, Waiting, Watching

NOTICE_S = 2.5
SUDDEN_DEATH_SHOWN_S = 2.5
FIRST_OFFER_DEAF_S = 0.5  # Everyone presses Start at once, which is no answer to the offer.
HUB_PATIENCE_S = 10.0
GAME_GIVEN_UP_S = 60.0  # With the hub lost for so long, the unit may play alone or be switched off.

IN_PLAY = (Offer, Waiting, Hunt, Watching, Paused)
_JOINING: dict[Intent, messages.Action] = {
    Do.PLAY: messages.Join(),
    Do.NEW_ROOM: messages.Create(),
    Do.ALONE: messages.Alone(),
}
NOTICES = {
    messages.Outcome.TOO_LATE: Notice.TOO_LATE,
    messages.Outcome.NOT_READY: Notice.NOT_READY,
    messages.Outcome.ROOM_FULL: Notice.ROOM_FULL,
    messages.Outcome.HUB_FULL: Notice.HUB_FULL,
    messages.Outcome.FORBIDDEN: Notice.FORBIDDEN,
}


class HubGame(Activity):
    def __init__(self, context: Context, uplink: Uplink, packs: Packs) -> None:
        self._context = context
        self._uplink = uplink
        self._packs = packs
        self._interlude = Interlude(context)
        self._deaf_until_s = LONG_AGO
        self._lists = Lists(context)
        self._shows_options = False
        self._arrival: Arrived | None = None  # Until there is a view to act on.
        self._is_new = True  # Whoever holds the unit has yet to make a find.
        self._chose_level = False
        self._wants_hints = context.profile.hints
        self._selected = 0
        self._viewfinder: Viewfinder | None = None  # Outlives its stage, for a shot that is too late.
        self._captioned_find: str | None = None  # The latest, while the next picture is being chosen.
        self._leaflet: Leaflet | None = None
        self.wants_solo = self.wants_check = False

    @property
    def stage(self) -> messages.Stage | None:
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
        if news.before and news.before.pack != news.view.pack:
            self._forget_the_pictures()
        self._enter(news.view, before)
        left = self._leaving
        if news.answered is not None:
            left = left or isinstance(news.answered[0], messages.Leave)
            self._settle(*news.answered, news.view)
        for cue in cues_between(before, news.view.stage, news.view.rules, self._context.profile.unit):
            self._context.play(cue)
        is_out = isinstance(news.view.stage, Rooms) and isinstance(before, (Lobby, *IN_PLAY))
        if news.view.farewell is None:
            if is_out and not left:  # The hub has lost the room, and with it the reason.
                self._interlude.show(model.NoticeScreen(Notice.ROOM_GONE), NOTICE_S)
        elif news.before and news.before.farewell is None:
            self._deaf_until_s = self._context.now_s + RESULT_DEAF_S

    def hear(self, event: Event) -> None:
        if isinstance(event, Arrived):
            self._arrival = event
        self._welcome()
        self._keep_out_of_the_way(has_left=isinstance(event, Left))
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

    def rest(self) -> None:
        self._lists.rewind()
        self._leaflet = None

    def forget_the_visitor(self) -> None:
        """A level that the host gave stays, and so does the farewell from a game that was cut short."""
        if (view := self._uplink.view) is None or self._uplink.outbox:
            return
        if self._chose_level:
            self._chose_level = False
            self._uplink.send(messages.SetLevel(Level.STANDARD))
        elif (told := view.farewell) and told.why is Parting.IDLE and told.ending is not Ending.IDLE:
            self._uplink.send(messages.Dismiss(told.room))

    def _welcome(self) -> None:
        """Do what a page was opened for. Nobody is sent hunting for the pictures of another board."""
        if (arrival := self._arrival) is None or (view := self._uplink.view) is None or self._uplink.lost:
            return
        self._arrival = None
        if arrival.board:
            pack = next((one.pack for one in view.boards if one.pack.startswith(arrival.board)), None)
            if pack is None:
                self._interlude.show(model.NoticeScreen(Notice.NO_BOARD), NEVER)
                return
            self._uplink.send(messages.SetBoard(pack))
        if arrival.alone and isinstance(view.stage, Rooms):
            self._uplink.send(messages.Alone())

    def _keep_out_of_the_way(self, *, has_left: bool) -> None:
        """A unit that cannot play, or that nobody holds any more, must not be counted in."""
        uplink, view = self._uplink, self._uplink.view
        if uplink.lost_for_s >= GAME_GIVEN_UP_S:
            uplink.withdraw(messages.Join, messages.Create, messages.Alone, messages.Rematch)
        is_out = has_left or (self._context.camera_fault and not uplink.outbox)
        if is_out and view and isinstance(view.stage, Lobby) and self._me(view).ready:
            uplink.send(messages.Ready(view.stage.lobby, False))

    def _forget_the_pictures(self) -> None:
        """They were another board's, and cannot be drawn from this one's pack."""
        self._viewfinder = self._captioned_find = self._leaflet = None
        if isinstance(self._interlude.screen, model.FoundScreen | model.SuddenDeathScreen):
            self._interlude.end()

    def _enter(self, view: View, before: messages.Stage | None) -> None:
        if type(view.stage) is not type(before):
            self._captioned_find = self._leaflet = None
            self._shows_options = False
            self._lists.rewind()
        if isinstance(self._interlude.screen, model.SeatedScreen) and not isinstance(view.stage, IN_PLAY):
            self._interlude.end()
        if view.round is not None and isinstance(view.stage, IN_PLAY) and isinstance(before, Rooms):
            late = replace(self._seated(view, view.stage, view.round), late=True)
            self._interlude.show(late, NOTICE_S if late.options.board is None else NEVER)
        match stage := view.stage:
            case Rooms() if not self._context.profile.follows_page:
                self._is_new = True
            case Lobby() if isinstance(before, Rooms) and self._wants_hints and self._may_have_hints(view):
                self._uplink.send(messages.Hints(stage.room, True))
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
                    coaches=self._is_new and not (stage.sudden_death or self._me(view).finds),
                )
                if stage.sudden_death:
                    self._interlude.show(model.SuddenDeathScreen(stage.choice), SUDDEN_DEATH_SHOWN_S)
            case Hunt() if self._viewfinder is not None:
                self._viewfinder.strictness, self._viewfinder.hints = stage.strictness, stage.hints
            case Result() if not isinstance(before, Result):
                self._deaf_until_s, self._selected = self._context.now_s + RESULT_DEAF_S, 0

    def _settle(self, action: messages.Action, answer: messages.Answer, view: View) -> None:
        if isinstance(action, messages.Shot) and action.miss is not None:
            return  # A miss has been shown already, and is none the worse for being late.
        viewfinder, is_done = self._viewfinder, answer.outcome is messages.Outcome.DONE
        if (notice := NOTICES.get(answer.outcome)) is not None:
            self._interlude.show(model.NoticeScreen(notice), NOTICE_S)
        elif isinstance(action, messages.Alone) and is_done and isinstance(view.stage, Offer):
            # A newcomer cannot yet tell one picture from another, so the hunt opens on the easiest.
            self._uplink.send(messages.Choose(view.stage.offer, view.stage.choices[0].target))
        elif isinstance(action, messages.Shot) and is_done and viewfinder:
            self._is_new = False
            self._context.play(Cue.FIND)
            if viewfinder.hunt == action.hunt:  # Else sudden death has begun, which is the greater news.
                found = self._scored(model.FoundScreen(viewfinder.choice, answer.points), view)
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
        if view.farewell is not None:
            return scores.farewell_screen(view.farewell, self._me(view).unit, self._busy)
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

    @property
    def _busy(self) -> bool:
        return self._uplink.pending is not None or self._context.now_s < self._deaf_until_s

    def _stage_screen(self, view: View) -> Screen:
        match stage := view.stage:
            case Rooms():
                return self._lists.rooms(view, stage, self._busy)
            case Lobby() if self._shows_options:
                return self._lists.options(view, self._busy)
            case Lobby():
                return (
                    self._lobby(view, stage) if view.round is None else self._seated(view, stage, view.round)
                )
            case Offer():
                return self._scored(self._offer(view, stage), view)
            case Waiting():
                return self._scored(
                    model.WaitingScreen(stage.choice, self._left_of(stage.auto_pick_in_s)), view
                )
            case Hunt():
                assert self._viewfinder is not None
                search = replace(
                    self._viewfinder.screen(sending=self._uplink.pending is not None),
                    abandon_in_s=None if stage.sudden_death else self._left_of(stage.abandon_in_s),
                    sudden_death=stage.sudden_death,
                    can_switch_hints=self._may_have_hints(view),
                )
                return self._scored(search, view)
            case Watching():
                return model.WatchingScreen(tuple(seat for seat in stage.seats if seat.contender))
            case Paused():
                return self._scored(model.PausedScreen(), view)
            case Result():
                return scores.result_screen(stage, view, self._me(view), self._selected, self._busy)

    def _lobby(self, view: View, lobby: Lobby) -> model.LobbyScreen:
        return model.LobbyScreen(
            lobby.number,
            lobby.seats,
            self._me(view),
            lobby.can_start,
            self._may_have_hints(view),
            self._busy,
            lobby.lobby,
            lobby.room,
            view.rules,
            options_in(view),
            lobby.overflow_of,
        )

    def _seated(self, view: View, stage: InRoom, number: int) -> model.SeatedScreen:
        return model.SeatedScreen(
            number,
            len(stage.seats),
            self._me(view),
            scores.clock_s(view, 0) or 0,
            options_in(view),
            self._may_have_hints(view),
            busy=self._busy and isinstance(stage, Lobby),
            room=stage.room,
        )

    def _offer(self, view: View, offer: Offer) -> model.OfferScreen:
        left_s = None if offer.auto_pick_in_s is None else self._left_of(offer.auto_pick_in_s)
        return model.OfferScreen(
            offer.choices,
            self._selected % len(offer.choices),
            left_s,
            self._busy,
            self._me(view).hints if left_s is None and self._may_have_hints(view) else None,
            to_read=self._captioned_find,
            offer=offer.offer,
            room=offer.room,
        )

    def _scored(self, screen: model.ScoredT, view: View) -> model.ScoredT:
        return scores.scored(screen, view, self._me(view), self._context.now_s - self._uplink.view_at_s)

    def _me(self, view: View) -> messages.Seat:
        return scores.seat_of(self._context.profile.unit or "", view)

    def _may_have_hints(self, view: View) -> bool:
        return view.switches.hints_allowed and self._me(view).level is not Level.EXPERT

    def _left_of(self, countdown_s: float) -> int:
        return self._context.seconds_until(self._uplink.view_at_s + countdown_s)

    # From the player

    def do(self, intent: Intent) -> None:
        screen = self.screen()
        if not isinstance(screen, model.RoomsScreen | model.OptionsScreen):
            self._do(intent, screen)
        elif (meant := self._lists.take(intent, screen)) is not None:
            self._do(meant, screen)

    def _do(self, intent: Intent, screen: Screen) -> None:
        view = self._uplink.view
        match screen, intent:
            case model.TeachingScreen() | model.ReadingScreen(), _ if self._leaflet is not None:
                self._leaflet.do(intent)
            case model.SearchScreen(), Do() if self._viewfinder is not None:
                self._viewfinder.do(intent)
            case _, SwitchHints(on) if isinstance(self.stage, Hunt) and self._uplink.pending is None:
                self._command(messages.Hints(self.stage.room, on))
            case (model.OfferScreen(selected=selected) | model.ResultScreen(selected=selected), Browse(by)):
                self._selected = selected + (by if self._uplink.pending is None else 0)
            case model.OfferScreen(to_read=str(target)), Do.READ_CAPTION:
                self._leaflet = Captions([(target, None)])
            case model.ResultScreen(finds=finds), Do.SEE_FINDS:
                self._leaflet = Captions(finds)
            case _, Do.CHECK:
                self.wants_check = True
            case _, Do.HELP if view is not None:
                self._leaflet = Teaching(self._context, self._packs, view.rules)
            case _, Do.OPTIONS | Do.CLOSE:
                self._shows_options = intent is Do.OPTIONS
            case model.HubLostScreen(), Do.ALONE:
                self.wants_solo = True
            case _, Do.DISMISS:
                self._interlude.end()
            case _ if self._uplink.pending is None and not getattr(screen, "busy", False):
                self._command(_JOINING.get(intent, intent))

    def _command(self, intent: Intent) -> None:
        if isinstance(intent, messages.Hints):
            self._wants_hints = self._context.profile.hints and intent.on
        self._chose_level |= isinstance(intent, messages.SetLevel)
        if isinstance(intent, messages.Action):
            self._uplink.send(intent)


def _reportable_angle(verdict: Verdict) -> float | None:
    """The hub would drop a shot with any other angle as malformed, and it would be resent for ever."""
    angle_deg = verdict.angle_deg
    return round(float(angle_deg), 2) if angle_deg is not None and 0 <= angle_deg <= 180 else None
