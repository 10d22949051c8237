"""Starting the home page and all that it leads to, or finding the one that is running."""

import logging
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from formats.errors import GazeError
from formats.files import write_atomically
from home.hosting import Hosting
from home.server import HomeRoutes
from phones.host.folder import own_data_folder
from phones.host.launch import POLL_S
from phones.host.table import laptop_hub
from phones.service import make_folder
from studio.page.server import WithinApp, serve_studio
from studio.page.workspace import Workspace, own_studio_folder
from system.lock import FolderInUse, sole_use
from web.background import in_background
from web.browser import open_in_browser
from web.door import Door
from web.server import LOOPBACK, listen, serve

_TO_HOME, _TO_STUDIO = 3, 4  # From the phones' port.


def run_app(data: Path | None, address: str | None, port: int, *, browser: bool) -> None:
    """Until Quit or Ctrl-C. With no `data`, it has the folders of `gaze studio` and `gaze host`."""
    logging.basicConfig(format="gaze: %(message)s")
    studio, data = (data or own_studio_folder()).absolute(), (data or own_data_folder()).absolute()
    make_folder(data)
    make_folder(own := data / "home")
    running = own / "address"

    def show(url: str, remark: str) -> None:
        print(f"Open: {url}\n{remark}", flush=True)
        if browser:
            open_in_browser(Door.of(url).with_ticket(url), needs_terminal=False)

    def announce(url: str) -> None:
        with GazeError.if_unable(f"write {running}"):
            write_atomically(running, url.encode(), mode=0o600)
        show(url, "Quit on the page, or Ctrl-C here, ends it.")

    with ExitStack() as held:
        while True:
            with suppress(FolderInUse):
                held.enter_context(sole_use(own, "Gaze is running."))
                break
            with suppress(FileNotFoundError):  # Until the other has started, or failed to.
                show(running.read_text(encoding="ascii"), "Gaze was already running.")
                return
            time.sleep(POLL_S)
        running.unlink(missing_ok=True)
        _serve(studio, data, address, port, announce, lambda: running.unlink(missing_ok=True))


def _serve(
    studio: Path,
    data: Path,
    address: str | None,
    port: int,
    announce: Callable[[str], None],
    withdraw: Callable[[], None],
) -> None:
    door, quitting = Door(), threading.Event()
    door.bequeath()
    with (
        _listen_near(port, _TO_HOME) as for_home,
        _listen_near(port, _TO_STUDIO) as for_studio,
        closing(Workspace(studio, [sys.executable, "-m", "cli", "play"])) as workspace,
        laptop_hub(data, port, door=door) as hub,
        closing(Hosting(hub, address, port)) as hosting,
        ExitStack() as serving,
    ):
        home_url, studio_url = (
            f"http://{LOOPBACK}:{one.getsockname()[1]}/" for one in (for_home, for_studio)
        )
        hub.service.console.phones.home = home_url
        routes = HomeRoutes(door, hosting, workspace.virtual, studio, studio_url, quitting)
        within = WithinApp(door, home_url, routes.play_folder)
        serving.enter_context(in_background(serve_studio(for_studio, workspace, within)))
        serving.enter_context(in_background(serve(routes.app(), for_home)))
        serving.callback(withdraw)
        announce(door.with_key(home_url))
        while not quitting.wait(POLL_S):
            hosting.check()


def _listen_near(port: int, step: int) -> socket.socket:
    """A browser remembers the language by port, so the same one is better. Any other will do."""
    with suppress(GazeError):
        return listen(LOOPBACK, port and port + step)
    return listen(LOOPBACK, 0)
