"""What a core hears from the MQTT link, and hands to it. `system.mqtt` has the link itself.

A loop is told `Up` once its subscriptions stand, `Down` when they no longer do, and `Received` for each
message.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Publish:
    topic: str
    payload: bytes
    retain: bool = False


@dataclass(frozen=True, slots=True)
class Up:
    """Connected and subscribed."""


@dataclass(frozen=True, slots=True)
class Down:
    """Not connected. `refused` means that the broker turned the credential away."""

    refused: bool = False


@dataclass(frozen=True, slots=True)
class Received:
    """`retained` marks a message that the broker had kept from before the subscription."""

    topic: str
    payload: bytes
    retained: bool = False


LinkEvent = Up | Down | Received
