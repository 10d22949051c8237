"""From a unit's screen to a phone's page. Each button stands for an intent that the screen lists."""

from typing import ClassVar, assert_never

from msgspec.structs import replace

from device.faults import Code
from device.screens import model, ways
from device.screens.intents import Browse, Do, Intent, Onward, Scroll, SwitchHints
from device.screens.model import AT_WORK, Lesson, PlayerScreen, Shutter
from device.screens.texts import HUB_LOST, HUB_SOUGHT, MISSES
from formats import messages
from formats.game import Difficulty, Mode
from formats.languages import Language
from formats.messages import Choice, OpenRoom, Seat
from formats.pack import Pack
from formats.phrase import Phrase, on_key, phrase, short
from phones.checking import CheckPages
from phones.page import Advice, Button, Page, PlayerRow, SearchPanel

# A unit is refused until its broker has read the new passwords, and a phone's Wi-Fi is not the unit's.
_PASSING = (Code.REFUSED, Code.NO_WIFI, Code.NO_HUB)
_SUDDEN_DEATH = short("Sudden death")
_CROSS = phrase("Stuck? The red cross swaps your picture. It then rests for {seconds} s.")
_LEAVE, _STOP = phrase("Leave the room"), phrase("Stop playing")


class PhoneScreen(CheckPages):
    """`taps` has the intent of each button of `page`."""

    # The virtual table puts these another way.
    GREETING: ClassVar[Phrase | None] = None
    LESSON = phrase("How to play, {number} of {of}")
    NO_FRIEND = phrase("Waiting for a friend to join…")
    TROUBLE = phrase("Please tell the staff.")

    def __init__(self, screen: PlayerScreen, pack: Pack | None, words: Language) -> None:
        super().__init__(pack, words)
        self._screen = screen
        is_alone = isinstance(screen, model.Scored) and screen.is_alone
        self._leave = words(
            _STOP if is_alone or screen == model.ConfirmScreen(model.Question.STOP) else _LEAVE
        )
        if isinstance(screen, model.WalkScreen) or getattr(screen, "checking", None):
            self._leave = words(phrase("Stop the check"))
        page, buttons, way_out = self._describe(screen), [], None
        for intent in screen.intents():
            if intent is Do.LEAVE_ROOM:
                way_out = Button(self._tap("leave", intent), self._leave)
            elif (button := self._button(intent)) and button.tap and button.tap not in self.taps:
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
            case model.OptionsScreen(options):
                close = Button(self._tap("close", Do.CLOSE), words(on_key("Back")))
                return Page(
                    "lobby", words(short("Options")), choosers=self._choosers(options), buttons=(close,)
                )
            case model.SeatedScreen():
                return self._seated(screen)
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
            case model.FarewellScreen():
                return self._farewell(screen)
            case model.PausedScreen():
                title, why = map(words, ways.PAUSED)
                return Page("paused", title, lines=(why,), tally=self._tally(screen))
            case model.FoundScreen():
                return self._found(screen)
            case model.ReadingScreen(target):
                find, pictures = self._find(target), (self._picture(Choice(target, Difficulty.EASY, 0)),)
                return Page("reading", find.name, pictures=pictures, finds=(replace(find, name="", src=""),))
            case model.SuddenDeathScreen(choice):
                title = words(_SUDDEN_DEATH)
                rule = words(short("A tie! The first to find their picture wins."))
                return Page("sudden-death", title, lines=(rule,), pictures=(self._picture(choice),))
            case model.WatchingScreen(contenders):
                title = words(_SUDDEN_DEATH)
                watch = words(short("A tie at the top! Watch who finds one first."))
                players = tuple(self._scored(seat, model.Scored()) for seat in contenders)
                return Page("watching", title, lines=(watch,), players=players)
            case model.WalkScreen():
                return self._walk(screen)
            case model.FindingsScreen():
                return self._findings(screen)
            case model.TouredScreen():
                return self._toured(screen)
            case model.NoticeScreen(notice):
                return Page("notice", words(notice.what), lines=(words(notice.more),))
            case model.StillPlayingScreen(seconds):
                closing = words(short("If not, the room closes in {seconds}\u00a0s.", seconds=seconds))
                return Page("notice", words(short("Still playing?")), countdown=closing)
            case model.ConfirmScreen(asked):
                return Page("notice", words(asked.what), lines=(words(asked.more),))
            case model.HubLostScreen(code, in_game) if code is None or code in _PASSING:
                title, line = map(words, HUB_LOST if in_game else HUB_SOUGHT)
                return Page("wait", title, lines=(line,))
            case model.HubLostScreen(code) | model.FaultScreen(code):
                assert code is not None
                return Page("notice", words(code.what), f"{code}", (words(self.TROUBLE),))
            case model.SplashScreen() | model.LoadingScreen():
                return Page("wait", words(short("Opening the board")))
            case _:
                assert_never(screen)

    def _button(self, intent: Intent) -> Button | None:
        words = self._words
        match intent:
            case Onward(page) if isinstance(self._screen, model.ReadingScreen):
                return Button(f"read:{page}", words(on_key("OK")), "main")
            case Onward(page) if isinstance(self._screen, model.FindingsScreen) and self._screen.is_last:
                return Button(f"done:{page}", words(on_key("OK")), "main")
            case Onward(page):
                return Button(f"next:{page}", words(on_key("Next")), "main")
            case messages.Hints(on=on) | SwitchHints(on):
                return Button(f"hints:{'on' if on else 'off'}", words(phrase("Hints")), checked=not on)
            case messages.Ready(ready=ready):
                name, label = "ready" if ready else "unready", words(on_key("I’m ready"))
                return Button(name, label, "main" if ready else "plain", checked=not ready)
            case messages.Start():
                return Button("start", words(on_key("Start!")), "main")
            case messages.Alone():
                return Button("alone", words(ways.ALONE))
            case messages.GoOn():
                return Button("go-on", words(phrase("Go on to the whole board")), "main")
            case messages.Rematch():
                is_second = isinstance(self._screen, model.ResultScreen) and self._screen.can_go_on
                return Button("rematch", words(on_key("Play again")), "plain" if is_second else "main")
            case messages.Leave():
                return Button("exit", self._leave, "quiet")
            case messages.Dismiss():
                return Button("dismiss", words(on_key("OK")), "main")
            case messages.Stay():
                return Button("stay", words(phrase("Yes, still playing")), "main")
            case Do.SKIP:
                return Button("skip", words(phrase("Skip")), "quiet")
            case Do.HELP:
                return Button("help", words(phrase("How to play")), "quiet")
            case Do.CHECK if isinstance(self._screen, model.FindingsScreen):
                return Button("again", words(phrase("Check again")))
            case Do.CHECK:
                return Button("check", words(model.Task.BOARD.what), "quiet")
            case Do.DISMISS:
                return Button("dismiss", words(on_key("OK")), "main")
            case Do.NO:
                return Button("no", words(phrase("Stay")), "main")
            case Do.YES:
                return Button("yes", self._leave)
            case Do.PLAY | Do.NEW_ROOM | Do.ALONE | Do.SHOOT | Do.READ_CAPTION:
                return None  # Their pages give these a place of their own,
            case messages.Join() | messages.Choose() | messages.Abandon():
                return None  # and these too.
            case messages.SetMode() | messages.SetLevel() | messages.SetBoard():
                return None  # They are a chooser's options,
            case Do.OPTIONS | Do.MODE | Do.LEVEL | Do.BOARD:
                return None  # which a unit needs a list for.
            case Do.LEAVE_ROOM | Do.CLOSE:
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
                case Do.PLAY if screen.round is not None:
                    label = words(phrase("Join round {number}", number=screen.round.round))
                    detail = words(ways.round_size(screen.round.players))
                    buttons.append(Button(self._tap("play", entry), label, "main", detail))
                case Do.PLAY:
                    detail = self._company(screen.company) or words(phrase("With friends"))
                    buttons.append(Button(self._tap("play", entry), words(short("Play")), "main", detail))
                case OpenRoom(room, number, seats):
                    tap = self._tap(f"join:{room}", messages.Join(room))
                    label = words(phrase("Join room {number}", number=number))
                    buttons.append(Button(tap, label, detail=self._company(seats)))
                case Do.NEW_ROOM:
                    buttons.append(Button(self._tap("create", entry), words(phrase("Create a room"))))
                case Do.ALONE:
                    buttons.append(Button(self._tap("alone", entry), words(ways.ALONE)))
        hello, choosers = words(phrase("Hello, {name}!", name=screen.name)), self._choosers(screen.options)
        return Page(
            "rooms", hello, lines=self._lines(self.GREETING), choosers=choosers, buttons=tuple(buttons)
        )

    def _teaching(self, screen: model.TeachingScreen) -> Page:
        words, kind = self._words, f"lesson-{screen.lesson}"
        above = words(self.LESSON.given(number=list(Lesson).index(screen.lesson) + 1, of=len(Lesson)))
        match screen.lesson:
            case Lesson.FRAGMENTS:
                picture = self._picture(Choice(screen.target or "", Difficulty.EASY, 0))
                title = words(short("Move until it joins up,\nthen take a photo!"))
                return Page(kind, title, above, pictures=(picture,))
            case Lesson.GOAL:
                rules, title = screen.rules, " ".join(self._lines(*ways.goal(screen.rules)))
                kinds = () if rules.mode is Mode.TOGETHER else Difficulty
                return Page(
                    kind, title, above, tuple(self._worth(one, rules.points.of(one)) for one in kinds)
                )
            case Lesson.KEYS:
                shutter = phrase("When the picture is whole, press the round button.")
                cross = _CROSS.given(seconds=round(screen.rules.abandon_cooldown_s))
                lines = words(shutter), words(cross), words(phrase("Tap your picture to see it large."))
                return Page(kind, words(phrase("Your camera")), above, lines)
            case Lesson.HANDS_OFF:
                why = words(phrase("Walk round it. Do not turn it or lift it."))
                return Page(kind, words(short("Hands off the board!")), above, (why,))

    def _lobby(self, screen: model.LobbyScreen) -> Page:
        lacks_players = len(screen.seats) < screen.rules.min_players
        wait = self.NO_FRIEND if lacks_players else phrase("Waiting until everyone is ready…")
        goal = " ".join(self._lines(*ways.goal(screen.rules)))
        full = screen.overflow_of and ways.overflow(screen.overflow_of, screen.rules)
        return Page(
            "lobby",
            self._words(short("Room {number}", number=screen.number)),
            lines=self._lines(full or None, goal),
            players=self._waiting_for(screen.seats, screen.me, phrase("Ready"), phrase("Not ready yet")),
            choosers=self._choosers(screen.options),
            buttons=(Button(None, self._words(wait)),) if screen.me.ready and not screen.can_start else (),
        )

    def _seated(self, screen: model.SeatedScreen) -> Page:
        board = screen.options.board and phrase("Your board: {name}", name=screen.options.board)
        return Page(
            "seated",
            self._words(ways.round_name(screen.round)),
            lines=self._lines(ways.BEGUN if screen.late else ways.FOR_THE_HOST, board),
            tally=self._lines(ways.on_the_clock(screen.clock_s), ways.round_size(screen.players)),
            choosers=() if screen.late else self._choosers(screen.options),
        )

    def _offer(self, screen: model.OfferScreen) -> Page:
        left_s, read = screen.auto_pick_in_s, screen.to_read
        countdown = phrase("One is picked for you in {seconds} s.", seconds=left_s)
        return Page(
            "offer",
            self._words(short("Pick a picture")),
            countdown="" if left_s is None else self._words(countdown),
            pictures=tuple(
                self._picture(
                    one,
                    self._tap(f"choose:{one.target}", messages.Choose(screen.offer, one.target)),
                    scored=not screen.is_team,
                )
                for one in screen.choices
            ),
            tally=self._tally(screen) if left_s is None else (),
            players=self._chips(screen),
            finds=(replace(self._find(read), tap=self._tap("read", Do.READ_CAPTION)),) if read else (),
        )

    def _waiting(self, screen: model.WaitingScreen) -> Page:
        return Page(
            "waiting",
            self._words(short("Get ready!")),
            lines=(self._words(short("Others are choosing…")),),
            countdown=self._words(phrase("{seconds}\u00a0s left", seconds=screen.auto_pick_in_s)),
            pictures=(self._picture(screen.choice, scored=not screen.is_team),),
            players=self._waiting_for(screen.seats, screen.me, phrase("Has chosen"), phrase("Choosing…")),
        )

    def _search(self, screen: model.SearchScreen) -> Page:
        words, cross, miss, hint = self._words, None, None, None
        picture = self._picture(screen.choice, scored=not screen.is_team)
        if screen.abandon_in_s is not None:
            abandon = messages.Abandon(screen.hunt)
            tap = self._tap(f"abandon:{picture.target}", abandon) if screen.can_abandon else None
            later = phrase("Swap this picture, in {seconds} s", seconds=screen.abandon_in_s)
            now = phrase("Mark this picture as failed") if screen.checking else phrase("Swap this picture")
            cross = Button(tap, words(later if screen.abandon_in_s else now))
        if screen.astray:
            miss = self._astray(screen.astray)
        elif screen.miss:
            miss = Advice(words(MISSES[screen.miss][0]), words(screen.advice or ""), screen.step)
        if (warmth := screen.warmth) is not None:
            what, do = words(warmth.advice or warmth.trend.what), words(warmth.way or "")
            hint = Advice(what, do, warmth.step, warmth.level / model.WARMTH_STEPS)
        coaching = (
            " ".join(self._lines(screen.coaching.what, screen.coaching.more)) if screen.coaching else ""
        )
        armed, status = screen.shutter is Shutter.ARMED, words(AT_WORK.get(screen.shutter, ""))
        return Page(
            "search",
            words(phrase("Find: {picture}, {difficulty}", picture=picture.name, difficulty=picture.worth)),
            words(_SUDDEN_DEATH) if screen.sudden_death else self._rival(screen),
            tally=self._tally(screen),
            pictures=(picture,),
            players=self._chips(screen),
            search=SearchPanel(armed, status, cross, screen.abandon_in_s or 0, miss, hint, coaching),
        )

    def _found(self, screen: model.FoundScreen) -> Page:
        find, has_points = self._find(screen.choice.target), screen.points and not screen.is_team
        return Page(
            "found",
            self._words(short("Found it!")),
            lines=self._lines(short("+{points}", points=screen.points) if has_points else None),
            tally=self._tally(screen),
            pictures=(self._picture(screen.choice),),
            finds=(replace(find, src=""),) if find.caption or find.credit else (),
        )

    def _result(self, screen: model.ResultScreen) -> Page:
        winners = () if screen.is_team else screen.winners
        seats = () if screen.is_alone else screen.seats
        return Page(
            "result",
            self._words(screen.headline),
            "" if screen.round is None else self._words(ways.round_name(screen.round)),
            self._lines(screen.reason),
            tally=self._tally(screen),
            players=tuple(self._scored(seat, screen, won=seat in winners) for seat in seats),
            finds=tuple(
                self._find(target, self._player(seat, screen.me) if seats else None)
                for target, seat in screen.finds
            ),
            buttons=() if screen.entries else (Button(None, self._words(ways.FOR_THE_HOST)),),
            card=self._card(screen, screen.room, screen.headline if screen.me in screen.winners else None),
        )

    def _farewell(self, screen: model.FarewellScreen) -> Page:
        title, why = map(self._words, ways.PARTINGS[screen.why])
        players = tuple(self._scored(seat, screen) for seat in (() if screen.is_alone else screen.seats))
        card = self._card(screen, screen.room)
        return Page("farewell", title, lines=(why,), tally=self._tally(screen), players=players, card=card)

    def _waiting_for(
        self, seats: tuple[Seat, ...], me: Seat | None, done: Phrase, not_yet: Phrase
    ) -> tuple[PlayerRow, ...]:
        return tuple(
            self._player(
                seat,
                me,
                done if seat.ready else not_yet,
                phrase("Hints") if seat.hints else None,
                done=seat.ready,
            )
            for seat in seats
        )
