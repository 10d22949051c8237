"""A broker in this process, so that the virtual table needs none installed. The appliance runs Mosquitto."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

import amqtt.broker
from amqtt.adapters import StreamWriterAdapter
from amqtt.errors import AMQTTError
from amqtt.mqtt.connack import NOT_AUTHORIZED, ConnackPacket
from amqtt.session import Session
from paho.mqtt.client import topic_matches_sub

from formats.topics import HUB_USERNAME
from hub.console.auth import same_secret
from hub.core.roster import Roster
from sim.gate import Admits, Gate
from web.server import LOOPBACK

_CONFIG = {
    "listeners": {"default": {"type": "external"}},  # We listen ourselves, to put a gate before each client.
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": False}},
}


class EmbeddedBroker(amqtt.broker.Broker):  # type: ignore[misc]
    """It lets nobody in until it is told which hub to `follow`.

    It keeps the retained messages itself. amqtt 0.12 would send a new client those of everybody's
    subscriptions, and drop that client if another subscribed meanwhile, as when a class arrives together.
    """

    port: int

    def __init__(self) -> None:
        super().__init__(dict(_CONFIG))
        self._admits: Admits = lambda _user, _password: False
        self._kept: dict[str, bytes] = {}
        self._greetings: set[asyncio.Task[None]] = set()

    def follow(self, hub_password: str, roster: Roster) -> None:
        def admits(user: str, password: str) -> bool:
            if user == HUB_USERNAME:
                return same_secret(password, hub_password)
            return user not in roster.shut_out and roster.admits(user, password)

        self._admits = admits

    async def receive(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer):
            if await (gate := Gate(reader, self._admits)).opens():
                await self.external_connected(gate, StreamWriterAdapter(writer), "default")
            else:
                writer.write(ConnackPacket.build(0, NOT_AUTHORIZED).to_bytes())

    async def retain_message(self, _: Session, topic: str, data: bytes, _qos: int | None = None) -> None:
        if data:
            self._kept[topic] = data
        else:
            self._kept.pop(topic, None)

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        """At QoS 0. Loopback loses nothing, and waiting for acknowledgements swamps a busy machine."""
        granted: int = await super().add_subscription((subscription[0], 0), session)
        # A task, so that the subscription is acknowledged first.
        self._greetings.add(task := asyncio.create_task(self._send_kept(subscription[0], session)))
        task.add_done_callback(self._greetings.discard)
        return granted

    async def _send_kept(self, wanted: str, session: Session) -> None:
        with contextlib.suppress(KeyError, AMQTTError):  # The client has gone already.
            _, client = self.sessions[session.client_id]
            for topic, data in list(self._kept.items()):
                if topic_matches_sub(wanted, topic):
                    await client.mqtt_publish(topic, data, qos=0, retain=True)


@contextlib.asynccontextmanager
async def embedded_broker() -> AsyncIterator[EmbeddedBroker]:
    """On a free loopback port."""
    for chatty in ("amqtt", "transitions"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    broker = EmbeddedBroker()
    await broker.start()
    server = await asyncio.start_server(broker.receive, LOOPBACK, 0)  # asyncio sets TCP_NODELAY itself.
    broker.port = server.sockets[0].getsockname()[1]
    try:
        yield broker
    finally:
        server.close()
        await broker.shutdown()
