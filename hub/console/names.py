"""Renaming players, and erasing names from all that the hub stores. Each method blocks: not for its loop.

The database goes last, so whatever fails before that is still on show, or on the list of names to expire.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from msgspec.structs import replace

from formats.errors import GazeError
from formats.languages import ENGLISH
from formats.names import Names, clean_name, is_offered, offered_names
from formats.phrase import phrase
from hub.console import backups
from hub.console.admin import Admin
from hub.console.leases import Leasing
from hub.core import orders
from hub.core.hub import Hub
from hub.core.names import DATE_PATIENCE_S, DAY_S, PlayerLabel, Renaming
from hub.rules.state import InPlay
from hub.storage.folder import DataFolder
from hub.storage.phones import PhoneState

log = logging.getLogger(__name__)

LOOK_EVERY_S = 30.0
# Clearing the database holds up the hub for a moment. So names go this much early, many at a time and
# between games, and interrupt play only if it never pauses.
EARLY_S = 3600.0


class PlayerNames:
    def __init__(self, admin: Admin, data: DataFolder, leasing: Leasing) -> None:
        self._admin, self._data, self._leasing = admin, data, leasing
        self._started_s = time.monotonic()

    def rename(self, unit: str, name: str) -> None:
        """A phone is one player throughout. A unit passes from hand to hand, so its past games stay."""
        roster = self._admin.roster
        if unit in roster.units and unit not in roster.phones:
            self._admin.order(orders.RenameUnit(unit, name))
            return
        name = clean_name(name)
        renaming = Renaming(lambda other, _: other == unit, [name], typed=not is_offered(name))
        if unit in roster.units and name in Names(
            one.name for one in roster.units.values() if one.id != unit
        ):
            raise GazeError(phrase("Somebody here has that name. Choose another."))
        self._replace(orders.ReplaceNames(renaming, unit))
        if not renaming.given:
            raise GazeError(phrase("That player is in no game or result."))

    def erase(self, name: str) -> bool:
        """Whoever has had that name, or one that looks like it, gets an offered one. False if nobody has."""
        erased = Names([name := clean_name(name)])
        others = [one for one in self._offered() if one not in erased]
        renaming = Renaming(lambda _, player: player.name in erased, others, replaced={name})
        self._replace(orders.ReplaceNames(renaming))
        return bool(renaming.given)

    def erase_history(self) -> None:
        """The targets' figures name nobody, and stay. So do the games in play."""
        with self._data.drafting():
            backups.draft_copies(self._data, backups.without_games)
            self._data.put_by.delete_damaged()
            self._admin.order(orders.EraseHistory(), self._data.changes)
        self._remove_traces()

    def expire(self) -> None:
        self._remove_traces()  # A power cut may have come first.
        if self._admin.switches().names_expire and (units := self._admin.ask(self._expired)):
            renaming = Renaming(lambda unit, player: unit in units and player.typed, self._offered())
            self._replace(orders.ReplaceNames(renaming))

    @contextmanager
    def expiring(self) -> Iterator[Self]:
        """In a thread of its own."""
        done = threading.Event()

        def keep_looking() -> None:
            while not done.wait(LOOK_EVERY_S):
                try:
                    self.expire()
                except GazeError as error:
                    log.error("Typed names could not expire, and the hub keeps trying. %s", error)

        (thread := threading.Thread(target=keep_looking, name="names", daemon=True)).start()
        try:
            yield self
        finally:
            done.set()
            thread.join()

    def _expired(self, hub: Hub) -> set[str]:
        run_s = hub.now_s - self._started_s
        ages_s = {}
        for name in self._data.database.typed_names():
            age_s = name.age_s(*hub.moment())
            # With no telling how long the hub was off, it was a night, unless that phone is still here.
            if age_s is None:
                overnight = run_s >= DATE_PATIENCE_S and name.unit not in hub.heard_at_s
                age_s = DAY_S if overnight else run_s
            ages_s[name.unit] = age_s
        playing = any(isinstance(room.phase, InPlay) for room in hub.ledger.hall.rooms.values())
        if max(ages_s.values(), default=0) < DAY_S - (0 if playing else EARLY_S / 2):
            return set()
        return {unit for unit, age_s in ages_s.items() if age_s >= DAY_S - EARLY_S}

    def _replace(self, order: orders.ReplaceNames) -> None:
        admin, renaming = self._admin, order.renaming

        def rename_leases(state: PhoneState) -> PhoneState:
            phones = {lease.id: PlayerLabel(lease.name, lease.colour, lease.typed) for lease in state.leases}
            everyone = renaming.applied(admin.roster.labels() | phones)
            labelled = ((lease, everyone[lease.id]) for lease in state.leases)
            return replace(
                state, leases=tuple(replace(one, name=to.name, typed=to.typed) for one, to in labelled)
            )

        with self._data.drafting():
            self._leasing.change(rename_leases)
            admin.order(orders.ReplaceUnitNames(renaming))
            backups.draft_copies(self._data, lambda saved: backups.renamed(saved, renaming))
            admin.order(order, self._data.changes)
            self._data.put_by.blank_in_damaged(renaming.replaced)
        self._remove_traces()

    def _remove_traces(self) -> None:
        self._admin.ask(lambda _: self._data.database.remove_traces())

    def _offered(self) -> tuple[str, ...]:
        return offered_names(self._admin.settings.language or ENGLISH)
