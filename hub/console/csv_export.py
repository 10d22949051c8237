"""History as CSV that a spreadsheet opens as it is."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timezone
from typing import Any

from formats.spreadsheet import as_text
from hub.core.history import GameRecord, TargetTally

GAME_COLUMNS = (
    *("game", "ended", "board", "ending", "duration_s"),
    *("rank", "player", "colour", "winner", "score", "finds", "shots", "targets"),
)
TARGET_COLUMNS = (
    *("board", "pack", "target", "name", "difficulty"),
    *("hunts", "finds", "find_rate", "mean_find_s", "misses", "abandons"),
)


def games_csv(games: Iterable[tuple[int, GameRecord]], zone: timezone) -> bytes:
    """A row for each player of each game."""
    return _csv(GAME_COLUMNS, (row for number, game in games for row in _game_rows(number, game, zone)))


def targets_csv(tallies: Iterable[TargetTally]) -> bytes:
    return _csv(TARGET_COLUMNS, ([row[column] for column in TARGET_COLUMNS] for row in map(figures, tallies)))


def figures(tally: TargetTally) -> dict[str, Any]:
    return {field: getattr(tally, field) for field in tally.__struct_fields__} | {
        "find_rate": round(tally.finds / tally.hunts, 3) if tally.hunts else None,
        "mean_find_s": round(tally.find_s / tally.finds, 1) if tally.finds else None,
    }


def _game_rows(number: int, game: GameRecord, zone: timezone) -> Iterator[Sequence[object]]:
    ended = "unknown"
    if game.ended_unix_s is not None:
        ended = datetime.fromtimestamp(game.ended_unix_s, zone).isoformat(" ", "seconds")
    for rank, s in enumerate(game.standings, 1):
        won = "yes" if s.unit == game.winner else "no"
        player = (rank, s.name, s.colour, won, s.score, len(s.finds), s.shots, " ".join(s.finds))
        yield (number, ended, game.board, game.ending, round(game.duration_s), *player)


def _csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.
