"""History as CSV that a spreadsheet opens as it is."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from typing import IO, Any

from formats.spreadsheet import as_text
from hub.core.history import GameRecord, TargetTally

GAME_COLUMNS = (
    *("game", "ended", "board", "ending", "duration_s"),
    *("rank", "player", "colour", "winner", "score", "finds", "shots", "targets", "ended_local"),
    *("mode", "level", "round", "total"),
)
TARGET_COLUMNS = (
    *("board", "pack", "target", "name", "difficulty"),
    *("hunts", "finds", "find_rate", "mean_find_s", "misses", "abandons"),
)


def write_games(file: IO[bytes], games: Iterable[tuple[int, GameRecord]], zone: tzinfo) -> None:
    """A row for each player of each game."""
    _write(file, GAME_COLUMNS, (row for number, game in games for row in _game_rows(number, game, zone)))


def write_targets(file: IO[bytes], tallies: Iterable[TargetTally]) -> None:
    _write(
        file, TARGET_COLUMNS, ([row[column] for column in TARGET_COLUMNS] for row in map(figures, tallies))
    )


def figures(tally: TargetTally) -> dict[str, Any]:
    return {field: getattr(tally, field) for field in tally.__struct_fields__} | {
        "find_rate": round(tally.finds / tally.hunts, 3) if tally.hunts else None,
        "mean_find_s": round(tally.find_s / tally.finds, 1) if tally.finds else None,
    }


def _game_rows(number: int, game: GameRecord, zone: tzinfo) -> Iterator[Sequence[object]]:
    ended, local = "unknown", ""  # A spreadsheet takes a time with a zone for text.
    if game.ended_unix_s is not None:
        moment = datetime.fromtimestamp(game.ended_unix_s, zone)
        ended, local = moment.isoformat(" ", "seconds"), f"{moment:%Y-%m-%d %H:%M:%S}"
    for s in game.standings:
        won = "yes" if s.unit in game.winners else "no"
        player = (s.rank, s.name, s.colour, won, s.score, len(s.finds), s.shots, " ".join(s.finds))
        played = (number, ended, s.board or game.board, game.ending, round(game.duration_s))
        yield (*played, *player, local, game.rules.mode, s.level, game.round, s.total)


def _write(file: IO[bytes], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Without the mark, Excel garbles accents.
    writer.writerow(columns)
    writer.writerows(map(as_text, row) for row in rows)
