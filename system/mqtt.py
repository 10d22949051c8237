"""The MQTT connection as hub and units both keep it: on paho, and turned into the events of `formats.link`.

What a loop sends while down is dropped, never queued: both ends resend what matters, and paho's own queue
would deliver stale commands long afterwards.
"""

import contextlib
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Sequence
from typing import Protocol, Self

from paho.mqtt.client import Client, MQTTMessage, topic_matches_sub
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from formats.errors import GazeError
from formats.link import Down, LinkEvent, LinkRefusal, Publish, Received, Up
from system.connection import Connection, WrongHub, is_loopback

log = logging.getLogger(__name__)
# paho logs every end of a connection as an error, even one that we asked for. Those become `Down`.
_paho_log = log.getChild("paho")
_paho_log.addFilter(lambda record: str(record.msg).startswith("Caught exception"))

KEEPALIVE_S = 5
RETRY_S = 0.25
HANDSHAKE_S = 3.0  # Some brokers lose a client between CONNECT and SUBACK without closing its socket.
_POLL_S = 0.2
_CAUSES = {
    None: "does not answer",
    LinkRefusal.PASSWORD: "refused the connection",
    LinkRefusal.WRONG_HUB: "does not have the hub's key",
}


class Link(Protocol):
    """What a loop is handed. `deliver` is called from another thread, and must only enqueue."""

    def start(self, deliver: Callable[[LinkEvent], None]) -> None: ...

    def wait_until_up(self, timeout_s: float) -> None: ...

    def publish(self, message: Publish) -> None: ...

    def close(self) -> None: ...


MakeLink = Callable[[Connection, Sequence[str], Publish], Link]  # With its subscriptions and its last will.


class BrokerUnreachable(GazeError):
    """No broker let us in."""


class MqttLink:
    """A `Link` that reconnects for ever, with a new paho client each time so that nothing old is resent."""

    def __init__(self, connection: Connection, subscriptions: Sequence[str], will: Publish) -> None:
        self._connection = connection
        self._broker = "{}:{}".format(*connection.broker)
        self._subscriptions = tuple(subscriptions)
        self._will = will
        self._client: Client | None = None  # Set only while up.
        self._up = threading.Event()
        self._ended = threading.Event()  # The present connection is over, or is to be.
        self._closing = threading.Event()
        self._refusal: LinkRefusal | None = None
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, deliver: Callable[[LinkEvent], None]) -> None:
        self._thread = threading.Thread(
            target=self._keep_connected, args=(deliver,), name="link", daemon=True
        )
        self._thread.start()

    def wait_until_up(self, timeout_s: float) -> None:
        """For a command at a terminal, which should fail where an appliance keeps trying."""
        if not self._up.wait(timeout_s):
            raise BrokerUnreachable(f"The MQTT broker at {self._broker} {_CAUSES[self._refusal]}.")

    def publish(self, message: Publish) -> None:
        if (client := self._client) is not None:
            client.publish(message.topic, message.payload, qos=1, retain=message.retain)

    def close(self) -> None:
        self._closing.set()
        self._ended.set()
        if self._thread is not None:
            self._thread.join(HANDSHAKE_S + 1)

    def _keep_connected(self, deliver: Callable[[LinkEvent], None]) -> None:
        while not self._closing.is_set():
            before = self._refusal
            try:
                self._connect_once(deliver)
            except OSError as error:
                self._refusal = LinkRefusal.WRONG_HUB if isinstance(error, WrongHub) else None
                log.debug("No connection to %s: %s", self._broker, error)
            except Exception:
                log.exception("The link to %s failed", self._broker)
            if self._up.is_set() or self._refusal != before:
                self._up.clear()
                deliver(Down(self._refusal))
            self._closing.wait(RETRY_S)

    def _connect_once(self, deliver: Callable[[LinkEvent], None]) -> None:
        """Return when the connection has failed or ended."""
        self._ended = ended = threading.Event()
        client = self._new_client(deliver, ended)
        client.connect(*self._connection.broker, KEEPALIVE_S)
        client.loop_start()
        try:
            waited_s = 0.0
            while not ended.wait(_POLL_S) and not self._closing.is_set():
                waited_s += _POLL_S
                if waited_s >= HANDSHAKE_S and not self._up.is_set():
                    break
        finally:
            self._client = None
            if self._closing.is_set() and client.is_connected():
                # A broker discards the will of a client that leaves politely.
                farewell = client.publish(self._will.topic, self._will.payload, 1, self._will.retain)
                with contextlib.suppress(RuntimeError, ValueError):
                    farewell.wait_for_publish(0.5)
            client.disconnect()
            client.loop_stop()

    def _new_client(self, deliver: Callable[[LinkEvent], None], ended: threading.Event) -> Client:
        connection, trust = self._connection, self._connection.trust

        def on_socket_open(_client: Client, _userdata: object, opened: object) -> None:
            # With Nagle's algorithm, a QoS 1 exchange waits about 44 ms for a delayed ACK.
            if isinstance(opened, socket.socket):
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def on_connect(
            client: Client, _userdata: object, _flags: object, code: ReasonCode, _: object
        ) -> None:
            refused = code in ("Not authorized", "Bad user name or password")
            self._refusal = LinkRefusal.PASSWORD if refused else None
            if code.is_failure:
                ended.set()
                return
            if isinstance(hub := client.socket(), ssl.SSLSocket):
                trust.let_in_by(hub)
            client.subscribe([(topic, 1) for topic in self._subscriptions])

        def on_subscribe(
            client: Client, _userdata: object, _id: int, codes: list[ReasonCode], _: object
        ) -> None:
            if any(code.is_failure for code in codes):
                self._refusal = LinkRefusal.PASSWORD
                ended.set()
            elif not ended.is_set():
                self._client = client
                self._up.set()
                deliver(Up(trust.on_first_use))

        def on_message(_client: Client, _userdata: object, message: MQTTMessage) -> None:
            # Some brokers, such as a plain amqtt, hand a new client the retained messages of others.
            if any(topic_matches_sub(wanted, message.topic) for wanted in self._subscriptions):
                deliver(Received(message.topic, bytes(message.payload), bool(message.retain)))

        client = Client(CallbackAPIVersion.VERSION2, connection.username, reconnect_on_failure=False)
        client.suppress_exceptions = True  # Else an exception in a callback silently ends paho's thread.
        client.enable_logger(_paho_log)
        client.connect_timeout = 2.0  # For TCP, and again for TLS.
        client.max_inflight_messages = 0  # No limit: the hub answers many units at once.
        if not connection.plain_broker:
            client.tls_set_context(trust.context)
        if not connection.plain_broker or is_loopback(connection.broker[0]):  # No password leaves in clear.
            client.username_pw_set(connection.username, connection.password)
        client.will_set(self._will.topic, self._will.payload, qos=1, retain=self._will.retain)
        client.on_socket_open = on_socket_open
        client.on_connect = on_connect
        client.on_subscribe = on_subscribe
        client.on_message = on_message
        client.on_disconnect = lambda *_: ended.set()
        return client
