"""What pairing needs of the hub's radio. `hub.pairing.peripheral` is the real one."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol


class Characteristic(Protocol):
    """Where the radio brings each write and read. `peer` tells one connected unit from another."""

    def write(self, peer: str, piece: bytes) -> None: ...

    def read(self, peer: str) -> bytes: ...


# Raises `NoBluetooth` if the radio has stopped advertising.
Check = Callable[[], Awaitable[None]]

# It advertises inside the context. Entering raises `NoBluetooth`.
Radio = Callable[[Characteristic], AbstractAsyncContextManager[Check]]
