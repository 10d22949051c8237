"""A finished game, for people and for programs. `boards` are the hub's, by their packs."""

import json
from collections.abc import Mapping

from formats.game import Ending, Mode
from hub.core.history import GameRecord, Standing
from hub.rules.state import Board, Target


def as_json(game: GameRecord, boards: Mapping[str, Board]) -> str:
    """Players are ranked, the winners first. A game that was stopped has none."""
    players = [
        {
            "name": player.name,
            "score": player.score,
            "shots": player.shots,
            "finds": [
                {"target": one.id, "difficulty": one.difficulty} for one in _finds(game, player, boards)
            ],
        }
        for player in game.standings
    ]
    winners = _winners(game)
    return json.dumps(
        {
            "mode": game.rules.mode,
            "ending": game.ending,
            "winners": winners,
            "winner": winners[0] if len(winners) == 1 else None,
            "sudden_death": game.sudden_death,
            "duration_s": game.duration_s,
            "players": players,
        }
    )


def as_text(game: GameRecord, boards: Mapping[str, Board]) -> str:
    lines, width = [_headline(game)], max(8, *(len(player.name) + 1 for player in game.standings))
    for player in game.standings:
        points = "" if game.rules.mode is Mode.TOGETHER else f"{player.score:3} points"
        finds = ", ".join(f"{one.name} ({one.difficulty})" for one in _finds(game, player, boards))
        lines.append(f"{player.name:{width}}{points}{player.shots:3} shots  {finds}".rstrip())
    return "\n".join(lines)


def _headline(game: GameRecord) -> str:
    if game.ending is Ending.ALL_FOUND:
        return "All found in {}:{:02}.".format(*divmod(int(game.duration_s), 60))
    match _winners(game):
        case []:
            return "Nobody wins."
        case [winner]:
            return f"{winner} wins{' in sudden death' if game.sudden_death else ''}."
        case winners:
            return f"{', '.join(winners[:-1])} and {winners[-1]} share the win."


def _winners(game: GameRecord) -> list[str]:
    return [player.name for player in game.standings if player.unit in game.winners]


def _finds(game: GameRecord, player: Standing, boards: Mapping[str, Board]) -> list[Target]:
    """A round's record has each player's board by name."""
    theirs = [board for board in boards.values() if board.name == player.board] or [boards[game.pack]]
    targets = {target.id: target for board in theirs for target in board.targets}
    return [targets[find] for find in player.finds]
