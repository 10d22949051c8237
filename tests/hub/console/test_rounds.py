"""Rounds, levels and several boards, through the routes."""

import time

import pytest
from msgspec.structs import replace

from formats import messages as m
from formats.boards import BUILT_IN
from formats.pack import read_pack
from hub.core import orders
from tests.hub.table import EASY, HARD, MEDIUM
from tests.hub.venue import Browser, Host, unzipped
from tests.support.packs import small_pack
from tests.support.servers import wait_for

DAY_S = 86_400


@pytest.fixture
def host(venue):
    return Host(venue)


def public(venue, path):
    return Browser(venue.service.console_port).get(path).json


def totals(host):
    return [(one["rank"], one["name"], one["total"]) for one in host.status["totals"]["players"]]


def best_times(venue, query=""):
    return [
        (best["board"], best["whole_board"], [[p["name"] for p in game["players"]] for game in best["games"]])
        for best in public(venue, f"/api/best-times{query}")["lists"]
    ]


def plays_alone(player):
    player.alone()
    player.finds_any(4)


def test_two_rounds_on_two_boards(venue, host):
    red, blue, yellow, _ = venue.players.values()
    other = host.sets_out("Other")
    host.post("players/level", unit="yellow", level="junior")
    host.post("rounds/seat", minutes=5)
    host.round("move", unit="red", pack=other)
    host.round("minutes", minutes=7)
    assert (red.view.pack, red.view.clock.left_s) == (other, 420)
    assert [board["name"] for board in host.room["boards"]] == ["Small board", "Other"]
    host.round("start")
    red.finds(HARD)
    host.round("pause")
    assert isinstance(blue.sees, m.Paused)
    assert (host.room["phase"], host.room["clock"]["running"]) == ("pause", False)
    host.round("resume")
    blue.finds(HARD)
    host.round("bell")
    assert [(p["rank"], p["winner"], p["level"]) for p in host.room["players"]] == [
        *[(1, True, "standard")] * 2,
        (3, False, "junior"),
        (4, False, "standard"),
    ]

    host.plays({yellow: [EASY]})
    assert totals(host) == [(1, "Yellow", 16), (2, "Red", 7), (2, "Blue", 7), (4, "Green", 0)]
    second, first = host.browser.get("/api/games").json["games"]
    assert [(game["mode"], game["round"]) for game in (first, second)] == [("round", 1), ("round", 2)]
    assert {p["name"]: p["board"] for p in second["players"]}["Red"] == "Other"
    assert ",round,junior,2,16" in host.browser.get("/api/games.csv").body.decode()

    for player in venue.players.values():
        player.leave()
    wait_for(lambda: not public(venue, "/api/scoreboard")["rooms"])
    leader = public(venue, "/api/scoreboard")["totals"]["players"][0]
    assert leader == {"name": "Yellow", "colour": "#f0e442", "total": 16, "rank": 1}
    host.post("rounds/reset-totals", rounds=2)
    assert host.status["totals"] == {"rounds": 0, "players": []}


def test_an_order_from_a_stale_page_changes_nothing(venue, host):
    red, _ = venue.hunt(EASY, EASY)
    assert "begun meanwhile" in host.refusal("rounds/seat", may_close=[])
    assert isinstance(red.sees, m.Hunt)
    host.post("rounds/seat", may_close=[red.sees.room])
    first = host.room["id"]
    host.round("start")
    host.round("bell")
    assert "changed meanwhile" in host.refusal("rounds/reset-totals", rounds=0)
    host.post("rounds/seat", may_close=[first])
    second = host.room
    assert "begun meanwhile" in host.refusal("rounds/seat", may_close=[first])
    for verb in ("start", "pause", "resume", "bell"):
        assert "That round is over" in host.refusal(f"rounds/{verb}", room=first)
    assert (host.room, second["round"]) == (second, 2)


def test_wrong_orders_say_what_is_wrong(venue, host):
    own, other = venue.players["red"].view.pack, host.sets_out("Other")
    assert "at most 60 minutes" in host.refusal("rounds/seat", minutes=61)
    assert "not on this hub" in host.refusal("rounds/seat", packs=["f" * 64])
    assert "Nobody is here" in host.refusal("rounds/seat", units=["nobody"])
    assert "level" in host.refusal("players/level", unit="red", level="wizard")
    assert "stays out" in host.refusal("boards/set-out", pack=own, out=False)
    host.post("boards/set-out", pack=other, out=False)
    (venue.data / "packs" / f"{other}.gaze").write_bytes(small_pack()[:-40])
    assert "not a usable pack" in host.refusal("boards/set-out", pack=other, out=True)
    assert [board["out"] for board in host.status["boards"]] == [True, False]


def test_best_times_are_todays_and_are_kept_apart_by_board_and_goal(venue, host):
    red, blue, *_ = venue.players.values()
    blue.send(m.SetBoard(host.sets_out("Other")))
    plays_alone(blue)
    plays_alone(red)
    red.go_on()
    red.finds_any(14)
    today = [
        ("Other", False, [["Blue"]]),
        ("Small board", False, [["Red"]]),
        ("Small board", True, [["Red"]]),
    ]
    assert best_times(venue) == today

    now_s = int(time.time())
    host.post("date", unix_s=now_s)
    assert best_times(venue, f"?midnight_unix_s={now_s - 3600 - 400 * DAY_S}") == today  # A TV's wrong day.
    venue.restart()  # Which forgets the date.
    assert best_times(venue, f"?midnight_unix_s={now_s - 3600}") == today
    assert best_times(venue, "?midnight_unix_s=-3600") == []
    Host(venue).post("date", unix_s=now_s + DAY_S)
    assert best_times(venue, f"?midnight_unix_s={now_s - 3600}") == []


def test_rename_and_erase_reach_totals_farewells_and_best_times(venue, host):
    def everything():
        pages = ("status", "scoreboard", "best-times", "games")
        return b"".join(host.browser.get(f"/api/{page}").body for page in pages).decode() + repr(red.view)

    red, (zed, quill) = venue.players["red"], venue.phones("Zedekiah", "Quillon")
    plays_alone(zed)
    host.plays({zed: [HARD], quill: [MEDIUM]})
    host.post("rooms/end", room=host.room["id"])
    host.post("phones/remove", unit=zed.id)
    del venue.players[zed.id]
    assert "Zedekiah" in {seat.name for seat in red.view.farewell.seats}
    assert not any(
        b"Zedekiah" in part for part in unzipped(host.browser.get("/api/support.zip").body).values()
    )

    host.post("names/rename", unit=zed.id, name="Zoltan")
    wait_for(lambda: "Zedekiah" not in everything())
    assert (totals(host)[0], best_times(venue)[0][2]) == ((1, "Zoltan", 7), [["Zoltan"]])
    for name in ("Zoltan", "Quillon"):
        host.post("names/erase", name=name)
        wait_for(lambda name=name: name not in everything())
        assert not any(name.encode() in file.read_bytes() for file in venue.data.rglob("*") if file.is_file())
    assert [total for *_, total in totals(host)][:2] == [7, 4]


@pytest.mark.parametrize("route", ["boards/activate", "boards/set-out", "rounds/seat"])
def test_a_board_stored_without_its_viewpoints_gets_them_when_it_comes_out(venue, host, route):
    """As release 1.1.0 stored it."""
    quick, admin = read_pack(BUILT_IN["quick"], scene=False), venue.service.admin
    board = venue.service.jobs.boards.add(BUILT_IN["quick"].read_bytes(), "The upload")
    admin.order(orders.AddBoard(replace(board, bearings_deg={})))
    bodies = {"rounds/seat": {"packs": [quick.hash]}, "boards/set-out": {"pack": quick.hash, "out": True}}
    host.post(route, **bodies.get(route, {"pack": quick.hash}))
    assert admin.options().boards[quick.hash].bearings_deg.keys() == quick.targets.keys()
