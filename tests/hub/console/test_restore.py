"""After a restore, printed cards and TVs go on working, and the operator is told what did not come back."""

import json
import time

from formats.archive import zipped
from formats.boards import BUILT_IN
from formats.pack import parse_pack
from formats.switches import Switches
from hub.core.orders import SetSwitches
from tests.hub.storage.test_database import SAMPLES
from tests.hub.table import EASY
from tests.hub.venue import Browser, Host, Venue, unzipped
from tests.support.packs import small_pack


def on_a_new_card(venue, backup, **options):
    venue.options |= options
    venue.restart(lambda: venue.data.rename(venue.folder / "old card"))
    return venue.operator().post("/api/restore", backup).json


def active(venue):
    return venue.operator().get("/api/scoreboard").json["board"]


def test_the_printed_code_and_the_tv_work_on_a_new_card(venue):
    def tv_shows():
        return Browser(venue.service.console_port).get(f"/api/join?key={printed.key}").json.get("code")

    venue.service.leasing.allow(True)
    printed = venue.service.leasing.state
    assert tv_shows() == printed.code
    assert on_a_new_card(venue, venue.operator().get("/api/backup.zip").body) == {"games": 0}
    for _ in range(2):
        assert (tv_shows(), venue.service.phones_file.access.exists()) == (printed.code, True)
        venue.service.leasing.end(venue.service.leasing.lease(printed.code, "Otter").id)
        venue.restart()


def test_a_restore_undoes_no_renewal_and_throws_no_phone_out(venue):
    operator = venue.operator()
    backup = operator.get("/api/backup.zip").body
    otter, _ = venue.begin(*venue.seat(*venue.phones("Otter", "Fox")))
    venue.service.leasing.renew_code()
    renewed = venue.service.leasing.state
    assert operator.post("/api/restore", backup).json["not_back"] == [
        "The join code has been renewed since, so the new one stays.",
        "Phones stay allowed, since some are at the table.",
    ]
    assert (venue.service.leasing.state, otter.choose(EASY)) == (renewed, "done")


def test_the_active_board_comes_back_on_a_hub_whose_own_is_another(tmp_path):
    with Venue(tmp_path, units=1, board=BUILT_IN["quick"]) as venue:
        before, backup = active(venue), venue.operator().get("/api/backup.zip").body
        assert on_a_new_card(venue, backup, board=BUILT_IN["classic"]) == {"games": 0}
        assert active(venue) == before


def test_an_active_board_that_cannot_come_back_is_named(venue):
    operator, own, other = venue.operator(), active(venue), small_pack(name="Other")
    operator.post("/api/boards/activate", operator.post("/api/boards/upload", other).json)
    (venue.data / "packs" / f"{parse_pack(other).hash}.gaze").unlink()
    assert on_a_new_card(venue, operator.get("/api/backup.zip").body) == {
        "games": 0,
        "left_out": ["Other"],
        "not_back": [f"The active board is {own!r}. Check that it is the one on your table."],
    }


def test_a_backup_of_format_1_brings_its_switches_and_so_does_the_next(venue):
    parts = unzipped((SAMPLES / "backup-1.zip").read_bytes())
    content = json.loads(parts["backup.json"])
    switches = {"strictness": "relaxed", "hints_allowed": False, "sound_allowed": False}
    content["options"] |= switches
    backup = zipped(parts | {"backup.json": json.dumps(content)})
    for _ in range(2):
        venue.service.admin.order(SetSwitches(Switches()))
        assert venue.operator().post("/api/restore", backup).status == 200
        assert venue.operator().get("/api/status").json.items() >= switches.items()
        backup = venue.operator().get("/api/backup.zip").body


def test_a_backup_of_format_2_is_restored(venue):
    operator = venue.operator()
    assert operator.post("/api/restore", (SAMPLES / "backup-2.zip").read_bytes()).json == {"games": 1}
    (game,) = operator.get("/api/games").json["games"]
    assert (game["ending"], [player["name"] for player in game["players"]]) == (
        "interrupted",
        ["Zoë", "Otter"],
    )
    assert (venue.service.leasing.state.allowed, venue.service.leasing.state.code) == (True, "SAMP2345")


def test_totals_levels_best_times_and_the_boards_that_are_out_come_back(venue):
    def kept():
        status, best = host.status, host.browser.get("/api/best-times").json
        levels, out = [unit["level"] for unit in status["units"]], [one["out"] for one in status["boards"]]
        return status["totals"], levels, out, best, host.browser.get("/api/games").json

    venue.options["clock"] = time.time
    venue.restart()
    host, red, (phone,) = Host(venue), venue.players["red"], venue.phones("Zedekiah")
    host.sets_out("Other")
    host.post("players/level", unit="blue", level="expert")
    red.alone()
    red.finds_any(4)
    host.plays({phone: [EASY]})
    before, backup = kept(), host.browser.get("/api/backup.zip").body
    assert (before[0]["players"][0]["name"], len(before[3]["lists"])) == ("Zedekiah", 1)
    assert on_a_new_card(venue, backup) == {"games": 2}
    for _ in range(2):
        host = Host(venue)
        assert kept() == before
        venue.restart()

    host = Host(venue)
    host.post("rounds/seat")
    assert host.room["round"] == 2
    host.browser.post("/api/restore", backup)  # Which puts a copy by.
    host.post("games/erase")
    host.browser.post("/api/restore", host.browser.get("/api/kept/before-restore-2.zip").body)
    assert (host.status["totals"], host.room["round"]) == ({"rounds": 0, "players": []}, 1)


def test_absurd_totals_are_refused(venue):
    parts = unzipped(venue.operator().get("/api/backup.zip").body)
    content = json.loads(parts["backup.json"])
    content["players"]["totals"] = {"red": -1}
    answer = venue.operator().post("/api/restore", zipped(parts | {"backup.json": json.dumps(content)}))
    assert "$.players.totals" in answer.json["error"]
