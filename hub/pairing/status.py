"""How pairing stands, for the console."""

from dataclasses import dataclass
from enum import StrEnum

from formats.pairing.wire import Setback
from formats.phrase import Text, phrase


class PairingStage(StrEnum):
    CLOSED = "closed"
    OPEN = "open"  # Waiting for a unit.
    COMPARE = "compare"  # Is this the code on the unit?
    CONFIRMED = "confirmed"  # The operator has said so; the rest is up to the unit.
    PAIRED = "paired"  # And closed again.
    UNAVAILABLE = "unavailable"  # This hub cannot advertise. A unit can still be given its gaze.toml.


@dataclass(frozen=True, slots=True)
class Status:
    """`unit` is the name of the unit just paired. `note` is plain text for the operator, or empty."""

    stage: PairingStage
    code: str | None = None
    closes_in_s: float = 0
    unit: str | None = None
    note: Text = ""


SETBACK_NOTES = {
    Setback.DROPPED: phrase("The link to the unit was lost. It tries again by itself, with a new code."),
    Setback.REJECTED: phrase("The code was not confirmed, so that unit was given nothing."),
    Setback.GARBLED: phrase(
        "The exchange was disturbed and has been refused. The unit tries again by itself."
    ),
    Setback.VERSION: phrase(
        "That unit runs a release that does not fit this hub. Flash it with the hub's image."
    ),
    Setback.CANNOT_STORE: phrase("That unit cannot write to its SD card. Flash another card."),
}
STALE_CODE = phrase("That code is no longer the one in use. Compare again.")
TIME_UP = phrase("Pairing has closed by itself.")
TOO_MANY_TRIES = phrase("Pairing has closed after too many tries. Bring the unit closer and open it again.")
NO_RECEIPT = phrase("{name} was sent its settings and did not answer. If it stays offline, revoke {name}.")
NOT_ISSUED = phrase("The hub could not add a unit. {cause}")
NOT_WITHDRAWN = phrase("{name} was not paired, and could not be removed again: revoke it. {cause}")
CANNOT_ADVERTISE = phrase(
    "This hub cannot pair over Bluetooth: {cause}. "
    "Download the new unit's gaze.toml instead, and copy it onto the unit's card."
)
