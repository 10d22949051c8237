"""The hub's side of phones: who may see the join code."""

from contextlib import closing

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from formats.settings import Wifi
from hub.console.probes import HOSTS
from tests.hub.venue import OPERATOR_PASSWORD, Browser, Venue, unzipped
from tests.support.servers import wait_for

WIFI = Wifi(country="GB", ssid='Café "A;B"', password="open:sesame", outside=True)


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path, units=1, hub_settings={"wifi": WIFI}) as venue:
        yield venue


def allow(venue):
    operator = venue.operator()
    assert operator.post("/api/phones/allow", {"allowed": True}).status == 200
    return operator


def test_knowing_the_wifi_password_gives_neither_the_code_nor_a_lease(venue):
    operator, guest = allow(venue), Browser(venue.service.console_port)
    state = venue.service.leasing.state
    assert guest.get("/api/join?key=GUESS").json == {"allowed": True, "key_ended": True}
    assert guest.get("/api/join/game.svg").status == 404
    assert guest.get(f"/api/join?key={state.key}").json["code"] == state.code
    for stranger in (guest, operator):
        assert stranger.post("/api/leases/new", {"code": state.code, "name": "Ana"}).status == 401
    for name, secrets in (("support", (state.code, state.key, state.secret)), ("backup", (state.secret,))):
        files = unzipped(operator.get(f"/api/{name}.zip").body).values()
        assert not any(secret.encode() in file for secret in secrets for file in files)


def test_phones_are_off_at_first_and_are_no_paired_units(venue):
    assert not (venue.data / "phones/access.json").exists()
    operator, leasing = allow(venue), venue.service.leasing
    lease = leasing.lease(leasing.state.code, "Otter")
    for order in ("revoke", "identify"):
        assert operator.post(f"/api/units/{order}", {"unit": lease.id}).status == 400
    assert venue.service.admin.roster.pairings.revoked == ()


def test_phones_need_the_hubs_own_broker(tmp_path):
    with Venue(tmp_path, units=1, hub_settings={"broker_host": "127.0.0.1"}) as venue:
        assert "own broker" in venue.operator().post("/api/phones/allow", {"allowed": True}).json["error"]


def test_a_phone_that_tests_for_the_internet_is_satisfied(venue):
    phone = Browser(venue.service.console_port)
    assert phone.get("/generate_204", {"Host": HOSTS[1]}).status == 204
    assert b"<BODY>Success</BODY>" in phone.get("/hotspot-detect.html", {"Host": HOSTS[0]}).body


def scanned(image):
    pixels = cv2.imdecode(np.frombuffer(image.screenshot(), np.uint8), cv2.IMREAD_COLOR)
    return cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]


def test_the_operator_allows_phones_and_the_scoreboard_and_card_show_codes_that_scan(venue, browser):
    with closing(browser.new_context(viewport={"width": 1920, "height": 1080})) as context:
        page = context.new_page()
        page.goto(f"{venue.url}/console#phones")
        page.get_by_label("Password").fill(OPERATOR_PASSWORD)
        for button in ("Sign in", "Allow phones", "Allow"):
            page.get_by_role("button", name=button, exact=True).click(delay=500)
        expect(page.get_by_text("No phone has joined yet")).to_be_visible(timeout=30_000)
        leasing = venue.service.leasing
        page.get_by_role("button", name="Players may type").click()
        wait_for(lambda: venue.service.admin.switches().typing_allowed)
        leasing.lease(leasing.state.code, "<i>Ana")
        for button in ("Remove <i>Ana", "Remove"):
            page.get_by_role("button", name=button, exact=True).click(delay=500)
        expect(page.get_by_text("No phone has joined yet")).to_be_visible(timeout=30_000)

        for path in ("/card", f"/?key={leasing.state.key}"):
            page.goto(venue.url + path)
            page.wait_for_function(
                "() => [...document.querySelectorAll('.qr')].filter(i => i.complete).length == 2"
            )
            assert [scanned(image) for image in page.locator(".qr").all()] == [
                r"WIFI:T:WPA;S:Café \"A\;B\";P:open\:sesame;;",
                f"http://127.0.0.1:8080/?code={leasing.state.code}",
            ]
            context.clear_cookies()
