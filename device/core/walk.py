"""Checking the board: a walk round a designed one, with a photo at each stop, and then what to mend."""

from msgspec.structs import replace

from device.core import events
from device.core.context import LONG_AGO, Activity, Context
from device.core.events import Event
from device.core.packs import Packs
from device.core.selftests import BoardTour
from device.core.uplink import Uplink
from device.core.viewfinder import RESULT_DEAF_S
from device.cues import Cue
from device.gluing import Findings, Progress, Taken
from device.hardware import Key
from device.screens.intents import TOP, Do, Intent, Onward
from device.screens.model import FindingsScreen, Screen, WalkScreen
from formats.messages import Checked, Command, SolidFault


def board_check(context: Context, packs: Packs, uplink: Uplink | None) -> Activity:
    """An enrolled board has no shape to go by, so each of its pictures is hunted instead."""
    return (BoardWalk if context.boards.designed else BoardTour)(context, packs, uplink)


class BoardWalk(Activity):
    """Only a finished walk is reported. The hub keeps that for the console, and acts on none of it."""

    def __init__(self, context: Context, packs: Packs, uplink: Uplink | None) -> None:
        self._context, self._packs, self._uplink = context, packs, uplink
        self._begin()

    def _begin(self) -> None:
        self._walk = WalkScreen()
        self._found: FindingsScreen | None = None
        self._ticket: int | None = None  # Of the last photo.
        self._report: Command | None = None
        self._deaf_until_s = LONG_AGO
        self._begun = False

    def screen(self) -> Screen:
        if self._found is None:
            return self._packs.obstacle or self._context.camera_fault or self._walk
        sent = self._report not in self._uplink.outbox if self._uplink else None
        return replace(self._found, sent=sent, busy=self._context.now_s < self._deaf_until_s)

    def do(self, intent: Intent) -> None:
        context = self._context
        match intent, self._found:
            case Do.SHOOT, None:
                self._ticket = context.random.getrandbits(32)
                self._walk = replace(self._walk, judging=True, taken=None, astray=None)
                context.ask(events.Inspect(self._ticket, context.boards.others(context.now_s)))
                context.play(Cue.SHUTTER)
            case _ if context.now_s < self._deaf_until_s:
                pass
            case Do.CHECK, _:
                self._begin()
            case Onward(), FindingsScreen() as found:
                self.done = found.is_last
                self._found = found if self.done else replace(found, page=found.page + 1)

    def press(self, key: Key) -> None:
        self.done = key is TOP

    def hear(self, event: Event) -> None:
        if not self._begun and self._packs.obstacle is None:
            self._begun = True
            self._context.ask(events.BeginWalk())
        match event:
            case events.Inspected(ticket, progress, findings) if ticket == self._ticket:
                self._walk = replace(self._walk, judging=False)
                if progress is not None:
                    self._go_on(progress)
                if findings is not None:
                    self._finish(findings)
            case events.OtherBoardSeen(ticket, pack, name) if ticket == self._ticket:
                self._walk = replace(self._walk, astray=self._context.boards.astray_at(pack, name))

    def _go_on(self, progress: Progress) -> None:
        context = self._context
        self._walk = WalkScreen(
            tuple(map(round, progress.bearings_deg)),
            round(progress.here_deg or 0),
            None if progress.walk_deg is None else round(progress.walk_deg),
            progress.taken,
        )
        if progress.taken is Taken.USED:
            context.boards.see(context.boards.own, context.now_s)
        else:
            context.play(Cue.MISS)

    def _finish(self, findings: Findings) -> None:
        self._found = FindingsScreen(findings, self._walk.here_deg)
        self._deaf_until_s = self._context.now_s + RESULT_DEAF_S
        self._context.play(Cue.FIND if findings.sound else Cue.MISS)
        if self._uplink is not None:
            solids: dict[str, SolidFault] = {flaw.solid: flaw.fault.value for flaw in findings.faults}
            solids.update(dict.fromkeys(findings.unseen, "unseen"))
            spoilt = dict.fromkeys(target for flaw in findings.faults for target in flaw.spoils)
            self._report = self._uplink.send(Checked(self._context.boards.own, tuple(spoilt), solids))
