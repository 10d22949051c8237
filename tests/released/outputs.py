"""What the commands print with `--json`.

These runs are slow, so the tests that make one anyway hand its output to `assert_keys_kept`.
"""

import json
from pathlib import Path

from formats.pack import DEFAULT_PACK, read_pack
from tests.released.shapes import shape
from tests.released.surface import CHECKOUT
from tests.support.command import gaze

# An output's name is its command, and the flags that give it other keys.
FROZEN = json.loads(Path(__file__).with_name("outputs.json").read_bytes())
SHOTS = "photo,target,expect,kind,angle_deg\ncat.jpg,cat,accept,,0\ncat.jpg,cat,reject,mislabelled,\n"


def run(name, arguments, folder):
    pack = read_pack(DEFAULT_PACK, scene=False)
    (folder / "cat.jpg").write_bytes(pack.reference("cat"))
    (folder / "shots.csv").write_text(SHOTS, encoding="utf-8")
    words = [word.format(folder=folder, checkout=CHECKOUT) for word in f"{name} {arguments}".split()[1:]]
    result = gaze(*words, "--json")
    assert result.returncode == FROZEN[name].get("status", 0), result.stderr
    return json.loads(result.stdout)


def assert_keys_kept(name, output):
    lost = shape(FROZEN[name]["output"]) - shape(output)
    assert not lost, f"{name} --json no longer holds that {sorted(lost)}"
