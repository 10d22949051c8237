"""What another machine may ask in clear, and what only over HTTPS."""

import http.client
import json
import socket
import ssl
from base64 import b64encode
from contextlib import closing

import pytest

from formats.errors import GazeError
from formats.hub_key import hub_key
from formats.settings import NetworkSettings
from hub.console.ports import console_ports
from tests.hub.venue import HUB_PASSWORD, OPERATOR_PASSWORD, Venue
from tests.support.ports import reserved_console_port
from tests.support.servers import is_listening

PASSWORD = {"password": OPERATOR_PASSWORD}


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    options = {"console_port": reserved_console_port()}
    with Venue(tmp_path_factory.mktemp("venue"), units=1, hub_settings=options) as venue:
        yield venue


def ask(venue, path, body=None, *, secure=False, address="127.0.0.2", **headers):
    """From an address that is still loopback, but to the hub another machine."""
    network, source = venue.settings.network, {"source_address": (address, 0)}
    if secure:
        context = ssl.create_default_context(cadata=hub_key(HUB_PASSWORD).certificate)
        connection = http.client.HTTPSConnection("127.0.0.1", network.https_port, context=context, **source)
    else:
        connection = http.client.HTTPConnection("127.0.0.1", network.console_port, **source)
    with closing(connection):
        headers["Content-Type"] = "application/json"
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def test_the_operator_signs_in_over_https_alone_and_on_the_same_port_after_a_restart(venue):
    venue.restart()
    refused = ask(venue, "/api/login", PASSWORD)
    assert (refused.status, refused.headers["Set-Cookie"]) == (403, None)
    cookie, *attributes = ask(venue, "/api/login", PASSWORD, secure=True).headers["Set-Cookie"].split("; ")
    assert {"Secure", "HttpOnly"} <= set(attributes)
    assert ask(venue, "/api/status", secure=True, Cookie=cookie).status == 200
    for sent in (cookie, cookie.removeprefix("__Host-")):
        assert ask(venue, "/api/status", Cookie=sent).status == 403


def test_no_page_in_clear_offers_the_form(venue):
    https = f"https://127.0.0.1:{venue.settings.network.https_port}/console"
    assert b'type="password"' in ask(venue, "/console", secure=True).body
    assert ask(venue, "/console").headers["Location"] == https
    assert ask(venue, "/static/console.html").status == 404


def test_a_pack_is_refused_in_clear_with_no_call_for_a_password(venue):
    (unit,) = venue.settings.units
    basic = "Basic " + b64encode(f"{unit.id}:{unit.password}".encode()).decode()
    path = "/packs/" + venue.service.admin.ask(lambda hub: hub.ledger.world.active_pack)
    assert ask(venue, path, secure=True, Authorization=basic).status == 200
    assert ask(venue, path, Authorization=basic).status == 403
    assert "WWW-Authenticate" not in ask(venue, path).headers
    assert ask(venue, "/api/leases").status == 403


def test_a_tv_needs_no_https(venue):
    for path in ("/", "/static/scoreboard.js", "/words.json", "/api/scoreboard", "/api/join"):
        assert ask(venue, path).status == 200, path


def test_wrong_passwords_from_many_addresses_do_not_keep_the_operator_out(venue):
    for host in range(10, 70):
        guess = ask(venue, "/api/login", {"password": "a guess"}, secure=True, address=f"127.0.0.{host}")
        assert guess.status == 401
    assert ask(venue, "/api/login", PASSWORD, secure=True).status == 200


@pytest.mark.parametrize(("http", "https"), [(80, 443), (8080, 8443), (65_172, 65_535), (65_535, 65_172)])
def test_the_https_port_follows_from_the_consoles(http, https):
    assert NetworkSettings(hub_host="hub", console_port=http).https_port == https


def test_a_taken_https_port_is_named_and_the_other_is_given_back():
    network = NetworkSettings(hub_host="127.0.0.1", console_port=reserved_console_port())
    with (
        socket.create_server(("127.0.0.1", network.https_port)),
        pytest.raises(GazeError, match=f"port {network.https_port}: it is taken"),
        console_ports("127.0.0.1", network),
    ):
        pass
    assert not is_listening(network.console_port)
