"""A POST route made from the function that does its work."""

from collections.abc import Callable
from typing import get_type_hints

from aiohttp import web
from msgspec import defstruct
from msgspec.structs import asdict

from web import http


def post(path: str, act: Callable[..., None]) -> web.RouteDef:
    """The request's keys are the parameters of `act`, and are checked against their types."""
    parameters = get_type_hints(act, include_extras=True)
    form = defstruct("Form", [field for field in parameters.items() if field[0] != "return"])
    return web.post(path, http.acting(form, lambda said: act(**asdict(said))))
