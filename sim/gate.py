"""What stands between a client and amqtt, and keeps it to the rules that Mosquitto keeps on a card.

amqtt's own plugins cannot. It throws a client out for another of the same id before it checks the newcomer's
password, it never checks a will, and with a topic plugin it loses a message if somebody subscribes meanwhile.
"""

import asyncio
import io
from collections.abc import Callable
from contextlib import suppress

from amqtt.adapters import ReaderAdapter, StreamReaderAdapter
from amqtt.errors import AMQTTError, MQTTError, NoDataError
from amqtt.mqtt import packet_class
from amqtt.mqtt.connect import ConnectPacket
from amqtt.mqtt.disconnect import DisconnectPacket
from amqtt.mqtt.packet import MQTTFixedHeader, MQTTPacket
from amqtt.mqtt.pingreq import PingReqPacket
from amqtt.mqtt.puback import PubackPacket
from amqtt.mqtt.publish import PublishPacket
from amqtt.mqtt.subscribe import SubscribePacket
from paho.mqtt.client import topic_matches_sub

from formats.messages import MAX_MESSAGE_BYTES
from formats.topics import readable, writable

Admits = Callable[[str, str], bool]  # Of a user name and a password.

_MAX_PACKET_BYTES = 4 * MAX_MESSAGE_BYTES


class Gate(ReaderAdapter):  # type: ignore[misc]
    """One client's stream, which ends at the first packet that it may not send.

    amqtt reads each packet as it was understood here, never the client's own bytes.
    """

    def __init__(self, client: asyncio.StreamReader, admits: Admits) -> None:
        self._client, self._admits = StreamReaderAdapter(client), admits
        self._user = self._password = ""
        self._passed = io.BytesIO()
        self._is_shut = False

    async def opens(self) -> bool:
        """Whether the client begins by connecting as itself, with its password."""
        hello = await self._next_packet()
        if not isinstance(hello, ConnectPacket):
            return False
        self._user, self._password = hello.username or "", hello.password or ""
        if hello.client_id != self._user or not self._admits(self._user, self._password):
            return False
        self._passed = io.BytesIO(hello.to_bytes())
        return not hello.will_flag or self._may_write(hello.will_topic)

    async def read(self, n: int = -1) -> bytes:
        while not (data := self._passed.read(n)) and n and not self._is_shut:
            packet = await self._next_packet()
            # The password is checked each time, so that a unit which has been revoked does not stay.
            if packet and self._allows(packet) and self._admits(self._user, self._password):
                self._passed = io.BytesIO(packet.to_bytes())
            else:
                self._is_shut = True
        return data

    def feed_eof(self) -> None:
        self._client.feed_eof()

    async def _next_packet(self) -> MQTTPacket | None:
        with suppress(AMQTTError, MQTTError, NoDataError):
            header = await MQTTFixedHeader.from_stream(self._client)
            if header and header.remaining_length <= _MAX_PACKET_BYTES:
                return await packet_class(header).from_stream(self._client, header)
        return None

    def _allows(self, packet: MQTTPacket) -> bool:
        if isinstance(packet, PublishPacket):
            return self._may_write(packet.topic_name)
        if isinstance(packet, SubscribePacket):
            return all(wanted in readable(self._user) for wanted, _ in packet.payload.topics)
        return isinstance(packet, PubackPacket | PingReqPacket | DisconnectPacket)

    def _may_write(self, topic: str) -> bool:
        return any(topic_matches_sub(allowed, topic) for allowed in writable(self._user))
