"""The parts of a phone's page that several screens have: pictures, players, scores and things to set."""

from msgspec.structs import replace

from device.screens import model, ways
from device.screens.intents import Do, Intent
from device.screens.texts import DIFFICULTIES, worth
from formats import messages
from formats.game import COLOUR_HEX, Difficulty, Level, Mode
from formats.labels import label_in
from formats.languages import Language
from formats.messages import Choice, Seat
from formats.pack import Pack
from formats.phrase import Phrase, Text, in_context, phrase, plural
from phones.page import Button, Chooser, Find, PictureCard, PlayerRow, ResultCard

_LEVELS = {
    Level.JUNIOR: phrase("Junior: an easier aim, hints, and a head start in points."),
    Level.EXPERT: phrase("Expert: an exact aim, with no hints or advice."),
}


class PageParts:
    """`taps` has the intent of each button that has been made. `pack` must be the one that is played on."""

    def __init__(self, pack: Pack | None, words: Language) -> None:
        self._pack, self._words = pack, words
        self.taps: dict[str, Intent] = {}

    def _tap(self, name: str, intent: Intent) -> str:
        self.taps[name] = intent
        return name

    def _lines(self, *lines: Text | None) -> tuple[str, ...]:
        return tuple(self._words(line) for line in lines if line)

    # Pictures

    def _worth(self, difficulty: Difficulty, points: int) -> str:
        return self._words(worth(difficulty, points) if points else DIFFICULTIES[difficulty])

    def _picture(self, choice: Choice, tap: str | None = None, *, scored: bool = True) -> PictureCard:
        find, stars = self._find(choice.target), list(Difficulty).index(choice.difficulty) + 1
        value = self._worth(choice.difficulty, choice.points if scored else 0)
        return PictureCard(choice.target, find.src, find.name, stars, value, tap)

    def _find(self, target_id: str, by: PlayerRow | None = None) -> Find:
        assert self._pack is not None
        target = self._pack.targets[target_id]
        label = label_in(self._words, target.name, target.labels)
        src = f"/pictures/{self._pack.hash}/{target.id}"
        return Find(label.name, src, label.caption, label.language, label.credit, by)

    # Things to set

    def _choosers(self, options: model.PlayerOptions) -> tuple[Chooser, ...]:
        def option(intent: Intent, in_force: Intent) -> Button:
            label: Text
            match intent:
                case messages.SetMode(mode=mode):
                    tap, label = f"mode:{mode}", ways.MODES[Mode(mode)]
                case messages.SetLevel(level):
                    tap, label = f"level:{level}", ways.LEVELS[level]
                case _:
                    board = next(one for one in options.boards if intent == messages.SetBoard(one.pack))
                    tap, label = f"board:{board.pack}", board.name
            return Button(self._tap(tap, intent), self._words(label), checked=intent == in_force)

        return tuple(
            Chooser(
                self._words(ways.SETTINGS[setting]),
                tuple(option(intent, in_force) for intent in intents),
                self._words(_LEVELS.get(options.level, "")) if setting is Do.LEVEL else "",
            )
            for setting, (intents, in_force) in options.settings().items()
        )

    # Players and scores

    def _company(self, seats: tuple[Seat, ...]) -> str:
        names = ", ".join(seat.name for seat in seats)
        return self._words(phrase("With {names}", names=names)) if seats else ""

    def _rival(self, screen: model.Scored) -> str:
        names = [seat.name for seat in ways.near_the_end(screen.seats, screen.rules) if seat != screen.me]
        said = plural("{names} needs one more!", "{names} need one more!", len(names), names=", ".join(names))
        return self._words(said) if names else ""

    def _tally(self, screen: model.Scored) -> tuple[str, ...]:
        """What a race has no need of: the time, and a team's finds or one's place in a round."""
        time = None if screen.clock_s is None else ways.on_the_clock(screen.clock_s)
        if screen.is_team and screen.seats:
            of = screen.rules.finds_to_end or 0
            return self._lines(time, phrase("{finds} of {of} found", finds=screen.found, of=of))
        if screen.rules.mode is Mode.ROUND and screen.me:
            return self._lines(time, ways.place(screen.me.rank, len(screen.seats)))
        return ()

    def _chips(self, screen: model.Scored) -> tuple[PlayerRow, ...]:
        """The points that there is room for in play: everybody's in a race, and in a round one's own."""
        is_race = screen.rules.mode is Mode.RACE
        seats = screen.seats if is_race else (screen.me,) if screen.me and not screen.is_team else ()
        return tuple(self._scored(seat, screen) for seat in seats)

    def _scored(self, seat: Seat, screen: model.Scored, *, won: bool = False) -> PlayerRow:
        of = None if screen.is_team else screen.rules.finds_to_end
        found = phrase("{finds} found") if of is None else phrase("{finds} of {of} found")
        notes = (
            phrase("Winner") if won else None,
            found.given(finds=seat.finds, of=of or 0) if seat.total is None and not won else None,
            None if seat.total is None else ways.total(seat.total),
        )
        row = self._player(seat, screen.me, *notes, done=won, is_missed=not won)
        rank = seat.rank if screen.rules.mode is Mode.ROUND else None
        return replace(
            row, score=seat.finds if screen.is_team else seat.score, finds=seat.finds, of=of, rank=rank
        )

    def _player(
        self, seat: Seat, me: Seat | None, *notes: Phrase | None, done: bool = False, is_missed: bool = True
    ) -> PlayerRow:
        you = me is not None and seat.unit == me.unit
        if is_missed and not seat.online:
            notes = (in_context("phone", "Not connected"),)
        level = None if seat.level is Level.STANDARD else ways.LEVELS[seat.level]
        name = self._words(phrase("{name} (you)", name=seat.name)) if you else seat.name
        return PlayerRow(name, COLOUR_HEX[seat.colour], you, " · ".join(self._lines(*notes, level)), done)

    def _card(self, screen: model.Scored, room: str, headline: Phrase | None = None) -> ResultCard | None:
        """The words for the card that the page makes of its own photos."""
        if (me := screen.me) is None:
            return None
        points = None if screen.is_team else plural("{count} point", "{count} points", me.score)
        return ResultCard(room, me.name, (" · ".join(self._lines(headline, points, *self._tally(screen))),))
