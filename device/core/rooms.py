"""The room list: Play, which needs no thought, then other rooms, a new one, practice, language and sound."""

from device.core.context import Context
from device.screens.intents import Browse, Do, Intent
from device.screens.model import RoomsScreen, intent_of
from formats.messages import OpenRoom, Rooms, View


class RoomList:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cursor: Intent = Do.PLAY  # Not a place in the list, which changes under it.

    def screen(self, view: View, stage: Rooms, busy: bool) -> RoomsScreen:
        context, profile = self._context, self._context.profile
        entries: list[Do | OpenRoom] = [Do.PLAY, *stage.open[1:]]
        if stage.open:
            entries.append(Do.NEW_ROOM)
        entries.append(Do.PRACTICE)
        if len(profile.languages) > 1:
            entries.append(Do.LANGUAGE)
        if profile.has_sound and view.switches.sound_allowed and not profile.follows_page:
            entries.append(Do.UNMUTE if context.muted else Do.MUTE)
        selected = next((place for place, one in enumerate(entries) if intent_of(one) == self._cursor), 0)
        company = stage.open[0].seats if stage.open else ()
        return RoomsScreen(
            view.name, view.colour, tuple(entries), selected, company, context.vitals.battery_percent, busy
        )

    def stays_after(self, intent: Intent, screen: RoomsScreen) -> bool:
        """Does what concerns the list alone. Any other entry puts the cursor back, for the next player."""
        context, languages = self._context, self._context.profile.languages
        match intent:
            case Browse(by):
                self._cursor = intent_of(screen.entries[(screen.selected + by) % len(screen.entries)])
            case Do.LANGUAGE:
                context.language = languages[(languages.index(context.language) + 1) % len(languages)]
            case Do.MUTE | Do.UNMUTE:
                context.muted = intent is Do.MUTE
                self._cursor = Do.UNMUTE if context.muted else Do.MUTE
            case _ if not screen.busy:
                self._cursor = Do.PLAY
                return False
        return True
