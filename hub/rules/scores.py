"""Who is ahead: in one game, and over a series of rounds."""

from collections.abc import Collection, Iterable

from formats.game import Ending, Mode
from hub.rules.state import Over, Player, Room, Series

MAX_TOTALS = 128  # Four classes. Whoever has not played for longest then drops out.


def leaders(players: Collection[Player]) -> list[Player]:
    best = max(player.score for player in players)
    return [player for player in players if player.score == best]


def ranked(players: Iterable[Player], winners: Collection[str] = ()) -> tuple[Player, ...]:
    return tuple(sorted(players, key=lambda p: (p.unit not in winners, -p.score, not p.contender)))


def ranks(room: Room) -> dict[str, int]:
    """Equals share a rank, as in 1, 1, 3. A team has no ranks among its own."""
    winners = room.phase.winners if isinstance(room.phase, Over) else ()
    firsts: dict[tuple[bool, int], int] = {}
    return {
        player.unit: 1
        if room.rules.mode is Mode.TOGETHER
        else firsts.setdefault((player.unit in winners, player.score), place)
        for place, player in enumerate(ranked(room.counted, winners), 1)
    }


def total(room: Room, player: Player, series: Series) -> int | None:
    """Over all rounds, with the one in play. One that is over is in the series already, if it counts."""
    if room.rules.mode is not Mode.ROUND:
        return None
    return series.totals.get(player.unit, 0) + (0 if isinstance(room.phase, Over) else player.score)


def with_result(series: Series, over: Over) -> Series:
    if over.ending is not Ending.BELL:
        return series
    totals = dict(series.totals)
    for player in over.ranking:
        totals[player.unit] = totals.pop(player.unit, 0) + player.score
    return Series(series.rounds + 1, dict(list(totals.items())[-MAX_TOTALS:]))
