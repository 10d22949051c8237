"""docs/protocol.md is what a unit of another make would be written from, so its examples are kept true."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

from formats import messages as m

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", get_args(m.Message))
def test_the_example_of_each_message_is_what_goes_on_the_wire(kind):
    (example,) = re.findall(rf"```json {kind.__name__}\n(.*?)```", PAGE, re.DOTALL)
    assert json.loads(m.encode(m.decode(example.encode(), kind))) == json.loads(example)


def test_every_command_stage_and_outcome_is_described():
    names = [kind.__name__.lower() for kind in (*get_args(m.Action), *get_args(m.Stage))] + list(m.Outcome)
    assert [name for name in names if f"`{name}`" not in PAGE] == []
