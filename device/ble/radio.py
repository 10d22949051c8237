"""What pairing needs of a unit's radio. `device.ble.central` is the real one."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from formats.errors import GazeError


class LinkLost(GazeError):
    """The connection could not be made, or has ended."""


class GattLink(Protocol):
    """Both calls raise `LinkLost`."""

    async def write(self, piece: bytes) -> None: ...

    async def read(self) -> bytes:
        """The hub's next piece; empty if it has none yet."""


class Central(Protocol):
    async def find_hubs(self) -> list[str]:
        """Scan for a while. The addresses of hubs with an open window, nearest first."""

    def connect(self, address: str) -> AbstractAsyncContextManager[GattLink]:
        """Raises `LinkLost`."""

    async def survey(self) -> str:
        """Scan for a while, and say in a few words what was heard."""


# The radio is on inside the context. Entering it, and scanning, raise `NoBluetooth`.
Radio = Callable[[], AbstractAsyncContextManager[Central]]
