"""A broker in this process, so that the virtual table needs none installed. The appliance runs Mosquitto."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import AsyncIterator

import amqtt.broker

from web.server import LOOPBACK

_CONFIG = {
    "listeners": {"default": {"type": "external"}},  # We listen ourselves, to be given a free port.
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
}


class _Broker(amqtt.broker.Broker):  # type: ignore[misc]
    """amqtt 0.12 sends a new client the retained messages of everybody's subscriptions.

    It also drops that client if another subscribes meanwhile, as when a class scans the code together.
    """

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: object
    ) -> None:
        if any(subscriber is session for subscriber, _ in self._subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)


@contextlib.asynccontextmanager
async def embedded_broker() -> AsyncIterator[int]:
    """amqtt on a free loopback port, which it yields."""
    for chatty in ("amqtt", "transitions"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    broker = _Broker(dict(_CONFIG))
    await broker.start()
    # asyncio sets TCP_NODELAY on the sockets that it accepts.
    connected = functools.partial(broker.stream_connected, listener_name="default")
    server = await asyncio.start_server(connected, LOOPBACK, 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        await broker.shutdown()
