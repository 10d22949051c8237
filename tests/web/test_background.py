import asyncio
import socket
import urllib.request

from aiohttp import web

from web.background import in_background
from web.server import LOOPBACK, listen, serve


class ResetOnce(socket.socket):
    was_reset = False

    def accept(self):
        if not self.was_reset:
            self.was_reset = True
            raise ConnectionResetError
        return super().accept()


class LikeWindows(asyncio.SelectorEventLoop):
    """As the proactor loop does, it answers a failed accept by closing the listener."""

    def _accept_connection(self, factory, listener, *more):
        try:
            super()._accept_connection(factory, listener, *more)
        except OSError:
            self.remove_reader(listener)
            listener.close()


def test_a_client_that_resets_as_it_is_accepted_does_not_end_the_listening(monkeypatch):
    monkeypatch.setattr(asyncio.events, "new_event_loop", LikeWindows)

    async def answer(_):
        return web.Response(text="Still here")

    app = web.Application()
    app.router.add_get("/", answer)
    with ResetOnce(fileno=listen(LOOPBACK, 0).detach()) as listener, in_background(serve(app, listener)):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{LOOPBACK}:{listener.getsockname()[1]}/", timeout=30) as response:
            assert (response.read(), listener.was_reset) == (b"Still here", True)
