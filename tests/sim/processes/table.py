import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import msgspec

from formats.settings import UnitSettings
from formats.settings.file import encode_settings
from hub.storage.database import Database
from tests.hub.venue import ShippedMosquitto, settings
from tests.sim.processes.unit import Sighting
from tests.support.command import running
from tests.support.ports import reserved_console_port, reserved_port
from tests.support.servers import wait_for

# `gaze hub`, on a machine whose wall clock leaps by up to a year each time that it is read.
HUB_WITH_A_WILD_CLOCK = """
import random, sys, time, cli.main
true_time = time.time
time.time = lambda: true_time() + random.uniform(-3e7, 3e7)
sys.exit(cli.main.main(sys.argv[1:]))
"""


class Part:
    """`start` returns the moment at which it was running again."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self._alive = ExitStack()

    def spawn(self, *arguments, **options):
        log = self._alive.enter_context((self.folder / "log").open("a"))
        self.process = self._alive.enter_context(running(sys.executable, *arguments, stderr=log, **options))

    def kill(self):
        self._alive.close()


class HubPart(Part):
    def start(self):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.bind("")  # A free name, in Linux's abstract namespace.
            systemd.settimeout(60)
            notify = {"NOTIFY_SOCKET": "@" + systemd.getsockname()[1:].decode()}
            flags = ["--settings", self.folder / "gaze.toml", "--data", self.folder / "data"]
            self.spawn("-c", HUB_WITH_A_WILD_CLOCK, "hub", *flags, env=os.environ | notify)
            assert systemd.recv(99) == b"READY=1"
        return time.monotonic()


class BrokerPart(Part):
    def configure(self, hub, port):
        self._broker = ShippedMosquitto(
            self.folder, (hub.folder / "data/broker/mosquitto.conf").read_text(), port
        )

    def start(self):
        self._alive.enter_context(self._broker)
        return time.monotonic()


class UnitPart(Part):
    def __init__(self, folder, players, random):
        super().__init__(folder)
        self.id = folder.name
        self.sightings = []
        self._players, self._random = players, random

    def start(self):
        known, seed = len(self.sightings), self._random.getrandbits(32)
        self.spawn("-m", "tests.sim.processes.unit", self.folder, self._players, seed, stdout=subprocess.PIPE)
        self._watcher = threading.Thread(target=self._watch, args=[self.process.stdout])
        self._watcher.start()
        self._alive.callback(self._watcher.join)
        self._alive.callback(self.process.kill)
        return wait_for(lambda: self.sightings[known:], 60, f"{self.id} to start")[0].at_s

    @property
    def views(self):
        return [sighting.view for sighting in self.sightings if sighting.view]

    def _watch(self, lines):
        for line in lines:
            if line.endswith("\n"):
                self.sightings.append(msgspec.json.decode(line, type=Sighting))


class ProcessTable(ExitStack):
    def __init__(self, folder, players, random):
        super().__init__()
        self._card = card = settings(reserved_port(), units=players, console_port=reserved_console_port())
        self.hub, self.broker = HubPart(folder / "hub"), BrokerPart(folder / "broker")
        self.units = [UnitPart(folder / unit.id, players, random) for unit in card.units]
        (self.hub.folder / "gaze.toml").write_bytes(encode_settings(card))
        for part, unit in zip(self.units, card.units, strict=True):
            own = UnitSettings(pin=card.pin, network=card.network, unit=unit)
            (part.folder / "gaze.toml").write_bytes(encode_settings(own))
        for part in (self.broker, self.hub, *self.units):
            self.callback(part.kill)

    def start(self):
        self.hub.start()
        self.broker.configure(self.hub, self._card.network.broker_port)
        for part in (self.broker, *self.units):
            part.start()

    def games(self):
        """From the hub's file, once the table is closed."""
        with closing(Database(self.hub.folder / "data/games.db")) as database:
            assert not database.notices
            return [game for _, game in database.games(10_000)]
