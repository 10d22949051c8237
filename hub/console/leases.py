"""Letting phones in and out, apart from HTTP. Each method blocks: not for the hub's loop."""

import secrets
import time
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Colour
from formats.names import Names, clean_name, is_offered
from formats.phones import MAX_PHONES, Lease, Leases
from formats.phrase import phrase
from hub.console import screens
from hub.console.admin import Admin
from hub.console.auth import same_secret
from hub.core import orders
from hub.core.hub import Hub
from hub.storage.files import spared_ballast
from hub.storage.folder import DataFolder
from hub.storage.phones import REMOVED_FOR_S, PhonesFile, PhoneState, new_code
from web.http import Refusal

RETIRED_CODES = 100


def roster_of(state: PhoneState) -> orders.SetPhones:
    credentials = tuple(lease.credential(state.secret) for lease in state.leases)
    typed = frozenset(lease.id for lease in state.leases if lease.typed)
    return orders.SetPhones(credentials, typed, stopped=not state.allowed)


class Leasing:
    def __init__(self, admin: Admin, data: DataFolder, file: PhonesFile) -> None:
        self._admin, self._data, self.file = admin, data, file

    @property
    def state(self) -> PhoneState:
        return self.file.state

    def leases(self) -> Leases:
        state = self.state
        switches = self._admin.switches()
        return Leases(state.allowed, state.leases, bool(switches.typing_allowed), bool(switches.names_expire))

    def allow(self, allowed: bool) -> None:
        """Refusing phones also ends every lease. The code waits, so that printed cards work again."""
        if allowed and self._admin.settings.network.broker_host:
            raise GazeError(
                phrase("Phones need the hub's own broker, since each gets a password as it arrives.")
            )
        self.change(lambda state: replace(state, allowed=allowed, leases=state.leases if allowed else ()))

    def renew_code(self) -> None:
        """Those who have joined stay, and the TVs follow."""
        self.change(_renewed)

    def forget_screens(self) -> None:
        self.change(lambda state: replace(_renewed(state), screens=()))

    def lease(self, code: str, wanted_name: str, address: str = "", *, secure: bool = False) -> Lease:
        typing_allowed = self._admin.switches().typing_allowed

        def seat(state: PhoneState) -> PhoneState:
            if not state.allowed:
                raise Refusal(503, phrase("Phones are switched off at this table. Ask the staff."))
            if not same_secret("".join(code.split()).replace("-", "").upper(), state.code):
                raise Refusal(403, phrase("That code is wrong or old. Scan the one on the scoreboard."))
            if address in state.kept_out():
                raise Refusal(423, phrase("This phone was removed from the table. Ask the staff."))
            name, units = clean_name(wanted_name), self._admin.roster.units.values()
            if (typed := not is_offered(name)) and not typing_allowed:
                raise Refusal(422, phrase("At this table, choose one of the names on offer."))
            if name in Names(unit.name for unit in units):
                raise Refusal(409, phrase("Somebody here has that name. Choose another."))
            if len(state.leases) >= MAX_PHONES:
                raise Refusal(
                    507,
                    phrase("The table is full: {most} phones are playing. Try again soon.", most=MAX_PHONES),
                )
            used = Counter(unit.colour for unit in units)
            colour = min(Colour, key=lambda colour: used[colour])
            lease = Lease(f"phone-{secrets.token_hex(6)}", name, colour, typed, address, secure)
            return replace(state, leases=(*state.leases, lease))

        return self.change(seat).leases[-1]

    def secure(self, unit: str) -> None:
        def move(state: PhoneState) -> PhoneState:
            leases = (replace(one, secure=True) if one.id == unit else one for one in state.leases)
            return replace(state, leases=tuple(leases))

        self.change(move)

    def end(self, unit: str) -> None:
        self.change(lambda state: _without(state, unit))

    def remove(self, unit: str) -> None:
        """As `end`, and its address is kept out for a while: unlike a cookie, that takes effort to change."""

        def keep_out(state: PhoneState) -> PhoneState:
            addresses = (one.address for one in state.leases if one.id == unit and one.address)
            removed = state.removed | dict.fromkeys(addresses, time.time() + REMOVED_FOR_S)
            return replace(_without(state, unit), removed=removed)

        self.change(keep_out)

    def readmit(self) -> None:
        self.change(lambda state: replace(state, removed={}))

    def change(self, edit: Callable[[PhoneState], PhoneState]) -> PhoneState:
        """On the hub's loop, so that changes take turns, and no game takes the room made on a full disk."""
        return self._admin.ask(lambda hub: self._keep(hub, edit(self.state)))

    def _keep(self, hub: Hub, state: PhoneState) -> PhoneState:
        before = self.state
        with spared_ballast(self._data.path):
            if state != before:  # The file comes first, since a hub that starts goes by it.
                self._data.changes.settle()  # Or a restore's copy could later replace this.
                self.file.save(replace(state, removed=state.kept_out()))
            if (order := roster_of(state)).phones != roster_of(before).phones:
                hub.obey(order, time.monotonic())
            self.file.publish()
        return state


def _renewed(state: PhoneState) -> PhoneState:
    retired = (*state.retired, state.code)[-RETIRED_CODES:]
    return replace(screens.renewed(state), code=new_code(), retired=retired)


def _without(state: PhoneState, unit: str) -> PhoneState:
    return replace(state, leases=tuple(lease for lease in state.leases if lease.id != unit))
