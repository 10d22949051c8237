"""Many units, each on its own connection with its own credential, all served by one thread."""

import heapq
import selectors
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random
from typing import Any, Self

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from bench.hub.player import next_action
from bench.hub.stand import ECHO_TOPIC
from formats import messages
from formats.errors import GazeError
from formats.game import MAX_PLAYERS
from formats.hub_key import hub_key
from formats.messages import HEARTBEAT_S, Command, UnitPresence, View, new_token
from formats.settings import Credential, HubSettings
from formats.topics import HUB_PRESENCE, Channel, unit_topic
from system.connection import Trust

COMMAND_EVERY_S = 1.0
ECHO_EVERY_S = 0.02
FLOOD_EVERY_S = 0.01
_ECHO_BYTES = 600  # About the size of a view.
_PATIENCE_S = 30.0


@dataclass
class Tally:
    sent: int = 0
    refused: int = 0  # Answered, but overtaken by a rival's command.
    held_back: int = 0  # Not sent when due, since the one before was still unanswered.
    answer_s: list[float] = field(default_factory=list)


class _Unit:
    def __init__(self, credential: Credential, client: Client, random: Random) -> None:
        self.id, self.client, self._random = credential.id, client, random
        self.view: View | None = None
        self.pending: tuple[str, float, Tally] | None = None
        self._session = new_token(random)
        client.on_message = self._on_message
        client.subscribe([(unit_topic(self.id, Channel.VIEW), 1), (HUB_PRESENCE, 1)])

    def beat(self) -> None:
        presence = UnitPresence(True, self._session, self.view.stamp if self.view else None)
        self.client.publish(unit_topic(self.id, Channel.PRESENCE), messages.encode(presence), 1)

    def command(self, tally: Tally) -> None:
        """Never resent, so a command that the hub loses stays lost."""
        if self.pending or not self.view:
            tally.held_back += 1
            return
        command = Command(new_token(self._random), next_action(self.id, self.view, self._random))
        self.pending = command.id, time.perf_counter(), tally
        tally.sent += 1
        self.client.publish(unit_topic(self.id, Channel.COMMAND), messages.encode(command), 1)

    def _on_message(self, _client: Client, _userdata: object, message: MQTTMessage) -> None:
        if message.topic == HUB_PRESENCE:
            return
        self.view = view = messages.decode(bytes(message.payload), View)
        if self.pending and view.answer and view.answer.command == self.pending[0]:
            (_, sent_s, tally), self.pending = self.pending, None
            tally.answer_s.append(time.perf_counter() - sent_s)
            tally.refused += view.answer.outcome is not messages.Outcome.DONE


class Crowd:
    """The last two units of the settings do not play: one echoes, and one may flood."""

    def __init__(self, settings: HubSettings, random: Random) -> None:
        self._network, self._random = settings.network, random
        self._trust = Trust(hub_key(settings.password).fingerprint)
        self._selector = selectors.DefaultSelector()
        self._jobs: list[tuple[float, int, float, float, Callable[[], object]]] = []
        self._order = count()
        *players, echoing, flooding = settings.units
        self._units = [_Unit(player, self._connect(player), random) for player in players]
        self._flood_topic, self._flooding = unit_topic(flooding.id, Channel.COMMAND), self._connect(flooding)
        self._echoing = self._connect(echoing)
        self._echoing.subscribe(ECHO_TOPIC, 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for key in list(self._selector.get_map().values()):
            key.data.disconnect()
        self._selector.close()

    def sit_down(self) -> None:
        """Four to a room. Each then has had up to a dozen turns, so that the rooms are out of step."""
        for unit in self._units:
            self._every(HEARTBEAT_S, float("inf"), unit.beat)
        self._serve_until(lambda: all(unit.view for unit in self._units))
        turns = [self._random.randint(1, 12) for _ in self._units]
        for turn in range(max(turns)):
            for number, unit in enumerate(self._units):
                if turn < turns[number // MAX_PLAYERS]:
                    unit.command(Tally())
            self._serve_until(self._all_answered)

    def play(self, seconds: float) -> Tally:
        tally, until_s = Tally(), time.perf_counter() + seconds
        for unit in self._units:
            self._every(COMMAND_EVERY_S, until_s, unit.command, tally)
        self.wait(seconds)
        self._serve(self._all_answered, 5.0)
        return tally

    def echo(self, seconds: float) -> list[float]:
        """Start echoing. The list fills while the crowd plays or waits."""
        echo_s: list[float] = []

        def send() -> None:
            self._echoing.publish(ECHO_TOPIC, repr(time.perf_counter()).ljust(_ECHO_BYTES), 1)

        self._echoing.on_message = lambda _c, _u, heard: echo_s.append(
            time.perf_counter() - float(heard.payload)
        )
        self._every(ECHO_EVERY_S, time.perf_counter() + seconds, send)
        return echo_s

    def flood(self, seconds: float, per_s: int) -> None:
        def send() -> None:
            for _ in range(round(per_s * FLOOD_EVERY_S)):
                token = new_token(self._random)
                self._flooding.publish(
                    self._flood_topic, messages.encode(Command(token, messages.Stay(token)))
                )

        self._every(FLOOD_EVERY_S, time.perf_counter() + seconds, send)

    def wait(self, seconds: float) -> None:
        self._serve(lambda: False, seconds)

    def _all_answered(self) -> bool:
        return not any(unit.pending for unit in self._units)

    def _every(self, period_s: float, until_s: float, job: Callable[..., object], *arguments: Any) -> None:
        """At a random phase."""
        first_s = time.perf_counter() + self._random.uniform(0, period_s)
        bound: Callable[[], object] = partial(job, *arguments)
        heapq.heappush(self._jobs, (first_s, next(self._order), period_s, until_s, bound))

    def _serve_until(self, done: Callable[[], bool]) -> None:
        self._serve(done, _PATIENCE_S)
        if not done():
            raise GazeError("The benchmark's units could not take their seats: the hub does not answer.")

    def _serve(self, done: Callable[[], bool], most_s: float) -> None:
        end_s = time.perf_counter() + most_s
        while not done() and (now_s := time.perf_counter()) < end_s:
            while self._jobs and self._jobs[0][0] <= now_s:
                due_s, order, period_s, until_s, job = heapq.heappop(self._jobs)
                if due_s < until_s:
                    job()
                    heapq.heappush(self._jobs, (due_s + period_s, order, period_s, until_s, job))
            next_s = min(end_s, self._jobs[0][0]) if self._jobs else end_s
            for key, _ in self._selector.select(max(0.0, next_s - time.perf_counter())):
                if key.data.loop_read() or key.data.loop_write():
                    raise GazeError("Mosquitto has dropped one of the benchmark's units.")

    def _connect(self, credential: Credential) -> Client:
        client = Client(CallbackAPIVersion.VERSION2, credential.id)
        client.username_pw_set(credential.id, credential.password)
        client.tls_set_context(self._trust.context)
        client.max_inflight_messages = 0
        with GazeError.if_unable("connect the benchmark's units"):
            client.connect(self._network.hub_host, self._network.broker_port, keepalive=3600)
        connection = client.socket()
        assert isinstance(connection, socket.socket)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._selector.register(connection, selectors.EVENT_READ, client)
        return client
