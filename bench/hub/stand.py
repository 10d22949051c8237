"""The test stand: a whole hub in a process of its own, and Mosquitto on the files that it writes."""

import multiprocessing
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from bench.hub.player import credentials
from formats.errors import GazeError
from formats.game import MAX_PLAYERS
from formats.settings import HubSettings, NetworkSettings
from hub.core.store import Batch
from hub.runtime.service import HubService
from hub.storage import mosquitto
from hub.storage.database import Database
from web.server import LOOPBACK

ECHO_TOPIC = "gaze/echo"
_START_S = 60.0


class _SlowDatabase(Database):
    def __init__(self, file: Path, delay_s: float) -> None:
        super().__init__(file)
        self._delay_s = delay_s

    def save(self, batch: Batch) -> None:
        super().save(batch)
        time.sleep(self._delay_s)


@contextmanager
def set_up(folder: Path, rooms: int, commit_delay_s: float) -> Iterator[tuple[HubSettings, int | None]]:
    """The hub's settings, and its process id."""
    program = shutil.which("mosquitto", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
    if program is None:
        raise GazeError("This benchmark needs Mosquitto. Install it, and put it on the PATH.")
    holder = _hold_a_port()
    network = NetworkSettings(hub_host=LOOPBACK, console_port=0, broker_port=holder.getsockname()[1])
    if sys.platform != "linux":  # Only there can Mosquitto listen on a port that is held for it.
        holder.close()
    secret = secrets.token_hex()
    kit = credentials(MAX_PLAYERS * rooms + 2, secret)  # The crowd has two more units than play.
    settings = HubSettings(pin="0000", network=network, password=secret, operator_password=secret, units=kit)

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    hub = context.Process(target=_serve, args=(settings, folder, commit_delay_s, theirs), daemon=True)
    hub.start()
    theirs.close()
    try:
        _hear(ours)
        quiet = subprocess.DEVNULL
        with subprocess.Popen([program, "-c", _with_echo(folder / "broker")], stderr=quiet) as broker:
            try:
                _hear(ours)
                yield settings, hub.pid
            finally:
                broker.kill()
    finally:
        hub.kill()
        hub.join()
        holder.close()


def _hold_a_port() -> socket.socket:
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((LOOPBACK, 0))
    return holder


def _with_echo(folder: Path) -> Path:
    """The shipped configuration, but for one topic on which a client may hear itself."""
    (folder / "acl").write_text(f"{mosquitto.ACL}pattern readwrite {ECHO_TOPIC}\n", encoding="utf-8")
    config = folder / mosquitto.CONFIG
    if sys.platform != "win32" and os.geteuid() == 0:
        # Started by root, Mosquitto would turn into a user who cannot read this folder.
        config.write_text(f"user root\n{config.read_text(encoding='utf-8')}", encoding="utf-8")
    return config


def _hear(pipe: Any) -> Any:
    try:
        if pipe.poll(_START_S):
            return pipe.recv()
    except EOFError:
        pass
    raise GazeError("The benchmark's hub has stopped, or cannot reach its Mosquitto.")


def _serve(settings: HubSettings, folder: Path, commit_delay_s: float, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the benchmark, which then ends this process.
    database = partial(_SlowDatabase, delay_s=commit_delay_s) if commit_delay_s else Database
    with HubService(settings, folder, database=database) as service:
        service.start()
        pipe.send("the broker's files are written")
        service.wait_until_up(_START_S)
        pipe.send("connected")
        pipe.recv()  # Until it is killed.
