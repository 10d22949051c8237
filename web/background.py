"""asyncio code inside a synchronous `with`."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import TypeVar

_T = TypeVar("_T")


@contextmanager
def in_background(server: AbstractAsyncContextManager[_T]) -> Iterator[_T]:
    """Keep `server` open on an event loop in another thread."""
    opened: Future[_T] = Future()
    closing: Future[None] = Future()

    async def serve() -> None:
        async with server as value:
            opened.set_result(value)
            await asyncio.wrap_future(closing)

    def run() -> None:
        try:
            # Windows' usual loop closes a listener for good when a client resets while it is accepted.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(serve())
        except Exception as error:
            if opened.done():
                raise
            opened.set_exception(error)

    thread = threading.Thread(target=run, name="background", daemon=True)
    thread.start()
    try:
        yield opened.result()
    finally:
        closing.set_result(None)
        thread.join()
