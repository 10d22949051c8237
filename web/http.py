"""What routes share: typed JSON in and out, uploads and downloads."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import IO, TypeVar, cast, get_type_hints

import msgspec
import segno
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from formats.errors import GazeError
from formats.languages import load_language
from formats.phrase import Text, english, phrase
from web.language import language_of

_T = TypeVar("_T")

MAX_FORM_BYTES = 4096
STALL_S = 30.0  # A phone that has left the network closes nothing, and must not keep the next one waiting.
_SEND_BYTES = 64 << 10
_FAULT = phrase("Gaze has met a fault. Try again.")


class Refusal(GazeError):
    """With an HTTP status more telling than the 400 of any other `GazeError`."""

    def __init__(self, status: int, message: Text) -> None:
        super().__init__(message)
        self.status = status


def json(value: object, status: int = 200, *, to: web.Request | None = None) -> web.Response:
    """The phrases in it are in the language of the request that it goes `to`."""
    body = msgspec.json.encode(
        value, enc_hook=lambda said: (load_language() if to is None else language_of(to))(said)
    )
    return web.Response(body=body, status=status, content_type="application/json")


def _cannot_use_disk(cause: str) -> Text:
    return phrase("That could not be saved or read: {cause}.", cause=cause)


def answering_errors(
    log: logging.Logger,
    *,
    explained: Callable[[GazeError], object] = lambda error: error,
    disk: Callable[[str], object] = _cannot_use_disk,
    fault: object = _FAULT,
) -> Middleware:
    """Whatever a route raises becomes a status and `{"error": sentence}`. A server may word its own."""

    @web.middleware
    async def answer(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except GazeError as error:
            status, said = error.status if isinstance(error, Refusal) else 400, explained(error)
        except (web.HTTPException, ConnectionError):
            raise
        except TimeoutError:
            status, said = 408, phrase("The transfer has stalled. Try again.")
        except OSError as error:
            log.error("A request could not use the disk: %s", error.strerror)
            status, said = 507, disk(error.strerror or type(error).__name__)
        except Exception:
            log.exception("A request failed")
            status, said = 500, fault
        return json({"error": said}, status, to=request)

    return answer


def picture(png: bytes) -> web.Response:
    """Its address names its pack's hash, so it never changes."""
    return web.Response(
        body=png, content_type="image/png", headers={"Cache-Control": "private, max-age=86400"}
    )


def qr_code(text: str) -> web.Response:
    segno.make_qr(text, encoding="utf-8").save(svg := io.BytesIO(), "svg", light="white", omitsize=True)
    return web.Response(body=svg.getvalue(), content_type="image/svg+xml")


def download(name: str, content_type: str, body: bytes) -> web.Response:
    return web.Response(body=body, headers=attachment(name, content_type))


async def download_as_written(
    request: web.Request, name: str, content_type: str, write: Callable[[IO[bytes]], None]
) -> web.StreamResponse:
    """`write` runs in a thread. What it writes takes neither memory nor disk."""
    response = web.StreamResponse(headers=attachment(name, content_type))
    sender = _Sender(request, response)

    def work() -> None:
        write(cast(IO[bytes], sender))
        sender.flush()

    try:
        await asyncio.to_thread(work)
    except Exception:
        if response.prepared and request.transport:
            request.transport.abort()  # Or the browser would keep half a file as a whole one.
        raise
    return response


class _Sender:
    """A file for another thread to write into a response, which starts only with the first flush."""

    def __init__(self, request: web.Request, response: web.StreamResponse) -> None:
        self._request, self._response, self._loop = request, response, asyncio.get_running_loop()
        self._unsent = bytearray()

    def write(self, data: bytes) -> int:
        self._unsent += data
        if len(self._unsent) >= _SEND_BYTES:
            self.flush()
        return len(data)

    def flush(self) -> None:
        data, self._unsent = self._unsent, bytearray()
        asyncio.run_coroutine_threadsafe(self._send(data), self._loop).result()

    async def _send(self, data: bytearray) -> None:
        async with asyncio.timeout(STALL_S):
            await self._response.prepare(self._request)
            await self._response.write(data)


def attachment(name: str, content_type: str) -> dict[str, str]:
    return {"Content-Type": content_type, "Content-Disposition": f'attachment; filename="{name}"'}


async def form(request: web.Request, kind: type[_T], most_bytes: int = MAX_FORM_BYTES) -> _T:
    # Another site's page can post a form or plain text here without asking, but not JSON.
    if request.content_type != "application/json":
        raise Refusal(415, "Send application/json.")
    body = b"".join([chunk async for chunk in upload(request, most_bytes, "The request")])
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise GazeError(f"The request is wrong: {error}.") from error


def acting(kind: type[_T], act: Callable[[_T], object]) -> Handler:
    """A route that hands its form to `act`, in a thread, and answers with what that returns, or `{}`."""

    async def handle(request: web.Request) -> web.Response:
        return json(await asyncio.to_thread(act, await form(request, kind)) or {})

    return handle


def post(path: str, act: Callable[..., object]) -> web.RouteDef:
    """As `acting`. The form's keys are the parameters of `act`, and are checked against their types."""
    parameters = get_type_hints(act, include_extras=True)
    kind = msgspec.defstruct("Form", [field for field in parameters.items() if field[0] != "return"])
    return web.post(path, acting(kind, lambda said: act(**msgspec.structs.asdict(said))))


def getting(read: Callable[[], object]) -> Handler:
    """A route that answers with what `read` returns, in a thread."""

    async def handle(request: web.Request) -> web.Response:
        return json(await asyncio.to_thread(read), to=request)

    return handle


async def upload(request: web.Request, most_bytes: int, what: Text) -> AsyncIterator[bytes]:
    if most_bytes >> 20:
        too_large = Refusal(413, phrase("{name} is larger than {size} MB.", name=what, size=most_bytes >> 20))
    else:
        too_large = Refusal(413, f"{english(what)} is larger than {most_bytes} bytes.")
    if (request.content_length or 0) > most_bytes:
        raise too_large
    while chunk := await asyncio.wait_for(request.content.readany(), STALL_S):
        most_bytes -= len(chunk)
        if most_bytes < 0:
            raise too_large
        yield chunk


def whole_number(request: web.Request, name: str, low: int, high: int) -> int | None:
    if name not in request.query:
        return None
    with suppress(ValueError):
        if low <= (number := int(request.query[name])) <= high:
            return number
    raise GazeError(f"{name} must be a whole number from {low} to {high}.")
