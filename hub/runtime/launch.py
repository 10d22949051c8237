"""`gaze hub`: the service in the foreground, with its log, its signals and its watchdog."""

import logging
import os
import signal
import threading
import time
from pathlib import Path

from PIL import PngImagePlugin

from formats.errors import GazeError
from formats.pack import DEFAULT_PACK
from formats.settings import HubSettings
from formats.settings.file import read_settings
from formats.version import VERSION
from hub.runtime.service import HubService
from system import fitted_clock
from system.mqtt import BrokerUnreachable
from system.watchdog import Watchdog

log = logging.getLogger(__name__)

BROKER_WAIT_S = 10
MODEL = Path("/proc/device-tree/model")
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")


def run_hub(settings_file: Path, data: Path, board: Path | None, broker_wait_s: int | None) -> None:
    settings = read_settings(settings_file, apart=True)
    if not isinstance(settings, HubSettings):
        raise GazeError(f"{settings_file} is a unit's: use the hub's file from the kit.")
    if broker_wait_s is None:
        # Under systemd the broker starts after the hub, and nobody is there to read an error.
        broker_wait_s = 0 if "NOTIFY_SOCKET" in os.environ else BROKER_WAIT_S
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("hub").setLevel(logging.INFO)

    PngImagePlugin.MAX_TEXT_MEMORY = 8 << 20  # Pillow would inflate 64 MB of comments in an uploaded picture.

    unreachable: list[BrokerUnreachable] = []
    board, watchdog = board or DEFAULT_PACK, Watchdog()
    clock, unix_s = (network_time, fitted_clock.read()) if is_pi() else (time.time, None)
    with HubService(settings, data, board=board, watchdog=watchdog, clock=clock, unix_s=unix_s) as service:

        def give_up_without_broker() -> None:
            try:
                service.wait_until_up(broker_wait_s)
            except BrokerUnreachable as error:
                unreachable.append(error)
                service.stop()
            else:
                greet()

        def greet() -> None:
            host = settings.network.hub_host
            pages = f"http://{host}:{service.console_port}/", f"https://{host}:{service.https_port}/console"
            log.info("Gaze %s is running. Scoreboard: %s Console: %s", VERSION, *pages)

        signal.signal(signal.SIGTERM, lambda *_: service.stop())
        threading.Thread(target=give_up_without_broker if broker_wait_s else greet, daemon=True).start()
        service.run()
    if unreachable:
        raise unreachable[0]


def is_pi() -> bool:
    return "GAZE_REQUESTS" in os.environ or (
        MODEL.exists() and MODEL.read_bytes().startswith(b"Raspberry Pi")
    )


def network_time() -> float | None:
    """A Pi starts at 1970 or at the moment it was switched off, until the network has set it."""
    return time.time() if SYNCHRONISED.exists() else None
