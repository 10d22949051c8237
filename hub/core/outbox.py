"""Which units are owed a view, and the making of those views. However much has changed, each gets one."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import islice

from msgspec.structs import replace

from formats.game import RACE, Mode
from formats.link import Publish
from formats.messages import (
    MAX_LISTED_BOARDS,
    MAX_LISTED_ROOMS,
    BoardName,
    OpenRoom,
    OpenRound,
    Rooms,
    Seat,
    Stage,
    Stamp,
    Trouble,
    View,
    encode,
)
from hub.core import views
from hub.core.contact import Contact
from hub.core.ledger import Ledger
from hub.core.roster import Roster
from hub.rules.hall import Change
from hub.rules.state import Lobby, Room, World

# In a larger room, rivals learn of a find a few at a time. A burst of views would hold up the next shot.
TOLD_AT_ONCE = 8
TOLD_EACH_TICK = 4


class Outbox:
    def __init__(
        self, epoch: str, roster: Roster, contacts: Mapping[str, Contact], online: Collection[str]
    ) -> None:
        self._epoch, self._roster, self._contacts, self._online = epoch, roster, contacts, online
        self._seq = 0
        self._owed: dict[str, None] = {}  # Ordered, unlike a set, so that a seeded game replays exactly.
        self._owed_soon: dict[str, None] = {}
        self._withdrawn: list[Publish] = []
        self._listed: dict[str, Rooms] = {}  # What each unit in no room was last shown.
        self._lobbies_changed = False
        self._listing_due = False

    def owe(self, unit: str) -> None:
        self._owed[unit] = None

    def owe_everyone(self) -> None:
        self._owed.update(dict.fromkeys(self._contacts))

    def owe_rooms(self, changes: Iterable[Change], world: World) -> None:
        for before, after in changes:
            was, now = before.players if before else (), after.players
            has_moved_on = before is None or _course(before) != _course(after)
            # After a miss, the commonest command of all, the rivals have nothing new to see.
            has_news = has_moved_on or (before and self._seats(before, world) != self._seats(after, world))
            is_urgent = has_moved_on or (has_news and len(now) <= TOLD_AT_ONCE)
            for player in (*was, *now):
                if is_urgent or player not in was or player not in now:
                    self.owe(player.unit)
                elif has_news:
                    self._owed_soon[player.unit] = None
            if has_news:
                is_listed = isinstance((before or after).phase, Lobby) or after.rules.mode is Mode.ROUND
                self._lobbies_changed |= is_listed

    def tick(self) -> None:
        """Units in no room follow the lobbies once a tick, so that their number costs a command nothing."""
        self._owed.update(dict.fromkeys(islice(self._owed_soon, TOLD_EACH_TICK)))
        self._listing_due |= self._lobbies_changed
        self._lobbies_changed = False

    def withdraw(self, contact: Contact) -> None:
        """Have the broker forget a revoked unit's view."""
        self._withdrawn.append(Publish(contact.view_topic, b"", retain=True))

    def take(self, ledger: Ledger, now_s: float, *, cannot_save: bool) -> list[Publish]:
        if not (self._owed or self._listing_due or self._withdrawn):
            return []
        listing = cache(lambda pack: self._listing(ledger, pack))
        if self._listing_due:
            for unit, shown in self._listed.items():
                if unit in self._online and shown != listing(ledger.hall.pack_of(unit)):
                    self.owe(unit)
        self._owed_soon = {unit: None for unit in self._owed_soon if unit not in self._owed}
        messages, owed = self._withdrawn, [unit for unit in self._owed if unit in self._contacts]
        self._withdrawn, self._owed, self._listing_due = [], {}, False

        seats: dict[str, tuple[Seat, ...]] = {}
        for unit in owed:
            stage: Stage
            if room := ledger.hall.room_of(unit):
                if room.id not in seats:
                    seats[room.id] = views.seats(room, self._roster, ledger.world)
                stage = views.stage(room, room.player(unit), seats[room.id], ledger.world)
                self._listed.pop(unit, None)
            else:
                stage = self._listed[unit] = listing(ledger.hall.pack_of(unit))
            messages.append(self._view(unit, stage, ledger, now_s, cannot_save))
        return messages

    def _seats(self, room: Room, world: World) -> tuple[Seat, ...]:
        return views.seats(room, self._roster, world)

    def _listing(self, ledger: Ledger, pack: str) -> Rooms:
        lobbies = tuple(
            OpenRoom(room.id, room.number, views.seats(room, self._roster, ledger.world), room.rules.mode)
            for room in islice(ledger.hall.open_rooms(pack), MAX_LISTED_ROOMS)
        )
        if (room := ledger.hall.open_round) is None:
            return Rooms(lobbies)
        return Rooms(
            lobbies, OpenRound(room.round or 1, len(room.players), not isinstance(room.phase, Lobby))
        )

    def _view(self, unit: str, stage: Stage, ledger: Ledger, now_s: float, cannot_save: bool) -> Publish:
        contact, room = self._contacts[unit], ledger.hall.room_of(unit)
        world, slate = ledger.world, ledger.world.slate(unit)
        clock = views.clock(room, world) if room else None
        self._seq += 1
        contact.sent = Stamp(self._epoch, self._seq)
        view = View(
            contact.sent,
            contact.presence.session if contact.presence else None,
            *self._roster.label(unit),
            pack=ledger.hall.pack_of(unit),
            stage=stage,
            answer=contact.answer,
            switches=ledger.options.switches,
            close_in_s=views.close_in_s(room, world) if room else None,
            identify_s=max(0.0, contact.identify_until_s - now_s),
            trouble=Trouble.CANNOT_SAVE if cannot_save else None,
            rules=room.rules if room else RACE,
            level=slate.level,
            boards=tuple(
                BoardName(pack, world.boards[pack].name) for pack in ledger.hall.packs_on_offer(room)
            ),
            designed=_designed(ledger),
            round=room.round if room else None,
            clock=replace(clock, running=False) if clock and cannot_save else clock,
            farewell=views.farewell(slate.farewell, self._roster) if slate.farewell else None,
        )
        return Publish(contact.view_topic, encode(view), retain=True)


def _designed(ledger: Ledger) -> tuple[str, ...]:
    """Those that are out, and then the latest to be added."""
    boards = ledger.world.boards
    packs = dict.fromkeys([*ledger.world.packs_out, *reversed(list(boards))])
    return tuple(pack for pack in packs if boards[pack].bearings_deg)[:MAX_LISTED_BOARDS]


def _course(room: Room) -> tuple[object, ...]:
    """What everyone in the room sees of it, beside the seats."""
    return room.phase, room.rules, room.asking, len(room.players)
