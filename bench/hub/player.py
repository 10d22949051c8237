"""A player who needs no camera: whatever the view, a command that changes the room."""

from random import Random

from formats import messages
from formats.game import MAX_PLAYERS, Colour, Miss
from formats.messages import Action, View
from formats.settings import Credential


def credentials(count: int, password: str) -> tuple[Credential, ...]:
    colours = list(Colour)
    return tuple(
        Credential(id=f"unit-{n}", name=f"Unit {n}", colour=colours[n % len(colours)], password=password)
        for n in range(count)
    )


def next_action(unit: str, view: View, random: Random) -> Action:
    """Rooms fill up before they start, and every other shot is a find."""
    match stage := view.stage:
        case messages.Rooms():
            return messages.Join()
        case messages.Lobby():
            seat = next(seat for seat in stage.seats if seat.unit == unit)
            if not seat.ready:
                return messages.Ready(stage.lobby, True)
            if stage.can_start and len(stage.seats) == MAX_PLAYERS:
                return messages.Start(stage.lobby)
            return messages.Hints(stage.room, not seat.hints)
        case messages.Offer():
            return messages.Choose(stage.offer, random.choice(stage.choices).target)
        case messages.Hunt():
            return messages.Shot(stage.hunt, random.choice((None, Miss.ALMOST)))
        case messages.Result():
            return messages.Rematch(stage.game)
        case messages.Waiting() | messages.Watching() | messages.Paused():
            return messages.Stay(stage.room)  # Which sets the room's idle timer.
