"""The room list: Play, which needs no thought, then other rooms, a new one, practice, language and sound."""

from device.core.context import MOVES, OK, Context
from device.hardware import Key
from device.screens.model import Door, RoomsScreen
from formats.messages import OpenRoom, Rooms, View


class RoomList:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cursor: Door | str = Door.PLAY  # Not a place in the list, which changes under it.

    def screen(self, view: View, stage: Rooms, busy: bool) -> RoomsScreen:
        context, profile = self._context, self._context.profile
        entries: list[Door | OpenRoom] = [Door.PLAY, *stage.open[1:]]
        if stage.open:
            entries.append(Door.NEW_ROOM)
        entries.append(Door.PRACTICE)
        if len(profile.languages) > 1:
            entries.append(Door.LANGUAGE)
        if profile.has_sound and view.sound_allowed and not profile.virtual:  # Its page has the switch.
            entries.append(Door.UNMUTE if context.muted else Door.MUTE)
        selected = next((place for place, entry in enumerate(entries) if _name(entry) == self._cursor), 0)
        company = stage.open[0].seats if stage.open else ()
        return RoomsScreen(
            view.name, view.colour, tuple(entries), selected, company, context.vitals.battery_percent, busy
        )

    def press(self, key: Key, screen: RoomsScreen) -> Door | OpenRoom | None:
        """The chosen entry, if it leads away. The cursor is then back on Play, for the next player."""
        context, entry = self._context, screen.entries[screen.selected]
        if key in MOVES:
            self._cursor = _name(screen.entries[(screen.selected + MOVES[key]) % len(screen.entries)])
        elif key is OK and entry is Door.LANGUAGE:
            languages = context.profile.languages
            context.language = languages[(languages.index(context.language) + 1) % len(languages)]
        elif key is OK and entry in (Door.MUTE, Door.UNMUTE):
            context.muted = entry is Door.MUTE
            self._cursor = Door.UNMUTE if context.muted else Door.MUTE
        elif key is OK and not screen.busy:
            self._cursor = Door.PLAY
            return entry
        return None


def _name(entry: Door | OpenRoom) -> Door | str:
    return entry.room if isinstance(entry, OpenRoom) else entry
