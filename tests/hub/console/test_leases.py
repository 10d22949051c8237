"""At a Pi hub: the names on offer, renewing the code under a TV and a table card, and a full disk."""

import errno
import hashlib
import os
from contextlib import closing

import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

from hub.storage.phones import FORMAT, REMOVED_FOR_S
from tests.hub.venue import Browser, Venue
from web.http import Refusal

expect.set_options(timeout=30_000)


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path, units=1) as venue:
        venue.service.leasing.allow(True)
        yield venue


def join(venue, name, address=""):
    return venue.service.leasing.lease(venue.service.leasing.state.code, name, address)


def stored(venue):
    return FORMAT.decode((venue.data / "phones.json").read_bytes())


def test_names_are_chosen_in_any_language_until_the_operator_allows_typing(venue):
    for typed in ("Mira", "Otter!", "Fox\u200b"):
        with pytest.raises(Refusal, match="names on offer"):
            join(venue, typed)
    assert [join(venue, name).typed for name in ("Otter", "Héron")] == [False, False]
    operator = venue.operator()
    assert not operator.get("/api/status").json["joining"]["typing_allowed"]
    operator.post("/api/switches", {"typing_allowed": True})
    assert join(venue, "Mira").typed
    assert (
        "has that name"
        in operator.post("/api/units/rename", {"unit": "red", "name": "M\u0456ra"}).json["error"]
    )


def test_a_removed_phone_is_kept_out_for_two_hours_even_if_the_clock_falls_back(venue, monkeypatch):
    now_s = [2e9]
    monkeypatch.setattr("time.time", lambda: now_s[0])
    venue.service.leasing.remove(join(venue, "Otter", "10.42.0.9").id)
    now_s[0] = 1e9
    venue.restart()
    now_s[0] += REMOVED_FOR_S - 1
    with pytest.raises(Refusal, match="was removed"):
        join(venue, "Fox", "10.42.0.9")
    now_s[0] += 1
    join(venue, "Fox", "10.42.0.9")
    assert stored(venue).removed == {}


def test_after_renewing_the_tv_shows_the_new_code_and_nothing_that_it_sent_gets_it(venue, browser):
    leasing, listener, overheard = venue.service.leasing, Browser(venue.service.console_port), set()
    with closing(browser.new_context()) as context:
        tv = context.new_page()
        tv.on(
            "request",
            lambda sent: "/api/join" in sent.url and overheard.add(sent.url.removeprefix(venue.url)),
        )
        tv.goto(f"{venue.url}/?key={leasing.state.key.lower()}")
        address = tv.url
        for renewals in (1, 2):
            expect(tv.get_by_text(leasing.state.code)).to_be_visible()
            tv.goto("about:blank")
            for path in overheard:  # The listener tries to pass for a second TV.
                theirs = hashlib.sha256(b"THEIRS").hexdigest()
                listener.get(f"{path.partition('&')[0]}&next={theirs}")
            for _ in range(renewals):
                leasing.renew_code()
            hashes = [f"/api/join?key={path.split('next=')[1][:64]}" for path in overheard]
            for path in (*overheard, *hashes, "/api/join?key=THEIRS", "/api/join?key="):
                answer = listener.get(path)
                assert answer.status == 404 or "code" not in answer.json, path
            assert stored(venue) == leasing.state
            tv.goto(address)
        expect(tv.get_by_text(leasing.state.code)).to_be_visible()
        leasing.renew_code()
        expect(tv.get_by_text(leasing.state.code)).to_be_visible()
        tv.wait_for_function("() => document.querySelector('.qr').naturalWidth")

        texts = ["", "abc", "x" * 55]
        hashed = tv.evaluate("async (texts) => texts.map((await import('/static/sha256.js')).sha256)", texts)
        assert hashed == [hashlib.sha256(text.encode()).hexdigest() for text in texts]
        venue.operator().post("/api/phones/forget-screens")
        expect(tv.locator("aside")).to_be_hidden()


def test_a_card_left_open_never_prints_an_old_code(venue, browser):
    def printed():
        with closing(PdfDocument(card.pdf())) as document:
            return document[0].get_textpage().get_text_range()

    leasing = venue.service.leasing
    with closing(browser.new_context()) as context:
        card = context.new_page()
        card.clock.install()
        card.goto(f"{venue.url}/card?key={leasing.state.key}")
        for _ in range(2):
            expect(card.get_by_text(old := leasing.state.code)).to_be_visible()
            assert old in printed()
            card.clock.pause_at(card.evaluate("Date.now()") / 1000 + 0.5)  # As a browser slows a hidden tab.
            leasing.renew_code()
            assert old not in printed()
            card.clock.resume()


def test_on_a_full_disk_the_operator_can_still_remove_renew_and_stop(venue, monkeypatch):
    def used_bytes():
        return sum(file.stat().st_size for file in venue.data.rglob("*") if file.is_file())

    def order_on_a_full_disk(path, form):
        capacity = used_bytes()

        def sync(_):
            if used_bytes() > capacity:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", sync)
        assert operator.post(f"/api/phones/{path}", form).status == 200
        return stored(venue)

    operator, phones = venue.operator(), [join(venue, name).id for name in ("Otter", "Fox", "Lynx")]
    for phone in phones[:2]:
        code = order_on_a_full_disk("remove", {"unit": phone}).code
        assert phone not in (venue.data / "broker/passwords").read_text()
        assert order_on_a_full_disk("renew", {}).code != code
    assert not order_on_a_full_disk("allow", {"allowed": False}).allowed
    assert not venue.service.admin.roster.phones
    assert not (venue.data / "phones/access.json").exists()
