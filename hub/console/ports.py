"""The console's two ports: a plain one for the scoreboard, and one with TLS for all that is secret."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from msgspec.structs import replace

from formats.errors import GazeError
from formats.settings import NetworkSettings
from web.server import listen

_CANNOT_LISTEN = "The hub's console cannot listen on port {port}: {cause}."
_TRIES_FOR_A_FREE_PAIR = 20


@dataclass(frozen=True)
class ConsolePorts:
    http: socket.socket
    https: socket.socket
    network: NetworkSettings  # With the port that was taken, in place of 0.


@contextmanager
def console_ports(host: str | None, network: NetworkSettings) -> Iterator[ConsolePorts]:
    """With no `host`, on every interface. A console port of 0 takes a free pair."""
    ports = _free_pair(host, network) if network.console_port == 0 else _pair(host, network)
    with ports.http, ports.https:
        yield ports


def _free_pair(host: str | None, network: NetworkSettings) -> ConsolePorts:
    for _ in range(_TRIES_FOR_A_FREE_PAIR - 1):
        with suppress(GazeError):  # The system chooses only the first of the two.
            return _pair(host, network)
    return _pair(host, network)


def _pair(host: str | None, network: NetworkSettings) -> ConsolePorts:
    with ExitStack() as opened:
        http = opened.enter_context(listen(host, network.console_port, _CANNOT_LISTEN))
        network = replace(network, console_port=http.getsockname()[1])
        https = listen(host, network.https_port, _CANNOT_LISTEN)
        opened.pop_all()
    return ConsolePorts(http, https, network)
