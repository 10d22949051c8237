import os
import signal
import time

import pytest

from cli.main import main
from tests.support.command import GAZE, running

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


@pytest.mark.parametrize(
    ("command", "draft"),
    [
        (["kit", "--country", "GB", "--units", "256"], "unit-*"),
        (["board", "build", "--seed", "2"], ".building-*"),
    ],
    ids=["kit", "board"],
)
def test_sigterm_leaves_nothing_half_written(tmp_path, command, draft):
    with running(*GAZE, *command, "--out", tmp_path) as process:
        while process.poll() is None and not any(tmp_path.glob(draft)):
            time.sleep(0.002)
        time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 143
    assert not any(tmp_path.iterdir())
