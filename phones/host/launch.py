"""`gaze host` at the terminal: which address it chose, how to join, and what to check if nobody does."""

import logging
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from formats.phrase import english
from phones.host.folder import own_data_folder
from phones.host.laptop import terminal_qr
from phones.host.table import HostedTable, hosted_table
from web.browser import open_in_browser

LONELY_S = 60.0
POLL_S = 1.0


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
    data = data or own_data_folder()
    with hosted_table(data, address, port, boards, certificate, language) as table:
        names = [one.name for one in table.hub.jobs.boards.out()]
        print(
            _hosting(table),
            f"Board{'s' * (len(names) > 1)}: {', '.join(names)}. Games and boards are kept in {data}",
            f"Scoreboard: {table.scoreboard_url}",
            f"Console: {table.console_url}  Password: {table.hub.admin.settings.operator_password}",
            _advice(table),
            *map(english, table.reach().warnings),
            "Ctrl-C ends it.",
            sep="\n",
        )
        if browser:
            open_in_browser(table.scoreboard_url)
        _keep_inviting(table)


def _hosting(table: HostedTable) -> str:
    others = dict(table.networks)
    name = others.pop(table.address, None)
    choices = ", ".join(f"{address} ({name})" for address, name in others.items())
    said = f"Hosting on {table.address}, {f'the address of {name}' if name else 'as you asked'}."
    return f"{said} With --address, you could choose {choices}." if others else said


def _advice(table: HostedTable) -> str:
    return "\n  - ".join(["If a phone cannot open that address:", *map(english, table.reach().to_try)])


def _keep_inviting(table: HostedTable) -> None:
    shown, lonely_at_s = None, time.monotonic() + LONELY_S
    while True:
        table.check()
        if (url := table.join_url) != shown:  # The network can change, and the console can renew the code.
            print(f"\nJoin: {(shown := url)}", terminal_qr(url, sys.stdout.encoding), sep="\n", flush=True)
        if time.monotonic() >= lonely_at_s and not table.phones.visited:
            lonely_at_s = float("inf")
            print(f"No phone has arrived yet. {_advice(table)}", flush=True)
        time.sleep(POLL_S)
