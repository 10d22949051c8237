"""From a unit's screen to a phone's page. Each button stands for the keys that a Pi's player would press."""

from functools import singledispatchmethod
from typing import Literal

from msgspec.structs import replace

from device.core.context import BOTTOM, OK, TOP
from device.core.events import BackOut, Event
from device.core.teaching import LESSONS
from device.faults import Code
from device.hardware import Key, Pressed
from device.screens import model
from device.screens.model import Door, Lesson, Screen, Shutter
from device.words import Words
from formats.game import ABANDON_COOLDOWN_S, COLOUR_HEX, FINDS_TO_END, MIN_PLAYERS, POINTS, Difficulty
from formats.labels import label_in
from formats.messages import Choice, OpenRoom, Seat
from formats.pack import Pack
from phones.page import Advice, Button, Find, Page, Picture, Player, Search

# A unit is refused until its broker has read the new passwords, and a phone's Wi-Fi is not the unit's.
_PASSING = (None, Code.REFUSED, Code.NO_WIFI, Code.NO_HUB)


class PhoneScreen:
    """`taps` has the events for each button of `page`. `pack` must be the one that the screen is about."""

    def __init__(self, screen: Screen, pack: Pack | None, words: Words) -> None:
        self._pack, self._words = pack, words
        self.taps: dict[str, tuple[Event, ...]] = {}
        self.page = self._describe(screen)

    @singledispatchmethod
    def _describe(self, screen: Screen) -> Page:
        """The others are for hardware that a phone has not got, and no tap leads to them."""
        raise NotImplementedError(type(screen).__name__)

    # Before a game

    @_describe.register
    def _rooms(self, screen: model.RoomsScreen) -> Page:
        words, buttons = self._words, []
        for place, entry in enumerate(screen.entries):
            keys = _pick(place, screen.selected, len(screen.entries))
            match entry:
                case Door.PLAY:
                    detail = self._company(screen.company) or words("phone.create")
                    buttons.append(self._button("play", keys, words("door.play"), "main", detail))
                case OpenRoom(room, number, seats):
                    label = words("phone.join", number=number)
                    buttons.append(self._button(f"join:{room}", keys, label, detail=self._company(seats)))
                case Door.NEW_ROOM:
                    buttons.append(self._button("create", keys, words("phone.create")))
                case Door.PRACTICE:
                    label, detail = words("door.practice"), words("phone.practice")
                    buttons.append(self._button("practise", keys, label, detail=detail))
        lines = () if screen.company else (words("phone.alone"),)
        title = words("phone.hello", name=screen.name)
        return Page("rooms", title, lines=lines, buttons=tuple(buttons), busy=screen.busy)

    @_describe.register
    def _teaching(self, screen: model.TeachingScreen) -> Page:
        words, number = self._words, LESSONS.index(screen.lesson) + 1
        pictures: tuple[Picture, ...] = ()
        lines: tuple[str, ...] = ()
        match screen.lesson:
            case Lesson.FRAGMENTS:
                title = words("lesson.fragments")
                pictures = self._pictures(Choice(screen.target or "", Difficulty.EASY, 0))
            case Lesson.GOAL:
                title = f"{words('lesson.end', finds=FINDS_TO_END)} {words('lesson.win')}"
                lines = tuple(self._worth(kind, points) for kind, points in POINTS.items())
            case Lesson.KEYS:
                title = words("phone.controls")
                cross = words("phone.cross", seconds=round(ABANDON_COOLDOWN_S))
                lines = (words("phone.shutter"), cross, words("phone.thumbnail"))
            case Lesson.HANDS_OFF:
                title, lines = words("lesson.hands_off"), (words("phone.hands_off"),)
        buttons = (
            self._button(f"next:{screen.lesson}", [OK], words("key.next"), "main"),
            self._button("skip", [BOTTOM], words("phone.skip"), "quiet"),
        )
        above = words("phone.lesson", number=number, of=len(LESSONS))
        return Page(f"lesson-{screen.lesson}", title, above, lines, pictures=pictures, buttons=buttons)

    @_describe.register
    def _lobby(self, screen: model.LobbyScreen) -> Page:
        words, me = self._words, screen.me
        buttons = []
        if screen.hints_allowed:
            buttons.append(self._hints_switch(me.hints))
        if me.ready:
            buttons.append(self._button("unready", [BOTTOM], words("key.ready"), checked=True))
            start = self._button("start", [OK], words("key.start"), "main") if screen.can_start else None
            wait = "friend" if len(screen.seats) < MIN_PLAYERS else "ready"
            buttons.append(start or Button(None, words(f"phone.waiting_for_{wait}")))
        else:
            buttons.append(self._button("ready", [OK], words("key.ready"), "main", checked=False))
            buttons.append(self._button("help", [BOTTOM], words("phone.help"), "quiet"))
        return Page(
            "lobby",
            words("lobby.title", number=screen.number),
            players=self._waiting_for(screen.seats, me, "phone.ready", "phone.not_ready"),
            buttons=tuple(buttons),
            way_out=self._way_out("phone.leave"),
            busy=screen.busy,
        )

    # In a game, and in practice

    @_describe.register
    def _offer(self, screen: model.OfferScreen) -> Page:
        words, count = self._words, len(screen.choices)
        pictures: tuple[Picture, ...] = ()
        for place, choice in enumerate(screen.choices):
            tap = self._tap(f"choose:{choice.target}", _pick(place, screen.selected, count))
            pictures += self._pictures(choice, tap)
        left_s = screen.auto_pick_in_s
        return Page(
            "offer",
            words("offer.title"),
            countdown="" if left_s is None else words("phone.picked_in", seconds=left_s),
            pictures=pictures,
            players=self._scores(screen.seats, screen.me),
            finds=self._just_found(screen.to_read),
            buttons=() if screen.hints is None else (self._hints_switch(screen.hints),),
            way_out=self._way_out("phone.leave" if screen.hints is None else "phone.exit_practice"),
            busy=screen.busy,
        )

    @_describe.register
    def _waiting(self, screen: model.WaitingScreen) -> Page:
        words = self._words
        return Page(
            "waiting",
            words("waiting.title"),
            lines=(words("waiting.others"),),
            countdown=words("said.seconds", seconds=screen.auto_pick_in_s),
            pictures=self._pictures(screen.choice),
            players=self._waiting_for(screen.seats, screen.me, "phone.chosen", "phone.choosing"),
            way_out=self._way_out("phone.leave"),
        )

    @_describe.register
    def _search(self, screen: model.SearchScreen) -> Page:
        words, cross, miss, hint = self._words, None, None, None
        if screen.abandon_in_s is not None:
            tap = self._tap(f"abandon:{screen.choice.target}", [TOP]) if screen.can_abandon else None
            key = "phone.swap_in" if screen.abandon_in_s else "phone.swap"
            cross = Button(tap, words(key, seconds=screen.abandon_in_s))
        if screen.advice:
            miss = Advice(words(f"miss.{screen.miss}.what"), words(screen.advice), screen.step)
        if (warmth := screen.warmth) is not None:
            what, do = (
                words(warmth.advice or f"trend.{warmth.trend}"),
                words(warmth.way) if warmth.way else "",
            )
            hint = Advice(what, do, warmth.step, warmth.level / model.WARMTH_STEPS)
        working = screen.shutter in (Shutter.JUDGING, Shutter.SENDING)
        status = words(f"key.{screen.shutter}") if working else ""
        pictures = self._pictures(screen.choice)
        return Page(
            "search",
            words("said.unscored", picture=pictures[0].name, difficulty=pictures[0].worth),
            above=words("sudden_death.title")
            if screen.sudden_death
            else self._rival(screen.seats, screen.me),
            pictures=pictures,
            players=self._scores(screen.seats, screen.me),
            way_out=self._way_out("phone.leave" if screen.me else "phone.exit_practice"),
            search=Search(
                screen.shutter is Shutter.ARMED, status, cross, screen.abandon_in_s or 0, miss, hint
            ),
        )

    @_describe.register
    def _found(self, screen: model.FoundScreen) -> Page:
        words = self._words
        lines = (words("points.gain", points=screen.points),) if screen.points else ()
        find, pictures = self._find(screen.choice.target), self._pictures(screen.choice)
        finds = (replace(find, src=""),) if find.caption or find.credit else ()
        return Page("found", words("found.title"), lines=lines, pictures=pictures, finds=finds)

    @_describe.register
    def _reading(self, screen: model.ReadingScreen) -> Page:
        find = self._find(screen.target)
        return Page(
            "reading",
            find.name,
            pictures=self._pictures(Choice(screen.target, Difficulty.EASY, 0)),
            finds=(replace(find, name="", src=""),),
            buttons=(self._button(f"read:{screen.number}", [OK], self._words("key.ok"), "main"),),
        )

    @_describe.register
    def _sudden_death(self, screen: model.SuddenDeathScreen) -> Page:
        title, rule = self._words("sudden_death.title"), self._words("sudden_death.rule")
        return Page("sudden-death", title, lines=(rule,), pictures=self._pictures(screen.choice))

    @_describe.register
    def _watching(self, screen: model.WatchingScreen) -> Page:
        return Page(
            "watching",
            self._words("sudden_death.title"),
            lines=(self._words("sudden_death.watch"),),
            players=self._scores(screen.contenders, None),
            way_out=self._way_out("phone.leave"),
        )

    @_describe.register
    def _result(self, screen: model.ResultScreen) -> Page:
        words, winner = self._words, screen.winner
        lines: tuple[str, ...] = ()
        if winner is None:
            title = words("result.unfinished")
        else:
            is_me = screen.me is not None and winner.unit == screen.me.unit
            title = words("result.you_win") if is_me else words("result.wins", name=winner.name)
            if screen.sudden_death or len(screen.seats) < MIN_PLAYERS:
                lines = (words("result.sudden_death" if screen.sudden_death else "result.alone"),)
        buttons = (
            self._button("rematch", [OK], words("key.rematch"), "main"),
            self._button("exit", [BOTTOM], words("phone.leave"), "quiet"),
        )
        players = self._scores(screen.seats, screen.me, winner)
        finds = tuple(self._find(target, self._player(seat, screen.me)) for target, seat in screen.finds)
        return Page(
            "result", title, lines=lines, players=players, finds=finds, buttons=buttons, busy=screen.busy
        )

    # Interruptions

    @_describe.register
    def _notice(self, screen: model.NoticeScreen) -> Page:
        what, do = (self._words(f"notice.{screen.notice}.{part}") for part in ("what", "do"))
        ok = self._button("dismiss", [OK], self._words("key.ok"), "main")
        return Page("notice", what, lines=(do,), buttons=(ok,))

    @_describe.register
    def _still_playing(self, screen: model.StillPlayingScreen) -> Page:
        words = self._words
        closing = words("idle.closing", seconds=screen.close_in_s)
        yes = self._button("stay", [OK], words("phone.yes_playing"), "main")
        return Page("notice", words("idle.question"), countdown=closing, buttons=(yes,))

    @_describe.register
    def _confirm(self, screen: model.ConfirmScreen) -> Page:
        what, why = (self._words(f"question.{screen.question}.{part}") for part in ("what", "why"))
        buttons = (
            self._button("no", [OK], self._words("phone.stay"), "main"),
            self._button("yes", [TOP], self._words("phone.leave")),
        )
        return Page("notice", what, lines=(why,), buttons=buttons)

    @_describe.register
    def _hub_lost(self, screen: model.HubLostScreen) -> Page:
        if screen.code not in _PASSING:
            return self._fault(model.FaultScreen(screen.code))
        title, line = ("hub.lost", "hub.kept") if screen.in_game else ("hub.looking", "hub.wait")
        return Page("wait", self._words(title), lines=(self._words(line),))

    @_describe.register
    def _loading(self, screen: model.LoadingScreen) -> Page:
        return Page("wait", self._words("loading.opening"))

    @_describe.register
    def _fault(self, screen: model.FaultScreen) -> Page:
        words = self._words
        buttons = (self._button("dismiss", [OK], words("key.ok"), "main"),) if screen.dismissible else ()
        what = words(f"fault.{screen.code}.what")
        return Page("notice", what, screen.code, (words("phone.trouble"),), buttons=buttons)

    # Parts

    def _tap(self, name: str, keys: list[Key]) -> str:
        self.taps[name] = tuple(map(Pressed, keys))
        return name

    def _button(
        self,
        name: str,
        keys: list[Key],
        label: str,
        style: Literal["main", "plain", "quiet"] = "plain",
        detail: str = "",
        *,
        checked: bool | None = None,
    ) -> Button:
        return Button(self._tap(name, keys), label, style, detail, checked)

    def _hints_switch(self, on: bool) -> Button:
        return self._button(f"hints:{'off' if on else 'on'}", [TOP], self._words("phone.hints"), checked=on)

    def _way_out(self, label: str) -> Button:
        self.taps["leave"] = (BackOut(),)
        return Button("leave", self._words(label))

    def _worth(self, difficulty: Difficulty, points: int) -> str:
        name = self._words(f"difficulty.{difficulty}")
        return self._words("said.worth", difficulty=name, points=points) if points else name

    def _pictures(self, choice: Choice, tap: str | None = None) -> tuple[Picture]:
        find, stars = self._find(choice.target), list(Difficulty).index(choice.difficulty) + 1
        return (
            Picture(
                choice.target, find.src, find.name, stars, self._worth(choice.difficulty, choice.points), tap
            ),
        )

    def _find(self, target_id: str, by: Player | None = None) -> Find:
        assert self._pack is not None
        target = self._pack.targets[target_id]
        label, src = (
            label_in(self._words.language, target.name, target.labels),
            f"/pictures/{self._pack.hash}/{target.id}",
        )
        return Find(label.name, src, label.caption, label.language, label.credit, by)

    def _just_found(self, target: str | None) -> tuple[Find, ...]:
        return (replace(self._find(target), tap=self._tap("read", [BOTTOM])),) if target else ()

    def _rival(self, seats: tuple[Seat, ...], me: Seat | None) -> str:
        names = [seat.name for seat in seats if seat.finds == FINDS_TO_END - 1 and seat != me]
        return self._words("phone.rival", names=", ".join(names), number=len(names)) if names else ""

    def _company(self, seats: tuple[Seat, ...]) -> str:
        return self._words("said.company", names=", ".join(seat.name for seat in seats)) if seats else ""

    def _waiting_for(self, seats: tuple[Seat, ...], me: Seat, done: str, not_yet: str) -> tuple[Player, ...]:
        return tuple(
            self._player(seat, me, self._words(done if seat.ready else not_yet), seat.ready) for seat in seats
        )

    def _scores(
        self, seats: tuple[Seat, ...], me: Seat | None, winner: Seat | None = None
    ) -> tuple[Player, ...]:
        def scored(seat: Seat) -> Player:
            key = "phone.winner" if seat == winner else "phone.finds"
            note = self._words(key, finds=seat.finds, of=FINDS_TO_END)
            return self._player(seat, me, note, seat == winner, scored=True)

        return tuple(map(scored, seats))

    def _player(
        self, seat: Seat, me: Seat | None, note: str = "", done: bool = False, *, scored: bool = False
    ) -> Player:
        you = me is not None and seat.unit == me.unit
        return Player(
            self._words("said.you", name=seat.name) if you else seat.name,
            COLOUR_HEX[seat.colour],
            you,
            note if seat.online or done else self._words("phone.away"),
            done,
            *((seat.score, seat.finds) if scored else (None, None)),
        )


def _pick(place: int, selected: int, count: int) -> list[Key]:
    return [*[Key.DOWN] * ((place - selected) % count), OK]
