"""A finished game, for people and for programs."""

import json

from formats.pack import Pack
from hub.core.history import GameRecord


def as_json(game: GameRecord, pack: Pack) -> str:
    """Players are ranked, the winner first. A game that was stopped has no winner."""
    players = [
        {
            "name": player.name,
            "score": player.score,
            "shots": player.shots,
            "finds": [{"target": find, "difficulty": pack.targets[find].difficulty} for find in player.finds],
        }
        for player in game.standings
    ]
    return json.dumps({"winner": _winner(game), "sudden_death": game.sudden_death, "players": players})


def as_text(game: GameRecord, pack: Pack) -> str:
    winner = _winner(game)
    lines = [f"{winner} wins{' in sudden death' if game.sudden_death else ''}." if winner else "Nobody wins."]
    for player in game.standings:
        finds = ", ".join(
            f"{pack.targets[find].name} ({pack.targets[find].difficulty})" for find in player.finds
        )
        lines.append(f"{player.name:8}{player.score:3} points{player.shots:3} shots  {finds}".rstrip())
    return "\n".join(lines)


def _winner(game: GameRecord) -> str | None:
    return next((player.name for player in game.standings if player.unit == game.winner), None)
