"""Ports for servers that must be told theirs before they start, or that come back on the same one.

A port is held by a socket that is bound and never listens, so it refuses connections until its server is up.
Linux lets a server that sets SO_REUSEADDR, as all of ours do, listen beside that socket. Other tests cannot
take the port, since they bind without the option first, and the system hands out only higher ones.
"""

import errno
import random
import socket
from contextlib import ExitStack

from formats.settings import NetworkSettings

TO_HTTPS = NetworkSettings(hub_host="hub", console_port=80).https_port - 80
_CANDIDATES = range(11_000, 30_000)  # Chromium refuses 10080.

held = ExitStack()  # Closed after each file of tests.


def reserved_port(*steps):
    """The ports that lie `steps` above it are held too."""
    for port in random.sample(_CANDIDATES, 100):
        if hold(port, *(port + step for step in steps)):
            return port
    raise AssertionError("no port is free")


def reserved_console_port():
    return reserved_port(TO_HTTPS)


def hold(*ports):
    """All of them, or none if one is taken."""
    with ExitStack() as opened:
        for port in ports:
            holder = opened.enter_context(socket.socket())
            try:
                holder.bind(("127.0.0.1", port))
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                return False
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.push(opened.pop_all())
    return True
