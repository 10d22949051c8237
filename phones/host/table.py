"""Laying a real table: the hub and the phones' service, in this process.

The hub and its console listen on loopback alone, so all that the network reaches is the phones' own page.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from socket import socket

from formats.errors import GazeError
from formats.pack import read_pack
from formats.phones import Reach
from formats.phrase import phrase
from formats.settings import Credential, HubSettings, NetworkSettings
from hub.runtime.service import HubService
from phones.host import address as addresses
from phones.host import advice
from phones.host.laptop import allow_many_files, kept_awake
from phones.host.switchboard import Switchboard
from phones.service import PhoneService, Ports, make_folder, read_access, serve_phones
from system.mqtt import MakeLink
from web.background import in_background
from web.door import Door
from web.server import LOOPBACK, listen
from web.tls import load_certificate, own_certificate

HUB_WAIT_S = 10.0


@dataclass(frozen=True)
class LaptopHub:
    """A hub that no phone can reach yet."""

    service: HubService
    data: Path
    link: MakeLink

    def add(self, board: Path) -> str:
        """So that the board is still there at the next run. Returns its hash."""
        read_pack(board, scene=False)  # For its plain errors and its limit on size.
        return self.service.jobs.boards.add(board.read_bytes(), str(board)).pack


class HostedTable:
    """One that `roams` follows this computer from network to network, each time that it is checked."""

    def __init__(self, hub: HubService, service: PhoneService, *, roams: bool, awake: bool) -> None:
        self.hub, self.phones, self._service = hub, service.routes, service
        self._roams, self._awake = roams, awake
        self.address, self.http_port = service.ports.http.getsockname()
        self.https_port: int = service.ports.https.getsockname()[1]
        self._known = addresses.present() if roams else {self.address: ""}
        self._announce()

    def check(self) -> None:
        """Raises `GazeError` once the hub or the phones' service has stopped."""
        self.hub.admin.ask(lambda _: None)
        if self.phones.stopped:
            raise GazeError(phrase("The phones' service has stopped. Start again: no game is lost."))
        if self._roams:
            self._follow_network()

    def move(self, address: str) -> None:
        """Phones that have joined stay connected, for as long as the old address lasts."""
        if address == self.address:
            return
        with ExitStack() as opened:
            http, https = (
                opened.enter_context(listen(address, n)) for n in (self.http_port, self.https_port)
            )
            self._service.move(replace(self._service.ports, http=http, https=https))
            opened.pop_all()
        self.address, self.phones.visited = address, False
        self._announce()

    def reach(self) -> Reach:
        return advice.reach(
            reached=self.phones.visited,
            on_network=self.address in self._known,
            awake=self._awake,
            ports=(self.http_port, self.https_port),
        )

    @property
    def networks(self) -> dict[str, str]:
        """The addresses that it could move to, its own too, with their interfaces' names."""
        return self._known if self._roams else {}

    @property
    def join_url(self) -> str:
        return self.hub.console.phones.join_url

    @property
    def console_url(self) -> str:
        return f"http://{LOOPBACK}:{self.hub.console_port}/console"

    @property
    def scoreboard_url(self) -> str:
        return f"http://{LOOPBACK}:{self.hub.console_port}/?key={self.hub.leasing.state.key}"

    def _follow_network(self) -> None:
        """An address that phones have reached is given up only when it has gone."""
        present = addresses.present()
        if best := next(iter(present), None):
            is_better = best not in self._known and not self.phones.visited
            if is_better or self.address not in present:
                with suppress(GazeError):  # A new address takes a moment to be usable.
                    self.move(best)
                if self.address != best:
                    del present[best]
        self._known = present

    def _announce(self) -> None:
        name, joining = self._service.ports.certified_name, self.hub.console.phones
        joining.url = (
            f"https://{name}:{self.https_port}/" if name else f"http://{self.address}:{self.http_port}/"
        )
        joining.reach = self.reach


@contextmanager
def hosted_table(
    data: Path,
    address: str | None,
    port: int,
    boards: Sequence[Path] = (),
    certificate: tuple[Path, Path] | None = None,
    language: str | None = None,
) -> Iterator[HostedTable]:
    """HTTPS is on the port after `port`, and the console on the next. Port 0 takes three free ones."""
    with phones_ports(data, address, port, certificate) as ports, laptop_hub(data, port, language) as hub:
        if boards:
            hub.service.jobs.boards.set_out_only([hub.add(board) for board in boards])
        with opened_to_phones(hub, ports, roams=address is None) as table:
            yield table


@contextmanager
def laptop_hub(
    data: Path, port: int, language: str | None = None, door: Door | None = None
) -> Iterator[LaptopHub]:
    """`port` is the phones'."""
    make_folder(data)
    link = Switchboard().link
    network = NetworkSettings(hub_host=LOOPBACK, console_port=port and port + 2)
    settings = local_settings(network, language=language)
    with HubService(settings, data / "hub", link=link, on_laptop=True, door=door, clock=time.time) as hub:
        hub.console.phones.url = ""
        hub.start()
        hub.wait_until_up(HUB_WAIT_S)
        yield LaptopHub(hub, data, link)


@contextmanager
def phones_ports(
    data: Path, address: str | None, port: int, certificate: tuple[Path, Path] | None = None
) -> Iterator[Ports]:
    """With no `address`, on the likeliest."""
    if not (address := address or next(iter(addresses.present()), None)):
        raise GazeError(advice.NO_NETWORK)
    with ExitStack() as opened:
        pair: list[socket] = [opened.enter_context(listen(address, port and port + step)) for step in (0, 1)]
        make_folder(data)
        if certificate:
            context, name = load_certificate(*certificate), addresses.certified_name(certificate[0], address)
        else:
            context, name = own_certificate(data / "phones.pem", address), None
        yield Ports(pair[0], pair[1], context, name)


@contextmanager
def opened_to_phones(hub: LaptopHub, ports: Ports, *, roams: bool) -> Iterator[HostedTable]:
    """Enter and leave it on one thread."""
    allow_many_files()
    leasing, joining = hub.service.leasing, hub.service.console.phones
    if not leasing.state.allowed:  # They were stopped, and nobody has chosen to let the old code in.
        leasing.renew_code()
    leasing.allow(True)
    access = read_access(hub.service.phones_file.access)
    roams = roams and ports.certified_name != ports.http.getsockname()[0]
    serving = serve_phones(access, hub.data / "phones", ports, hub.link)
    with kept_awake() as awake, in_background(serving) as service:
        try:
            yield HostedTable(hub.service, service, roams=roams, awake=awake)
        finally:
            joining.url, joining.reach = "", None


def local_settings(
    network: NetworkSettings, units: tuple[Credential, ...] = (), language: str | None = None
) -> HubSettings:
    """For a hub with no card. Its secrets last for one run."""
    return HubSettings(
        pin=f"{secrets.randbelow(10**6):06}",
        network=network,
        password=secrets.token_urlsafe(),
        operator_password=secrets.token_hex(5),
        language=language,
        units=units,
    )
