"""Reading and dating past games, apart from HTTP. Each method blocks: not for the hub's loop."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from hub.console.admin import Admin
from hub.core.history import GameRecord, TargetTally
from hub.core.hub import Hub
from hub.core.names import DAY_S
from hub.core.store import CannotSave
from hub.storage.folder import DataFolder
from system import fitted_clock
from system.fitted_clock import EARLIEST_UNIX_S

GAMES_A_CALL = 200  # Few enough that reading them holds up no game.

Clock = Callable[[], float | None]  # The Unix time, or None while it cannot be trusted.


def no_clock() -> None:
    return None


class History:
    def __init__(self, admin: Admin, data: DataFolder, clock: Clock) -> None:
        self._ask, self._database, self._put_by = admin.ask, data.database, data.put_by
        self._clock = clock

    def latest_games(self, most: int, before: int | None = None) -> list[tuple[int, GameRecord]]:
        return self._ask(lambda _: self._database.games(most, before))

    def games(self) -> Iterator[tuple[int, GameRecord]]:
        """All of them, the newest first."""
        before = None
        while page := self.latest_games(GAMES_A_CALL, before):
            yield from page
            before = page[-1][0]

    def best_times(self, midnight_unix_s: float | None) -> list[tuple[int, GameRecord]]:
        """Today's. A TV with no internet may have the wrong day, so the hub's own date is believed first."""

        def read(hub: Hub) -> list[tuple[int, GameRecord]]:
            _, _, unix_s = now = hub.moment()
            midnight = midnight_unix_s or 0.0
            if unix_s is not None:
                midnight = unix_s - (unix_s - midnight) % DAY_S
            return self._database.best_times(now, midnight if midnight >= EARLIEST_UNIX_S else math.inf)

        return self._ask(read)

    def tallies(self) -> list[TargetTally]:
        return self._ask(lambda _: self._database.tallies())

    def games_after(self, number: int) -> Iterator[GameRecord]:
        """The oldest first."""

        def after(number: int) -> list[tuple[int, GameRecord]]:
            return self._ask(lambda _: self._database.games_after(number, GAMES_A_CALL))

        while page := after(number):
            yield from (game for _, game in page)
            number = page[-1][0]

    def set_date(self, unix_s: Annotated[float, Meta(ge=EARLIEST_UNIX_S, le=2**32)]) -> None:
        """A true clock is believed before a browser, and a browser before a fitted clock, which drifts."""

        def date(hub: Hub) -> None:
            if self._clock() is None:
                hub.unix_offset_s = unix_s - time.monotonic()
            self.date_the_past(hub)

        self._ask(date)

    def date_the_past(self, hub: Hub) -> None:
        """Whatever this run has left undated, and the fitted clock. This one is for the hub's loop."""
        if hub.unix_offset_s is not None:
            with suppress(CannotSave):  # The next sign-in tries again.
                self._database.date_games(hub.epoch, hub.unix_offset_s)
            self._put_by.date(hub.unix_offset_s)
            fitted_clock.ask_to_set(hub.unix_offset_s)

    def date_files_put_by(self) -> None:
        if (offset_s := self._ask(lambda hub: hub.unix_offset_s)) is not None:
            self._put_by.date(offset_s)
