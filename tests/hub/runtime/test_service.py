"""A whole hub: as a service beside Mosquitto, and as `gaze hub` and `gaze bench hub`."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from formats.boards import BUILT_IN
from formats.errors import GazeError
from formats.game import MAX_PLAYERS
from formats.settings import UnitSettings
from formats.settings.file import encode_settings
from hub.runtime import launch
from hub.runtime.service import HubService
from system import fitted_clock
from system.requests import Request
from tests.hub.table import EASY, HARD, kit
from tests.hub.venue import PIN, Browser, ShippedMosquitto, Venue, settings
from tests.released.outputs import assert_keys_kept
from tests.support.command import GAZE
from tests.support.packs import small_pack
from tests.support.ports import reserved_console_port, reserved_port
from tests.support.servers import wait_for


def hub_command(folder, card, *more):
    (folder / "gaze.toml").write_bytes(encode_settings(card))
    return [*GAZE, "hub", "--settings", folder / "gaze.toml", "--data", folder / "data", *more]


def complaint(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def test_a_game_goes_on_after_the_hub_and_then_the_broker_have_been_restarted(venue):
    red, blue = venue.hunt(HARD, EASY)
    red.shoot()
    venue.restart()
    venue.broker.kill()
    wait_for(lambda: not venue.service.admin.ask(lambda hub: hub.connected), what="the hub to notice")
    last = venue.service.admin.ask(lambda hub: hub.contacts["red"].sent)  # It may still be on its way.
    venue.broker.start()
    wait_for(lambda: red.view.stamp.seq > last.seq, what="a fresh view")
    red.finds(EASY, EASY, EASY)
    assert (blue.sees.winner, red.seat.score) == ("red", 13)


def test_a_jump_of_the_wall_clock_changes_nothing(venue, monkeypatch):
    red, _ = venue.hunt(HARD, EASY)
    red.abandon()
    red.choose(EASY)
    real, started_s = time.time, time.monotonic()
    monkeypatch.setattr(time, "time", lambda: real() + 86_400)
    venue.operator().post("/api/date", {"unix_s": real() + 3 * 86_400})
    red.miss()
    assert red.sees.abandon_in_s >= 25 - (time.monotonic() - started_s)


def test_pairings_outlive_a_damaged_database_and_the_console_tells_of_it(venue):
    operator = venue.operator()
    operator.post("/api/units/revoke", {"unit": "green"})
    operator.post("/api/units/new")
    venue.restart(lambda: (venue.data / "games.db").write_bytes(b"\xff" * 9000))
    status = venue.operator().get("/api/status").json
    assert [unit["name"] for unit in status["units"]] == ["Red", "Blue", "Yellow", "Green"]
    assert status["units"][3]["id"] != "green"
    assert "games.damaged-1.db" in status["notices"][0]
    assert venue.operator().get("/api/kept/games.damaged-1.db").body == b"\xff" * 9000


def test_while_the_hub_cannot_save_removing_a_board_still_frees_its_room(venue):
    operator = venue.operator()
    pack = operator.post("/api/boards/upload", small_pack(name="Other")).json["pack"]
    with closing(sqlite3.connect(venue.data / "games.db", timeout=30)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert operator.post("/api/boards/remove", {"pack": pack}).status == 200
        assert len(operator.get("/api/status").json["boards"]) == 1
    assert not (venue.data / "packs" / f"{pack}.gaze").exists()
    venue.restart()
    assert len(venue.operator().get("/api/status").json["boards"]) == 1


def test_the_quick_board_is_built_in_too_and_can_be_chosen_but_not_removed(tmp_path):
    with Venue(tmp_path, board=BUILT_IN["classic"]) as venue:
        operator = venue.operator()
        classic, quick = operator.get("/api/status").json["boards"]
        assert (classic["active"], quick["name"], quick["built_in"]) == (True, "Gaze quick", True)
        assert "built in" in operator.post("/api/boards/remove", {"pack": quick["pack"]}).body.decode()
        operator.post("/api/boards/activate", {"pack": quick["pack"]})
        venue.restart()
        operator = venue.operator()
        assert [board["active"] for board in operator.get("/api/status").json["boards"]] == [False, True]
        assert operator.get(quick["targets"][0]["picture"]).body.startswith(b"\x89PNG")


def test_a_damaged_active_pack_gives_way_to_the_hubs_own_until_it_is_uploaded_again(venue):
    red, operator = venue.players["red"], venue.operator()
    own, pack = red.view.pack, operator.post("/api/boards/upload", small_pack(name="Other")).json["pack"]
    operator.post("/api/boards/activate", {"pack": pack})
    venue.restart(lambda: (venue.data / "packs" / f"{pack}.gaze").write_bytes(b"damaged"))
    operator = venue.operator()
    assert red.view.pack == own
    assert "'Other' is damaged" in operator.get("/api/status").json["notices"][0]
    assert "not a usable pack" in operator.post("/api/boards/activate", {"pack": pack}).json["error"]
    operator.post("/api/boards/upload", small_pack(name="Other"))
    assert operator.post("/api/boards/activate", {"pack": pack}).status == 200


def test_under_systemd_it_is_ready_before_its_broker_feeds_the_watchdog_and_stops_cleanly(tmp_path):
    card = settings(reserved_port(), console_port=reserved_console_port())
    address = f"gaze-test-{card.network.console_port}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{address}")
        systemd.settimeout(120)
        environment = os.environ | {"NOTIFY_SOCKET": f"@{address}"}
        hub = subprocess.Popen(
            hub_command(tmp_path, card), env=environment, stderr=subprocess.PIPE, text=True
        )
        try:
            assert [systemd.recv(99) for _ in range(2)] == [b"READY=1", b"WATCHDOG=1"]
            config = (tmp_path / "data/broker/mosquitto.conf").read_text()
            with ShippedMosquitto(tmp_path, config, card.network.broker_port):
                operator = Browser(card.network.console_port)
                operator.sign_in("not-the-secret-of-anyone")
                operator.sign_in()
                wait_for(lambda: operator.get("/api/status").json["broker_connected"], what="the broker")
                hub.terminate()
                log = hub.communicate(timeout=60)[1]
        finally:
            hub.kill()
            hub.wait()
    assert hub.returncode == 0
    assert "A wrong operator's password" in log
    assert not any(secret in log for secret in ("secret-of", PIN, operator.csrf))


def test_a_taken_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = complaint(hub_command(tmp_path, settings(reserved_port(), console_port=port)))
    assert f"cannot listen on port {port}: it is taken" in line
    assert not (tmp_path / "data").exists()


def test_a_second_hub_on_the_same_data_is_one_line_and_touches_nothing(venue, tmp_path):
    (venue.data / "draft").mkdir()  # As during a restore.
    config = (venue.data / "broker/mosquitto.conf").read_text()
    with pytest.raises(GazeError, match="Another hub is using"):
        HubService(settings(reserved_port()), venue.data)
    line = complaint(hub_command(tmp_path, settings(reserved_port(), console_port=reserved_console_port())))
    assert f"Another hub is using the data folder {venue.data}" in line
    assert (venue.data / "draft").exists()
    assert (venue.data / "broker/mosquitto.conf").read_text() == config


def test_an_unreachable_broker_is_one_line(tmp_path):
    card = settings(reserved_port(), console_port=reserved_console_port())
    assert "does not answer" in complaint(hub_command(tmp_path, card, "--broker-wait", "1"))


@pytest.mark.parametrize(
    ("pack", "cause"),
    [(small_pack()[:-40], "not a usable pack"), (small_pack(hard=3), "1 more hard")],
    ids=["cut", "small"],
)
def test_a_damaged_or_unplayable_pack_is_one_line(tmp_path, pack, cause):
    (tmp_path / "board.gaze").write_bytes(pack)
    card = settings(reserved_port(), console_port=reserved_console_port())
    assert cause in complaint(hub_command(tmp_path, card, "--board", tmp_path / "board.gaze"))


def test_a_units_settings_are_one_line(tmp_path):
    network = replace(settings(reserved_port()).network, console_port=reserved_console_port())
    assert "is a unit's" in complaint(
        hub_command(tmp_path, UnitSettings(pin=PIN, network=network, unit=kit()[0]))
    )


def test_the_benchmark_answers_every_command_and_reports_its_ratio(tmp_path):
    command = [*GAZE, "bench", "hub", "--rooms", "2", "--seconds", "3", "--dir", tmp_path, "--json"]
    figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    assert_keys_kept("gaze bench hub", figures)
    assert figures["sent"] + figures["held_back"] == 2 * MAX_PLAYERS * 3
    assert [run["lost"] for run in (figures, figures["sd_card"], figures["flooded"])] == [0, 0, 0]
    baseline_ms = figures["echo_p99_ms"] + figures["commit_p99_ms"]
    assert figures["ratio"] == pytest.approx(figures["p99_ms"] / baseline_ms, abs=0.01)
    assert list(tmp_path.iterdir()) == []


def test_a_hub_with_a_clock_dates_its_games_through_a_sleep_whatever_a_browser_says(tmp_path):
    now_s = [1_800_000_000]
    with Venue(tmp_path, clock=lambda: now_s[0]) as venue:
        venue.hunt(EASY, EASY)[0].leave()
        now_s[0] += 9 * 3600
        venue.operator().post("/api/date", {"unix_s": 1_700_000_000})
        venue.hunt(EASY, EASY)[0].leave()
        dates = [game.ended_unix_s for _, game in venue.service.jobs.history.games()]
    assert dates == pytest.approx([now_s[0], 1_800_000_000], abs=1)


def play_and_date(venue):
    """The dates of all games, the oldest first."""
    venue.hunt(EASY, EASY)[0].leave()
    return [game.ended_unix_s for _, game in venue.service.jobs.history.games()][::-1]


@pytest.fixture
def clock_is_set_to(tmp_path, monkeypatch):
    def wanted():
        (tmp_path / Request.SET_CLOCK).unlink()
        return float((tmp_path / fitted_clock.WANTED_FILE).read_text()) + time.monotonic()

    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    return wanted


def about(unix_s):
    return pytest.approx(unix_s, abs=3600)


def test_a_cable_that_comes_late_dates_the_games_before_it(tmp_path, clock_is_set_to):
    network_s = [None]
    with Venue(tmp_path, clock=lambda: network_s[0]) as venue:
        assert play_and_date(venue) == [None]
        network_s[0] = 1_800_000_000
        assert play_and_date(venue) == about([1_800_000_000] * 2)
        assert clock_is_set_to() == about(1_800_000_000)


def test_a_fitted_clock_dates_games_until_the_operator_puts_it_right(tmp_path, clock_is_set_to):
    with Venue(tmp_path, unix_s=1_800_000_000) as venue:
        assert play_and_date(venue) == about([1_800_000_000])
        venue.operator().post("/api/date", {"unix_s": 1_800_090_000})
        assert play_and_date(venue) == about([1_800_000_000, 1_800_090_000])
        assert clock_is_set_to() == about(1_800_090_000)


@pytest.mark.parametrize(
    ("readings", "unix_s"),
    [([], None), ([40], None), ([946_684_840], None), ([40, None, 1_800_000_000], 1_800_000_000)],
)
def test_a_fitted_clock_that_has_lost_the_date_is_passed_over(tmp_path, monkeypatch, readings, unix_s):
    monkeypatch.setattr(fitted_clock, "CLOCKS", tmp_path)
    for number, reading in enumerate(readings):
        (file := tmp_path / f"rtc{number}/since_epoch").parent.mkdir()
        file.mkdir() if reading is None else file.write_text(f"{reading}\n")
    assert fitted_clock.read() == unix_s


@pytest.mark.parametrize(
    ("model", "on_a_card", "synchronised", "true"),
    [
        (None, False, False, True),
        (None, True, False, False),
        ("Raspberry Pi 4 Model B", False, False, False),
        ("Raspberry Pi 4 Model B", False, True, True),
    ],
)
def test_a_pi_does_not_believe_its_own_clock(tmp_path, monkeypatch, model, on_a_card, synchronised, true):
    for name, content in (("MODEL", model), ("SYNCHRONISED", synchronised and "yes")):
        monkeypatch.setattr(launch, name, tmp_path / name)
        if content:
            (tmp_path / name).write_text(content)
    if on_a_card:
        monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    assert (not launch.is_pi() or launch.network_time() is not None) == true
