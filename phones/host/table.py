"""Laying a real table: the hub and the phones' service, in this process.

The console listens on loopback alone, so all that the network reaches is the phones' own page.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from formats.errors import GazeError
from formats.pack import read_pack
from formats.settings import Credential, HubSettings, NetworkSettings
from hub.runtime.service import HubService
from phones.host.address import certified_name
from phones.host.switchboard import Switchboard
from phones.routes import PhoneRoutes
from phones.service import Ports, make_folder, read_access, serve_phones
from web.background import in_background
from web.server import LOOPBACK, listen
from web.tls import load_certificate, own_certificate

HUB_WAIT_S = 10.0


@dataclass(frozen=True)
class HostedTable:
    hub: HubService
    phones: PhoneRoutes
    http_port: int
    https_port: int

    def check(self) -> None:
        """Raises `GazeError` once the hub or the phones' service has stopped."""
        self.hub.admin.ask(lambda _: None)
        if self.phones.stopped:
            raise GazeError("The phones' service has stopped. Start again: no game is lost.")

    @property
    def join_url(self) -> str:
        return self.hub.console.phones.join_url

    @property
    def console_url(self) -> str:
        return f"http://{LOOPBACK}:{self.hub.console_port}/console"

    @property
    def scoreboard_url(self) -> str:
        return f"http://{LOOPBACK}:{self.hub.console_port}/?key={self.hub.leasing.state.key}"


@contextmanager
def hosted_table(
    data: Path,
    address: str,
    port: int,
    boards: Sequence[Path] = (),
    certificate: tuple[Path, Path] | None = None,
    language: str | None = None,
) -> Iterator[HostedTable]:
    """HTTPS is on the port after `port`, and the console on the next. Port 0 takes three free ones."""
    with ExitStack() as opened:
        http, https = (opened.enter_context(listen(address, port and port + step)) for step in (0, 1))
        make_folder(data)
        if certificate:
            ports = Ports(
                http, https, load_certificate(*certificate), certified_name(certificate[0], address)
            )
            url = f"https://{ports.certified_name}:{https.getsockname()[1]}/"
        else:
            ports = Ports(http, https, own_certificate(data / "phones.pem", address))
            url = f"http://{address}:{http.getsockname()[1]}/"

        link = Switchboard().link
        network = NetworkSettings(hub_host=LOOPBACK, console_port=port and port + 2)
        hub = opened.enter_context(
            HubService(
                local_settings(network, language=language),
                data / "hub",
                link=link,
                phones_url=url,
                on_laptop=True,
                clock=time.time,
            )
        )
        hub.start()
        hub.wait_until_up(HUB_WAIT_S)
        if boards:
            hub.jobs.boards.set_out_only([_upload(hub, board) for board in boards])
        if not hub.leasing.state.allowed:  # They were stopped, and nobody has chosen to let the old code in.
            hub.leasing.renew_code()
        hub.leasing.allow(True)
        access = read_access(hub.phones_file.access)
        phones = opened.enter_context(in_background(serve_phones(access, data / "phones", ports, link)))
        yield HostedTable(hub, phones, http.getsockname()[1], https.getsockname()[1])


def _upload(hub: HubService, board: Path) -> str:
    """So that the board is still there at the next run."""
    read_pack(board, scene=False)  # For its plain errors and its limit on size.
    return hub.jobs.boards.add(board.read_bytes(), str(board)).pack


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
