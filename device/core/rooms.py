"""The lists before a game: the rooms, led by Play, which needs no thought, and a lobby's options."""

from collections.abc import Sequence

from device.core.context import Context
from device.screens.intents import Browse, Do, Intent
from device.screens.model import OptionsScreen, PlayerOptions, RoomsScreen, intent_of
from formats.messages import Lobby, OpenRoom, Rooms, View


def options_in(view: View) -> PlayerOptions:
    if isinstance(view.stage, Lobby) and view.round is None:
        return PlayerOptions(view.level, view.boards, view.pack, view.rules.mode, view.stage.lobby)
    return PlayerOptions(view.level, view.boards, view.pack)


class Lists:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cursor: Intent | None = None  # Not a place in the list, which changes under it.

    def rooms(self, view: View, stage: Rooms, busy: bool) -> RoomsScreen:
        context, profile, options = self._context, self._context.profile, options_in(view)
        first = () if stage.round else stage.open[:1]
        entries: list[Do | OpenRoom] = [Do.PLAY, Do.ALONE, *stage.open[len(first) :]]
        if stage.open or stage.round:
            entries.append(Do.NEW_ROOM)
        entries += [*options.settings(), Do.HELP]
        if profile.offers_check:
            entries.append(Do.CHECK)
        if len(profile.languages) > 1:
            entries.append(Do.LANGUAGE)
        if profile.has_sound and view.switches.sound_allowed and not profile.follows_page:
            entries.append(Do.UNMUTE if context.muted else Do.MUTE)
        return RoomsScreen(
            view.name,
            view.colour,
            tuple(entries),
            self._selected(entries),
            first[0].seats if first else (),
            context.vitals.battery_percent,
            busy,
            options,
            stage.round,
        )

    def options(self, view: View, busy: bool) -> OptionsScreen:
        options = options_in(view)
        entries = *options.settings(), Do.HELP
        return OptionsScreen(options, entries, self._selected(entries), busy)

    def rewind(self) -> None:
        self._cursor = None

    def take(self, intent: Intent, screen: RoomsScreen | OptionsScreen) -> Intent | None:
        """Does what concerns the list alone, and returns whatever else is meant.

        An entry that leads away puts the cursor back, for the next player.
        """
        context, languages = self._context, self._context.profile.languages
        match intent:
            case Browse(by):
                self._cursor = intent_of(screen.entries[(screen.selected + by) % len(screen.entries)])
            case Do.LANGUAGE:
                context.language = languages[(languages.index(context.language) + 1) % len(languages)]
            case Do.MUTE | Do.UNMUTE:
                context.muted = intent is Do.MUTE
                self._cursor = Do.UNMUTE if context.muted else Do.MUTE
            case Do.MODE | Do.LEVEL | Do.BOARD:
                commands, in_force = screen.options.settings()[intent]
                return commands[(commands.index(in_force) + 1) % len(commands)]
            case _ if not screen.busy:
                self.rewind()
                return intent
        return None

    def _selected(self, entries: Sequence[Do | OpenRoom]) -> int:
        return next((place for place, one in enumerate(entries) if intent_of(one) == self._cursor), 0)
