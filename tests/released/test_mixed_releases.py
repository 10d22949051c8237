"""Whole games through Mosquitto, with the hub from one release and the units from another.

Each side is a process that imports only its own checkout, and is watched only from outside.
"""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from formats.pack import Label, read_pack
from tests.hub.venue import Browser, ShippedMosquitto
from tests.support.command import running
from tests.support.packs import small_pack
from tests.support.release import TODAY, check_out, inside, said_by_1_0_0
from tests.support.servers import free_port, is_listening, wait_for

pytestmark = [pytest.mark.soak, pytest.mark.timeout(900)]

UNITS = ("red", "blue")

# Run by 1.0.0, whose cards every release reads.
WRITE_CARDS = """
import pathlib, sys
from formats.settings import UnitSettings
from formats.settings_file import encode_settings
from tests.hub.venue import OPERATOR_PASSWORD, settings
folder, hub = pathlib.Path(sys.argv[1]), settings(int(sys.argv[2]), units=2, console_port=int(sys.argv[3]))
units = {unit.id: UnitSettings(pin=hub.pin, network=hub.network, unit=unit) for unit in hub.units}
for name, card in {"hub": hub, **units}.items():
    (folder / name).mkdir()
    (folder / name / "gaze.toml").write_bytes(encode_settings(card))
print(OPERATOR_PASSWORD)
"""


@pytest.fixture(scope="module")
def checkouts(tmp_path_factory):
    return {"1.0.0": check_out(tmp_path_factory.mktemp("1.0.0")), "today": TODAY}


def result_shown(log):
    """The first result on a unit's screen, from the lines that `tests.sim.processes.unit` prints."""
    for line in log.read_text(encoding="utf-8").split("\n")[:-1]:
        sighting = json.loads(line)
        if sighting["screen"] == "ResultScreen":
            return sighting["view"]["stage"]
    return None


@pytest.mark.parametrize(("hub", "units"), [("today", "1.0.0"), ("1.0.0", "today")])
def test_a_hub_and_units_of_different_releases_play_a_whole_game(checkouts, tmp_path, hub, units):
    broker_port, console_port = free_port(), free_port()
    write_cards = [sys.executable, "-c", WRITE_CARDS, tmp_path, str(broker_port), str(console_port)]
    password = subprocess.check_output(write_cards, text=True, **inside(checkouts["1.0.0"])).strip()

    with ExitStack() as table:
        processes = []

        def start(name, release, *arguments):
            log = table.enter_context((tmp_path / name / "log").open("w"))
            options = {"stdout": log, "stderr": None, **inside(checkouts[release])}
            processes.append(table.enter_context(running(sys.executable, "-m", *arguments, **options)))

        def once(condition, what):
            def met():
                assert all(process.poll() is None for process in processes), "a process has ended"
                return condition()

            return wait_for(met, 400, what, every_s=0.2)

        data, card = tmp_path / "hub/data", tmp_path / "hub/gaze.toml"
        start("hub", hub, "cli", "hub", "--settings", card, "--data", data, "--broker-wait", 0)
        once(lambda: is_listening(console_port), "the hub")
        operator = Browser(console_port)
        assert operator.sign_in(password).status == 200  # By now it has written the broker's files.
        config = (data / "broker/mosquitto.conf").read_text()
        table.enter_context(ShippedMosquitto(tmp_path, config, broker_port))
        for seed, unit in enumerate(UNITS):
            start(unit, units, "tests.sim.processes.unit", tmp_path / unit, len(UNITS), seed)

        results = [once(lambda unit=unit: result_shown(tmp_path / unit / "log"), unit) for unit in UNITS]
        game = operator.get("/api/games").json["games"][-1]
        dropped = {unit["id"]: unit["dropped"] for unit in operator.get("/api/status").json["units"]}

    (winner,) = (player["name"] for player in game["players"] if player["winner"])
    for result in results:
        seats = result["seats"]
        assert [(s["name"], s["score"]) for s in seats] == [(p["name"], p["score"]) for p in game["players"]]
        assert [seat["name"] for seat in seats if seat["unit"] == result["winner"]] == [winner]
        assert max(seat["finds"] for seat in seats) == 4
    assert dropped == dict.fromkeys(UNITS, 0)


def test_a_pack_with_captions_opens_in_1_0_0(tmp_path):
    (file := tmp_path / "board.gaze").write_bytes(
        small_pack(labels=(Label("fr", "Chat", "Un chat.", "Zoé"),))
    )
    opens = "import pathlib, sys, formats.pack as p; print(repr(p.read_pack(pathlib.Path(sys.argv[1]))))"
    assert said_by_1_0_0(tmp_path / "1.0.0", opens, file) == repr(read_pack(file))
