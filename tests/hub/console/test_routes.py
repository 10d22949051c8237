"""The console over HTTP: who is let in, and what is in the files that it hands out."""

import csv
import http.client
import io
import json
import time
import zoneinfo
from base64 import b64encode
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from formats import messages as m
from formats.archive import zipped
from formats.pack import MAX_PACK_BYTES, parse_pack
from formats.settings import Wifi
from formats.settings.file import parse_settings
from hub.core.passwords import hash_password
from tests.hub.table import EASY, HARD
from tests.hub.venue import OPERATOR_PASSWORD, PIN, Browser, Venue, unzipped
from tests.support.packs import small_pack

SAMPLE = Path(__file__).parents[1] / "samples" / "backup-1.zip"


def visitor(venue):
    return Browser(venue.service.console_port)


def play_a_game(venue):
    red, blue = venue.hunt(EASY, HARD)
    blue.miss()
    blue.finds(HARD)
    red.finds(EASY, EASY, EASY, EASY)
    red.leave()
    blue.leave()


def rows(response):
    return list(csv.DictReader(io.StringIO(response.body.decode("utf-8-sig"), newline="")))


def basic(unit, password):
    return {"Authorization": "Basic " + b64encode(f"{unit}:{password}".encode()).decode()}


# Who is let in


def test_every_route_of_the_operators_needs_the_password_and_every_change_the_csrf_token(venue):
    stranger, operator, another = visitor(venue), venue.operator(), venue.operator()
    routes = venue.service.console.private_routes
    for route in routes:
        if route.method == "GET":
            assert stranger.get(route.path.format(name="x")).status == 401, route
        else:
            assert stranger.post(route.path, headers={"X-Gaze-CSRF": operator.csrf}).status == 401, route
            for token in ("", another.csrf):
                assert operator.post(route.path, headers={"X-Gaze-CSRF": token}).status == 403, route
    assert len(routes) > 20


def test_another_sites_form_cannot_sign_anyone_in(venue):
    response = visitor(venue).post(
        "/api/login", {"password": OPERATOR_PASSWORD}, {"Content-Type": "text/plain"}
    )
    assert (response.status, response.headers["Set-Cookie"]) == (415, None)


def test_the_session_cookie_is_kept_from_scripts_and_other_sites_and_ends_with_signing_out(venue):
    operator = visitor(venue)
    cookie = operator.sign_in().headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Strict"} <= set(cookie.split("; "))
    operator.post("/api/logout")
    assert visitor(venue).get("/api/status", {"Cookie": cookie.partition(";")[0]}).status == 401


def test_guessing_is_cut_off(venue):
    guesser = visitor(venue)
    assert [guesser.sign_in("a guess").status for _ in range(6)] == [401] * 5 + [429]
    response = guesser.sign_in()
    assert (response.status, 0 < int(response.headers["Retry-After"]) <= 300) == (429, True)


def test_pages_load_nothing_from_elsewhere_and_only_listed_files_are_served(venue):
    page = visitor(venue).get("/console")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert [visitor(venue).get(path).status for path in ("/static/..%2Fserver.py", "/data", "/static/")] == [
        404
    ] * 3


def test_the_public_sees_scores_and_found_pictures_but_no_ids_and_no_hunted_picture(venue):
    red, blue = venue.hunt(HARD, EASY)
    (found,) = red.finds(HARD)
    public = visitor(venue)
    board = public.get("/api/scoreboard")
    assert [player["score"] for player in board.json["rooms"][0]["players"]] == [7, 0]
    assert not any(secret.encode() in board.body for secret in (red.sees.room, blue.sees.hunt, blue.target))
    assert public.get(f"/pictures/{red.view.pack}/{found}").body.startswith(b"\x89PNG")
    assert public.get(f"/pictures/{red.view.pack}/{blue.target}").status == 401


def test_a_pack_is_for_a_paired_unit_with_its_own_password(venue):
    path, unit = f"/packs/{venue.players['red'].view.pack}", visitor(venue)
    assert unit.get(path, basic("red", "secret-of-red")).body == small_pack()
    assert unit.get("/packs/..%2Fgames.db", basic("red", "secret-of-red")).status == 404
    venue.operator().post("/api/units/revoke", {"unit": "red"})
    refused = [
        {},
        basic("red", "secret-of-red"),
        basic("blue", "secret-of-red"),
        {"Authorization": "Basic \xff"},
    ]
    assert [unit.get(path, headers).status for headers in refused] == [401] * 4


def test_a_wrong_request_gets_its_cause(venue):
    operator = venue.operator()
    wrong = [
        ("/api/strictness", {"strictness": "harsh"}, "'harsh'"),
        ("/api/switches", {"sound": False}, "no switch called 'sound'"),
        ("/api/switches", {"hints_allowed": False, "sound_allowed": "no"}, "sound_allowed"),
        ("/api/hints", b"{", "The request is wrong"),
        ("/api/hints", b" " * 5000, "larger than 4096 bytes"),
        ("/api/units/rename", {"unit": "nobody", "name": "A"}, "not paired"),
        ("/api/units/rename", {"unit": "red", "name": "A" * 17}, "1 to 16"),
        ("/api/units/identify", {"unit": "../red"}, "not paired"),
        ("/api/rooms/end", {"room": "gone"}, "already closed"),
        ("/api/boards/activate", {"pack": "../../x"}, "not on this hub"),
        (
            "/api/boards/target",
            {"pack": venue.players["red"].view.pack, "target": "x", "on": False},
            "no such target",
        ),
        ("/api/date", {"unix_s": 0}, "unix_s"),
        ("/api/shutdown", {}, "not running as an appliance"),
    ]
    for path, body, cause in wrong:
        assert cause in operator.post(path, body).json["error"]
    assert "whole number" in operator.get("/api/games?before=1;DROP").json["error"]


# Boards


def test_a_refused_pack_is_named_with_its_cause_and_leaves_nothing_behind(venue):
    operator, stored = venue.operator(), list((venue.data / "packs").iterdir())
    damaged = operator.post("/api/boards/upload?name=mine.gaze", small_pack(name="Cut")[:-30])
    assert damaged.json["error"].startswith("'mine.gaze' is not a usable pack")
    assert "needs 2 more medium" in operator.post("/api/boards/upload", small_pack(medium=3)).json["error"]
    assert list((venue.data / "packs").iterdir()) == stored


def test_a_pack_over_the_limit_is_refused_before_it_is_sent(venue):
    operator, connection = (
        venue.operator(),
        http.client.HTTPConnection("127.0.0.1", venue.service.console_port),
    )
    cookie = "; ".join(f"{cookie.name}={cookie.value}" for cookie in operator.cookies)
    headers = {"Cookie": cookie, "X-Gaze-CSRF": operator.csrf, "Content-Length": str(MAX_PACK_BYTES + 1)}
    connection.request("POST", "/api/boards/upload", headers=headers)
    assert json.load(connection.getresponse()) == {"error": "The file is larger than 64 MB."}
    connection.close()


def test_a_pack_may_not_take_the_room_that_games_need(venue, monkeypatch):
    monkeypatch.setattr("hub.console.boards.RESERVED_BYTES", 2**60)
    assert (
        "too little room"
        in venue.operator().post("/api/boards/upload", small_pack(name="Other")).json["error"]
    )


def test_a_heavy_picture_is_scaled_down_for_the_phone(venue, monkeypatch):
    monkeypatch.setattr("formats.image.THUMBNAIL_BYTES", 0)
    monkeypatch.setattr("hub.console.public.THUMBNAIL_PX", 16)
    picture = venue.operator().get(f"/pictures/{venue.players['red'].view.pack}/easy1").body
    assert Image.open(io.BytesIO(picture)).size == (16, 16)


def test_a_removed_board_frees_its_file(venue):
    operator = venue.operator()
    pack = operator.post("/api/boards/upload", small_pack(name="Other")).json["pack"]
    assert (venue.data / "packs" / f"{pack}.gaze").exists()
    operator.post("/api/boards/remove", {"pack": pack})
    assert not (venue.data / "packs" / f"{pack}.gaze").exists()


# History


def test_games_are_dated_from_the_operators_browser_or_marked_unknown(venue):
    play_a_game(venue)
    venue.restart()
    started_s = time.monotonic()
    play_a_game(venue)
    operator = venue.operator()
    operator.post("/api/date", {"unix_s": 1_800_000_000})
    play_a_game(venue)
    after, before, unknown = (
        row["ended"] for row in rows(operator.get("/api/games.csv?utc_offset_min=60"))[::2]
    )
    assert (unknown, after[:10], after[-6:]) == ("unknown", "2027-01-15", "+01:00")
    local = [row["ended_local"] for row in rows(operator.get("/api/games.csv?utc_offset_min=60"))[::2]]
    assert local == [after[:19], before[:19], ""]
    before_s, after_s = (datetime.fromisoformat(date).timestamp() - 1_800_000_000 for date in (before, after))
    spent_s = time.monotonic() - started_s + 1
    assert -spent_s <= before_s <= 0 <= after_s <= spent_s


def test_the_csv_files_have_the_figures_and_keep_names_as_text(venue):
    operator = venue.operator()
    operator.post("/api/units/rename", {"unit": "red", "name": '=1,"é";-2'})
    pack = operator.post("/api/boards/upload", small_pack(name="@SUM(A1)\nB")).json["pack"]
    operator.post("/api/boards/activate", {"pack": pack})
    play_a_game(venue)
    games, targets = rows(operator.get("/api/games.csv")), rows(operator.get("/api/targets.csv"))
    assert [(row["player"], row["winner"], row["score"], row["shots"]) for row in games] == [
        ("'=1,\"é\";'-2", "yes", "8", "4"),
        ("Blue", "no", "7", "2"),
    ]
    assert {row["board"] for row in games + targets} == {"'@SUM(A1)\nB"}
    (hard,) = (row for row in targets if row["difficulty"] == "hard")
    assert [hard[key] for key in ("hunts", "finds", "find_rate", "misses", "abandons")] == [
        "1",
        "1",
        "1.0",
        "1",
        "0",
    ]


@pytest.mark.parametrize(
    ("query", "times"),
    [
        ("zone=Europe/Paris&utc_offset_min=60", ["2026-12-01 13:00:00+01:00", "2026-07-01 14:00:00+02:00"]),
        ("zone=Asia/Calcutta", ["2026-12-01 17:30:00+05:30", "2026-07-01 17:30:00+05:30"]),
        ("zone=Mars/Olympus&utc_offset_min=-60", ["2026-12-01 11:00:00-01:00", "2026-07-01 11:00:00-01:00"]),
    ],
)
def test_each_row_of_the_csv_has_the_offset_of_its_own_day(venue, request, query, times):
    request.addfinalizer(zoneinfo.reset_tzpath)
    zoneinfo.reset_tzpath([])  # As on Windows.
    operator = venue.operator()
    for day in ("2026-07-01", "2026-12-01"):
        operator.post("/api/date", {"unix_s": datetime.fromisoformat(f"{day} 12:00Z").timestamp()})
        play_a_game(venue)
    ended = [(row["ended"], row["ended_local"]) for row in rows(operator.get(f"/api/games.csv?{query}"))[::2]]
    assert [(at[:16], at[19:], local) for at, local in ended] == [
        (time[:16], time[19:], at[:19]) for time, (at, _) in zip(times, ended, strict=True)
    ]
    for wrong in ("Mars/Olympus", "../x", "Europe", ""):
        assert "zone must name" in operator.get(f"/api/games.csv?zone={wrong}").json["error"]


# Backups


def test_a_backup_gives_a_reflashed_hub_its_units_boards_rules_and_history(venue, tmp_path):
    operator = venue.operator()
    play_a_game(venue)
    spare = parse_settings(operator.post("/api/units/new").body).unit
    pack = operator.post("/api/boards/upload", small_pack(name="Other")).json["pack"]
    operator.post("/api/boards/activate", {"pack": pack})
    operator.post("/api/boards/target", {"pack": pack, "target": "hard1", "on": False})
    operator.post("/api/strictness", {"strictness": "strict"})
    operator.post("/api/units/rename", {"unit": "red", "name": "Ruby"})
    operator.post("/api/units/revoke", {"unit": "green"})

    def state(operator):
        status = operator.get("/api/status").json
        pages = [operator.get(path).body for path in ("/api/games.csv", "/api/targets.csv")]
        return (
            [(unit["id"], unit["name"]) for unit in status["units"]],
            status["boards"],
            status["strictness"],
            pages,
        )

    before, backup = state(operator), operator.get("/api/backup.zip").body
    venue.restart(lambda: venue.data.rename(tmp_path / "old card"))
    operator = venue.operator()
    assert state(operator) != before
    assert operator.post("/api/restore", backup).json == {"games": 1}
    assert state(operator) == before
    assert parse_pack(visitor(venue).get(f"/packs/{pack}", basic(spare.id, spare.password)).body).hash == pack
    assert f"\n{spare.id}:" in (venue.data / "broker/passwords").read_text()


def test_a_restore_keeps_running_games_and_revocations_and_can_itself_be_undone(venue):
    operator = venue.operator()
    backup = operator.get("/api/backup.zip").body
    play_a_game(venue)
    operator.post("/api/units/revoke", {"unit": "green"})
    red, _ = venue.hunt(HARD, EASY)
    red.shoot()
    operator.post("/api/restore", backup)
    red.finds(HARD)
    assert red.seat.score == 14
    assert operator.get("/api/games").json["games"] == []
    assert "green" not in (venue.data / "broker/passwords").read_text()
    operator.post("/api/restore", backup)
    assert operator.post("/api/restore", operator.get("/api/kept/before-restore-1.zip").body).json == {
        "games": 1
    }
    for _ in range(4):
        operator.post("/api/restore", backup)
    kept = [file["name"] for file in operator.get("/api/status").json["kept"]]
    assert kept == [f"before-restore-{number}.zip" for number in range(3, 8)]
    assert operator.get("/api/kept/pairings.json").status == 404


@pytest.mark.parametrize("rot", [lambda file: file.write_bytes(b"damaged"), Path.unlink])
def test_a_pack_that_has_rotted_does_not_spoil_a_backup_and_is_not_left_out_in_silence(venue, rot):
    operator = venue.operator()
    pack = operator.post("/api/boards/upload", small_pack(name="Other")).json["pack"]
    rot(venue.data / "packs" / f"{pack}.gaze")
    backup = operator.get("/api/backup.zip").body
    (notice,) = operator.get("/api/status").json["notices"]
    assert "'Other' is damaged, so the backup lacks it" in notice
    assert unzipped(backup)["left-out.txt"].decode() == f"{notice}\n"
    assert operator.post("/api/restore", backup).json == {"games": 0, "left_out": ["Other"]}
    operator.post("/api/boards/upload", small_pack(name="Other"))
    assert operator.get("/api/status").json["notices"] == []


def test_a_backup_has_the_newest_games_in_their_order(venue, monkeypatch):
    monkeypatch.setattr("hub.storage.backup.MAX_GAMES", 3)
    monkeypatch.setattr("hub.console.history.GAMES_A_CALL", 2)
    for _ in range(4):
        for player in venue.hunt(EASY, EASY):
            player.leave()
    content = json.loads(unzipped(venue.operator().get("/api/backup.zip").body)["backup.json"])
    newest = [game.id for _, game in venue.service.jobs.history.latest_games(3)]
    assert [game["id"] for game in content["games"]] == newest[::-1]


def test_files_put_by_and_downloads_bear_the_operators_date_and_never_the_hubs_own(venue):
    for _ in range(2):
        venue.restart(lambda: (venue.data / "games.db").write_bytes(b"damaged" * 99))
    operator = venue.operator()
    operator.post("/api/date", {"unix_s": 1_800_000_000})
    operator.post("/api/restore", SAMPLE.read_bytes())
    today = pytest.approx(1_800_000_000, abs=600)
    assert {file["name"]: file["unix_s"] for file in operator.get("/api/status").json["kept"]} == {
        "games.damaged-1.db": None,
        "games.damaged-2.db": today,
        "before-restore-1.zip": today,
    }
    names = [
        operator.get(f"/api/backup.zip{query}").headers.get_filename()
        for query in ("", "?dated&utc_offset_min=60")
    ]
    assert (names[0], names[1][:-8]) == ("gaze-backup.zip", "gaze-backup-2027-01-15-09")


def test_a_backup_of_format_1_is_restored(venue):
    operator = venue.operator()
    restored = operator.post("/api/restore", SAMPLE.read_bytes()).json
    assert (restored["games"], len(restored["not_back"])) == (1, 1)
    assert "has neither the join code, the TV's key nor the phones switch" in restored["not_back"][0]
    status = operator.get("/api/status").json
    assert [unit["name"] for unit in status["units"]] == ["Zoë", "Blue", "Yellow", "Orange"]
    assert [board["name"] for board in status["boards"] if board["active"]] == ["Sample"]
    assert [(row["player"], row["score"]) for row in rows(operator.get("/api/games.csv"))] == [
        ("Zoë", "8"),
        ("Blue", "7"),
    ]


def test_a_backup_that_a_computer_has_unzipped_and_zipped_again_is_restored(venue):
    members = {f"gaze-backup/{name}": data for name, data in unzipped(SAMPLE.read_bytes()).items()}
    again = zipped({"__MACOSX/gaze-backup/._backup.json": b"\0", **members})
    assert venue.operator().post("/api/restore", again).json["games"] == 1


def test_a_bad_backup_is_refused_with_its_cause_and_changes_nothing(venue, monkeypatch):
    operator, good = venue.operator(), unzipped(SAMPLE.read_bytes())
    play_a_game(venue)
    before, files = operator.get("/api/backup.zip").body, sorted(venue.data.rglob("*"))
    packs = [name for name in good if name.endswith(".gaze")]
    content = json.loads(good["backup.json"])

    def changed(**fields):
        return zipped(good | {"backup.json": json.dumps(content | fields)})

    crowd = [content["pairings"]["paired"][0] | {"id": f"unit{number}"} for number in range(512)]
    revoked = [crowd[0] | {"password_hash": hash_password("old", str(number))} for number in range(6)]
    monkeypatch.setattr("hub.core.roster.MAX_REVOKED", 5)
    bad = [
        (changed(tallies=content["tallies"] * 2), "tallied twice"),
        (changed(tallies=[content["tallies"][0] | {"hunts": 2**53}]), "absurdly large"),
        (changed(pairings={"format": 9}), "pairings.format"),
        (changed(pairings={"revoked": revoked}), "more than 5 revoked"),
        (changed(pairings={"paired": crowd}), "at most 512 units"),
        (changed(format=2, lacks_older_games=False, joining={"allowed": True, "code": ""}), "joining.code"),
        (b"", "not a ZIP file"),
        (SAMPLE.read_bytes()[:-50], "cut short"),
        (small_pack(), "no backup.json"),
        (zipped({"backup.json": b'{"format": 3}'}), "has format 3"),
        (
            zipped(good | {"backup.json": good["backup.json"].replace(b'"$7$', b'"\\nroot:$7$')}),
            "password_hash",
        ),
        (zipped(good | {packs[-1]: b"damaged"}), "not a usable pack"),
        (zipped(good | {packs[-1]: small_pack(name="Another")}), "not the one that it names"),
    ]
    for data, cause in bad:
        assert cause in operator.post("/api/restore", data).json["error"]
    assert unzipped(operator.get("/api/backup.zip").body) == unzipped(before)
    assert sorted(venue.data.rglob("*")) == files


# Support, and the end of the day


@pytest.mark.parametrize("path", ["/api/support.zip", "/api/backup.zip"])
def test_neither_the_support_bundle_nor_a_backup_holds_a_secret(tmp_path, path):
    wifi = Wifi(country="FR", ssid="Gaze", password="secret-of-the-wifi")
    with Venue(tmp_path, hub_settings={"wifi": wifi}) as venue:
        operator = venue.operator()
        visitor(venue).sign_in("nearly-the-secret-of-the-operator")
        spare = parse_settings(operator.post("/api/units/new").body).unit
        play_a_game(venue)
        content = b"".join(unzipped(operator.get(path).body).values()).decode("latin-1")
    secrets = [
        "secret-of",
        PIN,
        spare.password,
        operator.csrf,
        *(cookie.value for cookie in operator.cookies),
    ]
    assert [secret for secret in secrets if secret in content] == []
    assert spare.id in content


def test_the_support_bundle_has_the_state_the_commands_and_the_log_but_not_even_a_hash(venue):
    operator = venue.operator()
    red, _ = venue.hunt(EASY, EASY)
    visitor(venue).sign_in("a guess")
    bundle = unzipped(operator.get("/api/support.zip").body)
    assert json.loads(bundle["rooms.json"])[0]["id"] == red.sees.room
    assert json.loads(bundle["commands.jsonl"].splitlines()[-1])["action"]["type"] == "choose"
    assert b"A wrong operator's password came from 127.0.0.1" in bundle["hub.log"]
    assert b"$7$" not in b"".join(bundle.values())


def test_the_status_counts_what_was_dropped_against_its_sender(venue):
    operator = venue.operator()
    venue.deliver("gaze/v2/unit/blue/cmd", b"nonsense")
    assert venue.players["blue"].send(m.Leave("nowhere")) is m.Outcome.STALE
    status = operator.get("/api/status").json
    assert (status["dropped"]["malformed"], status["dropped"]["out_of_turn"]) == (1, 1)
    assert [unit["dropped"] for unit in status["units"]] == [0, 2, 0, 0]
