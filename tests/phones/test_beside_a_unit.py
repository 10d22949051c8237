"""As at a Pi hub: `gaze phones` beside the hub, through Mosquitto on the files that the hub writes."""

import asyncio
import itertools
import signal
from contextlib import ExitStack
from random import Random
from types import SimpleNamespace

import cv2
import pytest
from playwright.sync_api import expect

from bench.phones.visitor import visit
from device.core.context import Profile
from device.runtime.pack_cache import PackCache
from device.screens import model
from formats.boards import BUILT_IN
from formats.game import FINDS_TO_END
from formats.pack import read_pack
from hub.runtime.service import HubService
from sim.bot import Bot, Company
from sim.cameras import RenderedCamera
from sim.pace import at_leisure, take_turn
from sim.stance import Stance, overview
from sim.unit import VirtualUnit
from studio.scene import Renderer, Scene
from tests.hub.venue import Browser, ShippedMosquitto, settings
from tests.phones.table import PACK, jpeg, scene_and_renderer
from tests.phones.test_in_chromium import Phone
from tests.support.command import GAZE, running
from tests.support.ports import reserved_port
from tests.support.servers import connection, wait_for


@pytest.fixture
def venue(tmp_path, monkeypatch):
    """With phones allowed, and a unit called Red, whose bot stands by."""
    card, port, data = settings(reserved_port(), units=1), reserved_port(1), tmp_path / "hub"
    (red,), broker_port = card.units, card.network.broker_port
    with ExitStack() as opened:
        hub = opened.enter_context(HubService(card, data, phones_url=f"http://127.0.0.1:{port}/"))
        config = (data / "broker/mosquitto.conf").read_text()
        broker = opened.enter_context(ShippedMosquitto(tmp_path, config, broker_port))
        hub.start()
        hub.wait_until_up(60)  # Mosquitto opens its port before it handles SIGHUP.
        # On a card, a path unit turns the hub's request into this signal.
        monkeypatch.setattr(
            "hub.runtime.service.ask_system", lambda _: broker.process.send_signal(signal.SIGHUP)
        )
        (operator := Browser(hub.console_port)).sign_in()
        operator.post("/api/phones/allow", {"allowed": True})
        flags = [
            "--access",
            data / "phones/access.json",
            "--data",
            tmp_path / "phones",
            "--address",
            "127.0.0.1",
        ]
        service = opened.enter_context(running(*GAZE, "phones", *flags, "--port", port, stderr=None))
        wait_for(lambda: operator.get("/api/status").json["joining"]["serving"])

        scene, renderer = scene_and_renderer()
        camera = RenderedCamera(renderer, Stance(scene, overview(scene, 0)), 15)
        profile = Profile(unit=red.id, pack=PACK.hash, name=red.name, colour=red.colour)
        login = connection(red.id, red.password, broker_port=broker_port)
        unit = opened.enter_context(
            VirtualUnit(profile, camera, PackCache(tmp_path / "unit"), login, Random(1))
        )
        bot, url = Bot(unit.screen, unit.buttons, camera, Company(3), Random(1)), hub.console.phones.join_url
        yield SimpleNamespace(url=url, operator=operator, service=service, unit=unit, bot=bot, data=data)


def test_a_phone_and_a_pi_units_code_share_a_game(venue):
    async def play():
        async with visit(venue.url, "Otter") as otter:
            for tap in ("play", "ready", "start"):
                await otter.tap(tap)
            for _ in range(FINDS_TO_END):
                await otter.tap("choose")
                target = await otter.hunting()
                await otter.ask(f"/api/shot/{target}", jpeg(target))
                await otter.until(lambda page: page["kind"] != "search")
            return await otter.until(lambda page: page["kind"] == "result")

    unit, operator = venue.unit, venue.operator
    with at_leisure(venue.bot.play()):
        result = asyncio.run(play())
    assert {player["name"] for player in result["players"]} == {"Otter (you)", "Red"}
    seats = wait_for(lambda: getattr(unit.loop.view.stage, "winner", None) and unit.loop.view.stage.seats)
    assert [seat.score for seat in seats] == [player["score"] for player in result["players"]]
    status = operator.get("/api/status").json
    assert [[one["name"] for one in status[kind]] for kind in ("units", "phones")] == [["Red"], ["Otter"]]

    operator.post("/api/phones/allow", {"allowed": False})
    assert venue.service.wait(60) == 0
    assert "phone-" not in (venue.data / "broker/passwords").read_text()


class Table:
    """A printed board. No two hands aim at it alike."""

    def __init__(self, pack):
        self.pack, self.scene = pack, Scene.from_pack(pack)
        self.renderer, self._aims = Renderer(self.scene), itertools.count()

    def photo(self, target):
        aim = next(self._aims)
        pose = self.scene.viewpoints[target].orbited(1, 20).turned(0.5 * aim**0.5, 137.5 * aim)
        return cv2.imencode(".jpg", self.renderer.render(pose, (640, 480), 68))[1].tobytes()


class Pupil(Phone):
    def __init__(self, browser, url, table, faults):
        super().__init__(browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True))
        self.table = table
        self.page.on("pageerror", faults.append)
        self.page.goto(f"{url}&board={table.pack.hash[:12]}")
        self.name = self.page.get_by_label("Your name").input_value()
        self.join()

    def finds(self, difficulty):
        offer = self.page.get_by_role("button", name=difficulty)
        target = offer.get_attribute("data-tap").removeprefix("choose:")
        self.tap(difficulty)
        self.upload(self.table.photo(target))
        expect(self.page.locator(".offer")).to_be_visible()


def score_of(unit):
    return next(seat.score for seat in unit.loop.view.stage.seats if seat.unit == unit.profile.unit)


def test_five_phones_in_chromium_and_a_pi_units_code_play_two_rounds_on_two_boards(venue, browser):
    def order(route, **body):
        assert venue.operator.post(f"/api/{route}", body).status == 200

    def seat():
        order("rounds/seat")
        return next(room["id"] for room in status()["rooms"] if room["mode"] == "round")

    def status():
        return venue.operator.get("/api/status").json

    def red_finds_one(table):
        wait_for(lambda: unit.loop.view.pack == table.pack.hash)
        unit.camera.change_board(table.scene, table.renderer)
        script = venue.bot.play()
        return wait_for(lambda: take_turn(script) and score_of(unit))

    unit, faults, tables = venue.unit, [], [Table(PACK), Table(read_pack(BUILT_IN["quick"]))]
    order("boards/set-out", pack=tables[1].pack.hash, out=True)
    pupils = [Pupil(browser, venue.url, tables[number % 2], faults) for number in range(5)]

    room = seat()
    for pupil in pupils:
        pupil.sees(f"Your board: {pupil.table.pack.name}")
    order("rounds/start", room=room)
    for pupil, difficulty in zip(pupils, ["Hard", "Easy", "Easy", "Medium", "Easy"], strict=True):
        pupil.finds(difficulty)
    pupils[0].finds("Easy")
    reds = red_finds_one(tables[1])  # Where the fewest are.
    order("rounds/bell", room=room)
    pupils[0].sees("You win!")
    pupils[1].sees(f"{pupils[0].name} wins!")

    room = seat()
    order("rounds/move", room=room, unit="red", pack=PACK.hash)
    pupils[4].sees("Round 2")
    order("rounds/start", room=room)
    for pupil in pupils[1:3]:
        pupil.finds("Hard")
    reds += red_finds_one(tables[0])
    order("rounds/bell", room=room)
    pupils[1].sees("You share the win!")
    pupils[0].sees("A shared win!")

    totals = {**dict(zip((pupil.name for pupil in pupils), [9, 9, 9, 4, 2], strict=True)), "Red": reds}
    assert {one["name"]: one["total"] for one in status()["totals"]["players"]} == totals
    wait_for(lambda: isinstance(unit.screen(), model.ResultScreen))
    assert {seat.name: seat.total for seat in unit.screen().seats} == totals
    assert faults == []
