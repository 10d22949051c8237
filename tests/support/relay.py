"""A relay on loopback, which keeps a copy of all that crosses it."""

import asyncio
import contextlib
import ssl

from web.background import in_background


@contextlib.contextmanager
def relay(to_port, port=0, opened_with=None, source="127.0.0.1"):
    """Yields its port, and a list that gains a `bytearray` for each direction of each connection.

    Given a server's TLS context, it answers with that key, and so hears in clear whoever believes it.
    """
    streams = []
    onward = opened_with and ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if onward:
        onward.check_hostname, onward.verify_mode = False, ssl.CERT_NONE

    async def pipe(reader, writer):
        streams.append(heard := bytearray())
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 16):
                heard += data
                writer.write(data)
                await writer.drain()

    async def carry(reader, writer):
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(writer):
            far_reader, far_writer = await asyncio.open_connection(
                "127.0.0.1", to_port, ssl=onward, local_addr=(source, 0)
            )
            await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    @contextlib.asynccontextmanager
    async def serving():
        with contextlib.closing(
            await asyncio.start_server(carry, "127.0.0.1", port, ssl=opened_with)
        ) as server:
            yield server.sockets[0].getsockname()[1]

    with in_background(serving()) as bound:
        yield bound, streams
