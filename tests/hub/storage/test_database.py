"""The store on SQLite: restarts, damage, a full disk, and files of earlier releases."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from formats import messages as m
from formats.errors import GazeError
from formats.game import RACE, Level, Strictness
from hub.core import hosting, orders
from hub.core.store import Batch
from hub.storage import schema, tables
from hub.storage.database import Database
from tests.hub.table import EASY, HARD, MEDIUM, Table

SAMPLES = Path(__file__).parents[1] / "samples"
PAGE = 4096


@pytest.fixture
def file(tmp_path):
    return tmp_path / "games.db"


@pytest.fixture
def table(file):
    table = Table(store=Database(file))
    yield table
    table.store.close()


def reopen(table, file, meanwhile=lambda: None):
    table.store.close()
    meanwhile()
    table.restart(Database(file))


def with_history(table, games):
    """Then Red has 7 points in a game in progress."""
    red, blue = table.hunt(EASY, EASY)
    red.finds(EASY, EASY, EASY, EASY)
    red.leave()
    blue.leave()
    _, game = table.store.games(1)[0]
    table.store.save(Batch(synced=True, games=[replace(game, id=f"past{n}") for n in range(games - 1)]))
    red, _ = table.hunt(HARD, EASY)
    red.shoot()
    return red


def overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


def test_every_phase_of_a_room_comes_back_as_it_was(file):
    table = Table(store=Database(file), units=11)
    table.lobby(2)[0].tick()
    table.start(2)[0].choose(HARD)
    table.tie(2, watchers=1)
    table.hunt(HARD, EASY)[0].abandon()
    table.tie(2)[0].shoot()
    table.wait(5)
    before = [(player.sees, player.view.answer) for player in table.players.values()]
    reopen(table, file)
    assert [(player.sees, player.view.answer) for player in table.players.values()] == before
    assert table.store.notices == []
    table.store.close()


def test_an_answer_waits_for_a_full_sync_and_a_mere_tick_does_not(table):
    red, _ = table.hunt(HARD, EASY)
    connection = table.store._connection
    table.wait(2)
    assert connection.execute("PRAGMA synchronous").fetchone() == (1,)
    red.shoot()
    assert connection.execute("PRAGMA synchronous").fetchone() == (2,)
    assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_log_torn_anywhere_gives_back_a_find_together_with_its_answer_or_neither(table, file, tmp_path):
    red, _ = table.hunt(HARD, EASY)
    wal = Path(f"{file}-wal")
    start = wal.stat().st_size
    red.shoot()
    log, scores = wal.read_bytes(), set()
    for cut in (*range(start, len(log), 1500), len(log)):
        copy = shutil.copy(file, tmp_path / f"cut-{cut}.db")
        Path(f"{copy}-wal").write_bytes(log[:cut])
        with closing(Database(copy)) as store:
            live = store.load()
        score = live.rooms[red.sees.room].player("red").score
        assert (score == 7) == (live.answers["red"][0].command == red.last_command.id)
        scores.add(score)
    assert scores == {0, 7}


def test_each_hunt_is_tallied_against_its_target(table):
    red, blue = table.hunt(HARD, MEDIUM)
    hard, medium = red.target, blue.target
    red.miss()
    red.miss()
    blue.miss()
    table.wait(12)
    red.shoot()
    blue.abandon()
    tallies = {t.target: (t.hunts, t.finds, t.find_s, t.misses, t.abandons) for t in table.store.tallies()}
    assert tallies == {hard: (1, 1, 12, 2, 0), medium: (1, 0, 0, 1, 1)}


def test_a_sudden_death_is_tallied_as_one_find_and_one_hunt_cut_short(table):
    def totals():
        return [sum(getattr(t, field) for t in table.store.tallies()) for field in ("hunts", "finds")]

    red, _ = table.tie(2)
    assert totals() == [6, 6]
    red.shoot()
    assert totals() == [8, 7]


def test_the_command_log_keeps_only_the_latest(table, monkeypatch):
    monkeypatch.setattr(tables, "LOGGED_COMMANDS", 5)
    red, _ = table.hunt(HARD, EASY)
    red.shoot()
    log = table.store.commands(100)
    assert (len(log), log[0].command, log[0].outcome) == (5, red.last_command.id, m.Outcome.DONE)


def test_the_date_reaches_back_to_games_of_the_same_run_only(table, file):
    def play():
        red, blue = table.hunt(EASY, EASY)
        red.leave()
        blue.leave()

    play()
    reopen(table, file)
    play()
    table.wait(60)
    table.store.date_games(table.hub.epoch, 1_800_000_000 - table.now_s)
    assert [game.ended_unix_s for _, game in table.store.games(9)] == [
        pytest.approx(1_800_000_000 - 60, abs=0.01),
        None,
    ]


def test_starting_does_no_more_work_after_ten_thousand_games(tmp_path, monkeypatch):
    def steps_to_start(games):
        file, steps = tmp_path / f"{games}.db", []
        table = Table(store=Database(file))
        with_history(table, games)

        def counting(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_progress_handler(lambda: steps.append(1), 1)
            return connection

        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            reopen(table, file)
        table.store.close()
        return len(steps)

    connect = sqlite3.connect
    assert 0 < steps_to_start(10_000) == steps_to_start(1)


# Damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"Not a database at all. " * 500),
        lambda file: file.write_bytes(file.read_bytes()[: PAGE + 100]),
        lambda file: overwrite(file, 100, b"\xff" * 3000),
        lambda file: overwrite(file, PAGE, bytes(PAGE)),
        lambda file: overwrite(file, 60, b"\x7f\x00\x00\x01"),
        lambda file: file.write_bytes(file.read_bytes().replace(b'"shots":1', b'"shots":9')),
    ],
    ids=["replaced", "cut short", "schema", "live table", "version", "one digit"],
)
def test_a_damaged_database_is_set_aside_and_the_hub_starts_and_says_so(table, file, damage):
    red = with_history(table, 3)
    table.store.close()
    damage(file)
    damaged = file.read_bytes()
    reopen(table, file)
    assert file.with_name("games.damaged-1.db").read_bytes() == damaged
    assert "games.damaged-1.db" in str(table.store.notices[0])
    assert red.join() is m.Outcome.DONE
    reopen(table, file)
    assert (type(red.sees), table.store.notices) == (m.Lobby, [])


def test_one_damaged_file_never_replaces_another(table, file):
    for content in (b"first" * 100, b"second" * 100):
        reopen(table, file, lambda content=content: file.write_bytes(content))
    assert [aside.read_bytes()[:5] for aside in sorted(file.parent.glob("*damaged*"))] == [b"first", b"secon"]


def test_one_bad_snapshot_costs_neither_the_other_rooms_nor_the_history(table, file):
    red = with_history(table, 3)
    yellow, _ = table.hunt(EASY, EASY)
    yellow.miss()
    yellow.miss()
    reopen(table, file, lambda: file.write_bytes(file.read_bytes().replace(b'"misses":2', b'"misses":3')))
    assert (red.seat.score, type(yellow.sees), len(table.store.games(9))) == (7, m.Rooms, 3)


def test_damage_deep_in_the_history_comes_to_light_without_stopping_a_game(table, file):
    red = with_history(table, 300)
    reopen(
        table,
        file,
        lambda: overwrite(file, file.read_bytes().index(b'"id":"past150"') // PAGE * PAGE, bytes(PAGE)),
    )
    assert table.store.notices == []
    assert 280 < len(table.store.games(1000)) < 300
    assert "rescued" in str(table.store.notices[0])
    red.finds(HARD)
    reopen(table, file)
    assert red.seat.score == 14


@pytest.mark.parametrize("seed", range(4))
def test_no_random_damage_keeps_the_hub_from_playing(table, file, tmp_path, seed):
    red, random = with_history(table, 20), Random(seed)
    table.store.close()
    whole = file.read_bytes()
    for attempt in range(10):
        copy = tmp_path / f"{attempt}.db"
        copy.write_bytes(whole)
        offset = random.randrange(len(whole) // PAGE) * PAGE + random.choice([0, 8, random.randrange(PAGE)])
        overwrite(copy, offset, random.randbytes(random.choice([1, 16, 512])))
        reopen(table, copy)
        assert isinstance(red.sees, m.Rooms) or red.seat.score == 7
        assert table.players["white"].create() is m.Outcome.DONE
        assert len(table.store.games(99)) <= 20
        table.store.tallies()


# A full disk


def test_when_the_disk_fills_no_unsaved_point_is_acknowledged(table, file):
    red, _ = table.hunt(HARD, EASY)
    limit = table.store._connection.execute
    limit("PRAGMA max_page_count = 1")  # No page more than it has: SQLite then fails as on a full disk.
    while red.miss() is m.Outcome.DONE:
        table.now_s += 0.1
    assert red.shoot() is None
    assert (red.view.trouble, red.seat.score) == (m.Trouble.CANNOT_SAVE, 0)
    assert str(table.hub.cannot_save) == "The hub cannot save: its disk is full."

    limit("PRAGMA max_page_count = 1000000")
    table.wait(1)
    assert red.repeat() is m.Outcome.DONE
    reopen(table, file)
    assert (red.seat.score, table.store.notices) == (7, [])


def test_a_database_that_cannot_be_made_yet_is_made_when_it_can(tmp_path):
    table = Table(store=Database(tmp_path / "later" / "games.db"))
    red = table.players["red"]
    assert (red.join(), red.view.trouble, table.store.games(9)) == (None, m.Trouble.CANNOT_SAVE, [])
    (tmp_path / "later").mkdir()
    table.wait(1)
    assert red.repeat() is m.Outcome.DONE
    table.store.close()


# Formats


def test_a_database_of_format_1_opens_and_its_games_go_on(file):
    shutil.copy(SAMPLES / "games-1.db", file)
    table = Table(store=Database(file), units=12, seed=1)
    red, _, yellow, _, orange, _, pink, *_, yellow1, _ = table.players.values()
    assert table.store.notices == []
    assert [type(p.sees) for p in (red, yellow, orange, pink, yellow1)] == [
        m.Result,
        m.Hunt,
        m.Waiting,
        m.Hunt,
        m.Lobby,
    ]
    assert (yellow.seat.score, yellow.sees.abandon_in_s, yellow.view.switches.strictness) == (
        7,
        20,
        Strictness.STRICT,
    )
    assert pink.sees.sudden_death
    assert [game.winner for _, game in table.store.games(9)] == ["red"]
    assert yellow.shoot() is m.Outcome.DONE
    table.order(orders.SwitchTarget(table.board.pack, "easy1", on=True))
    table.store.close()


def test_what_format_1_stored_has_its_winners_scores_and_rules_before_and_after_it_is_written_again(file):
    shutil.copy(SAMPLES / "games-1.db", file)
    table = Table(store=Database(file), units=12, seed=1)
    red, _, yellow, *_ = table.players.values()
    ((_, game),) = table.store.games(9)
    assert (game.rules, game.winners, [one.rank for one in game.standings]) == (RACE, ("red",), [1, 2])
    assert (red.sees.winners, red.sees.ending, red.view.rules) == (("red",), game.ending, RACE)
    assert [seat.score for seat in red.sees.seats] == [one.score for one in game.standings] != [0, 0]
    points = yellow.sees.choice.points
    yellow.shoot()
    reopen(table, file)
    assert (yellow.seat.score, table.store.notices) == (7 + points, [])
    table.store.close()


def test_a_hints_command_that_format_1_logged_is_not_taken_for_damage(table):
    line = b'{"game_s":1,"unit":"red","command":"c","outcome":"done",'
    line += b'"action":{"type":"hints","lobby":"l","on":true}}'
    table.store._connection.execute("INSERT INTO commands VALUES (NULL, ?)", [line])
    assert (table.store.commands(1)[0].action, table.store.notices) == (m.Hints("l", True), [])


def test_a_paused_round_its_totals_levels_and_farewells_come_back_as_they_were(table, file):
    table.order(orders.GiveLevel("blue", Level.JUNIOR))
    table.round(3)[0].finds(HARD)
    table.host(hosting.RingBell)
    red, *_ = table.round(3)
    red.finds(EASY)
    table.order(orders.RemovePlayer(red.sees.room, "yellow"))
    table.wait(5)
    table.host(hosting.PauseRound)
    table.wait(1)

    def views():
        return [replace(player.view, stamp=None) for player in table.players.values()]

    before = views()
    reopen(table, file)
    assert (views(), red.seat.total, red.view.round) == (before, 9, 2)


def test_the_best_times_are_todays_finished_team_games_the_quickest_first(table, file):
    def play(seconds, finds=4):
        red = table.players["red"]
        red.alone()
        red.choose(EASY)
        table.wait(seconds)
        red.finds_any(finds)
        red.leave()

    def best():
        return [game.duration_s for _, game in table.store.best_times(table.hub.moment(), midnight_s)]

    midnight_s = 1_800_000_000
    play(1)
    table.store.date_games(table.hub.epoch, midnight_s - 60 - table.now_s)
    reopen(table, file)
    play(9)
    play(2, finds=3)
    play(5)
    table.hunt(EASY, EASY)[0].finds_any(4)
    assert best() == [5, 9]
    table.store.date_games(table.hub.epoch, midnight_s + 3600 - table.now_s)
    reopen(table, file)
    assert best() == [5, 9]


def test_a_database_of_format_2_opens_and_names_a_phone_that_has_gone(file):
    shutil.copy(SAMPLES / "games-2.db", file)
    table = Table(store=Database(file), units=2)
    assert table.store.notices == []
    assert [(seat.name, seat.score) for seat in table.players["red"].sees.seats] == [
        ("Mira", 7),
        ("Blue", 0),
        ("Red", 0),
    ]
    assert [game.ending for _, game in table.store.games(9)] == ["interrupted"] * 2
    assert {listed.name for listed in table.store.typed_names()} == {"Zoë", "Mira"}
    table.store.close()


def test_a_later_ladder_keeps_the_history_and_climbs_each_step_once(file, monkeypatch):
    shutil.copy(SAMPLES / "games-1.db", file)
    monkeypatch.setattr(schema, "LADDER", (*schema.LADDER, lambda c: c.execute("CREATE TABLE later (x)")))
    for _ in range(2):
        with closing(Database(file)) as store:
            assert (store.notices, [game.winner for _, game in store.games(9)]) == ([], ["red"])
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(schema.LADDER),)


@pytest.mark.parametrize(
    "fault",
    [
        lambda c: c.execute("CREATE TABLE games (x)"),
        lambda c: c.execute("INSERT INTO commands VALUES (1, NULL)"),
        lambda c: [
            c.execute("PRAGMA max_page_count = 1"),
            c.execute("INSERT INTO commands VALUES (0, zeroblob(1e6))"),
        ],
        lambda _: int("a bug"),
    ],
    ids=["sql", "constraint", "full disk", "python"],
)
def test_a_migration_that_fails_changes_nothing_and_is_not_called_damage(file, monkeypatch, fault):
    shutil.copy(SAMPLES / "games-1.db", file)
    monkeypatch.setattr(schema, "LADDER", (*schema.LADDER, lambda c: c.execute("DELETE FROM games"), fault))
    with pytest.raises(GazeError, match=r"games\.db could not be brought up from format 1, and is unchanged"):
        Database(file)
    assert (file.read_bytes(), list(file.parent.iterdir())) == ((SAMPLES / "games-1.db").read_bytes(), [file])


def test_a_database_of_a_later_release_is_refused_and_left_alone(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 3")
    before = file.read_bytes()
    with pytest.raises(GazeError, match="has format 3 and this Gaze reads up to 2"):
        Database(file)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])
