"""Practice: one player, no score and no hub. The cross has no countdown, and hints start on."""

from collections import Counter

from device.core.context import Activity, Context, Interlude
from device.core.events import Event
from device.core.leaflets import Captions
from device.core.packs import Packs
from device.core.viewfinder import FOUND_SHOWN_S, Viewfinder
from device.cues import Cue
from device.screens.intents import Browse, Do, Intent
from device.screens.model import FoundScreen, OfferScreen, Screen
from formats.game import Difficulty, Strictness
from formats.messages import Abandon, Choice, Choose, Hints


class SoloHunt(Activity):
    """One target after another, with no word from the hub: practice, and the technician's board check."""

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
                self._interlude.show(FoundScreen(viewfinder.choice), FOUND_SHOWN_S)
                self._context.play(Cue.FIND)
                self._found(viewfinder.choice.target)

    def _found(self, target: str) -> None:
        self._deal()

    def _screen(self) -> Screen:
        raise NotImplementedError

    def _deal(self) -> None:
        """Move on to what is hunted next: at the start, and after each find."""
        raise NotImplementedError


class Practice(SoloHunt):
    def __init__(self, context: Context, packs: Packs, strictness: Strictness) -> None:
        super().__init__(context, packs)
        self._strictness = strictness
        self._can_exit = not context.profile.practice_only
        self._times_hunted = Counter[str]()
        self._offer: tuple[Choice, ...] = ()
        self._selected = 0
        self._hints = True
        self._reading: Captions | None = None

    def _found(self, target: str) -> None:
        """There is no race, so a caption stays until it has been read."""
        self._reading = Captions([(target, None)]) if target in self._packs.captioned else None
        self._deal()

    def _screen(self) -> Screen:
        if self._reading is not None and not self._reading.done:
            return self._reading.screen()
        if self._viewfinder is not None:
            return self._viewfinder.screen()
        return OfferScreen(self._offer, self._selected, hints=self._hints, can_exit=self._can_exit)

    def do(self, intent: Intent) -> None:
        match intent:
            case _ if self._reading is not None and not self._reading.done:
                self._reading.do(intent)
            case Abandon():
                self._deal()
            case _ if self._viewfinder is not None:
                self._viewfinder.do(intent)
            case Browse(by):
                self._selected = (self._selected + by) % len(self._offer)
            case Hints(on=on):
                self._hints = on
            case Do.CLOSE:
                self.done = True
            case Choose(target=target):
                choice = next(one for one in self._offer if one.target == target)
                self._times_hunted[target] += 1
                self._viewfinder = Viewfinder(self._context, choice, self._strictness, hints=self._hints)

    def _deal(self) -> None:
        """One of each difficulty that the board has, from those hunted least, so that all come round."""
        targets = list(self._packs.targets)
        self._context.random.shuffle(targets)
        targets.sort(key=lambda choice: self._times_hunted[choice.target])
        firsts = (next((one for one in targets if one.difficulty is kind), None) for kind in Difficulty)
        self._offer = tuple(choice for choice in firsts if choice is not None)
        self._selected, self._viewfinder = 0, None
