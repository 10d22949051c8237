"""The keys of `--json`. The tests of each command check its real output, with `assert_keys_kept`."""

import copy

import pytest

from tests.released import outputs


@pytest.fixture
def game():
    return copy.deepcopy(outputs.FROZEN["gaze play"]["output"])


def test_a_renamed_key_is_a_break(game):
    for player in game["players"]:
        player["points"] = player.pop("score")
    with pytest.raises(AssertionError, match=r"players\[\]\.score is there"):
        outputs.assert_keys_kept("gaze play", game)


def test_a_new_key_or_another_result_is_no_break(game):
    outputs.assert_keys_kept("gaze play", game | {"duration_s": 90, "winner": "Somebody else"})


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("name", "run"), outputs.FROZEN.items())
def test_each_recorded_run_still_prints_its_keys(name, run, tmp_path):
    outputs.assert_keys_kept(name, outputs.run(name, run["arguments"], tmp_path))
