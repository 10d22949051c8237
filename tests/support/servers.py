"""Real servers on loopback, started and stopped by the test that needs them."""

import contextlib
import os
import shutil
import socket
import subprocess
import time

from formats.settings import Network


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def free_console_port():
    """One whose HTTPS port is free too."""
    while True:
        network = Network(hub_host="127.0.0.1", console_port=free_port())
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", network.https_port)):
            return network.console_port


def wait_for(condition, timeout_s=30, what="the condition", *, every_s=0.02):
    """The first true value of `condition()`. The limit only ends a test that would otherwise hang."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every_s)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    assert path, f"{name} is not installed; scripts/test installs it"
    return path


class Mosquitto:
    """Debian's Mosquitto. Open to all on its loopback port, unless `config` says otherwise."""

    def __init__(self, folder, config="allow_anonymous true\nset_tcp_nodelay true\n", port=None):
        self.port = port or free_port()
        self.process = None
        self._folder = folder
        self._config = folder / "mosquitto-test.conf"
        # As root it would turn into the user `mosquitto`, who cannot read the test's folder.
        user = "user root\n" if os.geteuid() == 0 else ""
        self._config.write_text(f"listener {self.port} 127.0.0.1\n{user}{config}")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with (self._folder / "mosquitto.log").open("a") as log:
            self.process = subprocess.Popen([program("mosquitto"), "-c", self._config], stderr=log)
        wait_for(lambda: is_listening(self.port), what="Mosquitto")

    def wait_for_client(self, client_id):
        wait_for(lambda: f" as {client_id} " in (self._folder / "mosquitto.log").read_text(), what=client_id)

    def kill(self):
        self.process.kill()
        self.process.wait()
