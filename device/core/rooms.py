"""The room list: Play first, which needs no thought, then the other open rooms, a new one, and practice."""

from device.core.context import MOVES, OK
from device.hardware import Key
from device.screens.model import Door, RoomsScreen
from formats.messages import OpenRoom, Rooms, View


class RoomList:
    def __init__(self) -> None:
        self._cursor: Door | str = Door.PLAY  # Not a place in the list, which changes under it.

    def screen(self, view: View, stage: Rooms, battery_percent: int | None, busy: bool) -> RoomsScreen:
        others: tuple[Door | OpenRoom, ...] = (*stage.open[1:], Door.NEW_ROOM) if stage.open else ()
        entries: tuple[Door | OpenRoom, ...] = (Door.PLAY, *others, Door.PRACTICE)
        selected = next((place for place, entry in enumerate(entries) if _name(entry) == self._cursor), 0)
        company = stage.open[0].seats if stage.open else ()
        return RoomsScreen(view.name, view.colour, entries, selected, company, battery_percent, busy)

    def press(self, key: Key, screen: RoomsScreen) -> Door | OpenRoom | None:
        """The entry that was chosen, if one was. The cursor is then back on Play, for the next player."""
        if key in MOVES:
            self._cursor = _name(screen.entries[(screen.selected + MOVES[key]) % len(screen.entries)])
        elif key is OK and not screen.busy:
            self._cursor = Door.PLAY
            return screen.entries[screen.selected]
        return None


def _name(entry: Door | OpenRoom) -> Door | str:
    return entry.room if isinstance(entry, OpenRoom) else entry
