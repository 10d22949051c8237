"""Who gets a seat at a host, and what a seat's cookie is worth."""

import asyncio
import http.client
import json
import ssl
import stat
from contextlib import closing
from http.cookies import SimpleCookie

import cv2
import pytest

from bench.phones.report import start_game
from bench.phones.visitor import visit
from phones.host.table import hosted_table
from phones.photos import decode_photo
from tests.phones.table import jpeg
from tests.support.servers import wait_for
from web.http import Refusal


class Handset:
    """A browser at an address of its own, with cookies that a test can read and copy."""

    def __init__(self, table, address="127.0.0.2", cookies=(), *, secure=False):
        self.table, self.address, self.cookies, self.secure = table, address, dict(cookies), secure

    def connect(self):
        source = {"source_address": (self.address, 0), "timeout": 60}
        if not self.secure:
            return http.client.HTTPConnection("127.0.0.1", self.table.http_port, **source)
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # As its player tells it to.
        return http.client.HTTPSConnection("127.0.0.1", self.table.https_port, context=context, **source)

    def send(self, connection, path, form=None):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": cookies, "X-Gaze": "1", "Content-Type": "application/json"}
        connection.request(
            *(("GET", path) if form is None else ("POST", path, json.dumps(form))), headers=headers
        )
        response = connection.getresponse()
        self.given = SimpleCookie("; ".join(response.headers.get_all("Set-Cookie", ())))
        self.cookies |= {name: cookie.value for name, cookie in self.given.items()}
        self.cookies = {name: value for name, value in self.cookies.items() if value}
        return response

    def ask(self, path, form=None):
        with closing(self.connect()) as connection:
            response = self.send(connection, path, form)
            self.answer = json.load(response)
            return response.status

    def hello(self, code=None):
        self.ask(f"/api/hello?code={self.table.hub.leasing.state.code if code is None else code}")
        return self.answer

    def join(self, name, code=None):
        return self.ask("/api/join", {"code": code or self.table.hub.leasing.state.code, "name": name})

    def plays(self):
        return self.ask("/api/tap", {"tap": "none"}) == 200


def test_on_a_laptop_players_may_type_until_the_operator_stops_that(tmp_path):
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        assert (Handset(table).join("Mira"), Handset(table).join("Mi\u200bra")) == (200, 409)
        table.hub.admin.switch(typing_allowed=False)
        wait_for(lambda: not Handset(table).hello()["typing"])
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        phone = Handset(table)
        assert (phone.join("Bo"), phone.join(phone.hello()["names"][0])) == (422, 200)
        assert [lease.typed for lease in table.hub.leasing.state.leases] == [True, False]


def test_a_host_that_starts_after_phones_were_stopped_has_a_new_code(tmp_path):
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        code = table.hub.leasing.state.code
        for allowed in (False, True):
            table.hub.leasing.allow(allowed)
        assert Handset(table).join("Ana", code) == 200
        table.hub.leasing.allow(False)
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        assert (Handset(table).join("Ana", code), Handset(table).join("Ana")) == (403, 200)


def test_a_removed_phone_stays_out_without_its_cookie_and_one_that_left_does_not(tmp_path):
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        rude, leaver = Handset(table), Handset(table, "127.0.0.3")
        assert (rude.join("Rude"), leaver.join("Bo"), leaver.ask("/api/quit", {})) == (200, 200, 200)
        assert rude.plays()
        table.hub.leasing.remove(table.hub.leasing.state.leases[0].id)
        wait_for(lambda: not rude.plays())
        assert (rude.hello()["seated"], rude.cookies, leaver.cookies) == (False, {}, {})
        table.hub.leasing.renew_code()
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        assert [Handset(table, secure=secure).join("Nice") for secure in (False, True)] == [423, 423]
        assert Handset(table, "127.0.0.3").join("Bo") == 200
        table.hub.leasing.readmit()
        assert Handset(table).join("Nice") == 200


def test_a_seat_goes_to_another_browser_only_from_its_own_phone_with_the_code_once_it_is_left(
    tmp_path, monkeypatch
):
    def gets_it(browser, name="Ana", code=None):
        return browser.hello(code)["left_here"], browser.join(name, code)

    monkeypatch.setattr("phones.phone.UNATTENDED_S", 600.0)
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        scanner, safari = Handset(table), Handset(table)
        scanner.join("Ana")
        assert gets_it(safari) == (None, 409)
        scanner.ask("/api/closed", {})
        assert gets_it(Handset(table, "127.0.0.3")) == gets_it(Handset(table, secure=True)) == (None, 409)
        assert gets_it(safari, code="WRONG") == (None, 403)
        assert safari.hello(code="")["left_here"] is None
        assert gets_it(safari) == ("Ana", 200)
        assert safari.cookies == scanner.cookies

        monkeypatch.setattr("phones.phone.UNATTENDED_S", 0.0)
        Handset(table).join("Bo")  # So that address is a router's.
        Handset(table, "127.0.0.4", secure=True).join("Cy")
        assert gets_it(Handset(table)) == gets_it(Handset(table, "127.0.0.4"), "Cy") == (None, 409)


@pytest.mark.parametrize("by_ticket", [True, False])
def test_once_a_phone_is_on_https_what_was_overheard_is_worthless(tmp_path, by_ticket):
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        phone = Handset(table)
        phone.join("Ana")
        phone.ask("/api/carry", {})
        overheard, ticket = dict(phone.cookies), {"ticket": phone.answer["url"].partition("#")[2]}
        listener = Handset(table, cookies=overheard)
        with closing(listener.connect()) as connection:
            stream = listener.send(connection, "/api/screens")
            assert stream.status == 200
            phone = Handset(table, cookies={} if by_ticket else overheard, secure=True)
            assert phone.ask("/api/arrive", ticket) == 200 if by_ticket else phone.hello()["seated"]
            assert stream.read().count(b"event: ping") < 3  # It ends at the next, not after all 20 s.
        assert phone.given["__Host-gaze_seat"]["secure"]
        assert Handset(table, secure=True).ask("/api/arrive", ticket) == 401
        assert listener.hello()["moved"] == f"https://127.0.0.1:{table.https_port}/"
    with hosted_table(tmp_path, "127.0.0.1", 0) as phone.table:
        for secure in (False, True):
            cookies = dict.fromkeys(["gaze_seat", "__Host-gaze_seat"], overheard["gaze_seat"])
            listener = Handset(phone.table, cookies=cookies, secure=secure)
            assert (listener.plays(), listener.hello()["seated"], listener.plays()) == (False, False, False)
        assert phone.plays()


def test_files_that_hold_names_are_private_and_so_are_those_left_open_before(tmp_path):
    def open_to_others():
        files = (
            file for file in (tmp_path / "hub").iterdir() if file.is_file() and b"Mira" in file.read_bytes()
        )
        return {file.name: stat.S_IMODE(file.stat().st_mode) & 0o077 for file in files}

    async def play(table):
        async with visit(table.join_url, "Mira") as mira, visit(table.join_url, "Bo") as bo:
            await start_game([mira, bo])

    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        asyncio.run(play(table))
        assert set(open_to_others().values()) == {0}
    for name in ("games.damaged-1.db", "games.damaged-1.db-wal", "before-restore-1.zip"):
        (tmp_path / "hub" / name).write_bytes(b"Mira")
    for path in (tmp_path / "hub", *(tmp_path / "hub").glob("*.*")):
        path.chmod(0o755)
    with hosted_table(tmp_path, "127.0.0.1", 0):
        assert set(open_to_others().values()) == {0}
    assert stat.S_IMODE((tmp_path / "hub").stat().st_mode) == 0o710


def test_a_photo_that_has_scored_scores_for_nobody_after_a_restart(tmp_path):
    async def score(table):
        async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
            await start_game([ana, bo])
            await ana.ask(f"/api/shot/{(target := await ana.hunting())}", photo := jpeg(target))
            await bo.until(lambda page: page["players"][0]["finds"])
            return target, photo

    async def offer_after_a_swap(visitor):
        await visitor.tap("abandon")
        return await visitor.until(lambda page: page["kind"] == "offer")

    async def try_again(table, target, photo):
        smaller = cv2.resize(decode_photo(photo).pixels, (480, 360), interpolation=cv2.INTER_AREA)
        async with visit(table.join_url, "Cy") as cy:
            await cy.tap("alone")
            while f"choose:{target}" not in str(await offer_after_a_swap(cy)):
                for tap in ("leave", "yes", "alone"):
                    await cy.tap(tap)
            await cy.tap(f"choose:{target}")
            for copy in (photo, cv2.imencode(".jpg", smaller, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()):
                with pytest.raises(Refusal, match="used already"):
                    await cy.ask(f"/api/shot/{await cy.hunting()}", copy)
            assert (await cy.ask(f"/api/shot/{await cy.hunting()}", jpeg(target)))["kept"]["target"] == target

    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        scored = asyncio.run(score(table))
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        asyncio.run(try_again(table, *scored))
