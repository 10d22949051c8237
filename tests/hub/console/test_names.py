"""A name that is replaced is gone from every byte of the data folder, and scores stay."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from formats.names import is_offered
from hub.console import names
from hub.core.names import DAY_S
from tests.hub.storage.test_database import SAMPLES
from tests.hub.table import EASY, HARD
from tests.hub.venue import Venue, unzipped
from tests.support.servers import wait_for

NAME, FRIEND = 'Zoë "Z" Quixote', "Wenceslas"
TRACE = "quixote"
NOON_S = 1_800_000_000


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path, units=2) as venue:
        yield venue


def holders(venue, trace=TRACE):
    """The files, and the members of ZIP files, that have it in any case."""
    files = {file.name: file.read_bytes() for file in venue.data.rglob("*") if file.is_file()}
    for name, data in list(files.items()):
        if zipfile.is_zipfile(io.BytesIO(data)):
            files |= {f"{name}/{member}": content for member, content in unzipped(data).items()}
    return {name for name, data in files.items() if trace.encode().lower() in data.lower()}


def win(winner, loser, venue):
    venue.begin(*venue.seat(winner, loser))
    winner.choose(EASY)
    loser.choose(HARD)
    loser.finds(HARD)
    winner.finds(EASY, EASY, EASY, EASY)


def history(venue):
    games = venue.operator().get("/api/games").json["games"]
    return [[(player["name"], player["score"]) for player in game["players"]] for game in games]


def spread_everywhere(venue):
    """The name has won, is on the TV, and is in every kind of file."""
    zoe, friend = venue.phones(NAME, FRIEND)
    win(zoe, friend, venue)
    operator = venue.operator()
    assert operator.post("/api/restore", operator.get("/api/backup.zip").body).status == 200

    def put_copies_by():
        shutil.copy(venue.data / "games.db", venue.data / "games.damaged-1.db")
        (venue.data / "phones.damaged-1.json").write_bytes((venue.data / "phones.json").read_bytes()[:-9])

    venue.restart(put_copies_by)
    venue.service.admin.ask(lambda hub: (hub.ledger.touch_everything(), hub.ledger.save()))
    assert holders(venue) >= {
        *("games.db", "games.damaged-1.db", "phones.json", "phones.damaged-1.json"),
        "before-restore-1.zip/backup.json",
    }
    return zoe, friend


@pytest.mark.parametrize("has_gone", [False, True])
@pytest.mark.parametrize("route", ["rename", "erase"])
def test_a_replaced_name_is_in_no_byte_and_on_no_screen(venue, route, has_gone):
    zoe, friend = spread_everywhere(venue)
    operator = venue.operator()
    figures = operator.get("/api/targets.csv").body
    if has_gone:
        venue.service.leasing.end(zoe.id)
    said = {"unit": zoe.id, "name": "Zed"} if route == "rename" else {"name": NAME.upper() + "\u200b"}
    assert operator.post(f"/api/names/{route}", said).status == 200
    venue.settle()

    assert holders(venue) == set()
    new = friend.sees.seats[0].name
    assert new == "Zed" if route == "rename" else is_offered(new)
    assert history(venue) == [[(new, 8), (FRIEND, 7)]]
    for path in ("/api/scoreboard", "/api/status", "/api/games.csv"):
        assert new.encode() in (body := operator.get(path).body)
        assert TRACE.encode() not in body.lower()
    assert operator.get("/api/targets.csv").body == figures
    assert operator.post("/api/restore", operator.get("/api/kept/before-restore-1.zip").body).status == 200
    venue.restart()
    assert (history(venue), holders(venue)) == ([[(new, 8), (FRIEND, 7)]], set())
    assert "games.damaged-1.db" in holders(venue, FRIEND)


def test_erasing_all_history_leaves_the_figures_and_the_game_in_play(venue):
    zoe, _ = spread_everywhere(venue)
    venue.service.leasing.end(zoe.id)
    red, _ = venue.hunt(HARD, EASY)
    red.shoot()
    operator = venue.operator()
    figures = operator.get("/api/targets.csv").body
    assert operator.post("/api/games/erase").status == 200
    assert (history(venue), holders(venue)) == ([], set())
    assert operator.get("/api/targets.csv").body == figures
    assert [
        [p["score"] for p in room["players"]] for room in operator.get("/api/scoreboard").json["rooms"]
    ] == [[7, 0]]


def test_a_name_that_the_operator_gave_a_unit_is_erased_from_the_pairings_too(venue):
    operator = venue.operator()
    operator.post("/api/names/rename", {"unit": "red", "name": NAME})
    win(*venue.players.values(), venue)
    operator.post("/api/units/revoke", {"unit": "red"})
    operator.post("/api/units/rename", {"unit": "blue", "name": NAME})
    operator.post("/api/restore", operator.get("/api/backup.zip").body)
    assert holders(venue) >= {"pairings.json", "pairings.spare", "before-restore-1.zip/backup.json"}
    assert operator.post("/api/names/erase", {"name": NAME}).json == {"found": True}
    assert holders(venue) == set()
    assert operator.post("/api/names/erase", {"name": NAME}).json == {"found": False}


def test_a_name_is_erased_from_the_free_pages_of_an_earlier_release(venue):
    def put_an_old_database_in():
        with (
            closing(sqlite3.connect(shutil.copy(SAMPLES / "games-1.db", venue.data / "games.db"))) as old,
            old,
        ):
            old.execute("PRAGMA secure_delete = OFF")
            old.execute("INSERT INTO commands VALUES (9999, ?)", [TRACE * 9999])
            old.execute("DELETE FROM commands WHERE number = 9999")

    venue.restart(put_an_old_database_in)
    assert "games.db" in holders(venue)
    venue.operator().post("/api/names/erase", {"name": TRACE})
    assert holders(venue) == set()


def test_traces_that_could_not_be_removed_go_after_the_next_start(venue):
    win(*venue.phones(NAME, FRIEND), venue)
    with closing(sqlite3.connect(venue.data / "games.db", isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM games")
        assert "Another program" in venue.operator().post("/api/names/erase", {"name": NAME}).json["error"]
        venue.restart()
    assert venue.service.data.database.load().has_traces
    venue.service.names.expire()
    assert holders(venue) == set()


def test_a_rename_is_refused_with_its_cause(venue):
    zoe, _ = venue.phones(NAME, FRIEND)
    for unit, name, cause in (
        (zoe.id, "red", "has that name"),
        (zoe.id, " ", "1 to 16"),
        ("x", "Al", "in no game"),
    ):
        assert cause in venue.operator().post("/api/names/rename", {"unit": unit, "name": name}).json["error"]


def test_the_support_bundle_holds_no_name(venue, caplog):
    caplog.set_level("INFO", "hub")
    zoe, friend = venue.phones("Zoe Quixote", "Quixote 2")
    operator = venue.operator()
    operator.post("/api/units/rename", {"unit": "red", "name": "Quixote 3"})
    operator.post("/api/names/rename", {"unit": friend.id, "name": "Quixote 4"})
    win(zoe, friend, venue)
    bundle = unzipped(operator.get("/api/support.zip").body)
    assert [name for name, data in bundle.items() if b"Quixote" in data] == []
    assert json.loads(bundle["status.json"])["phones"][0]["name"] == zoe.id
    assert b"RenameUnit" in bundle["hub.log"]


def test_a_damaged_list_of_phones_leaves_an_unfinished_game_with_their_names(venue):
    zoe, friend = venue.begin(*venue.seat(*venue.phones(NAME, FRIEND)))
    zoe.choose(HARD)
    friend.choose(EASY)
    zoe.finds(HARD)
    venue.restart(lambda: (venue.data / "phones.json").write_text("{"))
    assert history(venue) == [[(NAME, 7), (FRIEND, 0)]]
    shown = venue.operator().get("/api/scoreboard").json
    assert (shown["recent"], [p["name"] for p in shown["interrupted"][0]["players"]]) == ([], [NAME, FRIEND])


# After a day


def date(venue, hours):
    venue.operator().post("/api/date", {"unix_s": NOON_S + 3600 * hours})


def played_and_gone(venue):
    win(*venue.phones(NAME, "Otter"), venue)
    venue.service.leasing.allow(False)


def test_a_typed_name_becomes_an_offered_one_after_a_day(venue):
    date(venue, 0)
    spread_everywhere(venue)
    win(*venue.phones("Otter", "Late"), venue)
    date(venue, 0)
    venue.restart()
    date(venue, 22)
    venue.service.names.expire()
    assert history(venue)[0][1] == ("Late", 7)
    venue.phones("Newcomer")
    date(venue, 24)
    venue.service.names.expire()
    assert holders(venue) | holders(venue, FRIEND) | holders(venue, '"Late') == set()
    assert [[(is_offered(name), score) for name, score in game] for game in history(venue)] == [
        [(True, 8), (True, 7)]
    ] * 2
    assert history(venue)[0][0] == ("Otter", 8)
    assert "phones.json" in holders(venue, "Newcomer")


def test_a_hub_that_is_never_told_the_date_goes_by_its_uptime(venue, monkeypatch):
    played_and_gone(venue)
    monkeypatch.setattr(names, "EARLY_S", 0)
    venue.service.names.expire()
    assert holders(venue)
    monkeypatch.setattr(names, "DAY_S", 0.01)
    venue.service.names.expire()
    assert holders(venue) == set()


@pytest.mark.parametrize(("told", "stays"), [((), False), ((0,), False), ((0, 1), True)])
def test_being_switched_off_ends_the_day_unless_the_date_shows_otherwise(venue, monkeypatch, told, stays):
    played_and_gone(venue)
    for hours in told[:1]:
        date(venue, hours)
    venue.restart()
    venue.service.names.expire()
    assert holders(venue), "the operator has had no time to sign in"
    for hours in told[1:]:
        date(venue, hours)
    monkeypatch.setattr(names, "DATE_PATIENCE_S", 0)
    venue.service.names.expire()
    assert bool(holders(venue)) == stays


def test_a_restored_name_expires_on_the_new_card_without_being_asked(venue, tmp_path, monkeypatch):
    played_and_gone(venue)
    backup = venue.operator().get("/api/backup.zip").body
    monkeypatch.setattr(names, "DATE_PATIENCE_S", 0)
    monkeypatch.setattr(names, "LOOK_EVERY_S", 0.05)
    venue.restart(lambda: venue.data.rename(tmp_path / "old card"))
    venue.operator().post("/api/restore", backup)
    wait_for(lambda: history(venue)[0][0][0] != NAME, what="the name to expire")


def test_names_from_an_earlier_release_stay(venue):
    operator = venue.operator()
    operator.post("/api/restore", (SAMPLES / "backup-1.zip").read_bytes())
    date(venue, 0)
    played_and_gone(venue)
    date(venue, 48)
    venue.service.names.expire()
    assert (holders(venue), history(venue)[1][0]) == (set(), ("Zoë", 8))


@pytest.mark.parametrize(
    ("on_laptop", "chosen", "stays"), [(True, None, True), (True, True, False), (False, False, True)]
)
def test_a_laptop_keeps_names_and_the_operator_may_choose(tmp_path, on_laptop, chosen, stays):
    now_s = [NOON_S]
    with Venue(tmp_path, units=1, on_laptop=on_laptop, clock=lambda: now_s[0]) as venue:
        if chosen is not None:
            venue.operator().post("/api/switches", {"names_expire": chosen})
        played_and_gone(venue)
        now_s[0] += DAY_S
        venue.service.names.expire()
        assert bool(holders(venue)) == stays
        assert venue.operator().get("/api/status").json["names_expire"] != stays
