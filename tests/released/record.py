"""`python -m tests.released.record` writes down what this version promises, in three files named for it."""

import json
import sys
import tempfile
from pathlib import Path

from formats.version import VERSION
from tests.released import outputs
from tests.released.exchanges import Visit
from tests.released.surface import surface
from tests.released.visit import VISIT

HERE = Path(__file__).parent


def unrecorded(facts, steps, runs):
    """The routes that no request succeeds on, and the `--json` commands that are never run."""
    answered = {step["route"] for step in steps if "route" in step and step["reply"]["status"] < 400}
    ran = {name.partition(" --")[0] for name in runs}
    for fact in facts:
        if fact.partition(" ")[2].startswith("/") and fact not in answered:
            yield f"{fact} has no request that succeeds: add one to VISIT in tests/released/visit.py."
        elif fact.endswith(" --json") and fact.removesuffix(" --json") not in ran:
            yield f"{fact} is never run: add it to RUNS in tests/released/outputs.py."


def record(folder):
    if (HERE / f"{VERSION}.txt").exists():
        sys.exit(f"{VERSION} is recorded already. Raise the version in formats/version.py first.")
    facts = surface()
    with Visit(folder) as visit:
        steps = list(visit.follow(VISIT))
    if gaps := list(unrecorded(facts, steps, outputs.RUNS)):
        sys.exit("\n".join(gaps))
    for name, content in {"outputs": outputs.record(folder), "routes": steps}.items():
        (HERE / f"{VERSION}-{name}.json").write_text(_one_a_line(content), encoding="utf-8")
    (HERE / f"{VERSION}.txt").write_text("".join(f"{fact}\n" for fact in facts), encoding="utf-8")
    print(f"Recorded {VERSION} in {HERE}.")


def _one_a_line(content):
    if isinstance(content, dict):
        return "{\n" + ",\n".join(json.dumps({key: one})[1:-1] for key, one in content.items()) + "\n}\n"
    return "[\n" + ",\n".join(map(json.dumps, content)) + "\n]\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch))
