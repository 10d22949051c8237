"""From a unit's screen to a phone's page. Each button stands for an intent that the screen lists."""

from collections.abc import Mapping
from typing import ClassVar, assert_never

from msgspec.structs import replace

from device.faults import Code
from device.screens import model
from device.screens.intents import Browse, Do, Intent, Onward, Scroll
from device.screens.model import AT_WORK, Lesson, PlayerScreen, Shutter
from device.screens.texts import DIFFICULTIES, HUB_LOST, HUB_SOUGHT, MISSES, worth
from formats import messages
from formats.game import ABANDON_COOLDOWN_S, COLOUR_HEX, FINDS_TO_END, MIN_PLAYERS, POINTS, Difficulty
from formats.labels import label_in
from formats.languages import Language
from formats.messages import Choice, OpenRoom, Seat
from formats.pack import Pack
from formats.phrase import Phrase, in_context, on_key, phrase, plural, short
from phones.page import Advice, Button, Find, Page, PictureCard, PlayerRow, SearchPanel

# A unit is refused until its broker has read the new passwords, and a phone's Wi-Fi is not the unit's.
_PASSING = (Code.REFUSED, Code.NO_WIFI, Code.NO_HUB)
_SUDDEN_DEATH = short("Sudden death")
_CROSS = phrase("Stuck? The red cross swaps your picture. It then rests for {seconds} s.")
_WAYS_OUT: dict[Intent, Phrase] = {
    Do.LEAVE_ROOM: phrase("Leave the room"),
    Do.STOP_PRACTICE: phrase("Stop practising"),
}


class PhoneScreen:
    """`taps` has the intent of each button of `page`. `pack` must be the one that the screen is about."""

    # The virtual table puts these another way.
    ALONE = phrase("Open a room, and friends can join you from their own phones.")
    LESSON = phrase("How to play, {number} of {of}")
    NO_FRIEND = phrase("Waiting for a friend to join…")
    TROUBLE = phrase("Please tell the staff.")
    ADVICE: ClassVar[Mapping[Phrase, Phrase]] = {}  # In place of a unit's.

    def __init__(self, screen: PlayerScreen, pack: Pack | None, words: Language) -> None:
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
                lines = (words(short("+{points}", points=points)),) if points else ()
                find, pictures = self._find(choice.target), (self._picture(choice),)
                finds = (replace(find, src=""),) if find.caption or find.credit else ()
                return Page("found", words(short("Found it!")), lines=lines, pictures=pictures, finds=finds)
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
                return Page("watching", title, lines=(watch,), players=self._scores(contenders, None))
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
            case Onward(page):
                return Button(f"next:{page}", words(on_key("Next")), "main")
            case messages.Hints(on=on):
                return Button(f"hints:{'on' if on else 'off'}", words(phrase("Hints")), checked=not on)
            case messages.Ready(ready=ready):
                name, label = "ready" if ready else "unready", words(on_key("I’m ready"))
                return Button(name, label, "main" if ready else "plain", checked=not ready)
            case messages.Start():
                return Button("start", words(on_key("Start!")), "main")
            case messages.Rematch():
                return Button("rematch", words(on_key("Play again")), "main")
            case messages.Leave():
                return Button("exit", words(phrase("Leave the room")), "quiet")
            case messages.Stay():
                return Button("stay", words(phrase("Yes, still playing")), "main")
            case Do.SKIP:
                return Button("skip", words(phrase("Skip")), "quiet")
            case Do.HELP:
                return Button("help", words(phrase("How to play")), "quiet")
            case Do.DISMISS:
                return Button("dismiss", words(on_key("OK")), "main")
            case Do.NO:
                return Button("no", words(phrase("Stay")), "main")
            case Do.YES:
                return Button("yes", words(phrase("Leave the room")))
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
            case (
                messages.Create()
                | messages.Shot()
                | messages.Checked()
                | messages.Alone()
                | messages.SetMode()
                | messages.SetLevel()
                | messages.SetBoard()
                | messages.GoOn()
                | messages.Dismiss()
            ):
                return None  # No screen lists them.
            case _:
                assert_never(intent)

    def _rooms(self, screen: model.RoomsScreen) -> Page:
        words, buttons = self._words, []
        for entry in screen.entries:
            match entry:
                case Do.PLAY:
                    detail = self._company(screen.company) or words(phrase("Create a room"))
                    buttons.append(Button(self._tap("play", entry), words(short("Play")), "main", detail))
                case OpenRoom(room, number, seats):
                    tap = self._tap(f"join:{room}", messages.Join(room))
                    label = words(phrase("Join room {number}", number=number))
                    buttons.append(Button(tap, label, detail=self._company(seats)))
                case Do.NEW_ROOM:
                    buttons.append(Button(self._tap("create", entry), words(phrase("Create a room"))))
                case Do.PRACTICE:
                    tap = self._tap("practise", entry)
                    detail = words(phrase("Alone, with hints and no score"))
                    buttons.append(Button(tap, words(short("Practice")), detail=detail))
        lines = () if screen.company else (words(self.ALONE),)
        hello = words(phrase("Hello, {name}!", name=screen.name))
        return Page("rooms", hello, lines=lines, buttons=tuple(buttons))

    def _teaching(self, screen: model.TeachingScreen) -> Page:
        words, kind = self._words, f"lesson-{screen.lesson}"
        above = words(self.LESSON.given(number=list(Lesson).index(screen.lesson) + 1, of=len(Lesson)))
        match screen.lesson:
            case Lesson.FRAGMENTS:
                picture = self._picture(Choice(screen.target or "", Difficulty.EASY, 0))
                title = words(short("Move until it joins up,\nthen take a photo!"))
                return Page(kind, title, above, pictures=(picture,))
            case Lesson.GOAL:
                end = plural("{count} find ends the game.", "{count} finds end the game.", FINDS_TO_END)
                title = words(end) + " " + words(short("Most points wins!"))
                return Page(kind, title, above, tuple(self._worth(*each) for each in POINTS.items()))
            case Lesson.KEYS:
                shutter = phrase("When the picture is whole, press the round button.")
                cross = _CROSS.given(seconds=round(ABANDON_COOLDOWN_S))
                lines = words(shutter), words(cross), words(phrase("Tap your picture to see it large."))
                return Page(kind, words(phrase("Your camera")), above, lines)
            case Lesson.HANDS_OFF:
                why = words(phrase("Walk round it. Do not turn it or lift it."))
                return Page(kind, words(short("Hands off the board!")), above, (why,))

    def _lobby(self, screen: model.LobbyScreen) -> Page:
        is_alone = len(screen.seats) < MIN_PLAYERS
        wait = self.NO_FRIEND if is_alone else phrase("Waiting until everyone is ready…")
        return Page(
            "lobby",
            self._words(short("Room {number}", number=screen.number)),
            players=self._waiting_for(screen.seats, screen.me, phrase("Ready"), phrase("Not ready yet")),
            buttons=(Button(None, self._words(wait)),) if screen.me.ready and not screen.can_start else (),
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
            self._words(short("Get ready!")),
            lines=(self._words(short("Others are choosing…")),),
            countdown=self._words(phrase("{seconds}\u00a0s left", seconds=screen.auto_pick_in_s)),
            pictures=(self._picture(screen.choice),),
            players=self._waiting_for(screen.seats, screen.me, phrase("Has chosen"), phrase("Choosing…")),
        )

    def _search(self, screen: model.SearchScreen) -> Page:
        words, picture, cross, miss, hint = self._words, self._picture(screen.choice), None, None, None
        if screen.abandon_in_s is not None:
            abandon = messages.Abandon(screen.hunt)
            tap = self._tap(f"abandon:{picture.target}", abandon) if screen.can_abandon else None
            later = phrase("Swap this picture, in {seconds} s", seconds=screen.abandon_in_s)
            cross = Button(tap, words(later if screen.abandon_in_s else phrase("Swap this picture")))
        if screen.miss:
            miss = Advice(words(MISSES[screen.miss][0]), self._advice(screen.advice), screen.step)
        if (warmth := screen.warmth) is not None:
            what, do = words(warmth.advice or warmth.trend.what), self._advice(warmth.way)
            hint = Advice(what, do, warmth.step, warmth.level / model.WARMTH_STEPS)
        armed, status = screen.shutter is Shutter.ARMED, words(AT_WORK.get(screen.shutter, ""))
        return Page(
            "search",
            words(phrase("Find: {picture}, {difficulty}", picture=picture.name, difficulty=picture.worth)),
            words(_SUDDEN_DEATH) if screen.sudden_death else self._rival(screen.seats, screen.me),
            pictures=(picture,),
            players=self._scores(screen.seats, screen.me),
            search=SearchPanel(armed, status, cross, screen.abandon_in_s or 0, miss, hint),
        )

    def _result(self, screen: model.ResultScreen) -> Page:
        words, winner = self._words, screen.winner
        lines: tuple[str, ...] = ()
        if winner is None:
            title = words(short("Not finished"))
        else:
            is_me = screen.me is not None and winner.unit == screen.me.unit
            title = words(short("You win!")) if is_me else words(short("{name} wins!", name=winner.name))
            if screen.sudden_death or len(screen.seats) < MIN_PLAYERS:
                how = short("in sudden death") if screen.sudden_death else short("The others have left.")
                lines = (words(how),)
        players = self._scores(screen.seats, screen.me, winner)
        finds = tuple(self._find(target, self._player(seat, screen.me)) for target, seat in screen.finds)
        return Page("result", title, lines=lines, players=players, finds=finds)

    # Parts

    def _tap(self, name: str, intent: Intent) -> str:
        self.taps[name] = intent
        return name

    def _worth(self, difficulty: Difficulty, points: int) -> str:
        return self._words(worth(difficulty, points) if points else DIFFICULTIES[difficulty])

    def _advice(self, said: Phrase | None) -> str:
        return self._words(self.ADVICE.get(said, said)) if said else ""

    def _picture(self, choice: Choice, tap: str | None = None) -> PictureCard:
        find, stars = self._find(choice.target), list(Difficulty).index(choice.difficulty) + 1
        value = self._worth(choice.difficulty, choice.points)
        return PictureCard(choice.target, find.src, find.name, stars, value, tap)

    def _find(self, target_id: str, by: PlayerRow | None = None) -> Find:
        assert self._pack is not None
        target = self._pack.targets[target_id]
        label = label_in(self._words, target.name, target.labels)
        src = f"/pictures/{self._pack.hash}/{target.id}"
        return Find(label.name, src, label.caption, label.language, label.credit, by)

    def _rival(self, seats: tuple[Seat, ...], me: Seat | None) -> str:
        names = [seat.name for seat in seats if seat.finds == FINDS_TO_END - 1 and seat != me]
        said = plural("{names} needs one more!", "{names} need one more!", len(names), names=", ".join(names))
        return self._words(said) if names else ""

    def _company(self, seats: tuple[Seat, ...]) -> str:
        names = ", ".join(seat.name for seat in seats)
        return self._words(phrase("With {names}", names=names)) if seats else ""

    def _waiting_for(
        self, seats: tuple[Seat, ...], me: Seat, done: Phrase, not_yet: Phrase
    ) -> tuple[PlayerRow, ...]:
        return tuple(
            self._player(seat, me, self._words(done if seat.ready else not_yet), seat.ready) for seat in seats
        )

    def _scores(
        self, seats: tuple[Seat, ...], me: Seat | None, winner: Seat | None = None
    ) -> tuple[PlayerRow, ...]:
        def scored(seat: Seat) -> PlayerRow:
            said = phrase("Winner") if seat == winner else phrase("{finds} of {of} found")
            note = self._words(said.given(finds=seat.finds, of=FINDS_TO_END))
            return self._player(seat, me, note, seat == winner, scored=True)

        return tuple(map(scored, seats))

    def _player(
        self, seat: Seat, me: Seat | None, note: str = "", done: bool = False, *, scored: bool = False
    ) -> PlayerRow:
        you = me is not None and seat.unit == me.unit
        return PlayerRow(
            self._words(phrase("{name} (you)", name=seat.name)) if you else seat.name,
            COLOUR_HEX[seat.colour],
            you,
            note if seat.online or (done and scored) else self._words(in_context("phone", "Not connected")),
            done,
            *((seat.score, seat.finds) if scored else (None, None)),
        )
