"""`gaze play` from a terminal."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest

from cli.main import main
from formats.game import FINDS_TO_END, POINTS
from formats.pack import DEFAULT_PACK, read_pack, write_pack
from tests.released.outputs import assert_keys_kept
from tests.support.command import GAZE, assert_one_line, gaze, running
from tests.support.packs import small_pack
from tests.support.ports import reserved_port
from tests.support.servers import Mosquitto, is_listening

CHECKOUT = Path(__file__).parents[2]
SEED_1 = ("play", "--headless", "--bots", "4", "--seed", "1", "--json")
LITERT_GREETING = "INFO: Created TensorFlow Lite XNNPACK delegate for CPU.\n"


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path, key_of=None) as broker:
        yield broker


def output_of(result):
    assert (result.returncode, result.stderr.replace(LITERT_GREETING, "")) == (0, "")
    return result.stdout


def game_of(result):
    return json.loads(output_of(result))


@pytest.fixture(scope="module")
def game():
    return game_of(gaze(*SEED_1))


def test_four_bots_play_a_game_by_the_book(game):
    players, targets = game["players"], read_pack(DEFAULT_PACK).targets
    assert_keys_kept("gaze play", game)
    assert sorted(player["name"] for player in players) == ["Blue", "Green", "Red", "Yellow"]
    for player in players:
        assert player.keys() >= {"name", "score", "shots", "finds"}
        assert all(find["difficulty"] == targets[find["target"]].difficulty for find in player["finds"])
        assert player["score"] == sum(POINTS[find["difficulty"]] for find in player["finds"])
    assert [len(player["finds"]) for player in players].count(FINDS_TO_END) == 1
    leaders = [player["name"] for player in players if player["score"] == max(p["score"] for p in players)]
    assert game["winner"] in leaders
    assert game["sudden_death"] is (len(leaders) > 1)
    assert (game["mode"], game["winners"]) == ("race", [game["winner"]])
    assert game["ending"] == ("sudden_death" if game["sudden_death"] else "points")
    assert 100 < game["duration_s"] < 400  # At a person's pace.


def finds_of(game):
    return [find["target"] for player in game["players"] for find in player["finds"]]


@pytest.mark.parametrize("bots", [3, pytest.param(1, marks=pytest.mark.soak)])
def test_bots_play_together(bots):
    game = game_of(gaze("play", "--headless", "--mode", "together", "--bots", bots, "--json"))
    assert (game["mode"], game["ending"], len(game["players"])) == ("together", "all_found", bots)
    assert game["winners"] == [player["name"] for player in game["players"]]
    assert len(set(finds_of(game))) == len(finds_of(game)) == FINDS_TO_END
    assert game["duration_s"] > 20


@pytest.mark.parametrize(
    ("bots", "minutes", "least_finds"), [(9, 0.1, 0), pytest.param(32, 2, 32, marks=pytest.mark.soak)]
)
def test_bots_play_a_round_to_its_bell(bots, minutes, least_finds):
    """How much they find depends on the machine. `test_table.py` has a bot score in a round."""
    game = game_of(gaze("play", "--headless", "--mode=round", "--bots", bots, "--minutes", minutes, "--json"))
    scores = {player["name"]: player["score"] for player in game["players"]}
    assert (game["mode"], game["ending"], game["duration_s"]) == ("round", "bell", 60 * minutes)
    assert (len(scores), "Red 2" in scores) == (bots, True)
    assert game["winners"] == [name for name, score in scores.items() if score == max(scores.values()) > 0]
    assert len(finds_of(game)) >= least_finds


def test_the_matcher_has_refused_a_shot_of_each_bot(game):
    assert all(player["shots"] > len(player["finds"]) for player in game["players"])


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed."""
    copy = tmp_path_factory.mktemp("repository")
    listed = subprocess.check_output(
        ["git", "ls-files", "-coz", "--exclude-standard"], cwd=CHECKOUT, text=True
    )
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    git = ["git", "-C", copy, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Copy"]):
        subprocess.run([*git, *step], check=True)
    return copy


def from_a_wheel(repository, folder):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def from_a_git_url(repository, _folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, pytest.param(from_a_git_url, marks=pytest.mark.soak)])
def test_an_installed_gaze_replays_the_same_seed(source, repository, game, tmp_path):
    """The new environment borrows this one's libraries, but not its path to the checkout."""
    python = tmp_path / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (next(tmp_path.glob("venv/lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    install = [python, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "-qI"]
    subprocess.run([*install, source(repository, tmp_path)], check=True)

    unhelped = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    outside = {"cwd": tmp_path, "env": unhelped, "capture_output": True, "text": True}
    where = subprocess.run([python, "-c", "import sim; print(sim.__file__)"], **outside).stdout
    assert where.startswith(str(tmp_path))
    installed = Path(where.strip()).parents[1]
    packages = {init.parent.name for init in repository.glob("*/__init__.py")} - {"tests", "training"}
    for part in (*packages, "systemd"):
        for file in filter(Path.is_file, (repository / part).rglob("*")):
            place = installed / ("images" if part == "systemd" else "") / file.relative_to(repository)
            assert place.name == "standin.py" or place.read_bytes() == file.read_bytes()
    assert [name for name in ("training", "tests", "images/standin.py") if (installed / name).exists()] == []
    stand_in = subprocess.run(
        [tmp_path / "venv/bin/gaze", "image", "build", "--out=o", "--stand-in"], **outside
    )
    assert "from a checkout" in stand_in.stderr
    bench = subprocess.run([tmp_path / "venv/bin/gaze", "bench", "screen", "--seconds=1"], **outside)
    assert "ORB baseline" in bench.stdout
    assert game_of(subprocess.run([tmp_path / "venv/bin/gaze", *SEED_1], **outside)) == game


@pytest.mark.soak
def test_two_bots_play_another_board_on_another_broker(mosquitto, tmp_path):
    default = read_pack(DEFAULT_PACK)
    write_pack(tmp_path / "mine.gaze", "Mine", default.targets.values(), default.members)
    options = ["--bots", 2, "--board", tmp_path / "mine.gaze", "--broker", f"127.0.0.1:{mosquitto.port}"]
    result = gaze("play", "--headless", "--seed", 2, *options)
    assert re.fullmatch(r"(Red|Blue) wins.*\n((Red|Blue) +\d+ points +\d+ shots.*\n){2}", output_of(result))
    assert " as blue " in (tmp_path / "mosquitto.log").read_text()


def test_a_taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_one_line(gaze("play", "--port", port), f"port {port}", "taken")


def test_an_unreachable_broker():
    broker = f"127.0.0.1:{reserved_port()}"
    assert_one_line(gaze("play", "--headless", "--broker", broker), broker, "does not answer")


def test_a_broker_that_goes_for_good_ends_a_headless_game(mosquitto):
    hurried = "import sys, sim.pace, sim.play, cli.main; sim.pace.PATIENCE_S = sim.play.STALLED_S = 3; "
    command = [
        "-c",
        hurried + "sys.exit(cli.main.main())",
        *SEED_1,
        "--broker",
        f"127.0.0.1:{mosquitto.port}",
    ]
    with running(sys.executable, *command) as process:
        mosquitto.wait_for_client("green")
        mosquitto.kill()
        output = process.communicate()
    assert_one_line(subprocess.CompletedProcess(command, process.returncode, *output))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (DEFAULT_PACK.read_bytes()[:-999], "damaged"),
        (small_pack(), "has no 3D scene"),
        (None, "No such file"),
    ],
    ids=["cut short", "enrolled", "missing"],
)
def test_a_pack_that_cannot_be_played(tmp_path, content, cause):
    if content:
        (tmp_path / "board.gaze").write_bytes(content)
    assert_one_line(gaze("play", "--headless", "--board", tmp_path / "board.gaze"), cause)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--headless --bots 1", "2 to 4 players, not 1"),
        ("--people 3 --bots 2", "2 to 4 players, not 5"),
        ("--headless --bots 5", "2 to 4 players, not 5: change --bots, or use --mode round"),
        ("--mode together --bots 5", "together has 1 to 4 players, not 5"),
        ("--mode round --people 1 --bots 32", "round has 1 to 32 players, not 33"),
        ("--mode round --headless --bots 0", "1 to 32 players, not 0"),
        ("--mode together --minutes 5", "--minutes needs --mode round"),
        ("--camera 0 --mode round", "does not go with --mode"),
        ("--headless --people 1", "no page"),
        ("--camera 0 --skill even", "does not go with --skill"),
        ("--camera 0 --headless", "does not go with --headless"),
    ],
)
def test_flags_that_do_not_go_together(capsys, arguments, cause):
    assert main(["play", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("minutes", ["0", "-1", "60.5", "nan", "inf", "ten", ""])
def test_a_round_lasts_up_to_an_hour(capsys, minutes):
    with pytest.raises(SystemExit):
        main(["play", "--mode", "round", f"--minutes={minutes}"])
    assert "is not a number above 0 and up to 60" in capsys.readouterr().err


@pytest.mark.parametrize("broker", ["localhost", "localhost:0", "localhost:99999", ":1883", "a..b:1883"])
def test_a_broker_is_a_host_and_a_port(capsys, broker):
    with pytest.raises(SystemExit):
        main(["play", "--broker", broker])
    assert "is not HOST:PORT" in capsys.readouterr().err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_nothing_behind(tmp_path, ending):
    port = reserved_port()
    with running(*GAZE, "play", "--port", port, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        address = re.search(r"http\S+", process.stdout.readline())[0]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
            assert b"<title>Gaze" in page.read()
        process.send_signal(ending)
        assert (*process.communicate(), process.returncode) == ("", "", 128 + ending)
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)
    assert not is_listening(port)
    assert not list(tmp_path.iterdir())
