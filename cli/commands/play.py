"""`gaze play`."""

import argparse
import re
from random import Random

from cli.arguments import Commands, board, command, seed, whole_number
from formats.errors import GazeError
from formats.game import MAX_PLAYERS, MIN_PLAYERS

DEFAULT_BOTS = 2
DEFAULT_PORT = 8642


def add(commands: Commands) -> None:
    option = command(commands, "play", run).add_argument
    count = whole_number(0, MAX_PLAYERS)
    option("--bots", type=count, metavar="N", help=f"default: {DEFAULT_BOTS}, or {MAX_PLAYERS} if headless")
    option(
        "--people", type=count, metavar="N", help="units for people (default: 1, or as the bots leave room)"
    )
    option(
        "--skill",
        choices=("gentle", "even", "sharp"),  # Spelt out, since a card has no `sim` to import them from.
        help="of the bots (default: gentle with people, else sharp)",
    )
    option("--board", type=board, metavar="PACK", help="a file, quick or classic (default: classic)")
    option("--seed", type=seed, metavar="N", help="for offers and bots; a headless game replays exactly")
    option(
        "--port", type=whole_number(0, 65_535), default=DEFAULT_PORT, metavar="N", help="0 takes a free one"
    )
    option("--broker", type=_address, metavar="HOST:PORT", help="an MQTT broker that needs no password")
    option("--headless", action="store_true", help="play one game of bots, with no page")
    option("--json", action="store_true", help="end after one game, and print it as JSON")
    option(
        "--camera",
        type=whole_number(0, 99),
        metavar="N",
        help="play alone on a printed board, with this webcam",
    )
    option("--no-browser", action="store_true", help="only print the page's address")


def run(arguments: argparse.Namespace) -> None:
    """Play at a virtual table, in a browser."""
    people, bots = _players(arguments)

    from device.infer.network import load_runtime
    from formats.pack import DEFAULT_PACK
    from sim import play, table
    from sim.bot import Skill

    load_runtime()  # If it is broken, say so here and not on a small screen.
    pack, random = arguments.board or DEFAULT_PACK, Random(arguments.seed)
    if arguments.camera is not None:
        laid = table.webcam_table(pack, arguments.camera, random)
    else:
        watched, skill = not arguments.headless, Skill(arguments.skill or ("gentle" if people else "sharp"))
        laid = table.game_table(
            pack,
            people=people,
            bots=bots,
            random=random,
            broker=arguments.broker,
            watched=watched,
            skill=skill,
        )
    if arguments.headless:
        play.play_headless(laid, as_json=arguments.json)
    else:
        play.play_on_page(laid, arguments.port, as_json=arguments.json, browser=not arguments.no_browser)


def _players(arguments: argparse.Namespace) -> tuple[int, int]:
    people, bots = arguments.people, arguments.bots
    if arguments.camera is not None:
        for flag in ("bots", "broker", "headless", "json", "people", "skill"):
            if getattr(arguments, flag):
                raise GazeError(f"--camera is for one player alone, so it does not go with --{flag}.")
        return 1, 0
    if arguments.headless:
        if people:
            raise GazeError("--headless has no page for people to play on: leave out --people.")
        people, bots = 0, MAX_PLAYERS if bots is None else bots
    if bots is None:
        bots = DEFAULT_BOTS if people is None or people < MIN_PLAYERS else 0
    if people is None:
        people = max(MIN_PLAYERS - bots, min(1, MAX_PLAYERS - bots))
    if not MIN_PLAYERS <= people + bots <= MAX_PLAYERS:
        raise GazeError(
            f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {people + bots}: change --bots."
        )
    return people, bots


def _address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[([0-9A-Fa-f:]+)\]|([\w-]{1,63}(?:\.[\w-]{1,63})*)):([0-9]{1,5})", text)
    if not match or not 0 < int(match[3]) <= 65_535:
        raise argparse.ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:1883")
    return match[1] or match[2], int(match[3])
