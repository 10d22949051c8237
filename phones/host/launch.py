"""`gaze host` at the terminal: which address it chose, how to join, and what to check if nobody does."""

import logging
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import ifaddr
import platformdirs
import segno

from formats.errors import GazeError
from phones.host.address import local_addresses
from phones.host.table import HostedTable, hosted_table
from web.browser import open_in_browser

LONELY_S = 60.0
_POLL_S = 0.5
_IF_NO_PHONE = """\
If a phone cannot open that address:
  - It must be on the same Wi-Fi as this computer, with no VPN on either.
  - This computer's firewall must let in Python, or TCP ports {port} and {https_port}.
  - Guest and hotel Wi-Fi often keeps devices apart. Put everything on a phone's hotspot instead."""


def run_host(
    data: Path | None,
    address: str | None,
    port: int,
    boards: Sequence[Path],
    certificate: tuple[Path, Path] | None,
    *,
    browser: bool,
    language: str | None = None,
) -> None:
    """Until Ctrl-C."""
    logging.basicConfig(format="gaze: %(message)s")
    data = data or platformdirs.user_data_path("gaze", appauthor=False)
    address, why = (address, "as you asked") if address else _choose_address()
    with hosted_table(data, address, port, boards, certificate, language) as table:
        advice = _IF_NO_PHONE.format(port=table.http_port, https_port=table.https_port)
        names = [one.name for one in table.hub.jobs.boards.out()]
        print(
            f"Hosting on {address}, {why}.",
            f"Board{'s' * (len(names) > 1)}: {', '.join(names)}. Games and boards are kept in {data}",
            f"Scoreboard: {table.scoreboard_url}",
            f"Console: {table.console_url}  Password: {table.hub.admin.settings.operator_password}",
            advice,
            "Ctrl-C ends it.",
            sep="\n",
        )
        if browser:
            open_in_browser(table.scoreboard_url)
        _keep_inviting(table, advice)


def _choose_address() -> tuple[str, str]:
    found = local_addresses(ifaddr.get_adapters())
    if not found:
        raise GazeError("This computer is on no network. Join the phones' Wi-Fi, or give --address.")
    (address, name), others = found[0], ", ".join(f"{other} ({name})" for other, name in found[1:])
    return address, f"the address of {name}" + (
        f". With --address, you could choose {others}" if others else ""
    )


def _keep_inviting(table: HostedTable, advice: str) -> None:
    shown, lonely_at_s = None, time.monotonic() + LONELY_S
    while True:
        table.check()
        if (url := table.join_url) != shown:  # The console can renew the code.
            print(f"\nJoin: {(shown := url)}")
            # Half blocks need Unicode. Otherwise it is drawn in reversed spaces, at twice the size.
            segno.make_qr(url).terminal(compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
            sys.stdout.flush()
        if time.monotonic() >= lonely_at_s and not table.phones.visited:
            lonely_at_s = float("inf")
            print(f"No phone has arrived yet. {advice}", flush=True)
        time.sleep(_POLL_S)
