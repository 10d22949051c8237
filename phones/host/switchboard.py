"""Links between a hub and phones that share one process, and so need no broker.

A broker and 33 clients in Python would take more of the interpreter than the matcher does, and every shot
would wait for them. Nothing is retained: a unit says hello as it connects, and the hub answers with a view.
"""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache

from paho.mqtt.client import topic_matches_sub

from formats.link import LinkEvent, Publish, Received, Up
from system.connection import Connection
from system.mqtt import BrokerUnreachable, Link

_matches = lru_cache(8192)(topic_matches_sub)  # Enough for each topic of a full table with each filter.


class Switchboard:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.lines: dict[_Line, Callable[[LinkEvent], None]] = {}

    def link(self, _connection: Connection, subscriptions: Sequence[str], will: Publish) -> Link:
        return _Line(self, subscriptions, will)


class _Line:
    def __init__(self, board: Switchboard, subscriptions: Sequence[str], will: Publish) -> None:
        self._board, self._subscriptions, self._will = board, subscriptions, will
        self._up = threading.Event()

    def start(self, deliver: Callable[[LinkEvent], None]) -> None:
        with self._board.lock:
            self._board.lines[self] = deliver
            deliver(Up())
        self._up.set()

    def wait_until_up(self, timeout_s: float) -> None:
        if not self._up.wait(timeout_s):
            raise BrokerUnreachable("The hub has not started.")

    def publish(self, message: Publish) -> None:
        with self._board.lock:
            if self in self._board.lines:
                self._carry(message)

    def close(self) -> None:
        with self._board.lock:
            if self._board.lines.pop(self, None):
                self._carry(self._will)

    def _carry(self, message: Publish) -> None:
        for line, deliver in self._board.lines.items():
            if any(_matches(wanted, message.topic) for wanted in line._subscriptions):
                deliver(Received(message.topic, message.payload))
