"""What must not grow: the work for a command with the rooms, and the time to start with the history."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

from msgspec.structs import replace

from bench.hub.player import credentials, next_action
from bench.meters import Laps
from formats.game import MAX_PLAYERS
from formats.link import Publish, Received, Up
from formats.messages import Command, View, decode, encode, new_token
from formats.topics import Channel, parse_unit_topic, unit_topic
from hub.core.hub import Hub, Tick
from hub.core.roster import Roster
from hub.core.store import Batch, Store
from hub.rules.state import Board
from hub.storage.database import Database

STORED_GAMES = 10_000


def play(store: Store, board: Board, rooms: int, commands: int) -> Iterator[Callable[[], None]]:
    """Yields each command as a call that steps the hub with it, for the caller to make and to measure."""
    random, roster = Random(1), Roster(credentials(MAX_PLAYERS * rooms, "any password"))
    hub, units = Hub(store, roster, board, random), list(roster.units)
    views: dict[str, bytes] = {}
    published: list[Publish] = hub.step(Up(), 0.0)
    for number in range(commands):
        for message in published:
            unit, _ = parse_unit_topic(message.topic) or ("", None)
            views[unit] = message.payload
        unit, now_s = units[number % len(units)], number / len(units)
        command = Command(new_token(random), next_action(unit, decode(views[unit], View), random))
        event = Received(unit_topic(unit, Channel.COMMAND), encode(command))
        published = hub.step(Tick(), now_s)
        yield partial(_step, hub, event, now_s, published)


def _step(hub: Hub, event: Received, now_s: float, published: list[Publish]) -> None:
    published += hub.step(event, now_s)


def cpu_per_command_ms(file: Path, board: Board, rooms: int, commands: int) -> float:
    """From its bytes to the views' bytes, the commit included."""
    step_ms = Laps()
    with closing(Database(file)) as store:
        for step in play(store, board, rooms, commands):
            step_ms.time(step)
    return step_ms.mean


def start_ups_s(folder: Path, board: Board) -> tuple[float, float]:
    """The core's quickest start with a room in play: on no history, and on a long one. They take turns."""
    files = [_database_with(games, folder / f"history-{games}.db", board) for games in (0, STORED_GAMES)]
    roster = Roster(credentials(MAX_PLAYERS, "any password"))

    def start_s(file: Path) -> float:
        started_s = time.perf_counter()
        with closing(Database(file)) as store:
            Hub(store, roster, board, Random(1)).step(Up(), 0.0)
            return time.perf_counter() - started_s

    new_s, old_s = zip(*([start_s(file) for file in files] for _ in range(20)), strict=True)
    return min(new_s), min(old_s)


def _database_with(games: int, file: Path, board: Board) -> Path:
    with closing(Database(file)) as store:
        for step in play(store, board, 1, 200):
            step()
        _, game = store.games(1)[0]
        past = [replace(game, id=str(number)) for number in range(games)]
        store.save(Batch(store.load().game_s, True, games=past, replaces_history=True))
    return file
