"""What scripts/release refuses before it installs or builds anything, and the workflows that call scripts."""

import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from cli.main import build_parser
from formats.version import VERSION

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--tag", "v0.0.1"], f"formats/version.py says {VERSION}."),
        (["--tag", f"v{VERSION}"], "dist is there already"),
        (["--out"], "needs a folder"),
        (["--help"], "scripts/release [--out DIR]"),
    ],
)
def test_a_mistake_is_named_and_an_earlier_release_is_kept(tmp_path, flags, cause):
    earlier = tmp_path / "dist/SHA256SUMS"
    earlier.parent.mkdir()
    earlier.touch()
    command = [PROJECT / "scripts/release", *flags]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 1
    assert cause in run.stderr
    assert earlier.exists()


def test_the_workflow_gives_gaze_only_flags_that_it_has():
    workflow = yaml.safe_load((PROJECT / ".github/workflows/test.yml").read_bytes())
    commands = [shlex.split(step.get("run", "")) for step in workflow["jobs"]["laptop"]["steps"]]
    play, kit = (build_parser().parse_args(words[1:]) for words in commands if words[:1] == ["gaze"])
    assert (play.headless, kit.country) == (True, "GB")
