"""What the commands print with `--json`.

These runs are slow, so the tests that make one anyway hand its output to `assert_keys_kept`.
"""

import json
from pathlib import Path

from formats.pack import DEFAULT_PACK, read_pack
from tests.released.shapes import shape
from tests.support.command import gaze

# What the next release records. An output's name is its command, and the flags that give it other keys.
RUNS = {
    "gaze bench phones": "--phones 2 --seconds 3",
    "gaze play": "--headless --bots 2 --seed 1",
    "gaze bench hub": "--rooms 2 --seconds 3",
    "gaze bench screen": "--seconds 2",
    "gaze bench matcher --shots": "{folder}/shots.csv --hfov 62.2 --rivals",
    "gaze bench matcher --rendered": "1 --hunts 1",
}
SHOTS = "photo,target,expect,kind,angle_deg\ncat.jpg,cat,accept,,0\ncat.jpg,cat,reject,mislabelled,\n"


def run(name, arguments, folder):
    pack = read_pack(DEFAULT_PACK, scene=False)
    (folder / "cat.jpg").write_bytes(pack.reference("cat"))
    (folder / "shots.csv").write_text(SHOTS, encoding="utf-8")
    words = [word.format(folder=folder) for word in f"{name} {arguments}".split()[1:]]
    result = gaze(*words, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def record(folder):
    return {name: {"arguments": words, "output": run(name, words, folder)} for name, words in RUNS.items()}


def frozen():
    """Each output of each release, as (name, run)."""
    files = sorted(Path(__file__).parent.glob("*-outputs.json"))
    return [one for file in files for one in json.loads(file.read_bytes()).items()]


def assert_keys_kept(name, output):
    promised = [shape(run["output"]) for known, run in frozen() if known == name]
    assert promised, f"no release has recorded {name}"
    lost = set().union(*promised) - shape(output)
    assert not lost, f"{name} --json no longer holds that {sorted(lost)}"
