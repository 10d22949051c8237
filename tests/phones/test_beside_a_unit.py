"""As at a Pi hub: `gaze phones` beside the hub, through Mosquitto on the files that the hub writes."""

import asyncio
import signal
from contextlib import ExitStack
from random import Random

from bench.phones.visitor import visit
from device.core.context import Profile
from device.runtime.pack_cache import PackCache
from formats.game import FINDS_TO_END
from hub.runtime.service import HubService
from sim.bot import Bot, Company
from sim.cameras import RenderedCamera
from sim.pace import at_leisure
from sim.stance import Stance, overview
from sim.unit import VirtualUnit
from tests.hub.venue import Browser, ShippedMosquitto, settings
from tests.phones.table import PACK, jpeg, scene_and_renderer
from tests.support.command import GAZE, running
from tests.support.ports import reserved_port
from tests.support.servers import connection, wait_for


def test_a_phone_and_a_pi_units_code_share_a_game(tmp_path, monkeypatch):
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
        camera = RenderedCamera(renderer, Stance(scene, overview(scene, 0)), 5)
        profile = Profile(unit=red.id, pack=PACK.hash, name=red.name, colour=red.colour)
        login = connection(red.id, red.password, broker_port=broker_port)
        unit = opened.enter_context(
            VirtualUnit(profile, camera, PackCache(tmp_path / "unit"), login, Random(1))
        )
        opened.enter_context(at_leisure(Bot(unit.screen, unit.buttons, camera, Company(3), Random(1)).play()))

        async def play():
            async with visit(hub.console.phones.join_url, "Otter") as otter:
                for tap in ("play", "ready", "start"):
                    await otter.tap(tap)
                for _ in range(FINDS_TO_END):
                    await otter.tap("choose")
                    target = await otter.hunting()
                    await otter.ask(f"/api/shot/{target}", jpeg(target))
                    await otter.until(lambda page: page["kind"] != "search")
                return await otter.until(lambda page: page["kind"] == "result")

        result = asyncio.run(play())
        assert {player["name"] for player in result["players"]} == {"Otter (you)", "Red"}
        seats = wait_for(lambda: getattr(unit.loop.view.stage, "winner", None) and unit.loop.view.stage.seats)
        assert [seat.score for seat in seats] == [player["score"] for player in result["players"]]
        status = operator.get("/api/status").json
        assert [[one["name"] for one in status[kind]] for kind in ("units", "phones")] == [["Red"], ["Otter"]]

        operator.post("/api/phones/allow", {"allowed": False})
        assert service.wait(60) == 0
        assert "phone-" not in (data / "broker/passwords").read_text()
