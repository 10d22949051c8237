"""Keeping open the one pack that the unit needs now."""

from device.core.context import NEVER, Context
from device.core.events import Event, OpenPack, PackFailed, PackOpened, PackProgress
from device.screens.model import FaultScreen, LoadingScreen, Screen
from formats.game import TOGETHER
from formats.messages import Choice

FIRST_RETRY_S = 2.0
LONGEST_RETRY_S = 30.0  # A damaged pack is fetched whole at every try.


class Packs:
    """`targets` are those of the wanted pack once it is open, and empty until then. Some are `captioned`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._retry_at_s = NEVER
        self._retry_s = FIRST_RETRY_S
        self.last_opened = context.profile.pack
        self.wanted: str | None = None
        self.targets: tuple[Choice, ...] = ()
        self.captioned: frozenset[str] = frozenset()
        self.obstacle: Screen | None = LoadingScreen()  # What to show in place of anything that needs it.

    def want(self, pack: str) -> None:
        if pack != self.wanted:
            self.wanted, self.targets, self.obstacle = pack, (), LoadingScreen()
            self._retry_s = FIRST_RETRY_S
            self._context.boards.open(pack, designed=False)
        elif self._context.now_s < self._retry_at_s:
            return
        self._retry_at_s = NEVER
        self._context.ask(OpenPack(pack))

    def hear(self, event: Event) -> None:
        match event:
            case PackProgress(pack, percent) if pack == self.wanted and not self.targets:
                self.obstacle = LoadingScreen(percent)
            case PackFailed(pack, code, detail) if pack == self.wanted:
                self.targets, self.obstacle = (), FaultScreen(code, detail)
                self._retry_at_s = self._context.now_s + self._retry_s
                self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)
            case PackOpened(opened) if opened.hash == self.wanted:
                targets = opened.targets.values()
                self.targets = tuple(
                    Choice(one.id, one.difficulty, TOGETHER.points.of(one.difficulty)) for one in targets
                )
                self.captioned = frozenset(
                    one.id for one in targets if any(label.caption for label in one.labels)
                )
                self._context.boards.open(opened.hash, designed=opened.geometry is not None)
                self.last_opened, self.obstacle, self._retry_at_s = opened.hash, None, NEVER
