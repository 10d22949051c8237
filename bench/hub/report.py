"""Runs the hub's benchmark and says how it went. docs/verification.md has the method."""

import math
import platform
import sqlite3
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

from bench.hub import growth
from bench.hub.crowd import Crowd, Tally
from bench.hub.stand import set_up
from bench.meters import peak_mb
from formats.errors import GazeError
from formats.game import MAX_PLAYERS
from formats.pack import DEFAULT_PACK, read_pack
from hub.rules.state import Board

SD_CARD_DELAY_S = 0.005
FLOOD_PER_S = 2000
FEW_ROOMS = 4
_TURNS = 24  # For each player: a whole game, and the start of the next.
_COMMIT_EVERY_S = 0.02
_SNAPSHOT_BYTES = 2000

Figures = dict[str, Any]


def measure(rooms: int, seconds: int, parent: Path | None) -> Figures:
    with GazeError.if_unable(f"make a folder in {parent}"):
        scratch = tempfile.TemporaryDirectory(prefix="gaze-bench-", dir=parent, ignore_cleanup_errors=True)
    with scratch as name:
        folder = Path(name)
        figures = {"machine": platform.platform(), "rooms": rooms, "seconds": seconds}
        figures |= _plain_and_flooded(folder / "plain", rooms, seconds)
        return figures | {"sd_card": _slowed(folder / "slow", rooms, seconds)} | _growth(folder, rooms)


def _slowed(folder: Path, rooms: int, seconds: int) -> Figures:
    with set_up(folder, rooms, SD_CARD_DELAY_S) as (settings, _), Crowd(settings, Random(2)) as crowd:
        crowd.sit_down()
        return _summary(crowd.play(seconds))


def _plain_and_flooded(folder: Path, rooms: int, seconds: int) -> Figures:
    with (
        set_up(folder, rooms, 0.0) as (settings, hub),
        Crowd(settings, Random(1)) as crowd,
        ThreadPoolExecutor(1) as beside,
    ):
        quiet_echo_s = crowd.echo(seconds / 3)
        quiet_commits = beside.submit(_bare_commits, folder / "quiet.db", seconds / 3)
        crowd.wait(seconds / 3 + 0.5)
        crowd.sit_down()
        # During the load, whatever else the machine is doing falls on the baselines as it does on the hub.
        echo_s, commits = crowd.echo(seconds), beside.submit(_bare_commits, folder / "loaded.db", seconds)
        figures = _summary(crowd.play(seconds))
        figures |= _against(figures["p99_ms"], echo_s, commits.result())
        figures["before_the_load"] = _against(figures["p99_ms"], quiet_echo_s, quiet_commits.result())
        crowd.flood(seconds / 3, FLOOD_PER_S)
        figures["flooded"] = _summary(crowd.play(seconds / 3))
        return figures | {"hub_peak_mb": (peak := peak_mb(hub)) and round(peak, 1)}


def _against(p99_ms: float, echo_s: Sequence[float], commit_s: Sequence[float]) -> Figures:
    echo_ms, commit_ms = _ms(echo_s, 0.99), _ms(commit_s, 0.99)
    return {
        "echo_p99_ms": echo_ms,
        "commit_p99_ms": commit_ms,
        "ratio": round(p99_ms / (echo_ms + commit_ms), 2),
    }


def _bare_commits(file: Path, seconds: float) -> list[float]:
    """One row at a time, with the hub's journal and its full sync."""
    times_s, end_s = [], time.monotonic() + seconds
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)")
        while time.monotonic() < end_s:
            started_s = time.perf_counter()
            database.execute("INSERT INTO t VALUES (randomblob(?))", [_SNAPSHOT_BYTES])
            times_s.append(time.perf_counter() - started_s)
            time.sleep(_COMMIT_EVERY_S)
    return times_s


def _growth(folder: Path, rooms: int) -> Figures:
    board = Board.of(read_pack(DEFAULT_PACK, scene=False))
    before_ms, many_ms, after_ms = (
        growth.cpu_per_command_ms(folder / f"work-{run}.db", board, size, _TURNS * MAX_PLAYERS * size)
        for run, size in enumerate((FEW_ROOMS, rooms, FEW_ROOMS))
    )
    few_ms = (before_ms + after_ms) / 2
    new_s, old_s = growth.start_ups_s(folder, board)
    return {
        "cpu_per_command_ms": round(many_ms, 3),
        "cpu_ratio_to_few_rooms": round(many_ms / few_ms, 2),
        "start_up_ms": round(1000 * old_s, 2),
        "start_up_ratio_to_no_history": round(old_s / new_s, 2),
    }


def _summary(tally: Tally) -> Figures:
    return {
        "sent": tally.sent,
        "lost": tally.sent - len(tally.answer_s),
        "held_back": tally.held_back,
        "refused": tally.refused,
        "p50_ms": _ms(tally.answer_s, 0.5),
        "p99_ms": _ms(tally.answer_s, 0.99),
    }


def _ms(times_s: Sequence[float], share: float) -> float:
    if not times_s:
        raise GazeError("Nothing was answered during the benchmark.")
    return round(1000 * sorted(times_s)[math.ceil(share * len(times_s)) - 1], 2)


def describe(figures: Figures) -> str:
    def row(label: str, run: Figures) -> str:
        return f"  {label:<28}{run['sent']:>7}{run['lost']:>7}{run['p50_ms']:>9.1f}{run['p99_ms']:>9.1f}"

    def baseline(label: str, run: Figures) -> str:
        return f"  {label:<28}{run['echo_p99_ms']:>7.1f}{run['commit_p99_ms']:>7.1f}{run['ratio']:>9.1f}"

    f = figures
    caution = ""
    if held_back := f["held_back"] + f["sd_card"]["held_back"]:
        caution = f"\nThis machine fell behind by {held_back} commands, so the ratio says little."
    return f"""\
{f["rooms"]} rooms of {MAX_PLAYERS} units, a command a second from each for {f["seconds"]} s
{f["machine"]}

  {"Command to view":<28}{"sent":>7}{"lost":>7}{"p50 ms":>9}{"p99 ms":>9}
{row("As it is", f)}
{row(f"{1000 * SD_CARD_DELAY_S:.0f} ms added to each commit", f["sd_card"])}   (aim: under 250)
{row(f"A flood of {FLOOD_PER_S} a second", f["flooded"])}

  {"Baseline p99, ms":<28}{"echo":>7}{"commit":>7}{"ratio":>9}
{baseline("During the load", f)}   (aim: at most 10)
{baseline("Before the load", f["before_the_load"])}

The hub's peak memory: {f["hub_peak_mb"] or "unknown"} MB (aim: under 100)
CPU for a command: {f["cpu_per_command_ms"]} ms, {f["cpu_ratio_to_few_rooms"]} times that with \
{FEW_ROOMS} rooms
Start of the core with {growth.STORED_GAMES:,} stored games: {f["start_up_ms"]} ms, \
{f["start_up_ratio_to_no_history"]} times that with none{caution}"""
