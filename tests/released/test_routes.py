"""The released requests still get their replies, and the guard can tell when they do not."""

import json
import re

import pytest
from aiohttp import web

from tests.released import exchanges, surface


def broken_replies(folder):
    frozen = json.loads(exchanges.FROZEN.read_bytes())
    with exchanges.Visit(folder) as visit:
        return list(exchanges.broken(frozen, visit.follow(frozen)))


def broken_routes(among=None):
    promised = [fact for fact in surface.PROMISED if fact.startswith(("GET", "POST"))]
    return surface.broken(promised, surface.routes() if among is None else among)


def test_the_released_requests_get_their_replies(tmp_path):
    assert broken_replies(tmp_path) == []


def test_each_promised_route_has_a_request():
    asked = {step["route"] for step in json.loads(exchanges.FROZEN.read_bytes()) if "route" in step}
    assert broken_routes(asked) == []


def test_the_manual_lists_every_route():
    page = (surface.CHECKOUT / "docs/routes.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`([A-Z]+ /[^`?]*)", page)) == surface.routes()


@pytest.fixture
def plant(monkeypatch):
    """Changes every hub from now on. `paths` moves routes, or drops them, and `edit` changes the status."""

    def plant(paths, edit, added=()):
        add_routes = web.Application.add_routes

        @web.middleware
        async def edit_status(request, handler):
            response = await handler(request)
            if request.path == "/api/status" and response.status == 200:
                edit(status := json.loads(response.body))
                return web.json_response(status)
            return response

        def add_changed_routes(app, routes):
            app.middlewares.append(edit_status)
            moved = ((paths.get(route.path, route.path), route) for route in routes)
            kept = [web.route(route.method, path, route.handler) for path, route in moved if path]
            return add_routes(app, [*kept, *(web.get(path, kept[0].handler) for path in added)])

        monkeypatch.setattr(web.Application, "add_routes", add_changed_routes)

    return plant


def test_a_lost_route_a_moved_page_and_a_changed_key_are_breaks(plant, tmp_path):
    def edit(status):
        status["free_bytes"] = str(status["free_bytes"])
        status["strictness"] = status["strictness"].upper()
        for unit in status["units"]:
            unit["battery"] = unit.pop("battery_percent")

    plant({"/api/units/identify": None, "/console": "/operator"}, edit)
    assert broken_routes() == ["GET /console", "POST /api/units/identify"]
    assert set(broken_replies(tmp_path)) >= {
        "GET /console: status is 200",
        "POST /api/units/identify: status is 200",
        "GET /api/status: .units[].battery_percent is there",
        "GET /api/status: .free_bytes is a number",
        'GET /api/status: .strictness is "strict"',
    }


def test_a_new_route_or_key_is_no_break(plant, tmp_path):
    def edit(status):
        for part in (status, *status["units"]):
            part["weather"] = "fine"

    plant({}, edit, added=["/api/weather"])
    assert "GET /api/weather" in surface.routes()
    assert broken_routes() == []
    assert broken_replies(tmp_path) == []
