"""A broker in this process, so that the virtual table needs none installed. The appliance runs Mosquitto.

amqtt hands a new client other clients' retained messages, and can drop one. So every link checks each
message's topic, and reconnects if its subscription goes unanswered.
"""

import asyncio
import contextlib
import functools
import logging
from collections.abc import AsyncIterator

import amqtt.broker

from system.mqtt import Broker
from web.server import LOOPBACK

_CONFIG = {
    "listeners": {"default": {"type": "external"}},  # We listen ourselves, to be given a free port.
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
}


@contextlib.asynccontextmanager
async def embedded_broker() -> AsyncIterator[Broker]:
    """amqtt on a free loopback port. It can drop a client when two connect at once, so take turns."""
    for chatty in ("amqtt", "transitions"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    broker = amqtt.broker.Broker(dict(_CONFIG))
    await broker.start()
    # asyncio sets TCP_NODELAY on the sockets that it accepts.
    connected = functools.partial(broker.stream_connected, listener_name="default")
    server = await asyncio.start_server(connected, LOOPBACK, 0)
    try:
        yield Broker(LOOPBACK, server.sockets[0].getsockname()[1])
    finally:
        server.close()
        await broker.shutdown()
