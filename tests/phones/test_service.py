"""What a phone can and cannot do, by the requests that its page makes."""

import asyncio
import io
import json
import ssl
import threading
import time

import aiohttp
import pytest
from PIL import Image

from bench.phones.report import start_game
from bench.phones.visitor import visit
from formats.phones import MAX_PHONES
from hub.core import contact
from hub.core.hosting import RingBell, SeatRound, StartRound
from phones import guests, phone
from phones.host.table import hosted_table
from phones.photos import MAX_PHOTO_BYTES, MAX_SIDE_PX, decode_photo
from tests.hub.venue import Browser
from tests.phones.table import PACK, SAMPLES, Host, jpeg
from tests.support.command import assert_one_line, gaze
from tests.support.packs import png, small_pack
from tests.support.servers import wait_for
from web.http import Refusal
from web.tls import self_signed


@pytest.fixture
def table(tmp_path):
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        yield table


def story(test):
    def run(table, monkeypatch):
        asyncio.run(test(table, monkeypatch))

    run.__name__ = test.__name__
    return run


async def refusal(request):
    with pytest.raises(Refusal) as refused:
        await request
    return refused.value.status, str(refused.value)


async def join_and_go(url, name):
    async with visit(url, name):
        pass


async def eventually(condition):
    return await asyncio.to_thread(wait_for, condition)


def blank_jpeg(size):
    Image.new("RGB", size).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


@story
async def test_a_bad_photo_gets_a_plain_message_and_costs_nothing(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana:
        await ana.tap("alone")
        target = await ana.hunting()
        good = jpeg(target)
        for photo, status, words in [
            (b"text", 400, "not a JPEG"),
            (b"", 400, "not a JPEG"),
            (png(), 400, "not a JPEG"),
            (good[:200], 400, "not a JPEG"),
            ({"photo": "none"}, 400, "not a JPEG"),
            (blank_jpeg((MAX_SIDE_PX + 1, 8)), 413, "pixels a side"),
            (good + bytes(MAX_PHOTO_BYTES), 413, "larger than 524288 bytes"),
        ]:
            refused = await refusal(ana.ask(f"/api/shot/{target}", photo))
            assert (refused[0], words in refused[1]) == (status, True), refused
        other = next(one for one in PACK.targets if one != target)
        assert (await refusal(ana.ask(f"/api/shot/{other}", jpeg(other))))[0] == 409
        assert (await ana.ask(f"/api/shot/{target}", good))["miss"] is None
        await ana.until(lambda page: page["kind"] == "found")


@story
async def test_a_repeated_tap_or_photo_acts_once(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        abandon = await ana.tap("abandon")
        await ana.ask("/api/tap", {"tap": abandon})
        await ana.tap("choose")
        await ana.ask("/api/tap", {"tap": abandon})
        target = await ana.hunting()
        twice = [ana.ask(f"/api/shot/{target}", jpeg(target)) for _ in range(2)]
        answers = await asyncio.gather(*twice, return_exceptions=True)
        assert sorted(isinstance(answer, Refusal) for answer in answers) == [False, True]
        page = await bo.until(lambda page: page["players"][0]["finds"])
        assert [(player["score"], player["finds"]) for player in page["players"]] == [(2, 1), (0, 0)]
        assert sum(tally.abandons for tally in table.hub.jobs.history.tallies()) == 1


@story
async def test_a_photo_that_is_sent_again_gets_the_same_answer_and_counts_once(table, monkeypatch):
    async def sent_thrice(name, photo):
        def send():
            return ana.ask(f"/api/shot/{target}?photo={name}", photo)

        first, meanwhile = await asyncio.gather(send(), send())
        await ana.until(lambda page: page.get("search", {"armed": True})["armed"])
        assert first == meanwhile == await send()
        return first

    async with visit(table.join_url, "Ana") as ana:
        await ana.tap("alone")
        target = await ana.hunting()
        assert (await sent_thrice("near", jpeg(target, 13)))["miss"]["what"] == "Almost!"
        assert (await sent_thrice("good", jpeg(target)))["kept"]["target"] == target
        await ana.until(lambda page: page["kind"] == "offer")
        assert [(one.finds, one.misses) for one in table.hub.jobs.history.tallies() if one.hunts] == [(1, 1)]


@story
async def test_a_photo_is_too_late_beside_the_result_wherever_the_end_overtakes_it(table, monkeypatch):
    def decode_slowly(photo):
        judging.set()
        rung.wait(60)
        return decode_photo(photo)

    judging, rung = threading.Event(), threading.Event()
    url = table.join_url
    async with visit(url, "Ana") as ana, visit(url, "Bo") as bo, visit(url, "Cy") as cy:
        await eventually(lambda: table.hub.admin.ask(lambda hub: len(hub.present) == 3))
        table.hub.admin.order(SeatRound())
        table.hub.admin.order(StartRound(room := table.hub.admin.ask(lambda hub: hub.ledger.hall.round.id)))
        await asyncio.gather(*(one.tap("choose") for one in (ana, bo, cy)))
        hers, his, its = [await one.hunting() for one in (ana, bo, cy)]

        held, link = [], list(table.phones._guests.phones.values())[2]._link
        with monkeypatch.context() as slow:  # Cy's is on its way to the hub, Bo's is being judged.
            slow.setattr(link, "publish", held.append)
            await cy.ask(f"/api/shot/{its}", jpeg(its))
            slow.setattr(phone, "decode_photo", decode_slowly)
            shot = asyncio.create_task(refusal(bo.ask(f"/api/shot/{his}", jpeg(his))))
            await asyncio.to_thread(judging.wait, 60)
            table.hub.admin.order(RingBell(room))
            await bo.until(lambda page: page["kind"] == "result")
            rung.set()
            assert (await shot)[0] == 410
        await ana.until(lambda page: page["kind"] == "result" and "too_late" not in page)
        assert (await refusal(ana.ask(f"/api/shot/{hers}", jpeg(hers))))[0] == 410
        for one in (ana, bo, cy):
            page = await one.until(lambda page: "too_late" in page or page["kind"] == "notice")
            assert (page["kind"], [player["score"] for player in page["players"]]) == (
                "result",
                [0, 0, 0],
            )
        table.hub.admin.order(SeatRound())
        assert "too_late" not in await ana.until(lambda page: page["kind"] == "seated")


@story
async def test_a_phone_acts_only_for_itself_and_reaches_neither_console_nor_answers(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await ana.until(lambda page: page["kind"] == "rooms")
        target = next(iter(PACK.targets.values()))

        async def status(path, method="GET", **options):
            async with ana.session.request(method, path, **options) as response:
                return response.status

        assert await status(f"/pictures/{PACK.hash}/{target.id}") == 200
        for path in (
            *("/console", "/api/status", "/api/login", "/api/join/game.svg", "/api/leases"),
            *(f"/packs/{PACK.hash}", f"/pictures/{PACK.hash}/{target.reference}", "/static/..%2Fwords.toml"),
            f"/pictures/{PACK.hash}/{target.reference.replace('/', '%2F')}",
        ):
            assert await status(path) == 404, path

        (hers, proof), (his, _) = (next(iter(one.session.cookie_jar)).value.split(".") for one in (ana, bo))
        assert not table.hub.admin.roster.admits(hers, proof)
        tap = {"method": "POST", "json": {"tap": "play"}}
        assert await status("/api/tap", cookies={"gaze_seat": f"{his}.{proof}"}, **tap) == 401
        async with aiohttp.ClientSession(cookies={"gaze_seat": f"{hers}.{proof}"}) as another_site:
            answer = await another_site.post(
                f"http://127.0.0.1:{table.http_port}/api/tap", json={"tap": "play"}
            )
        assert answer.status == 403


@story
async def test_a_flood_is_refused_and_troubles_no_other_phone(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await bo.until(lambda page: page["kind"] == "rooms")
        monkeypatch.setattr(contact, "MESSAGES_PER_S", 1.0)
        taps = [ana.ask("/api/tap", {"tap": "none"}) for _ in range(2 * int(contact.BURST))]
        answers = await asyncio.gather(*taps, return_exceptions=True)
        assert {str(answer) for answer in answers} == {"{}", "Too many requests. Wait a moment."}
        await bo.tap("play")


@story
async def test_an_old_code_a_taken_name_and_closed_doors_each_say_so(table, monkeypatch):
    old = table.join_url
    async with visit(old, "Zoë") as zoe:
        assert await refusal(join_and_go(old, " zoe\u0308")) == (
            409,
            "Somebody here has that name. Choose another.",
        )
        assert "16 characters" in (await refusal(join_and_go(old, "x" * 17)))[1]
        await asyncio.to_thread(table.hub.leasing.renew_code)
        assert "wrong or old" in (await refusal(join_and_go(old, "Bo")))[1]
        await zoe.tap("play")
        await asyncio.to_thread(table.hub.leasing.allow, False)
        assert "switched off" in (await refusal(join_and_go(table.join_url, "Bo")))[1]
        assert not table.hub.admin.roster.units


@story
async def test_at_a_full_table_a_newcomer_takes_only_the_place_of_a_phone_that_has_gone(table, monkeypatch):
    monkeypatch.setattr("hub.console.leases.MAX_PHONES", 3)
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        await join_and_go(table.join_url, "Gone")
        assert "The table is full" in (await refusal(join_and_go(table.join_url, "Cy")))[1]
        monkeypatch.setattr(guests, "GONE_S", 0.0)
        await join_and_go(table.join_url, "Cy")
        assert [lease.name for lease in table.hub.leasing.state.leases] == ["Ana", "Bo", "Cy"]


@story
async def test_a_player_in_a_new_browser_gets_their_name_back_unless_it_is_in_a_game(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        await join_and_go(table.join_url, "Di")
        await join_and_go(table.join_url, "Cy")
        monkeypatch.setattr(guests, "GONE_S", 0.0)
        assert (await refusal(join_and_go(table.join_url, "Ana")))[0] == 409
        assert (await refusal(join_and_go(f"{table.join_url}0", "Di")))[0] == 403
        await join_and_go(table.join_url, " CY")
        assert [lease.name for lease in table.hub.leasing.state.leases] == ["Ana", "Bo", "Di", "CY"]


@story
async def test_a_full_table_that_arrives_together_is_offered_no_name_twice(table, monkeypatch):
    async with visit(table.join_url, "Otter") as otter:
        hellos = [await (await otter.session.get("/api/hello")).json() for _ in range(MAX_PHONES)]
    assert len({hello["names"][0] for hello in hellos} - {"Otter"}) == MAX_PHONES


@story
async def test_a_photo_taken_during_a_long_absence_still_counts(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        target = await ana.hunting()
        with monkeypatch.context() as away:
            away.setattr(phone, "PATIENCE_S", 0.0)
            away.setattr(phone, "SHORT_PATIENCE_S", 0.0)
            await eventually(lambda: not table.hub.admin.ask(lambda hub: len(hub.heard_at_s)))
        monkeypatch.setattr(phone, "WAKE_S", 60.0)
        assert (await ana.ask(f"/api/shot/{target}", jpeg(target)))["miss"] is None
        await bo.until(lambda page: page["kind"] == "search" and page["players"][0]["score"] == 2)


@story
async def test_leases_that_lapse_together_leave_a_dated_and_unfinished_game(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        target = await ana.hunting()
        assert (await ana.ask(f"/api/shot/{target}", jpeg(target)))["miss"] is None
        await bo.until(lambda page: page["kind"] == "search" and page["players"][0]["score"] == 2)
        for one in table.phones._guests.phones.values():  # As after a pause of the host.
            one.heard_s -= guests.LEASE_S
        assert (await refusal(bo.ask("/api/frame", jpeg(target))))[0] == 401
    await eventually(lambda: not table.hub.admin.ask(lambda hub: len(hub.roster.phones)))
    ((_, game),) = table.hub.jobs.history.latest_games(9)
    assert (game.winner, [(one.name, one.score) for one in game.standings]) == (None, [("Ana", 2), ("Bo", 0)])
    assert game.ended_unix_s == pytest.approx(time.time(), abs=600)


@story
async def test_a_class_keeps_its_places_with_its_tablets_put_away_for_half_an_hour(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana:
        await eventually(lambda: table.hub.admin.ask(lambda hub: hub.present))
        table.hub.admin.order(SeatRound())
        (one,) = table.phones._guests.phones.values()
        await eventually(lambda: one.in_round)
        one.heard_s -= 2 * guests.LEASE_S
        assert await ana.ask("/api/tap", {"tap": "stay"}) == {}
        one.heard_s -= 3 * guests.LEASE_S
        assert (await refusal(ana.ask("/api/tap", {"tap": "stay"})))[0] == 401


@story
async def test_a_rounds_board_is_prepared_before_anybody_has_chosen(table, monkeypatch):
    prepared = set()
    monkeypatch.setattr("device.infer.Matcher.prepare", lambda _, target: prepared.add(target))
    async with visit(table.join_url, "Ana"):
        await eventually(lambda: table.hub.admin.ask(lambda hub: hub.present))
        table.hub.admin.order(SeatRound())
        await eventually(lambda: prepared == PACK.targets.keys())


@story
async def test_a_crash_of_one_core_is_shown_and_its_hunt_goes_on(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        target = await ana.hunting()
        with monkeypatch.context() as broken:
            broken.setattr("device.core.game.HubGame.back_out", lambda _: 1 / 0)
            await ana.tap("leave")
        assert ana.page["above"] == "E04"
        await ana.tap("dismiss")
        assert await ana.hunting() == target


@story
async def test_nobody_starts_against_a_phone_whose_page_has_gone(table, monkeypatch):
    monkeypatch.setattr("phones.routes.PING_S", 0.1)
    async with visit(table.join_url, "Ana") as ana:
        async with visit(table.join_url, "Bo") as bo:
            for one in (ana, bo):
                for tap in ("play", "ready"):
                    await one.tap(tap)
            await ana.until(lambda page: any(button["tap"] == "start" for button in page["buttons"]))
        monkeypatch.setattr(phone, "SHORT_PATIENCE_S", 1.0)
        page = await ana.until(lambda page: page["players"][-1]["note"] == "Not connected")
        assert page["players"][0]["note"] == "Ready"
        assert "start" not in [button["tap"] for button in page["buttons"]]


@story
async def test_in_a_game_a_closed_page_is_soon_lost_and_a_hidden_one_is_not(table, monkeypatch):
    async with visit(table.join_url, "Ana") as ana, visit(table.join_url, "Bo") as bo:
        await start_game([ana, bo])
        await bo.hunting()
        await bo.ask("/api/closed", {})
        monkeypatch.setattr(phone, "SHORT_PATIENCE_S", 0.0)
        await ana.until(lambda page: page["players"][-1].get("note") == "Not connected")


@story
async def test_a_moving_viewfinder_counts_as_play_and_a_still_one_does_not(table, monkeypatch):
    monkeypatch.setattr(phone, "WATCH_EVERY_S", 0.0)
    async with visit(table.join_url, "Ana") as ana:
        await ana.until(lambda page: page["kind"] == "rooms")
        for target in (first := next(iter(PACK.targets)), first, first, list(PACK.targets)[-1]):
            await ana.ask("/api/frame", jpeg(target))
        (heard,) = table.hub.admin.ask(lambda hub: list(hub.contacts.values()))
        assert await eventually(lambda: heard.presence.presses) == 1


@pytest.mark.parametrize("visitors", [MAX_PHONES + 8, pytest.param(1000, marks=pytest.mark.soak)])
def test_visitors_leave_the_roster_as_it_was(table, tmp_path, monkeypatch, visitors):
    monkeypatch.setattr(guests, "GONE_S", 0.0)
    monkeypatch.setattr(contact, "MESSAGES_PER_S", 1e6)
    roster = table.hub.admin.roster
    before = roster.pairings, (tmp_path / "hub/phones.json").read_bytes()

    async def come():
        for number in range(visitors):
            await join_and_go(table.join_url, f"Visitor {number}")

    asyncio.run(come())
    assert len(roster.units) == MAX_PHONES
    monkeypatch.setattr(guests, "LEASE_S", 0.0)
    wait_for(lambda: not roster.units)
    assert (roster.pairings, (tmp_path / "hub/phones.json").read_bytes()) == before
    assert table.hub.admin.ask(lambda hub: (hub.contacts, hub.ledger.hall.rooms)) == ({}, {})


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_of_the_leases_opens(tmp_path, version):
    (tmp_path / "hub").mkdir()
    (tmp_path / "hub/phones.json").write_bytes((SAMPLES / f"phones-{version}.json").read_bytes())
    with hosted_table(tmp_path, "127.0.0.1", 0) as table:
        assert table.join_url.endswith("?code=ABCD2345")
        assert [unit.name for unit in table.hub.admin.roster.units.values()] == ["Zoë"]
        assert [lease.typed for lease in table.hub.leasing.state.leases] == [True]
        assert Browser(table.hub.console_port).get("/api/join?key=KEYKEY2345").json["code"] == "ABCD2345"


def test_every_board_that_is_given_is_set_out_until_others_are_given(tmp_path):
    def out(*names):
        for name in names:
            (tmp_path / name).write_bytes(small_pack(name=name))
        with hosted_table(tmp_path / "data", "127.0.0.1", 0, [tmp_path / name for name in names]) as table:
            return [board.name for board in table.hub.jobs.boards.out()]

    assert out("Zoo", "Farm", "Sea") == out() == ["Zoo", "Farm", "Sea"]
    assert out("Sea", "Sea") == ["Sea"]


def test_a_board_and_the_code_last_and_a_venues_certificate_names_the_address(tmp_path):
    board, pem = tmp_path / "enrolled.gaze", tmp_path / "venue.pem"
    board.write_bytes(small_pack(name="Our wall"))  # As an enrolled pack, it has no scene.
    with hosted_table(tmp_path / "data", "127.0.0.1", 0, [board]) as table:
        code = table.join_url.partition("?")[2]
    pem.write_bytes(self_signed("gaze.example"))
    with Host(tmp_path / "data", "--cert", pem, "--key", pem) as host:
        assert host.url == f"https://gaze.example:{host.port + 1}/?{code}"
        assert "Board: Our wall" in host.said
        assert "firewall" in host.said
        served = ssl.get_server_certificate(("127.0.0.1", host.port + 1))
        assert pem.read_text().startswith(served)
        assert "▀" in host.process.stdout.readline()


def test_a_host_that_cannot_start_says_why(tmp_path):
    flags = ["host", "--data", tmp_path, "--address", "127.0.0.1", "--port", "0"]
    (text := tmp_path / "text").write_text("No certificate")
    assert_one_line(gaze(*flags, "--cert", text), "--cert and --key")
    assert_one_line(gaze(*flags, "--cert", text, "--key", text), "not a PEM certificate")
    assert_one_line(gaze(*flags, "--board", text), "not a usable pack")


def test_the_benchmark_loses_nothing_and_gives_its_ratio():
    figures = json.loads(gaze("bench", "phones", "--phones", 2, "--seconds", 3, "--json").stdout)
    assert figures["shots"] >= max(2, figures["finds"])
    assert figures["lost"] == 0
    assert figures["ratio"] == pytest.approx(figures["p95_ms"] / figures["matcher_ms"], rel=0.01)


def test_a_guest_checks_an_enrolled_board_by_hunting_and_switches_nothing_off(tmp_path):
    async def give_up_all(table):
        async with visit(table.join_url, "Ana") as ana:
            await ana.tap("check")
            await ana.ask(f"/api/shot/{await ana.hunting()}", blank_jpeg((640, 480)))
            for _ in range(18):
                await ana.tap("abandon")
            page = await ana.until(lambda page: "Sent to the console" in page.get("lines", ()))
            await ana.tap("dismiss")
            await ana.until(lambda page: page["kind"] == "rooms")
            return page["lines"]

    (board := tmp_path / "enrolled.gaze").write_bytes(small_pack())
    with hosted_table(tmp_path / "data", "127.0.0.1", 0, boards=[board]) as table:
        assert "18 failed" in asyncio.run(give_up_all(table))
        options = table.hub.admin.options()
        (pack,) = options.checks
        assert (len(options.checks[pack].failed), options.boards[pack].off) == (18, frozenset())
