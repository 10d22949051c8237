"""A player who reads a unit's screen, walks round the board and presses the unit's keys.

A bot knows roughly where each viewpoint is, as someone would who has played before. It still searches,
shoots too soon and gives up now and then, and only the unit's matcher tells it whether a shot was good.

`play` is a script for `sim.pace` to run. It yields the seconds that a person would take, a `Rest` where
another bot may have a turn, and an `Until` where it needs its unit to catch up.
"""

from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from device.hardware import Key
from device.runtime.camera_feed import FRAMES_KEPT
from device.screens import model
from device.screens.intents import BOTTOM, OK, TOP, Do, meaning_of
from device.screens.model import Screen, SearchScreen, Shutter
from formats.game import Difficulty, Mode
from formats.messages import Choice, Dismiss, Seat, Stay
from sim.cameras import RenderedCamera
from sim.hardware import VirtualButtons
from sim.stance import between
from studio.scene import Pose


class Skill(StrEnum):
    GENTLE = "gentle"
    EVEN = "even"
    SHARP = "sharp"


GLANCE_S = 0.5
STEP_S = 0.1
WRONG_PLACES = {Difficulty.EASY: 3, Difficulty.MEDIUM: 4, Difficulty.HARD: 6}
HASTE = 0.35  # The chance of a shot from too far off, once a bot has learnt better from its first hunt.
GIVING_UP = 0.2
LINGERING = {Skill.GENTLE: 10, Skill.EVEN: 4, Skill.SHARP: 1}  # How many times as long, at each wrong place.


@dataclass(frozen=True)
class Until:
    """Something that the bot's own unit is about to do, whatever the others are up to."""

    met: Callable[[], bool]


class Rest(float):
    """Seconds, between one thing and the next."""


Script = Generator[float | Until, None, None]


@dataclass(frozen=True)
class Company:
    """Bots stay in a room only with one of `people`, who also start the game. With none, `size` bots do.

    A round is its host's affair: bots neither join nor leave one.
    """

    size: int
    people: Collection[str] = ()
    mode: Mode = Mode.RACE

    def is_in(self, seats: tuple[Seat, ...]) -> bool:
        return not self.people or any(seat.unit in self.people and seat.online for seat in seats)

    @property
    def only_plays_rounds(self) -> bool:
        return self.mode is Mode.ROUND and not self.people


@dataclass
class Bot:
    look: Callable[[], Screen]
    buttons: VirtualButtons
    camera: RenderedCamera
    company: Company
    random: Random
    skill: Skill = Skill.SHARP
    _hunts: int = 0
    _gave_up: bool = False  # Once a game, when the red cross is free.
    _proposed_in: str = ""  # Once a lobby, so that a person has the last word on the mode.

    def play(self) -> Script:
        while True:
            yield Rest(GLANCE_S * self.random.uniform(1, 2))
            yield Until(lambda: not _is_passing(self.look()))
            match screen := self.look():
                case model.RoomsScreen(round=None) if self.company.is_in(screen.company):
                    if not self.company.only_plays_rounds:
                        yield from self._answer(OK)
                case _ if self._is_deserted(screen):
                    yield from self._leave()
                case model.LobbyScreen():
                    yield from self._wait_in_lobby(screen)
                case model.OptionsScreen():
                    yield from self._answer(BOTTOM)
                case model.SeatedScreen(late=False):
                    self._hunts, self._gave_up = 0, False
                case model.OfferScreen():
                    yield from self._choose(screen)
                case SearchScreen() if screen.choice.target in self.camera.stance.scene.viewpoints:
                    yield from self._hunt(screen.choice)
                case model.ResultScreen() if not self.company.only_plays_rounds:
                    yield 0.0 if self.company.people else 6.0  # Nobody is kept waiting for a rematch.
                    yield from self._answer(BOTTOM)
                case _ if _only_asks(screen):
                    yield from self._answer(OK)

    def _is_deserted(self, screen: Screen) -> bool:
        """By the people, who would otherwise have to wait for the bots to finish without them."""
        seated = model.LobbyScreen | model.OfferScreen | model.WaitingScreen | SearchScreen
        if not isinstance(screen, seated) or screen.rules.mode is Mode.ROUND:
            return False
        return not self.company.is_in(screen.seats)

    def _leave(self) -> Script:
        """If the game has just ended, the key's press is enough, and nothing is asked."""
        self.buttons.push(BOTTOM)
        yield Until(lambda: isinstance(self.look(), model.ConfirmScreen | model.RoomsScreen))
        self.buttons.release(BOTTOM)
        if isinstance(self.look(), model.ConfirmScreen):
            yield from self._answer(TOP)

    def _wait_in_lobby(self, lobby: model.LobbyScreen) -> Script:
        self._hunts, self._gave_up = 0, False
        if self._should_propose(lobby):
            self._proposed_in = lobby.lobby
            yield from self._answer(BOTTOM)
            if _mode(self.look()) is Mode.RACE:
                yield from self._press(OK, lambda now: _mode(now) is not Mode.RACE)
        elif not lobby.me.ready:
            yield from self._press(OK, lambda now: not isinstance(now, model.LobbyScreen) or now.me.ready)
        elif lobby.can_start and not self.company.people and len(lobby.seats) >= self.company.size:
            yield from self._answer(OK)

    def _should_propose(self, lobby: model.LobbyScreen) -> bool:
        """The first bot in a lobby turns its race into a game together, if that is what the table is for."""
        first = next(seat for seat in lobby.seats if seat.unit not in self.company.people)
        is_wanted = self.company.mode is Mode.TOGETHER and lobby.rules.mode is Mode.RACE
        return is_wanted and lobby.me == first and not first.ready and lobby.lobby != self._proposed_in

    def _choose(self, offer: model.OfferScreen) -> Script:
        daring = [
            one
            for one in offer.choices
            if self.skill is not Skill.GENTLE or one.difficulty is not Difficulty.HARD
        ]
        for _ in range(self.random.randrange(len(daring) or 1)):
            yield from self._next_picture()
            yield GLANCE_S
        if _selected(self.look()) is not None:
            yield from self._answer(OK)

    def _next_picture(self) -> Script:
        if (before := _selected(self.look())) is not None:
            yield from self._press(Key.RIGHT, lambda now: _selected(now) != before)

    def _hunt(self, choice: Choice) -> Script:
        """The search ends early if the game is over, the picture withdrawn, or the people gone."""
        self._hunts += 1
        for pause in self._search(choice):
            yield pause
            screen = self.look()
            if not isinstance(pause, Until) and (
                not _is_hunting(screen, choice) or self._is_deserted(screen)
            ):
                return

    def _search(self, choice: Choice) -> Script:
        chance, viewpoint = self.random, self.camera.stance.scene.viewpoints[choice.target]
        places = WRONG_PLACES[choice.difficulty]
        for left in range(places, 0, -1):
            aside_deg = chance.choice([-1, 1]) * chance.uniform(15, 20 + 100 * left / places)
            yield from self._walk(
                viewpoint.orbited(aside_deg, chance.uniform(-8, 8), chance.uniform(1.1, 1.6))
            )
            yield from self._linger(chance.uniform(2, 5))
            if _is_warm(self.look()):  # Hints spare it the other places, but do not hurry it.
                break
        else:
            if not self._gave_up and chance.random() < GIVING_UP and _can_abandon(self.look()):
                self._gave_up = True
                yield from self._answer(TOP)
                return
        hasty = self._hunts == 1 or chance.random() < HASTE
        off_deg = chance.uniform(12, 18) if hasty else chance.uniform(1, 5)
        while True:
            spot = viewpoint.orbited(off_deg, chance.uniform(0, 360), chance.uniform(0.92, 1.1))
            yield from self._walk(spot.turned(chance.uniform(0, 4), chance.uniform(0, 360)))
            yield Rest(GLANCE_S)
            yield from self._shoot()
            yield Rest(2 * GLANCE_S)
            off_deg /= 4

    def _linger(self, seconds: float) -> Script:
        while seconds > 0:
            yield GLANCE_S
            seconds -= GLANCE_S / LINGERING[self.skill]

    def _walk(self, to: Pose) -> Script:
        start = self.camera.stance.pose
        steps = round((1.5 + start.angle_to(to.eye_mm) / 25) / STEP_S)
        for step in range(1, steps + 1):
            gone = step / steps
            self.camera.stance.go(between(start, to, gone * gone * (3 - 2 * gone)))
            yield STEP_S

    def _shoot(self) -> Script:
        # The unit judges the sharpest of its last frames, so all of them should be from here.
        yield Until(lambda: _shutter(self.look()) is None or self.camera.steady_frames > FRAMES_KEPT)
        yield Until(lambda: _shutter(self.look()) in (None, Shutter.ARMED))
        if _shutter(self.look()) is Shutter.ARMED:
            yield from self._press(Key.SHUTTER, lambda now: _shutter(now) in (None, Shutter.RESTING))

    def _answer(self, key: Key) -> Script:
        """Press a key that leads to another kind of screen."""
        kind = type(self.look())
        yield from self._press(key, lambda now: type(now) is not kind)

    def _press(self, key: Key, done: Callable[[Screen], bool]) -> Script:
        self.buttons.push(key)
        self.buttons.release(key)
        yield Until(lambda: done(self.look()))


def _is_passing(screen: Screen) -> bool:
    passing = model.FoundScreen | model.NoticeScreen | model.SuddenDeathScreen
    starting = model.SplashScreen | model.LoadingScreen | model.HubLostScreen
    return isinstance(screen, passing | starting) or getattr(screen, "busy", False)


def _only_asks(screen: Screen) -> bool:
    """To be read, or whether the player is still there: OK leads back to the game."""
    intent = meaning_of(OK, screen.intents())
    return isinstance(intent, Stay | Dismiss) or intent in (Do.DISMISS, Do.NO)


def _is_hunting(screen: Screen, choice: Choice) -> bool:
    return isinstance(screen, SearchScreen) and screen.choice == choice


def _is_warm(screen: Screen) -> bool:
    return isinstance(screen, SearchScreen) and screen.warmth is not None and screen.warmth.level > 0


def _mode(screen: Screen) -> Mode | None:
    return screen.options.mode if isinstance(screen, model.OptionsScreen) else None


def _can_abandon(screen: Screen) -> bool:
    return isinstance(screen, SearchScreen) and screen.abandon_in_s == 0


def _shutter(screen: Screen) -> Shutter | None:
    return screen.shutter if isinstance(screen, SearchScreen) else None


def _selected(screen: Screen) -> int | None:
    return screen.selected if isinstance(screen, model.OfferScreen) else None
