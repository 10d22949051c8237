"""A virtual clock, and a broker that is worse than any real one."""

import heapq
import itertools
from dataclasses import dataclass
from functools import lru_cache

from paho.mqtt.client import topic_matches_sub

from formats.link import Down, Received, Up


class Clock:
    def __init__(self):
        self.now_s = 0.0
        self._due = []
        self._order = itertools.count()

    def after(self, delay_s, action, *arguments):
        heapq.heappush(self._due, (self.now_s + delay_s, next(self._order), action, arguments))

    def run(self, seconds):
        end_s = self.now_s + seconds
        while self._due and self._due[0][0] <= end_s:
            self.now_s, _, action, arguments = heapq.heappop(self._due)
            action(*arguments)
        self.now_s = end_s


@dataclass(frozen=True)
class Air:
    """The chances of each fault, for each leg of each message."""

    lost: float = 0.0
    repeated: float = 0.0
    delayed: float = 0.0
    longest_delay_s: float = 0.0


class Network:
    """A client has `subscriptions`, a `will` and `hear(event)`. A delayed message outlives a reconnection."""

    def __init__(self, clock, random):
        self.air = Air()
        self.running = True
        self._clock, self._random = clock, random
        self._connected = {}  # Ordered, so that a seed replays.
        self.retained = {}

    def connect(self, client):
        if self.running and client not in self._connected:
            self._connected[client] = True
            client.hear(Up())
            for topic, payload in self.retained.items():
                if _wants(tuple(client.subscriptions), topic):
                    self._carry(self._deliver, client, Received(topic, payload, retained=True))

    def drop(self, client):
        """The broker notices a dead connection late, perhaps after the client is back."""
        if self._connected.pop(client, False):
            client.hear(Down())
            self._clock.after(self._random.uniform(0, 7.5), self._route, client.will)

    def stop(self):
        self.running = False
        if self._random.random() < 0.5:
            self.retained.clear()
        for client in list(self._connected):
            del self._connected[client]
            client.hear(Down())

    def publish(self, client, message):
        if client in self._connected:
            self._carry(self._route, message)

    def _route(self, message):
        if self.running:
            if message.retain:
                self.retained[message.topic] = message.payload
                if not message.payload:
                    del self.retained[message.topic]
            for client in self._connected:
                if _wants(tuple(client.subscriptions), message.topic):
                    self._carry(self._deliver, client, Received(message.topic, message.payload))

    def _deliver(self, client, event):
        if client in self._connected:
            client.hear(event)

    def _carry(self, arrive, *arguments):
        air, chance = self.air, self._random.random
        for _ in range(0 if chance() < air.lost else 2 if chance() < air.repeated else 1):
            delay_s = chance() * (air.longest_delay_s if chance() < air.delayed else 0.01)
            self._clock.after(delay_s, arrive, *arguments)


@lru_cache(1024)
def _wants(subscriptions, topic):
    return any(topic_matches_sub(subscription, topic) for subscription in subscriptions)
