"""How hub, units and phones reach the broker and the packs: where they are, as whom, and whom to believe.

A hub is known by its certificate's fingerprint alone. No authority vouches for it, and no Pi knows the date.
"""

import base64
import hashlib
import http.client
import ipaddress
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from formats.settings import NetworkSettings


class WrongHub(ConnectionError):
    """The other end has not the hub's key. It has been sent nothing but the handshake."""


class Trust:
    """A socket that is wrapped by `context` ends its handshake with the hub, or raises `WrongHub`.

    `remember` is for a unit whose settings name no fingerprint. Until it has one it will talk to any hub,
    and it keeps that of the first which takes its password.
    """

    def __init__(self, fingerprint: str | None, remember: Callable[[str], None] | None = None) -> None:
        self.fingerprint = fingerprint
        self.on_first_use = remember is not None
        self._remember = remember
        believes = self._believes

        class PinnedSocket(ssl.SSLSocket):
            def do_handshake(self, block: bool = False) -> None:
                try:
                    super().do_handshake(block)
                    if not believes(_fingerprint(self)):
                        raise WrongHub("it has another key")
                except OSError:
                    self.close()  # paho would leave it open.
                    raise

        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.context.check_hostname = False
        self.context.verify_mode = ssl.CERT_NONE  # The handshake still proves the certificate's key.
        self.context.sslsocket_class = PinnedSocket

    def let_in_by(self, hub: ssl.SSLSocket) -> None:
        if self.fingerprint is None and self._remember is not None:
            self.fingerprint = _fingerprint(hub)
            self._remember(self.fingerprint)

    def _believes(self, fingerprint: str) -> bool:
        return self.on_first_use if self.fingerprint is None else fingerprint == self.fingerprint


@dataclass(frozen=True, slots=True)
class Connection:
    """Packs always come under TLS. `plain_broker` is for a table that lives in one process, with no card."""

    network: NetworkSettings
    username: str
    password: str = field(repr=False)
    trust: Trust
    plain_broker: bool = False

    @property
    def broker(self) -> tuple[str, int]:
        return self.network.broker_host or self.network.hub_host, self.network.broker_port

    @property
    def console(self) -> tuple[str, int]:
        return self.network.hub_host, self.network.https_port

    @contextmanager
    def request(
        self, method: str, path: str, timeout_s: float, headers: Mapping[str, str] = {}, body: bytes = b""
    ) -> Iterator[http.client.HTTPResponse]:
        """http.client follows no redirect and no proxy, so the credential goes to the hub alone."""
        credential = base64.b64encode(f"{self.username}:{self.password}".encode()).decode()
        hub = http.client.HTTPSConnection(*self.console, timeout=timeout_s, context=self.trust.context)
        with closing(hub):
            hub.request(method, path, body or None, {"Authorization": f"Basic {credential}", **headers})
            with hub.getresponse() as response:
                yield response


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _fingerprint(peer: ssl.SSLSocket) -> str:
    return hashlib.sha256(peer.getpeercert(binary_form=True) or b"").hexdigest()
