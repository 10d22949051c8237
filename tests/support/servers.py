"""Real servers on loopback, started and stopped by the test that needs them."""

import os
import shutil
import socket
import ssl
import subprocess
import time

from formats.settings import NetworkSettings
from system.connection import Connection, Trust
from tests.support.ports import reserved_port

HUB_PASSWORD = "secret-of-the-hub"


def hub_key(password):
    """Imported late, since a unit whose memory is being measured uses this module too."""
    from formats.hub_key import hub_key

    return hub_key(password)


def connection(username, password="", **ports):
    """To the tests' own hub, on loopback."""
    trust = Trust(hub_key(HUB_PASSWORD).fingerprint)
    return Connection(NetworkSettings(hub_host="127.0.0.1", **ports), username, password, trust)


def key_file(folder, hub_password=HUB_PASSWORD):
    key = hub_key(hub_password)
    (file := folder / f"{key.fingerprint[:8]}.pem").write_text(key.certificate + key.private_key)
    return file


def server_context(folder, hub_password=HUB_PASSWORD):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(key_file(folder, hub_password))
    return context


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
    """Debian's Mosquitto. Open to all on its loopback port, unless `config` says otherwise.

    It has the key of the hub whose password is `key_of`. With None, it speaks in clear.
    """

    def __init__(
        self, folder, config="allow_anonymous true\nset_tcp_nodelay true\n", port=None, key_of=HUB_PASSWORD
    ):
        self.port = port or reserved_port()
        self.process = None
        self._folder = folder
        self._config = folder / "mosquitto-test.conf"
        # As root it would turn into the user `mosquitto`, who cannot read the test's folder.
        user = "user root\n" if os.geteuid() == 0 else ""
        tls = "certfile {0}\nkeyfile {0}\n".format(key_file(folder, key_of)) if key_of else ""
        self._config.write_text(f"listener {self.port} 127.0.0.1\n{tls}{user}{config}")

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
