"""A card's line to its hub: HTTPS under the hub's key. The hub's own card uses it too, on loopback."""

import http.client
from collections.abc import Iterator
from http import HTTPStatus

import msgspec
from msgspec.structs import replace

from formats.hub_key import hub_key
from formats.settings import HubSettings, Settings
from formats.topics import HUB_USERNAME
from formats.update import IMAGE_ROUTE, REPORT_ROUTE, Order, Release, Report
from system.connection import Connection, Trust

SILENCE_LIMIT_S = 30.0
_CHUNK_BYTES = 256 << 10
_MAX_ORDER_BYTES = 16 << 10


class NoAnswer(Exception):
    """Nothing to put right: hubs are switched off, and units are carried away."""


class HubLine:
    """`update_key` is that of the kit whose hub this is."""

    def __init__(self, connection: Connection, update_key: str | None) -> None:
        self._connection, self.update_key = connection, update_key

    def tell(self, report: Report) -> Order | None:
        body, headers = msgspec.json.encode(report), {"Content-Type": "application/json"}
        answer = b""
        for chunk in self._ask("POST", REPORT_ROUTE, headers, body):
            if len(answer := answer + chunk) > _MAX_ORDER_BYTES:
                raise NoAnswer
        try:
            order: Order | None = msgspec.json.decode(answer, type=Order | None)
        except msgspec.DecodeError as error:
            raise NoAnswer from error
        return order

    def image(self, release: Release, start: int) -> Iterator[bytes]:
        return self._ask("GET", IMAGE_ROUTE.format(sha256=release.sha256), {"Range": f"bytes={start}-"})

    def _ask(self, method: str, path: str, headers: dict[str, str], body: bytes = b"") -> Iterator[bytes]:
        try:
            with self._connection.request(method, path, SILENCE_LIMIT_S, headers, body) as response:
                if response.status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
                    raise NoAnswer
                while chunk := response.read(_CHUNK_BYTES):
                    yield chunk
                if response.length:  # Cut off.
                    raise NoAnswer
        except (OSError, http.client.HTTPException) as error:
            raise NoAnswer from error


def line_of(settings: Settings | None, trust: Trust | None) -> HubLine | None:
    """`trust` is a unit's. One that does not know its hub's key yet leaves the first meeting to the game."""
    if isinstance(settings, HubSettings):
        here = replace(settings.network, hub_host="127.0.0.1")
        trust = Trust(hub_key(settings.password).fingerprint)
        return HubLine(Connection(here, HUB_USERNAME, settings.password, trust), settings.update_key)
    if settings is None or trust is None or trust.fingerprint is None:
        return None
    unit = settings.unit
    return HubLine(Connection(settings.network, unit.id, unit.password, trust), settings.update_key)
