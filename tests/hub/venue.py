"""A whole hub in this process, with players who reach it through a real Mosquitto."""

import http.cookiejar
import io
import json
import os
import threading
import urllib.error
import urllib.request
import zipfile
from contextlib import ExitStack
from random import Random

from formats import messages as m
from formats.link import Publish, Received
from formats.settings import HubSettings, NetworkSettings
from formats.topics import Channel, parse_unit_topic, topic_pattern
from hub.runtime.service import HubService
from system.mqtt import MqttLink
from tests.hub.table import Player, Seating, kit
from tests.support.packs import small_pack
from tests.support.ports import reserved_port
from tests.support.servers import HUB_PASSWORD, Mosquitto, connection, wait_for

OPERATOR_PASSWORD = "secret-of-the-operator"
PIN = "90817263"
# As long as names get. The first is as wide as any can be.
LONG_NAMES = [
    f"{first} {last}"[:16]
    for first in ("Maximiliane", "Wolfram", "Mohammed", "Anne-Marie")
    for last in ("Wagemann", "Brommer", "Hammond", "Ommerborn", "Gomez", "Dammann", "Kumamoto", "Newman")
]
LONG_NAMES[0] = "W" * 16


def settings(broker_port, units=4, console_port=0, broker_host=None, **more):
    network = NetworkSettings(
        hub_host="127.0.0.1", console_port=console_port, broker_host=broker_host, broker_port=broker_port
    )
    secrets = {"pin": PIN, "password": HUB_PASSWORD, "operator_password": OPERATOR_PASSWORD}
    return HubSettings(network=network, units=kit(units), **secrets, **more)


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class ShippedMosquitto(Mosquitto):
    """Debian's Mosquitto on the very files that a hub has written."""

    def __init__(self, folder, config_text, port):
        super().__init__(folder, port=port, key_of=None)
        self._config.write_text(("user root\n" if os.geteuid() == 0 else "") + config_text)


class Browser:
    """An HTTP client that keeps its cookie, and sends the CSRF token once it has signed in."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.csrf = None
        self.cookies = http.cookiejar.CookieJar()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        self._opener = urllib.request.build_opener(*handlers)

    def sign_in(self, password=OPERATOR_PASSWORD):
        response = self.post("/api/login", {"password": password})
        self.csrf = response.json.get("csrf")
        return response

    def get(self, path, headers=None):
        return self._send(urllib.request.Request(self.url + path, headers=headers or {}))

    def post(self, path, body=None, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
        usual = {"Content-Type": "application/json"} | ({"X-Gaze-CSRF": self.csrf} if self.csrf else {})
        return self._send(urllib.request.Request(self.url + path, data, usual | (headers or {})))

    def _send(self, request):
        try:
            response = self._opener.open(request, timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            response.body = response.read()
        is_json = response.headers.get_content_type() == "application/json"
        response.json = json.loads(response.body) if is_json else None
        return response


class Host:
    """A teacher at the routes. Each order has reached the players when it returns."""

    def __init__(self, venue):
        self._venue, self.browser = venue, venue.operator()

    @property
    def status(self):
        return self.browser.get("/api/status").json

    @property
    def room(self):
        return next(room for room in self.status["rooms"] if room["mode"] == "round")

    def post(self, route, **body):
        answer = self.browser.post(f"/api/{route}", body)
        assert answer.status == 200, answer.json
        self._venue.settle()

    def refusal(self, route, **body):
        return self.browser.post(f"/api/{route}", body).json["error"]

    def round(self, verb, **more):
        self.post(f"rounds/{verb}", room=self.room["id"], **more)

    def plays(self, finds):
        """A whole round, in which each of those players finds those difficulties."""
        self.post("rounds/seat")
        self.round("start")
        for player, difficulties in finds.items():
            player.finds(*difficulties)
        self.round("bell")

    def sets_out(self, name):
        pack = self.browser.post("/api/boards/upload", small_pack(name=name)).json["pack"]
        self.post("boards/set-out", pack=pack, out=True)
        return pack


class Venue(Seating):
    """The broker is open to all, so that one connection can speak for every player."""

    def __init__(self, folder, units=4, board=None, hub_settings=None, **service_options):
        self.folder, self.data = folder, folder / "data"
        self.random = Random(0)
        self.presence = {}  # What each unit adds to its heartbeat.
        if board is None:
            board = folder / "small.gaze"
            board.write_bytes(small_pack())
        self.options = {"board": board, **service_options}
        self.settings = settings(reserved_port(), units, **(hub_settings or {}))
        self.players = {unit.id: Player(self, unit.id) for unit in self.settings.units}
        self._done = threading.Event()

    def __enter__(self):
        port = self.settings.network.broker_port
        with ExitStack() as stack:
            self.broker = stack.enter_context(Mosquitto(self.folder, port=port))
            self._start_hub()
            stack.callback(lambda: self.service.close())
            link = MqttLink(
                connection("players", broker_port=port), [topic_pattern(Channel.VIEW)], Publish("x", b"")
            )
            self._link = stack.enter_context(link)
            link.start(self._receive)
            link.wait_until_up(30)
            beating = threading.Thread(target=self._beat)
            beating.start()
            stack.callback(beating.join)
            stack.callback(self._done.set)
            self._wait_for_fresh_views()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def restart(self, meanwhile=lambda: None):
        self.service.close()
        meanwhile()
        self._start_hub()
        self._wait_for_fresh_views()

    def token(self):
        return m.new_token(self.random)

    def deliver(self, topic, payload):
        self._link.publish(Publish(topic, payload))

    def outcome(self, player, command):
        """Also waits until the others have been told."""
        wait_for(lambda: player.view.answer and player.view.answer.command == command.id, what="an answer")
        self.settle()
        return player.view.answer.outcome

    def settle(self):
        sent = self.service.admin.ask(lambda hub: {unit: c.sent for unit, c in hub.contacts.items()})
        waiting = [(self.players[unit], stamp) for unit, stamp in sent.items() if unit in self.players]
        wait_for(lambda: all(p.view.stamp.seq >= stamp.seq for p, stamp in waiting), what="the views")

    def phones(self, *names):
        """Each types a name, and joins with the code."""
        leasing = self.service.leasing
        leasing.allow(True)
        self.service.admin.switch(typing_allowed=True)
        phones = [Player(self, leasing.lease(leasing.state.code, name).id) for name in names]
        self.players = self.players | {phone.id: phone for phone in phones}
        self._wait_for_fresh_views()
        return phones

    def operator(self):
        browser = Browser(self.service.console_port)
        assert browser.sign_in().status == 200
        return browser

    def _start_hub(self):
        self.service = HubService(self.settings, self.data, **self.options)
        self.service.start()
        self.service.wait_until_up(30)
        self.url = f"http://127.0.0.1:{self.service.console_port}"

    def _wait_for_fresh_views(self):
        epoch, paired = self.service.admin.ask(lambda hub: (hub.epoch, list(hub.roster.units)))
        players = [player for player in self.players.values() if player.id in paired]
        for player in players:
            if player.online:
                player.heartbeat(**self.presence.get(player.id, {}))
        wait_for(lambda: all(p.view and p.view.stamp.epoch == epoch for p in players), what="fresh views")

    def _receive(self, event):
        if isinstance(event, Received) and event.payload:
            unit, _ = parse_unit_topic(event.topic)
            if unit in self.players:
                self.players[unit].view = m.decode(event.payload, m.View)

    def _beat(self):
        while not self._done.wait(0.5):
            for player in self.players.values():
                if player.online:
                    player.heartbeat(**self.presence.get(player.id, {}))
