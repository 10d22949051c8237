"""What a card does about its hub's orders: refuse, or fetch, try, and then keep or drop.

Hub and units go the same way. The hub's card is given what the operator uploads, and units are given what
the hub's card has kept.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from formats.update import Headway, Order, Release, Report, UpdateStep
from formats.update.file import is_signed
from images.card.update.line import HubLine, NoAnswer
from images.card.update.services import Services
from images.card.update.slots import Slots

log = logging.getLogger(__name__)

PROOF_S = 60.0  # Of unbroken health. Three times as long as systemd lets a service be silent.
PATIENCE_S = 300.0
TELL_EVERY_S = 2.0  # While fetching.


class Updater:
    """`line` gives None while the card has no hub."""

    def __init__(
        self, slots: Slots, services: Services, line: Callable[[], HubLine | None], *, is_hub: bool
    ) -> None:
        self._slots, self._services, self._line, self._is_hub = slots, services, line, is_hub
        self._progress: Headway | None = None
        self._given_up: Headway | None = None  # On an order that it would cost much to fail at again.
        self._tried_since_s: float | None = None
        self._well_since_s: float | None = None

    @property
    def report(self) -> Report:
        state = self._slots.state
        progress = (
            Headway(state.trial, UpdateStep.ON_TRIAL) if state.trial else self._progress or state.dropped
        )
        return Report(state.good, state.previous, progress)

    def start(self) -> None:
        """Finish whatever a power cut interrupted. At a boot, the services wait for this."""
        self._slots.count_start()
        if not self._slots.is_settled:
            self._services.stop()
        self._settle_and_start()

    def check_running(self) -> None:
        if not self._slots.holds(self._slots.state.running):
            self._drop(UpdateStep.DAMAGED)

    def look(self, now_s: float) -> None:
        line, state, answered = self._line(), self._slots.state, False
        with suppress(NoAnswer):
            if line is not None:
                order, answered = line.tell(self.report) or state.next, True
                if not state.trial:
                    self._progress = self._follow(order, line) if order else None
        if state.trial:
            self._judge(now_s, answered)

    def _follow(self, order: Order, line: HubLine) -> Headway | None:
        slots, state = self._slots, self._slots.state
        if order.release.is_flashed and order.release.version == slots.flashed.version:
            order = replace(order, release=slots.flashed)
        if _runs(state.good.release, order):
            slots.agree(order)
            slots.settle()
            return None
        for ended in (self._given_up, state.dropped):
            if ended and ended.order == order and ended.step is not UpdateStep.DAMAGED:
                return ended
        if refusal := self._refusal(order, line.update_key):
            return Headway(order, refusal)
        if order != state.next:
            # The operator is waiting for the hub's answer, and its card has only a file to copy.
            if not self._is_hub and (wait := self._wait()):
                return Headway(order, wait)
            return self._take(order, line)
        if wait := self._wait():
            return Headway(order, wait)
        return self._begin_trial(order)

    def _refusal(self, order: Order, update_key: str | None) -> UpdateStep | None:
        release, slots = order.release, self._slots
        if not release.is_flashed:
            if update_key is None:
                return UpdateStep.NO_KEY
            if not is_signed(release, update_key):
                return UpdateStep.NOT_SIGNED
        if release.base != slots.flashed.base:
            return UpdateStep.OTHER_BASE
        if release.is_older_than(slots.state.good.release) and not order.back:
            return UpdateStep.OLDER
        if release.is_flashed and release != slots.flashed:
            return UpdateStep.NO_FILE
        return None if slots.has_room_for(release) else UpdateStep.FULL

    def _wait(self) -> UpdateStep | None:
        if (pulse := self._services.pulse()) is None:  # If it cannot start, an update may be the cure.
            return None if self._services.have_crashed() else UpdateStep.IN_USE
        return UpdateStep.IN_USE if pulse.in_use else UpdateStep.FLAT if pulse.flat else None

    def _take(self, order: Order, line: HubLine) -> Headway:
        try:
            if not self._slots.holds(order.release) and (short := self._fetch(order, line)):
                return short
            self._slots.queue(order)
        except OSError as error:
            return self._give_up(order, UpdateStep.FULL, error)
        self._slots.settle()
        return Headway(order, UpdateStep.IN_USE)

    def _fetch(self, order: Order, line: HubLine) -> Headway | None:
        """None once the whole image is there. It stops for a player, and later goes on from where it was."""
        release, tell_at_s = order.release, 0.0
        with self._slots.draft(release).open("ab") as file:
            start = file.tell()
            for chunk in line.image(release, start) if start < release.size else ():
                file.write(chunk)
                if file.tell() > release.size:
                    break
                if time.monotonic() >= tell_at_s:
                    tell_at_s = time.monotonic() + TELL_EVERY_S
                    if not self._is_hub and (wait := self._wait()):
                        return Headway(order, wait)
                    self._progress = Headway(order, UpdateStep.FETCHING, 100 * file.tell() // release.size)
                    line.tell(self.report)
        if self._slots.keep_draft(release):
            return None
        # What came before a power cut may not have reached the card.
        return (
            Headway(order, UpdateStep.FETCHING)
            if start
            else self._give_up(order, UpdateStep.CHANGED, "its SHA-256")
        )

    def _begin_trial(self, order: Order) -> Headway | None:
        if not self._slots.holds(order.release):
            self._slots.discard(order)
            return None
        log.info("Trying version %s", order.release.version)
        pulse = self._services.pulse()
        self._tried_since_s = self._well_since_s = None
        with self._stopped():
            try:
                self._slots.begin_trial(excused=pulse.fault if pulse else "")
            except OSError as error:
                return self._give_up(order, UpdateStep.FULL, error)
        return None

    def _judge(self, now_s: float, answered: bool) -> None:
        state, pulse = self._slots.state, self._services.pulse()
        is_well = answered and pulse is not None and pulse.is_well(state.running.version, state.excused)
        self._well_since_s = _since(self._well_since_s, now_s, is_well)
        # A unit cannot be blamed for a hub that is switched off.
        self._tried_since_s = _since(self._tried_since_s, now_s, answered or self._is_hub)
        if self._services.have_crashed():
            self._drop(UpdateStep.CRASHED)
        elif self._well_since_s is not None:
            if now_s - self._well_since_s >= PROOF_S:
                self._slots.approve()
                self._slots.settle()
                log.info("Keeping version %s", state.running.version)
        elif self._tried_since_s is not None and now_s - self._tried_since_s >= PATIENCE_S:
            self._drop(UpdateStep.UNWELL)

    def _drop(self, why: UpdateStep) -> None:
        with self._stopped():
            self._slots.drop(why)
        self._progress = None
        log.warning("%s", (dropped := self._slots.state.dropped) and dropped.said)

    def _give_up(self, order: Order, why: UpdateStep, cause: object) -> Headway:
        self._given_up = Headway(order, why)
        log.warning("%s (%s)", self._given_up.said, cause)
        return self._given_up

    @contextmanager
    def _stopped(self) -> Iterator[None]:
        """After an error they stay stopped, until systemd has restarted the updater and that has settled."""
        self._services.stop()
        yield
        self._settle_and_start()

    def _settle_and_start(self) -> None:
        self._slots.settle()
        self._services.start(flashed=self._slots.state.running.is_flashed)


def _runs(good: Release, order: Order) -> bool:
    """A hub that runs its flashed copy has no image to give, so any of that version will do."""
    is_as_good = order.release.is_flashed and order.release.version == good.version and not order.back
    return is_as_good or order.release == good


def _since(since_s: float | None, now_s: float, holds: bool) -> float | None:
    return None if not holds else now_s if since_s is None else since_s
