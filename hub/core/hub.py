"""The hub as a function: `step(event, now_s)` returns what to publish. It has no thread, clock or socket.

Every step has the same three parts: take the events in, save what they changed, and only then tell the
units. So whatever a unit has been told survives a power cut, and a command that it repeats is recognised.
"""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from formats.link import Down, LinkEvent, Publish, Received, Up
from formats.messages import (
    HEARTBEAT_S,
    SILENCE_S,
    Command,
    HubPresence,
    Outcome,
    UnitPresence,
    encode,
    new_token,
)
from formats.phrase import Text
from formats.topics import HUB_PRESENCE, PROTOCOL, Channel, topic_pattern, unit_topic
from hub.core import boards, orders
from hub.core.clock import GameClock
from hub.core.contact import Contact, Dropped
from hub.core.history import Moment
from hub.core.inbox import Inbox
from hub.core.ledger import Ledger
from hub.core.outbox import Outbox
from hub.core.roster import Roster
from hub.core.store import CannotSave, Store
from hub.rules import transitions
from hub.rules.state import Board, InPlay

log = logging.getLogger(__name__)

SUBSCRIPTIONS = (topic_pattern(Channel.COMMAND), topic_pattern(Channel.PRESENCE))
WILL = Publish(HUB_PRESENCE, encode(HubPresence(False, (PROTOCOL,))), retain=True)

SAVE_TIME_EVERY_S = 1.0
IDENTIFY_S = 10.0
# When no unit at all is heard, either our Wi-Fi is down or they have all been put away. Games wait this long.
CUT_OFF_PATIENCE_S = 900.0


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed. The hub needs one at least every second."""


Event = LinkEvent | Tick


class Hub:
    """`board` is played on until the operator activates another, such as one of the `others` built in.

    `now_s` is monotonic, from any zero.
    """

    def __init__(
        self, store: Store, roster: Roster, board: Board, random: Random, others: Sequence[Board] = ()
    ) -> None:
        self.roster = roster
        self.own_board = boards.require_playable(board)
        self._built_in = (board, *others)
        self.epoch = new_token(random)
        self.connected = False
        self.cannot_save: Text | None = None  # Why not, while it cannot.
        self.contacts: dict[str, Contact] = {}
        self.heard_at_s: dict[str, float] = {}  # The units that are online.
        self.unix_offset_s: float | None = None  # The date, less `now_s`, once somebody has told it.
        self.now_s = 0.0
        self._store, self._random = store, random
        self._removed_packs: set[str] = set()  # Which the store has yet to hear of.
        self._inbox = Inbox(roster, self.contacts)
        self.dropped = self._inbox.dropped
        self.ledger = self._open_ledger()
        self._clock = GameClock(self.ledger.world.now_s)
        self._outbox = Outbox(self.epoch, roster, self.contacts, self.heard_at_s)
        self._heartbeat = Publish(HUB_PRESENCE, encode(HubPresence(True, (PROTOCOL,), self.epoch)), True)
        self._heartbeat_at_s = self._save_at_s = self._last_heard_s = float("-inf")
        revoked = {unit.id for unit in roster.pairings.revoked}
        self._follow_roster(by_fate=not revoked.issuperset(self._strangers()))  # Such as a damaged file.

    def step(self, event: Event, now_s: float) -> list[Publish]:
        return self.step_all((event,), now_s)

    def step_all(self, events: Iterable[Event], now_s: float) -> list[Publish]:
        """Several events for the price of one commit."""
        self._wind(now_s)
        for event in events:
            match event:
                case Received():
                    self._receive(event)
                case Tick():
                    self._tick()
                case Up():
                    self.connected = True
                    self._wake()
                case Down():
                    self.connected = False
        self._save()
        return self._tell()

    def obey(self, order: orders.Order, now_s: float, change: str | None = None) -> None:
        """Follow an order and save it, or raise `GazeError`. The next step tells the units."""
        self._wind(now_s)
        if isinstance(order, orders.IdentifyUnit):
            self.contacts[self.roster.get(order.unit).id].identify_until_s = now_s + IDENTIFY_S
            self._outbox.owe(order.unit)
            return
        orders.follow(order, self.ledger, self.roster, self.present)
        self.ledger.batch.change = change
        if isinstance(order, orders.RemoveBoard):
            self._removed_packs.add(order.pack)
        self._outbox.owe_everyone()
        if not isinstance(order, orders.DecidedByFile) and not self._save():
            raise CannotSave(self.cannot_save)
        if isinstance(order, orders.Restore):
            self.roster.restore(order.pairings)
        self._follow_roster(by_fate=isinstance(order, orders.SetPhones) and order.stopped)
        self._save()

    @property
    def present(self) -> list[str]:
        """The units and phones that are online, in the roster's order."""
        return [unit for unit in self.roster.units if unit in self.heard_at_s]

    @property
    def paused(self) -> bool:
        """Whether game time stands still."""
        if self.cannot_save or not self.connected:
            return True
        if self.heard_at_s or self.now_s - self._last_heard_s > CUT_OFF_PATIENCE_S:
            return False
        return any(isinstance(room.phase, InPlay) for room in self.ledger.hall.rooms.values())

    # Taking in

    def _wind(self, now_s: float) -> None:
        unbroken = self._clock.wind(now_s, running=not self.paused)
        self.now_s, self.ledger.world.now_s = now_s, self._clock.game_s
        if not unbroken:
            self._wake()

    def _wake(self) -> None:
        """The hub has been away, so the units' silence says nothing about them: they get time to speak."""
        rooms = self.ledger.hall.rooms.values()
        present = [player.unit for room in rooms for player in room.players if player.lost_at_s is None]
        self.heard_at_s.update(dict.fromkeys([*self.heard_at_s, *present], self.now_s))
        self._heartbeat_at_s = self._last_heard_s = self.now_s
        self._outbox.owe_everyone()

    def _tick(self) -> None:
        if self.connected:
            for unit in [unit for unit, at_s in self.heard_at_s.items() if self.now_s - at_s >= SILENCE_S]:
                self._lose(unit)
        if not self.cannot_save:
            self.ledger.hall.advance()
        elif self.now_s >= self._save_at_s:
            self.ledger.touch_everything()
        self._inbox.tick(self.now_s)
        self._outbox.tick()

    def _receive(self, message: Received) -> None:
        match self._inbox.admit(message, self.now_s):
            case unit, Command() as command:
                self._hear_command(unit, self.contacts[unit], command)
            case unit, UnitPresence() as presence:
                self._hear_presence(unit, self.contacts[unit], presence)

    def _hear_command(self, unit: str, contact: Contact, command: Command) -> None:
        self._hear(unit)
        self._outbox.owe(unit)
        if repeated := self.ledger.answer_to(unit, command.id):
            contact.answer = repeated
        elif not self.cannot_save:  # Else the unit keeps sending it until the hub can.
            contact.answer = self.ledger.apply(unit, command)
            if contact.answer.outcome is Outcome.STALE:
                self._inbox.count(unit, Dropped.OUT_OF_TURN)

    def _hear_presence(self, unit: str, contact: Contact, presence: UnitPresence) -> None:
        last = contact.presence
        if not presence.online:
            # The will of an old connection can arrive after the hello of the new one.
            if last is None or presence.session in (None, last.session):
                self._lose(unit)
            return
        contact.presence = presence
        self._hear(unit)
        if last is None or presence.session != last.session or presence.seen != contact.sent:
            self._outbox.owe(unit)
        if last and presence.presses > last.presses and not self.cannot_save:
            hall = self.ledger.hall
            if room := hall.room_of(unit):
                hall.put(transitions.pressed(room, self.ledger.world))

    def _hear(self, unit: str) -> None:
        is_back = unit not in self.heard_at_s
        self.heard_at_s[unit] = self._last_heard_s = self.now_s
        if is_back:
            log.info("The unit %s is online.", unit)
            self._outbox.owe(unit)
            self._note_presence(unit)

    def _lose(self, unit: str) -> None:
        if self.heard_at_s.pop(unit, None) is not None:
            log.info("The unit %s is lost.", unit)
        self._note_presence(unit)

    def _note_presence(self, unit: str) -> None:
        hall = self.ledger.hall
        if not self.cannot_save and (room := hall.room_of(unit)):
            hall.put(transitions.set_present(room, unit, unit in self.heard_at_s, self.ledger.world))

    def _follow_roster(self, *, by_fate: bool = False) -> None:
        """Units may have been paired or revoked, also while the hub was off or could not save."""
        for unit in self.roster.units:
            if unit not in self.contacts:
                answer = self.ledger.last_answer(unit)
                self.contacts[unit] = Contact(unit_topic(unit, Channel.VIEW), answer=answer)
        strangers = self._strangers()
        for unit in self.contacts.keys() & strangers:
            self._outbox.withdraw(self.contacts.pop(unit))
            self.heard_at_s.pop(unit, None)
        self.ledger.note_labels()
        self.ledger.forget(strangers, by_fate=by_fate)

    def _strangers(self) -> list[str]:
        """Those who have a contact, a seat or a slate, and are not on the roster."""
        seated = (player.unit for room in self.ledger.hall.rooms.values() for player in room.players)
        return sorted({*self.contacts, *seated, *self.ledger.world.slates} - self.roster.units.keys())

    # Saving

    def _save(self) -> bool:
        """False if changes had to be dropped."""
        ledger = self.ledger
        if ledger.hall.has_changes:
            self._outbox.owe_rooms(ledger.take_visible_changes(), ledger.world)
        time_is_due = self.now_s >= self._save_at_s and ledger.hall.rooms and not self.paused
        if not (ledger.batch.synced or time_is_due):
            return True
        self._save_at_s = self.now_s + SAVE_TIME_EVERY_S
        try:
            ledger.save()
        except CannotSave as error:
            self._roll_back(error.said)
            return False
        self._removed_packs.clear()
        if self.cannot_save:
            self._resume()
        return True

    def _roll_back(self, why: Text) -> None:
        if not self.cannot_save:
            log.error("%s Play waits until it can.", why)
            self._outbox.owe_everyone()
        self.cannot_save = why
        self.ledger = self._open_ledger()
        self.ledger.world.now_s = self._clock.game_s
        for pack in self._removed_packs & self.ledger.options.boards.keys():
            self.ledger.set_options(boards.remove(self.ledger.options, pack, needed=()))
        self.ledger.batch.synced = False  # Ticks try the disk again, not every message.
        for unit, contact in self.contacts.items():
            contact.answer = self.ledger.last_answer(unit)

    def _resume(self) -> None:
        log.warning("The hub can save again.")
        self.cannot_save = None
        self._outbox.owe_everyone()
        self._follow_roster()
        for unit in self.contacts:
            self._note_presence(unit)
        self._save()

    def _open_ledger(self) -> Ledger:
        return Ledger(self._store, self.roster, self._built_in, self._random, self.moment)

    def moment(self) -> Moment:
        return self.epoch, self.now_s, None if self.unix_offset_s is None else self.unix_offset_s + self.now_s

    # Telling

    def _tell(self) -> list[Publish]:
        if not self.connected:
            return []
        messages = self._outbox.take(self.ledger, self.now_s, cannot_save=bool(self.cannot_save))
        if self.now_s >= self._heartbeat_at_s:
            self._heartbeat_at_s = self.now_s + HEARTBEAT_S
            messages.insert(0, self._heartbeat)  # First, since it names the epoch of the views.
        return messages
