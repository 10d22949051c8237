"""Cards with real slots and a real updater. In place of systemd, a version does what its image says."""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from unittest import mock

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from formats.hub_key import hub_key
from formats.settings import UnitSettings
from formats.update import Release
from formats.update.file import encode_head, public_half, signed
from images.card.update.line import line_of
from images.card.update.slots import Slots
from images.card.update.updater import PROOF_S, Updater
from system.connection import Trust
from system.pulse import Pulse, read_pulse
from system.watchdog import Watchdog
from tests.hub.venue import Venue
from tests.support.ports import reserved_console_port
from tests.support.servers import wait_for

KEY, ANOTHER_KEY = (Ed25519PrivateKey.from_private_bytes(bytes([byte]) * 32) for byte in (1, 2))
UPDATE_KEY = public_half(KEY)
FLASHED = Release("2.0.0", "bookworm.1.2")


class Update:
    """A version that `does` one of work, crash and limp. Its image takes several reads to fetch."""

    def __init__(self, version, does="work", *, key=KEY, base=FLASHED.base, size=700_000):
        self.image = f"{json.dumps([version, does])}\n".encode() + Random(version).randbytes(size)
        sha256 = hashlib.sha256(self.image).hexdigest()
        self.release = signed(Release(version, base, len(self.image), sha256), key)
        self.file = encode_head(self.release) + self.image


class Card:
    """It is its own `Services`. `runs` is the version that they were last started from."""

    is_hub = False

    def __init__(self, data, line=None, flashed=FLASHED):
        data.mkdir(exist_ok=True)
        self.data, self.line, self.flashed = data, line, flashed
        self.now_s, self.runs, self.does = 0.0, None, None
        self.feels = Pulse(in_use=False, linked=True)

    def boots(self):
        self.stop()
        self.slots = Slots(self.data, self.flashed)
        self.updater = Updater(self.slots, self, lambda: self.line, is_hub=self.is_hub)
        self.updater.start()
        self.updater.check_running()
        return self

    def passes(self, seconds=4 * PROOF_S):
        for _ in range(8):
            self.now_s += seconds / 8
            self.updater.look(self.now_s)
        return self.runs

    @property
    def step(self):
        return (progress := self.updater.report.progress) and progress.step

    @property
    def files(self):
        return {path.name: path.is_file() and path.read_bytes() for path in (self.data / "slots").iterdir()}

    def stop(self):
        self.runs = None

    def start(self, *, flashed):
        assert flashed != (self.data / "slots/current").is_symlink()
        if self.runs is None:
            self.runs, self.does = self.flashed.version, "work"
            if (link := self.data / "slots/current").exists():
                self.runs, self.does = json.loads(link.read_bytes().partition(b"\n")[0])
            self.starts()

    def starts(self):
        pass

    def have_crashed(self):
        return self.does == "crash"

    def pulse(self):
        return replace(self.feels, version=self.runs, linked=self.feels.linked and self.does == "work")


class HubCard(Card):
    """Whatever the version, a real hub runs on its data and gives the pulse. Few tests need it restarted."""

    is_hub, is_held, restarts = True, False, False

    def __init__(self, venue):
        super().__init__(venue.folder, line_of(venue.service.admin.settings, None))
        self.venue = venue

    def stop(self):
        super().stop()
        if self.restarts:
            self.venue.service.close()

    def starts(self):
        if self.restarts:
            self.venue.restart()

    def pulse(self):
        self.feels = wait_for(
            lambda: (pulse := read_pulse(self.data / "pulse.json")) and pulse.linked and pulse
        )
        return replace(super().pulse(), in_use=self.feels.in_use or self.is_held)

    def is_asked(self, route, body=None):
        return self.answers(self.venue.operator().post, f"/api/updates/{route}", body)

    def answers(self, request, *arguments):
        with ThreadPoolExecutor() as browser:
            answer = browser.submit(request, *arguments)
            self.meanwhile(answer.done)
            return answer.result()

    def meanwhile(self, until):
        """It takes what it is given, and tries nothing yet."""
        self.is_held = True
        try:
            return wait_for(lambda: self.updater.look(self.now_s) or until())
        finally:
            self.is_held = False

    def takes(self, update, query=""):
        answer = self.is_asked(f"upload{query}", update.file)
        assert (answer.status, answer.json) == (200, {"version": update.release.version})
        return self.passes()

    @property
    def shown(self):
        return self.venue.operator().get("/api/status").json["updates"]

    def unit(self, index=0, update_key=UPDATE_KEY, flashed=FLASHED):
        hub = self.venue.service.admin.settings
        credential = hub.units[index]
        settings = UnitSettings(pin=hub.pin, network=hub.network, unit=credential, update_key=update_key)
        line = line_of(settings, Trust(hub_key(hub.password).fingerprint))
        card = Card(self.data / credential.id, line, flashed)
        card.id = credential.id
        return card.boots()


@contextmanager
def hub_card(folder, **options):
    with mock.patch.dict(os.environ, GAZE_PULSE=str(folder / "pulse.json")):
        watchdog = Watchdog()
    hub_settings = {"update_key": UPDATE_KEY, "console_port": reserved_console_port()}
    venue = Venue(folder, hub_settings=hub_settings, watchdog=watchdog, **options)
    venue.data = folder / "hub"
    with venue:
        card = HubCard(venue).boots()
        card.updater.look(0)
        yield card
