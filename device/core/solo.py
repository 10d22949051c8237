"""Hunting with no hub. Its game is the hub's "together" for one, but the red cross never waits."""

from collections import Counter

from msgspec.structs import replace

from device.core.context import LONG_AGO, Activity, Context, Interlude
from device.core.events import Event
from device.core.leaflets import Captions
from device.core.packs import Packs
from device.core.viewfinder import FOUND_SHOWN_S, RESULT_DEAF_S, Viewfinder
from device.cues import Cue
from device.screens.intents import Browse, Do, Intent, SwitchHints
from device.screens.model import FoundScreen, OfferScreen, ResultScreen, ScoredT, Screen
from formats.game import TOGETHER, Difficulty, Ending, Strictness
from formats.messages import Abandon, Choice, Choose, GoOn, Hints, Leave, Rematch, Seat


class SoloHunt(Activity):
    """One target after another, with no word from the hub: a game alone, and the technician's board check."""

    def __init__(self, context: Context, packs: Packs) -> None:
        self._context = context
        self._packs = packs
        self._interlude = Interlude(context)
        self._begun = False
        self._viewfinder: Viewfinder | None = None

    def screen(self) -> Screen:
        return self._packs.obstacle or self._context.camera_fault or self._interlude.screen or self._screen()

    def hear(self, event: Event) -> None:
        if self._packs.obstacle is not None:
            return
        if not self._begun:
            self._begun = True
            self._deal()
        if (viewfinder := self._viewfinder) is not None:
            viewfinder.look()
            if (verdict := viewfinder.hear(event)) is not None and verdict.accepted:
                self._context.play(Cue.FIND)
                self._interlude.show(self._found(viewfinder.choice), FOUND_SHOWN_S)

    def _found(self, choice: Choice) -> FoundScreen:
        self._deal()
        return FoundScreen(choice)

    def _screen(self) -> Screen:
        raise NotImplementedError

    def _deal(self) -> None:
        """Move on to what is hunted next: at the start, and after each find."""
        raise NotImplementedError


class SoloGame(SoloHunt):
    """The clock runs from the first choice, and stands still at a result."""

    def __init__(self, context: Context, packs: Packs, strictness: Strictness) -> None:
        super().__init__(context, packs)
        self._strictness = strictness
        self._times_hunted = Counter[str]()
        self._offer: tuple[Choice, ...] = ()
        self._selected = 0
        self._hints = self._is_new = True
        self._reading: Captions | None = None
        self._deaf_until_s = LONG_AGO
        self._begin()

    def _begin(self) -> None:
        self._rules = TOGETHER
        self._finds: tuple[str, ...] = ()
        self._to_read: str | None = None
        self._taken_s = 0.0
        self._running_from_s: float | None = None

    @property
    def _elapsed_s(self) -> float:
        since_s = self._running_from_s
        return self._taken_s + (0 if since_s is None else self._context.now_s - since_s)

    @property
    def _is_over(self) -> bool:
        return len(self._finds) in (self._rules.finds_to_end, len(self._packs.targets))

    def _found(self, choice: Choice) -> FoundScreen:
        self._finds, self._is_new = (*self._finds, choice.target), False
        self._to_read = choice.target if choice.target in self._packs.captioned else None
        if self._is_over:
            self._taken_s, self._running_from_s = self._elapsed_s, None
            self._deaf_until_s = self._context.now_s + FOUND_SHOWN_S + RESULT_DEAF_S
            self._context.play(Cue.RESULT)
        return self._scored(super()._found(choice))

    def _scored(self, screen: ScoredT) -> ScoredT:
        profile, finds = self._context.profile, self._finds
        me = Seat(profile.unit or "", profile.name, profile.colour, finds=len(finds), found=finds)
        return replace(screen, seats=(me,), me=me, rules=self._rules, clock_s=int(self._elapsed_s))

    def _screen(self) -> Screen:
        if self._reading is not None and not self._reading.done:
            return self._reading.screen()
        if self._viewfinder is not None:
            return self._scored(replace(self._viewfinder.screen(), can_switch_hints=True))
        if self._is_over:
            busy, can_go_on = self._context.now_s < self._deaf_until_s, bool(self._offer)
            selected = self._selected % (1 + can_go_on)
            return self._scored(ResultScreen((), Ending.ALL_FOUND, False, can_go_on, selected, busy=busy))
        can_exit = not (self._finds or self._context.profile.alone_only)
        offer = OfferScreen(self._offer, self._selected % len(self._offer), hints=self._hints)
        return self._scored(replace(offer, can_exit=can_exit, to_read=self._to_read))

    def do(self, intent: Intent) -> None:
        match intent:
            case _ if self._reading is not None and not self._reading.done:
                self._reading.do(intent)
            case _ if self._context.now_s < self._deaf_until_s:
                pass
            case Do.CLOSE | Do.LEAVE_ROOM | Leave() if not self._context.profile.alone_only:
                self.done = True
            case Do.LEAVE_ROOM | Leave() | Rematch():
                self._begin()
                self._deal()
            case Hints(on=on) | SwitchHints(on):
                self._hints = on
                if self._viewfinder is not None:
                    self._viewfinder.hints = on
            case Abandon():
                self._deal()
            case _ if self._viewfinder is not None:
                self._viewfinder.do(intent)
            case Browse(by):
                self._selected += by
            case Do.READ_CAPTION | Do.SEE_FINDS:
                finds = self._finds if intent is Do.SEE_FINDS else self._finds[-1:]
                self._reading = Captions([(target, None) for target in finds])
            case GoOn():
                self._rules = replace(self._rules, finds_to_end=len(self._packs.targets), whole_board=True)
                self._running_from_s, self._selected = self._context.now_s, 0
            case Choose(target=target):
                self._hunt(next(one for one in self._offer if one.target == target))

    def _hunt(self, choice: Choice) -> None:
        context = self._context
        self._times_hunted[choice.target] += 1
        self._to_read = None
        self._viewfinder = Viewfinder(
            context, choice, self._strictness, hints=self._hints, coaches=self._is_new
        )
        if self._running_from_s is None:
            self._running_from_s = context.now_s

    def _deal(self) -> None:
        """One of each difficulty that is left, from those hunted least, so that all come round."""
        targets = [choice for choice in self._packs.targets if choice.target not in self._finds]
        self._context.random.shuffle(targets)
        targets.sort(key=lambda choice: self._times_hunted[choice.target])
        firsts = (next((one for one in targets if one.difficulty is kind), None) for kind in Difficulty)
        self._offer = tuple(choice for choice in firsts if choice is not None)
        self._selected, self._viewfinder = 0, None
