"""A class's name says which one is meant, without its module."""

import ast
from collections import defaultdict
from pathlib import Path

PROJECT = Path(__file__).parents[1]
PACKAGES = [init.parent for init in PROJECT.glob("*/__init__.py") if init.parent.name != "tests"]
# One notion, as each side of a seam has it. A phase's name is also its tag, in messages and in stored games.
TWINS = {
    "Lobby": ["formats/messages.py", "hub/rules/state.py"],
    "Waiting": ["formats/messages.py", "hub/rules/state.py"],
    "Target": ["formats/pack.py", "hub/rules/state.py"],
    "Tick": ["device/core/events.py", "hub/core/hub.py"],
}


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for file in sorted(file for package in PACKAGES for file in package.rglob("*.py")):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(file.relative_to(PROJECT).as_posix())
    assert {name: files for name, files in homes.items() if len(files) > 1} == TWINS
