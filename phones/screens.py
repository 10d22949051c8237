"""From a unit's screen to a phone's page. Each button stands for an intent that the screen lists."""

from typing import assert_never

from msgspec.structs import replace

from device.faults import Code
from device.screens import model
from device.screens.intents import Browse, Do, Intent, Onward, Scroll
from device.screens.model import Lesson, PlayerScreen, Shutter
from device.words import Words
from formats import messages
from formats.game import ABANDON_COOLDOWN_S, COLOUR_HEX, FINDS_TO_END, MIN_PLAYERS, POINTS, Difficulty
from formats.labels import label_in
from formats.messages import Choice, OpenRoom, Seat
from formats.pack import Pack
from phones.page import Advice, Button, Find, Page, PictureCard, PlayerRow, SearchPanel

# A unit is refused until its broker has read the new passwords, and a phone's Wi-Fi is not the unit's.
_PASSING = (None, Code.REFUSED, Code.NO_WIFI, Code.NO_HUB)
_WAYS_OUT: dict[Intent, str] = {Do.LEAVE_ROOM: "phone.leave", Do.STOP_PRACTICE: "phone.exit_practice"}


class PhoneScreen:
    """`taps` has the intent of each button of `page`. `pack` must be the one that the screen is about."""

    def __init__(self, screen: PlayerScreen, pack: Pack | None, words: Words) -> None:
        self._screen, self._pack, self._words = screen, pack, words
        self.taps: dict[str, Intent] = {}
        page, buttons, way_out = self._describe(screen), [], None
        for intent in screen.intents():
            if intent in _WAYS_OUT:
                way_out = Button(self._tap("leave", intent), words(_WAYS_OUT[intent]))
            elif (button := self._button(intent)) and button.tap:
                self._tap(button.tap, intent)
                buttons.append(button)
        busy = getattr(screen, "busy", False)
        self.page = replace(page, buttons=(*buttons, *page.buttons), way_out=way_out, busy=busy)

    def _describe(self, screen: PlayerScreen) -> Page:
        """All but the plain buttons, which follow from its intents."""
        words = self._words
        match screen:
            case model.RoomsScreen():
                return self._rooms(screen)
            case model.TeachingScreen():
                return self._teaching(screen)
            case model.LobbyScreen():
                return self._lobby(screen)
            case model.OfferScreen():
                return self._offer(screen)
            case model.WaitingScreen():
                return self._waiting(screen)
            case model.SearchScreen():
                return self._search(screen)
            case model.ResultScreen():
                return self._result(screen)
            case model.FoundScreen(choice, points):
                lines = (words("points.gain", points=points),) if points else ()
                find, pictures = self._find(choice.target), (self._picture(choice),)
                finds = (replace(find, src=""),) if find.caption or find.credit else ()
                return Page("found", words("found.title"), lines=lines, pictures=pictures, finds=finds)
            case model.ReadingScreen(target):
                find, pictures = self._find(target), (self._picture(Choice(target, Difficulty.EASY, 0)),)
                return Page("reading", find.name, pictures=pictures, finds=(replace(find, name="", src=""),))
            case model.SuddenDeathScreen(choice):
                title, rule = words("sudden_death.title"), words("sudden_death.rule")
                return Page("sudden-death", title, lines=(rule,), pictures=(self._picture(choice),))
            case model.WatchingScreen(contenders):
                title, watch = words("sudden_death.title"), words("sudden_death.watch")
                return Page("watching", title, lines=(watch,), players=self._scores(contenders, None))
            case model.NoticeScreen(notice):
                return Page("notice", words(f"notice.{notice}.what"), lines=(words(f"notice.{notice}.do"),))
            case model.StillPlayingScreen(seconds):
                return Page(
                    "notice", words("idle.question"), countdown=words("idle.closing", seconds=seconds)
                )
            case model.ConfirmScreen(asked):
                return Page(
                    "notice", words(f"question.{asked}.what"), lines=(words(f"question.{asked}.why"),)
                )
            case model.HubLostScreen(code, in_game) if code in _PASSING:
                title, line = ("hub.lost", "hub.kept") if in_game else ("hub.looking", "hub.wait")
                return Page("wait", words(title), lines=(words(line),))
            case model.HubLostScreen(code) | model.FaultScreen(code):
                return Page("notice", words(f"fault.{code}.what"), f"{code}", (words("phone.trouble"),))
            case model.SplashScreen() | model.LoadingScreen():
                return Page("wait", words("loading.opening"))
            case _:
                assert_never(screen)

    def _button(self, intent: Intent) -> Button | None:
        words = self._words
        match intent:
            case Onward(page) if isinstance(self._screen, model.ReadingScreen):
                return Button(f"read:{page}", words("key.ok"), "main")
            case Onward(page):
                return Button(f"next:{page}", words("key.next"), "main")
            case messages.Hints(on=on):
                return Button(f"hints:{'on' if on else 'off'}", words("phone.hints"), checked=not on)
            case messages.Ready(ready=ready):
                name = "ready" if ready else "unready"
                return Button(name, words("key.ready"), "main" if ready else "plain", checked=not ready)
            case messages.Start():
                return Button("start", words("key.start"), "main")
            case messages.Rematch():
                return Button("rematch", words("key.rematch"), "main")
            case messages.Leave():
                return Button("exit", words("phone.leave"), "quiet")
            case messages.Stay():
                return Button("stay", words("phone.yes_playing"), "main")
            case Do.SKIP:
                return Button("skip", words("phone.skip"), "quiet")
            case Do.HELP:
                return Button("help", words("phone.help"), "quiet")
            case Do.DISMISS:
                return Button("dismiss", words("key.ok"), "main")
            case Do.NO:
                return Button("no", words("phone.stay"), "main")
            case Do.YES:
                return Button("yes", words("phone.leave"))
            case Do.PLAY | Do.NEW_ROOM | Do.PRACTICE | Do.SHOOT | Do.READ_CAPTION:
                return None  # Their pages give these a place of their own,
            case messages.Join() | messages.Choose() | messages.Abandon():
                return None  # and these too.
            case Do.LEAVE_ROOM | Do.STOP_PRACTICE | Do.CLOSE:
                return None  # The way out is in the page's corner.
            case (
                Browse()
                | Scroll()
                | Do.SEE_FINDS
                | Do.ENLARGE
                | Do.SHRINK
                | Do.LANGUAGE
                | Do.MUTE
                | Do.UNMUTE
            ):
                return None  # A browser does these by itself.
            case messages.Create() | messages.Shot() | messages.Checked():
                return None  # No screen lists them.
            case _:
                assert_never(intent)

    def _rooms(self, screen: model.RoomsScreen) -> Page:
        words, buttons = self._words, []
        for entry in screen.entries:
            match entry:
                case Do.PLAY:
                    detail = self._company(screen.company) or words("phone.create")
                    buttons.append(Button(self._tap("play", entry), words("door.play"), "main", detail))
                case OpenRoom(room, number, seats):
                    tap = self._tap(f"join:{room}", messages.Join(room))
                    buttons.append(
                        Button(tap, words("phone.join", number=number), detail=self._company(seats))
                    )
                case Do.NEW_ROOM:
                    buttons.append(Button(self._tap("create", entry), words("phone.create")))
                case Do.PRACTICE:
                    tap = self._tap("practise", entry)
                    buttons.append(Button(tap, words("door.practice"), detail=words("phone.practice")))
        lines = () if screen.company else (words("phone.alone"),)
        return Page("rooms", words("phone.hello", name=screen.name), lines=lines, buttons=tuple(buttons))

    def _teaching(self, screen: model.TeachingScreen) -> Page:
        words, kind = self._words, f"lesson-{screen.lesson}"
        above = words("phone.lesson", number=list(Lesson).index(screen.lesson) + 1, of=len(Lesson))
        match screen.lesson:
            case Lesson.FRAGMENTS:
                picture = self._picture(Choice(screen.target or "", Difficulty.EASY, 0))
                return Page(kind, words("lesson.fragments"), above, pictures=(picture,))
            case Lesson.GOAL:
                title = f"{words('lesson.end', finds=FINDS_TO_END)} {words('lesson.win')}"
                return Page(kind, title, above, tuple(self._worth(*worth) for worth in POINTS.items()))
            case Lesson.KEYS:
                cross = words("phone.cross", seconds=round(ABANDON_COOLDOWN_S))
                lines = words("phone.shutter"), cross, words("phone.thumbnail")
                return Page(kind, words("phone.controls"), above, lines)
            case Lesson.HANDS_OFF:
                return Page(kind, words("lesson.hands_off"), above, (words("phone.hands_off"),))

    def _lobby(self, screen: model.LobbyScreen) -> Page:
        wait = self._words(f"phone.waiting_for_{'friend' if len(screen.seats) < MIN_PLAYERS else 'ready'}")
        return Page(
            "lobby",
            self._words("lobby.title", number=screen.number),
            players=self._waiting_for(screen.seats, screen.me, "phone.ready", "phone.not_ready"),
            buttons=(Button(None, wait),) if screen.me.ready and not screen.can_start else (),
        )

    def _offer(self, screen: model.OfferScreen) -> Page:
        left_s, read = screen.auto_pick_in_s, screen.to_read
        return Page(
            "offer",
            self._words("offer.title"),
            countdown="" if left_s is None else self._words("phone.picked_in", seconds=left_s),
            pictures=tuple(
                self._picture(
                    one, self._tap(f"choose:{one.target}", messages.Choose(screen.offer, one.target))
                )
                for one in screen.choices
            ),
            players=self._scores(screen.seats, screen.me),
            finds=(replace(self._find(read), tap=self._tap("read", Do.READ_CAPTION)),) if read else (),
        )

    def _waiting(self, screen: model.WaitingScreen) -> Page:
        return Page(
            "waiting",
            self._words("waiting.title"),
            lines=(self._words("waiting.others"),),
            countdown=self._words("said.seconds", seconds=screen.auto_pick_in_s),
            pictures=(self._picture(screen.choice),),
            players=self._waiting_for(screen.seats, screen.me, "phone.chosen", "phone.choosing"),
        )

    def _search(self, screen: model.SearchScreen) -> Page:
        words, picture, cross, miss, hint = self._words, self._picture(screen.choice), None, None, None
        if screen.abandon_in_s is not None:
            abandon = messages.Abandon(screen.hunt)
            tap = self._tap(f"abandon:{picture.target}", abandon) if screen.can_abandon else None
            key = "phone.swap_in" if screen.abandon_in_s else "phone.swap"
            cross = Button(tap, words(key, seconds=screen.abandon_in_s))
        if screen.advice:
            miss = Advice(words(f"miss.{screen.miss}.what"), words(screen.advice), screen.step)
        if (warmth := screen.warmth) is not None:
            what, do = words(warmth.advice or f"trend.{warmth.trend}"), warmth.way and words(warmth.way)
            hint = Advice(what, do or "", warmth.step, warmth.level / model.WARMTH_STEPS)
        armed, working = screen.shutter is Shutter.ARMED, screen.shutter in (Shutter.JUDGING, Shutter.SENDING)
        status = words(f"key.{screen.shutter}") if working else ""
        return Page(
            "search",
            words("said.unscored", picture=picture.name, difficulty=picture.worth),
            words("sudden_death.title") if screen.sudden_death else self._rival(screen.seats, screen.me),
            pictures=(picture,),
            players=self._scores(screen.seats, screen.me),
            search=SearchPanel(armed, status, cross, screen.abandon_in_s or 0, miss, hint),
        )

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
        players = self._scores(screen.seats, screen.me, winner)
        finds = tuple(self._find(target, self._player(seat, screen.me)) for target, seat in screen.finds)
        return Page("result", title, lines=lines, players=players, finds=finds)

    # Parts

    def _tap(self, name: str, intent: Intent) -> str:
        self.taps[name] = intent
        return name

    def _worth(self, difficulty: Difficulty, points: int) -> str:
        name = self._words(f"difficulty.{difficulty}")
        return self._words("said.worth", difficulty=name, points=points) if points else name

    def _picture(self, choice: Choice, tap: str | None = None) -> PictureCard:
        find, stars = self._find(choice.target), list(Difficulty).index(choice.difficulty) + 1
        worth = self._worth(choice.difficulty, choice.points)
        return PictureCard(choice.target, find.src, find.name, stars, worth, tap)

    def _find(self, target_id: str, by: PlayerRow | None = None) -> Find:
        assert self._pack is not None
        target = self._pack.targets[target_id]
        label = label_in(self._words.language, target.name, target.labels)
        src = f"/pictures/{self._pack.hash}/{target.id}"
        return Find(label.name, src, label.caption, label.language, label.credit, by)

    def _rival(self, seats: tuple[Seat, ...], me: Seat | None) -> str:
        names = [seat.name for seat in seats if seat.finds == FINDS_TO_END - 1 and seat != me]
        return self._words("phone.rival", names=", ".join(names), number=len(names)) if names else ""

    def _company(self, seats: tuple[Seat, ...]) -> str:
        return self._words("said.company", names=", ".join(seat.name for seat in seats)) if seats else ""

    def _waiting_for(
        self, seats: tuple[Seat, ...], me: Seat, done: str, not_yet: str
    ) -> tuple[PlayerRow, ...]:
        return tuple(
            self._player(seat, me, self._words(done if seat.ready else not_yet), seat.ready) for seat in seats
        )

    def _scores(
        self, seats: tuple[Seat, ...], me: Seat | None, winner: Seat | None = None
    ) -> tuple[PlayerRow, ...]:
        def scored(seat: Seat) -> PlayerRow:
            key = "phone.winner" if seat == winner else "phone.finds"
            note = self._words(key, finds=seat.finds, of=FINDS_TO_END)
            return self._player(seat, me, note, seat == winner, scored=True)

        return tuple(map(scored, seats))

    def _player(
        self, seat: Seat, me: Seat | None, note: str = "", done: bool = False, *, scored: bool = False
    ) -> PlayerRow:
        you = me is not None and seat.unit == me.unit
        return PlayerRow(
            self._words("said.you", name=seat.name) if you else seat.name,
            COLOUR_HEX[seat.colour],
            you,
            note if seat.online or done else self._words("phone.away"),
            done,
            *((seat.score, seat.finds) if scored else (None, None)),
        )
