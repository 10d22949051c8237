"""Where each message travels. Only a unit's id, whose alphabet is fixed, ever enters a topic."""

import re
from enum import StrEnum

PROTOCOL = 2
UNIT_ID_PATTERN = r"[a-z0-9][a-z0-9-]{0,31}"

# Unversioned, so that a unit of any release can learn which protocols the hub speaks.
HUB_PRESENCE = "gaze/hub"
HUB_USERNAME = "gaze_hub"  # No unit can take it: ids have no underscore.

_PREFIX = f"gaze/v{PROTOCOL}/unit"


class Channel(StrEnum):
    COMMAND = "cmd"
    VIEW = "view"
    PRESENCE = "presence"


_UNIT_TOPIC = re.compile(rf"{_PREFIX}/({UNIT_ID_PATTERN})/({'|'.join(Channel)})")


def unit_topic(unit: str, channel: Channel) -> str:
    if not re.fullmatch(UNIT_ID_PATTERN, unit):
        raise ValueError(f"{unit!r} is not a unit id")
    return f"{_PREFIX}/{unit}/{channel}"


def topic_pattern(channel: Channel, unit: str = "+") -> str:
    """One channel of every unit, for a subscription; or, given a broker's placeholder, for an ACL."""
    return f"{_PREFIX}/{unit}/{channel}"


def readable(user: str) -> tuple[str, ...]:
    """All that a broker lets this user hear. A unit's user name is its id."""
    if user == HUB_USERNAME:
        return topic_pattern(Channel.COMMAND), topic_pattern(Channel.PRESENCE)
    return topic_pattern(Channel.VIEW, user), HUB_PRESENCE


def writable(user: str) -> tuple[str, ...]:
    """A unit writes its own part of what the hub reads, and the hub all that units read."""
    if user == HUB_USERNAME:
        return topic_pattern(Channel.VIEW), HUB_PRESENCE
    return topic_pattern(Channel.COMMAND, user), topic_pattern(Channel.PRESENCE, user)


def parse_unit_topic(topic: str) -> tuple[str, Channel] | None:
    """The unit and channel of a topic, or None if it is not a unit's."""
    match = _UNIT_TOPIC.fullmatch(topic)
    return (match[1], Channel(match[2])) if match else None
