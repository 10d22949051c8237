"""The pages of a board's check."""

from device.gluing import Taken
from device.screens import checking, model
from device.screens.model import AT_WORK, Fact, Shutter, Task
from device.screens.plan import BoardPlan, Line
from formats.phrase import phrase
from phones.page import Advice, Page, PlanFigure, PlanShape, WalkPanel
from phones.parts import PageParts


class CheckPages(PageParts):
    def _walk(self, screen: model.WalkScreen) -> Page:
        words, plan = self._words, self._plan(screen.here_deg, ring=True)
        stops = [PlanShape("done", _points([plan.stop(bearing)])) for bearing in screen.bearings_deg]
        if screen.walk_deg is not None:
            stops.append(PlanShape("next", _points([plan.stop(screen.here_deg + screen.walk_deg)])))
        first, second = self._lines(*checking.directions(screen))
        advice = self._astray(screen.astray) if screen.astray else Advice(first, second, checking.way(screen))
        status = words(AT_WORK[Shutter.JUDGING]) if screen.judging else ""
        return Page(
            "walk",
            words(Task.BOARD.what),
            words(checking.heading(screen)),
            plan=self._figure(plan, (), stops),
            walk=WalkPanel(advice, screen.taken not in (None, Taken.USED), status),
        )

    def _findings(self, screen: model.FindingsScreen) -> Page:
        words, plan, flaw = self._words, self._plan(screen.here_deg, ring=False), screen.flaw
        arrow = [PlanShape("arrow", _points(stroke)) for stroke in plan.arrow(flaw)] if flaw else []
        what, remedy = checking.finding(screen)
        names = ", ".join(self._find(target).name for target in flaw.spoils) if flaw else ""
        place = phrase("{number} of {of}", number=screen.page + 1, of=screen.pages)
        sent = None if screen.sent is None else Fact.REPORTED if screen.sent else Fact.REPORTING
        return Page(
            "passed" if screen.findings.sound else "findings",
            words(what),
            words(place if screen.pages > 1 else Task.BOARD.what),
            self._lines(remedy, names and phrase("Spoilt: {names}.", names=names)),
            countdown=words(sent.what) if sent else "",
            plan=self._figure(plan, screen.marked, arrow),
        )

    def _toured(self, screen: model.TouredScreen) -> Page:
        lines = (one.fact.what.given(value=one.value) for one in screen.findings)
        return Page("notice", self._words(screen.task.what), lines=self._lines(*lines))

    def _astray(self, astray: model.Astray) -> Advice:
        assert self._pack is not None
        named = phrase(
            "This is {seen!r}, but your game is on {own!r}.", seen=astray.name, own=self._pack.name
        )
        rest = None if astray.is_out else phrase("Please tell the staff.")
        return Advice(self._words(astray.what), " ".join(self._lines(named, rest)))

    def _plan(self, here_deg: float, *, ring: bool) -> BoardPlan:
        assert self._pack is not None
        return BoardPlan(self._pack, here_deg, ring=ring)

    def _figure(self, plan: BoardPlan, marked: tuple[str, ...], more: list[PlanShape]) -> PlanFigure:
        feet = (
            PlanShape("marked" if foot.solid in marked else "foot", _points(foot.outline), foot.solid)
            for foot in plan.feet
        )
        about = phrase("The board is drawn from above, with your side at the bottom.")
        return PlanFigure(self._words(about), (PlanShape("base", _points(plan.base)), *feet, *more))


def _points(line: Line | list[complex]) -> tuple[tuple[float, float], ...]:
    return tuple((round(100 * point.real, 1), round(100 * point.imag, 1)) for point in line)
