"""Letting phones in and out, apart from HTTP. Each method blocks: not for the hub's loop."""

import secrets
import threading
import time
from collections import Counter

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Colour
from formats.phones import MAX_PHONES, Lease
from formats.phrase import phrase
from formats.settings import Credential
from hub.console.admin import Admin
from hub.console.auth import same_secret
from hub.core import orders
from hub.core.roster import clean_name
from hub.storage.phones import PhonesFile, PhoneState, new_code
from web.http import Refusal


def credentials(state: PhoneState) -> tuple[Credential, ...]:
    return tuple(lease.credential(state.secret) for lease in state.leases)


class Leasing:
    def __init__(self, admin: Admin, file: PhonesFile) -> None:
        self._admin, self._file = admin, file
        self._changing = threading.Lock()

    @property
    def state(self) -> PhoneState:
        return self._file.state

    def allow(self, allowed: bool) -> None:
        """Refusing phones also ends every lease."""
        network = self._admin.settings.network
        if allowed and network.broker_host:
            raise GazeError(
                phrase("Phones need the hub's own broker, since each gets a password as it arrives.")
            )
        with self._changing:
            self._change(replace(self.state, allowed=allowed, leases=self.state.leases if allowed else ()))
            self._file.publish(network.console_port, network.broker_port)

    def renew_code(self) -> None:
        """Those who have joined stay."""
        with self._changing:
            self._file.save(replace(self.state, code=new_code()))

    def lease(self, code: str, typed_name: str) -> Lease:
        with self._changing:
            state, units = self.state, list(self._admin.roster.units.values())
            if not state.allowed:
                raise Refusal(503, phrase("Phones are switched off at this table. Ask the staff."))
            if not same_secret("".join(code.split()).replace("-", "").upper(), state.code):
                raise Refusal(403, phrase("That code is wrong or old. Scan the one on the scoreboard."))
            name = clean_name(typed_name)
            if any(unit.name.casefold() == name.casefold() for unit in units):
                raise Refusal(409, phrase("Somebody here has that name. Choose another."))
            if len(state.leases) >= MAX_PHONES:
                raise Refusal(
                    507,
                    phrase("The table is full: {most} phones are playing. Try again soon.", most=MAX_PHONES),
                )
            used = Counter(unit.colour for unit in units)
            lease = Lease(f"phone-{secrets.token_hex(6)}", name, min(Colour, key=lambda colour: used[colour]))
            self._change(replace(state, leases=(*state.leases, lease)))
            return lease

    def end(self, unit: str) -> None:
        with self._changing:
            leases = tuple(lease for lease in self.state.leases if lease.id != unit)
            self._change(replace(self.state, leases=leases))

    def _change(self, state: PhoneState) -> None:
        """The file comes first, since a hub that starts goes by it."""
        if state != self.state:
            self._file.save(state)
            self._admin.ask(lambda hub: hub.obey(orders.SetPhones(credentials(state)), time.monotonic()))
