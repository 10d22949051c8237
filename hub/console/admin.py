"""The operator's line to the running hub. Each method blocks, so none is for the hub's own loop."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from msgspec.structs import replace

from formats.settings import HubSettings
from formats.switches import Switches
from hub.core import orders
from hub.core.hub import Hub
from hub.core.roster import Roster
from hub.core.store import Options
from hub.storage.changes import Changes

log = logging.getLogger(__name__)
_T = TypeVar("_T")


class Ask(Protocol):
    def __call__(self, job: Callable[[Hub], _T]) -> _T:
        """Run `job` on the hub's loop, between two steps."""


@dataclass(frozen=True)
class Admin:
    settings: HubSettings
    ask: Ask
    roster: Roster
    on_laptop: bool

    def order(
        self,
        order: orders.Order,
        drafted: Changes | None = None,
        first: Callable[[Hub], None] = lambda _: None,
        then: Callable[[Hub], None] = lambda _: None,
    ) -> None:
        """All or nothing, together with the `drafted` files. No step of the hub comes in between."""

        def obey(hub: Hub) -> None:
            first(hub)
            if drafted:
                drafted.commit(lambda change: hub.obey(order, time.monotonic(), change))
            else:
                hub.obey(order, time.monotonic())
            then(hub)

        self.ask(obey)
        log.info("Done for the operator: %r", order)  # As a repr, a name cannot forge a line of the log.

    def options(self) -> Options:
        return self.ask(lambda hub: hub.ledger.options)

    def switches(self) -> Switches:
        return self.options().switches.settled(on_laptop=self.on_laptop)

    def switch(self, **changes: object) -> None:
        """The others are read in the same step, so that two operators do not undo each other."""

        def obey(hub: Hub) -> None:
            hub.obey(orders.SetSwitches(replace(hub.ledger.options.switches, **changes)), time.monotonic())

        self.ask(obey)
        log.info("Switched for the operator: %r", changes)
