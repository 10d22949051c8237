"""The unit's end of the protocol: the heartbeat, one command in flight, and which views to believe.

A view is believed only if it repeats our session, which is drawn anew at each connection. A session is also
tied to the one epoch that first answers it, and views from any other make us draw a new one. A hub that has
died cannot know that new session, so however late its views arrive, the screen never goes back in time.
"""

from collections import deque
from dataclasses import dataclass

from device.core.context import LONG_AGO, Context
from device.faults import Code
from formats import messages
from formats.link import Down, LinkEvent, LinkRefusal, Publish, Received, Up
from formats.messages import Action, Answer, Command, HubPresence, UnitPresence, View, new_token
from formats.topics import HUB_PRESENCE, PROTOCOL, Channel, unit_topic
from formats.version import VERSION

RESEND_S = 0.5
_CODES = {None: None, LinkRefusal.PASSWORD: Code.REFUSED, LinkRefusal.WRONG_HUB: Code.WRONG_HUB}


def subscriptions(unit: str) -> tuple[str, str]:
    return HUB_PRESENCE, unit_topic(unit, Channel.VIEW)


def last_will(unit: str) -> Publish:
    return Publish(unit_topic(unit, Channel.PRESENCE), messages.encode(UnitPresence(online=False)))


@dataclass(frozen=True, slots=True)
class News:
    """A newer view, the one that it replaces, and our command if this view answers it."""

    view: View
    before: View | None
    answered: tuple[Action, Answer] | None


class Uplink:
    def __init__(self, context: Context, unit: str) -> None:
        self._context = context
        self._topics = {channel: unit_topic(unit, channel) for channel in Channel}
        self.outbox: deque[Command] = deque()
        self._session: str | None = None  # None while the link is down.
        self._epoch: str | None = None  # None until the session has been answered.
        self._refusal: Code | None = None
        self._first_use = False
        self._protocol_fits = True
        self._heard_s = LONG_AGO
        self._heartbeat_due_s = LONG_AGO
        self._resend_due_s = LONG_AGO
        self.view: View | None = None
        self.view_at_s = LONG_AGO
        self._lost_since_s: float | None = context.now_s

    @property
    def pending(self) -> Command | None:
        return self.outbox[0] if self.outbox else None

    @property
    def lost(self) -> bool:
        """True from the start, until the hub is first heard."""
        return self._lost_since_s is not None

    @property
    def lost_for_s(self) -> float:
        return 0.0 if self._lost_since_s is None else self._context.now_s - self._lost_since_s

    @property
    def connected(self) -> bool:
        """To the broker, whether or not the hub is there."""
        return self._session is not None

    @property
    def fault(self) -> Code | None:
        """Why the hub is lost, as far as the unit can tell."""
        if not self.lost:
            return None
        if self._refusal:
            return self._refusal
        if not self._protocol_fits:
            return Code.WRONG_PROTOCOL
        if self.connected:
            return Code.NO_HUB
        vitals = self._context.vitals
        return vitals.wifi_fault or (Code.NO_WIFI if vitals.signal_dbm is None else Code.NO_HUB)

    def send(self, action: Action) -> Command:
        """It waits for those before it, and is then resent until it is answered."""
        self.outbox.append(command := Command(new_token(self._context.random), action))
        return command

    def withdraw(self, *kinds: type[Action]) -> None:
        self.outbox = deque(command for command in self.outbox if not isinstance(command.action, kinds))

    def hear(self, event: LinkEvent) -> News | None:
        match event:
            case Up(first_use):
                self._refusal, self._first_use = None, first_use
                self._say_hello()
            case Down(refusal):
                self._session, self._epoch, self._refusal = None, None, _CODES[refusal]
                self._lose()
            case Received() if self.connected:
                try:
                    return self._receive(event)
                except messages.BadMessage:
                    pass  # If it was a view, the heartbeat goes on naming an older one.
        return None

    def tick(self) -> None:
        now_s = self._context.now_s
        if now_s - self._heard_s >= messages.SILENCE_S:
            self._lose()
        if self.connected and now_s >= self._heartbeat_due_s:
            self._heartbeat_due_s = now_s + messages.HEARTBEAT_S
            self._publish(Channel.PRESENCE, self._presence())
        if self.outbox and self._epoch is not None and now_s >= self._resend_due_s:
            self._resend_due_s = now_s + RESEND_S
            self._publish(Channel.COMMAND, self.outbox[0])

    def _receive(self, message: Received) -> News | None:
        if message.topic == self._topics[Channel.VIEW]:
            if message.payload:
                return self._take_view(messages.decode(message.payload, View))
            # Revoked. An outside broker may keep us connected, but the hub will answer nothing more.
            self._refusal = Code.REFUSED
            self._say_hello()
            self._lose()
        elif message.topic == HUB_PRESENCE:
            self._take_presence(messages.decode(message.payload, HubPresence), message.retained)
        return None

    def _take_presence(self, hub: HubPresence, retained: bool) -> None:
        if hub.protocols:
            self._protocol_fits = PROTOCOL in hub.protocols
        if retained:
            return  # Kept by the broker, it says nothing of now.
        if not hub.online or not self._protocol_fits:
            self._lose()
        elif self._epoch is not None and hub.epoch == self._epoch:
            self._find()
        else:
            self._heartbeat_due_s = LONG_AGO  # A hub that has just started learns of us at once.

    def _take_view(self, view: View) -> News | None:
        if view.session != self._session:
            return None
        if self._epoch not in (None, view.stamp.epoch):
            self._say_hello()
            return None
        before = self.view
        if self._epoch is not None and before is not None and view.stamp.seq <= before.stamp.seq:
            return None
        self._epoch, self.view, self.view_at_s = view.stamp.epoch, view, self._context.now_s
        self._refusal, self._protocol_fits = None, True
        self._find()
        answered = None
        if self.outbox and view.answer is not None and view.answer.command == self.outbox[0].id:
            answered = self.outbox.popleft().action, view.answer
            self._resend_due_s = LONG_AGO
        return News(view, before, answered)

    def _say_hello(self) -> None:
        self._session, self._epoch = new_token(self._context.random), None
        self._heartbeat_due_s = self._resend_due_s = LONG_AGO

    def _find(self) -> None:
        self._heard_s, self._lost_since_s = self._context.now_s, None

    def _lose(self) -> None:
        if self._lost_since_s is None:
            self._lost_since_s = self._context.now_s

    def _presence(self) -> UnitPresence:
        context = self._context
        return UnitPresence(
            online=True,
            session=self._session,
            # Naming no view until this session is answered makes the hub try again if its answer is lost.
            seen=self.view.stamp if self.view is not None and self._epoch is not None else None,
            presses=context.presses,
            version=VERSION,
            camera=context.camera,
            battery_percent=context.vitals.battery_percent,
            signal_dbm=context.vitals.signal_dbm,
            first_use=self._first_use,
            other_board=context.boards.other_seen(context.now_s),
        )

    def _publish(self, channel: Channel, message: Command | UnitPresence) -> None:
        self._context.ask(Publish(self._topics[channel], messages.encode(message)))
