import pytest

from formats.topics import HUB_PRESENCE, Channel, parse_unit_topic, unit_topic


def test_the_topics_of_protocol_1():
    assert HUB_PRESENCE == "gaze/hub"
    assert [unit_topic("red-1", channel) for channel in Channel] == [
        "gaze/v2/unit/red-1/cmd",
        "gaze/v2/unit/red-1/view",
        "gaze/v2/unit/red-1/presence",
    ]
    assert parse_unit_topic("gaze/v2/unit/red-1/cmd") == ("red-1", Channel.COMMAND)


@pytest.mark.parametrize("text", ["", "+", "#", "red/view", "Red", "red\n", "gaze_hub", "x" * 33])
def test_only_an_id_enters_or_leaves_a_topic(text):
    with pytest.raises(ValueError, match="not a unit id"):
        unit_topic(text, Channel.VIEW)
    assert parse_unit_topic(f"gaze/v2/unit/{text}/cmd") is None
