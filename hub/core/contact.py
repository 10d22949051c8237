"""What the hub has lately heard from one unit and told it. None of this is saved."""

from dataclasses import dataclass, field
from enum import StrEnum

from formats.messages import Answer, Stamp, UnitPresence

# A unit in play sends one heartbeat a second, and one command at a time.
MESSAGES_PER_S = 25.0
BURST = 50.0


class Dropped(StrEnum):
    """Why a message changed nothing. Each is counted."""

    MALFORMED = "malformed"
    OVERSIZED = "oversized"
    OUT_OF_TURN = "out_of_turn"
    FLOODING = "flooding"
    UNPAIRED = "unpaired"


@dataclass(slots=True)
class Allowance:
    """A token bucket."""

    tokens: float = BURST
    counted_at_s: float = float("-inf")
    refused: int = 0  # Since it was last full.

    def spend(self, now_s: float) -> bool:
        self.tokens = min(BURST, self.tokens + max(0.0, now_s - self.counted_at_s) * MESSAGES_PER_S)
        self.counted_at_s = now_s
        if self.tokens == BURST:
            self.refused = 0
        if self.tokens < 1:
            self.refused += 1
            return False
        self.tokens -= 1
        return True


@dataclass(slots=True)
class Contact:
    view_topic: str
    presence: UnitPresence | None = None  # The last heartbeat.
    answer: Answer | None = None  # To the command heard last, which may have been a repeat of an old one.
    sent: Stamp | None = None
    identify_until_s: float = float("-inf")
    dropped: int = 0
    commands: Allowance = field(default_factory=Allowance)
    heartbeats: Allowance = field(default_factory=Allowance)
