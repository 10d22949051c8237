"""`gaze play`: a table with its page, or one game of bots with no page."""

import logging
import sys
import time
from collections import deque
from contextlib import AbstractContextManager, ExitStack

import cv2
from msgspec.structs import replace

from device.screens.model import FoundScreen
from formats.errors import GazeError
from formats.game import MAX_PLAYERS
from hub.core.history import GameRecord
from sim import report
from sim.pace import at_leisure, take_turn, wait
from sim.page.server import serve_page
from sim.table import Table
from web.background import in_background
from web.browser import open_in_browser
from web.server import LOOPBACK, listen

POLL_S = 0.25
RESULT_SHOWN_S = 4.0
STALLED_S = 30.0


def play_headless(laid: AbstractContextManager[Table], *, as_json: bool) -> None:
    _set_up(logging.ERROR)
    with laid as table:
        _report(_play_out(table), table, as_json)


def _play_out(table: Table) -> GameRecord:
    """A turn begins only when the table has settled, with every unit showing what the last turn did.

    So the hub hears the same commands in the same order however busy the machine is, and a seed replays its
    game. That includes its duration, which is the last bot's at a person's pace. But a round runs for its
    minutes by the hub's clock, and a quicker machine makes more finds in them.
    """
    table.start_round()
    queue = deque((table.units[place], bot.play()) for place, bot in table.bots.items())
    unit, played_s = table.units[0], dict.fromkeys(table.units, 0.0)
    answers, stalled_at_s = None, 0.0
    while (game := table.last_game()) is None:
        unit, script = queue.popleft()
        wait(table.settled)
        clock = unit.loop.view and unit.loop.view.clock
        turn_s = take_turn(script)
        played_s[unit] += turn_s if clock and clock.running else 0.0
        # A few hunt at a time. A whole class in step might reach the bell before anybody had taken a photo.
        is_done = isinstance(unit.screen(), FoundScreen)
        queue.insert(len(queue) if is_done else MAX_PLAYERS - 1, (unit, script))
        table.check()
        if (latest := [one.loop.view and one.loop.view.answer for one in table.units]) != answers:
            answers, stalled_at_s = latest, time.monotonic() + STALLED_S
        elif time.monotonic() > stalled_at_s:
            raise GazeError(f"The game has stalled. {unit.profile.name}'s unit says: {unit.loop.reading}")
    return game if game.round else replace(game, duration_s=round(played_s[unit], 1))


def play_on_page(laid: AbstractContextManager[Table], port: int, *, as_json: bool, browser: bool) -> None:
    """Until Ctrl-C or, with `as_json`, until the first game ends."""
    _set_up(logging.WARNING)
    with listen(LOOPBACK, port) as listener, laid as table, ExitStack() as opened:
        address = opened.enter_context(in_background(serve_page(listener, table)))
        for bot in table.bots.values():
            opened.enter_context(at_leisure(bot.play()))
        print(f"Play at {address}  (Ctrl-C ends it)", file=sys.stderr if as_json else sys.stdout, flush=True)
        if table.round is not None:
            print("Start the round in the hub console, which is in the page's menu.", file=sys.stderr)
        if browser:
            open_in_browser(address)
        while not (as_json and (game := table.last_game())):
            table.check()
            table.change_boards()
            table.follow_people()
            time.sleep(POLL_S)
        _report(game, table, as_json)
        time.sleep(RESULT_SHOWN_S)


def _report(game: GameRecord, table: Table, as_json: bool) -> None:
    assert table.hub is not None
    boards = table.hub.admin.options().boards  # The console may have set out others.
    print((report.as_json if as_json else report.as_text)(game, boards), flush=True)


def _set_up(log_level: int) -> None:
    logging.basicConfig(format="gaze: %(message)s", level=log_level)
    cv2.setNumThreads(1)  # The units' own threads already fill the cores.
