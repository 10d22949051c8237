"""What a core hears from the MQTT link, and hands to it. `system.mqtt` has the link itself.

A loop is told `Up` once its subscriptions stand, `Down` when they no longer do, and `Received` for each
message.
"""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True, slots=True)
class Publish:
    topic: str
    payload: bytes
    retain: bool = False


@dataclass(frozen=True, slots=True)
class Up:
    """Connected and subscribed. `first_use` means that no settings name this hub's key: it came first."""

    first_use: bool = False


class LinkRefusal(Enum):
    PASSWORD = auto()  # The broker turned the credential away.
    WRONG_HUB = auto()  # We turned the broker away, for it has not the hub's key.


@dataclass(frozen=True, slots=True)
class Down:
    """Not connected. With no `refusal`, the broker does not answer."""

    refusal: LinkRefusal | None = None


@dataclass(frozen=True, slots=True)
class Received:
    """`retained` marks a message that the broker had kept from before the subscription."""

    topic: str
    payload: bytes
    retained: bool = False


LinkEvent = Up | Down | Received
