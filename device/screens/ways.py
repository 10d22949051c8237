"""What both a unit and a phone say of the ways to play: modes, levels, goals, and why a room was left."""

from device.screens.intents import Do
from formats.game import Ending, Level, Mode, Parting, Ruleset
from formats.messages import Seat
from formats.phrase import Phrase, plural, short

SETTINGS = {Do.MODE: short("Game"), Do.LEVEL: short("Level"), Do.BOARD: short("Board")}
MODES = {Mode.RACE: short("Race"), Mode.TOGETHER: short("Together")}
LEVELS = {Level.JUNIOR: short("Junior"), Level.STANDARD: short("Standard"), Level.EXPERT: short("Expert")}
# A heading, and two lines.
PARTINGS = {
    Parting.IDLE: (short("Room closed"), short("Nobody played for a while.")),
    Parting.CLOSED: (short("Room closed"), short("The staff have closed it.")),
    Parting.REMOVED: (short("Out of the room"), short("The staff have taken you out.")),
    Parting.LOST: (short("Out of the room"), short("You were away for too long.")),
    Parting.CALLED: (short("Game stopped"), short("The host has called you to a round.")),
}
# One line under a result's heading. The other endings need none.
ENDINGS = {
    Ending.LAST_ONE: short("The others have left."),
    Ending.STOPPED: short("Stopped by the staff"),
    Ending.INTERRUPTED: short("Too many have left"),
}
FOR_THE_HOST = short("Waiting for the host…")
BEGUN = short("It has begun. Join in!")
PAUSED = short("Paused"), short("Photos do not count until the host goes on.")
ALONE = short("Play alone")
WHOLE_BOARD = short("The whole board")


def goal(rules: Ruleset) -> tuple[Phrase, Phrase]:
    """How the game ends, and how it is won."""
    if rules.finds_to_end is None:
        return short("The bell ends the round."), short("Most points wins!")
    # Translators: one line of a unit's small display.
    end = plural("{count} find ends the game.", "{count} finds end the game.", rules.finds_to_end)
    return end, short("Beat the clock!") if rules.mode is Mode.TOGETHER else short("Most points wins!")


def near_the_end(seats: tuple[Seat, ...], rules: Ruleset) -> list[Seat]:
    """Those whose next find would end a race."""
    return [seat for seat in seats if rules.mode is Mode.RACE and seat.finds + 1 == rules.finds_to_end]


def overflow(number: int, rules: Ruleset) -> Phrase:
    return short("Room {number} is full: a room holds {most}.", number=number, most=rules.max_players)


def round_name(number: int) -> Phrase:
    return short("Round {number}", number=number)


def round_size(players: int) -> Phrase:
    return plural("{count} player", "{count} players", players)


def place(rank: int, of: int) -> Phrase:
    return short("Place {rank} of {of}", rank=rank, of=of)


def total(points: int) -> Phrase:
    return short("Total: {points}", points=points)


def on_the_clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
