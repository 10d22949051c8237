"""`gaze play`: a table with its page, or one game of bots with no page."""

import logging
import sys
import time
from contextlib import AbstractContextManager, ExitStack

import cv2

from formats.errors import GazeError
from formats.messages import InRoom
from hub.core.history import GameRecord
from sim import report
from sim.pace import at_leisure, in_turns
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
    turns, unit = in_turns([bot.play() for bot in table.bots.values()], table.settled), table.units[0]
    seats, stalled_at_s = None, time.monotonic() + STALLED_S
    while (game := table.last_game()) is None:
        next(turns)
        table.check()
        if (view := unit.loop.view) and isinstance(view.stage, InRoom) and view.stage.seats != seats:
            seats, stalled_at_s = view.stage.seats, time.monotonic() + STALLED_S
        elif time.monotonic() > stalled_at_s:
            raise GazeError(f"The game has stalled. {unit.profile.name}'s unit says: {unit.loop.reading}")
    return game


def play_on_page(laid: AbstractContextManager[Table], port: int, *, as_json: bool, browser: bool) -> None:
    """Until Ctrl-C or, with `as_json`, until the first game ends."""
    _set_up(logging.WARNING)
    with listen(LOOPBACK, port) as listener, laid as table, ExitStack() as opened:
        address = opened.enter_context(in_background(serve_page(listener, table)))
        for bot in table.bots.values():
            opened.enter_context(at_leisure(bot.play()))
        print(f"Play at {address}  (Ctrl-C ends it)", file=sys.stderr if as_json else sys.stdout, flush=True)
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
    pack = table.hub.data.packs.open(game.pack)  # The console may have activated another board.
    print((report.as_json if as_json else report.as_text)(game, pack), flush=True)


def _set_up(log_level: int) -> None:
    logging.basicConfig(format="gaze: %(message)s", level=log_level)
    cv2.setNumThreads(1)  # The units' own threads already fill the cores.
