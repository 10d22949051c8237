"""The gate for all that comes off the broker. What it lets through is typed, and from a paired unit."""

import logging
from collections import Counter
from collections.abc import Mapping

from formats.link import Received
from formats.messages import MAX_MESSAGE_BYTES, BadMessage, Command, UnitPresence, decode
from formats.topics import Channel, parse_unit_topic
from hub.core.contact import Contact, Dropped
from hub.core.roster import Roster

log = logging.getLogger(__name__)

# Dropping a message still costs its reading, and a broker has no limit for each client. So a unit is taken
# off the broker's list for a while once this many are dropped without a pause that refills its allowance.
SHUT_OUT_AFTER = 500
SHUT_OUT_S = 60.0
_ANNOUNCE_AGAIN_S = 2.0  # When the broker's list could not be written.


class Inbox:
    def __init__(self, roster: Roster, contacts: Mapping[str, Contact]) -> None:
        self.dropped: Counter[Dropped] = Counter()
        self._roster, self._contacts = roster, contacts
        self._shut_out_until_s: dict[str, float] = {}
        self._announce_at_s = float("-inf")

    def admit(self, message: Received, now_s: float) -> tuple[str, Command | UnitPresence] | None:
        """The sender and what it says. The cheapest checks come first, so a flood is never parsed."""
        unit, channel = parse_unit_topic(message.topic) or ("", Channel.VIEW)
        if unit not in self._contacts or channel is Channel.VIEW:
            self.dropped[Dropped.UNPAIRED] += 1
            return None
        contact, is_command = self._contacts[unit], channel is Channel.COMMAND
        allowance = contact.commands if is_command else contact.heartbeats
        if not allowance.spend(now_s):
            self.count(unit, Dropped.FLOODING)
            if allowance.refused >= SHUT_OUT_AFTER and unit not in self._shut_out_until_s:
                log.warning("The unit %s is flooding, and is shut out for %.0f s.", unit, SHUT_OUT_S)
                self._shut_out({**self._shut_out_until_s, unit: now_s + SHUT_OUT_S})
        elif len(message.payload) > MAX_MESSAGE_BYTES:
            self.count(unit, Dropped.OVERSIZED)
        elif message.retained:
            # The broker has kept it from who knows when. A last will is meant to be kept; a command is not.
            if is_command:
                self.count(unit, Dropped.OUT_OF_TURN)
        else:
            try:
                kind: type[Command | UnitPresence] = Command if is_command else UnitPresence
                return unit, decode(message.payload, kind)
            except BadMessage:
                self.count(unit, Dropped.MALFORMED)
        return None

    def count(self, unit: str, why: Dropped) -> None:
        self.dropped[why] += 1
        self._contacts[unit].dropped += 1

    def tick(self, now_s: float) -> None:
        if self._roster.unannounced and now_s >= self._announce_at_s:
            self._announce_at_s = now_s + _ANNOUNCE_AGAIN_S
            self._roster.announce()
        self._shut_out({unit: until_s for unit, until_s in self._shut_out_until_s.items() if until_s > now_s})

    def _shut_out(self, until_s: dict[str, float]) -> None:
        if until_s != self._shut_out_until_s:
            self._shut_out_until_s = until_s
            self._roster.set_shut_out(until_s)
