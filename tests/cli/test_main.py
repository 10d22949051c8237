import os
import signal
import sys

import pytest

from cli.main import main
from system.changes import WORK
from tests.support.command import running

NOT_UTF8 = os.fsdecode(b"Caf\xe9-1234")


@pytest.mark.parametrize(
    "command",
    [
        ["kit", "--country", "FR", "--wifi-password", "long enough", "--wifi"],
        ["kit", "--country", "FR", "--wifi", "Venue", "--wifi-password"],
        ["kit", "--country", "FR", "--broker"],
        ["board", "build", "--name"],
        ["screens", "--language"],
    ],
    ids=lambda command: command[-1],
)
def test_bytes_that_are_not_text_are_refused_by_flag(tmp_path, capsys, command):
    assert main([*command, NOT_UTF8, "--out", str(tmp_path / "out")]) == 1
    assert capsys.readouterr().err.startswith(f"gaze: {command[-1]} is not UTF-8.")
    assert not any(tmp_path.iterdir())


# Runs a command, and signals it as it begins its draft.
SIGNALLED = """
import signal, sys, weakref
from cli.main import main

def plainly():
    signal.raise_signal(NUMBER)

def in_a_finaliser():  # As the import system's locks have.
    weakref.finalize(set(), plainly)

def in_a_library_that_hides_it():
    try:
        plainly()
    except BaseException:
        raise ImportError("numpy.core.multiarray failed to import") from None

def hook(event, arguments, unsent=[True]):
    if unsent and event == "os.mkdir" and str(arguments[0]).endswith("draft"):
        unsent.clear()
        {signal}()

NUMBER = int(sys.argv[1])
sys.addaudithook(hook)
sys.exit(main(sys.argv[2:]))
"""
KIT, BOARD = ["kit", "--country", "GB"], ["board", "build", "--seed", "2"]


@pytest.mark.parametrize(
    ("command", "number", "how"),
    [
        (KIT, signal.SIGTERM, "plainly"),
        (KIT, signal.SIGINT, "in_a_library_that_hides_it"),
        (BOARD, signal.SIGTERM, "in_a_finaliser"),
    ],
)
def test_a_signal_ends_a_command_and_leaves_nothing_half_written(tmp_path, command, number, how):
    program = [sys.executable, "-c", SIGNALLED.format(signal=how), int(number)]
    with running(*program, *command, "--out", tmp_path) as process:
        assert process.wait() == 128 + number
    assert not any(tmp_path.iterdir())


def test_any_command_that_names_a_file_recovers_its_folder(tmp_path):
    (aside := tmp_path / WORK / "aside").mkdir(parents=True)
    (tmp_path / WORK / "change-1").mkdir()
    (aside / "board.gaze").write_bytes(b"stranded")
    main(["screens", "--board", str(tmp_path / "board.gaze"), "--out", str(tmp_path / "gallery")])
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"board.gaze": b"stranded"}
