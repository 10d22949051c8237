"""`gaze play`."""

import argparse
import re
from contextlib import suppress
from random import Random

from cli.arguments import Commands, board, command, seed, whole_number
from formats.errors import GazeError
from formats.game import MAX_PLAYERS, MAX_ROUND_MINUTES, MAX_ROUND_PLAYERS, ROUND_MINUTES, RULESETS, Mode

DEFAULT_BOTS = 2
DEFAULT_PORT = 8642
HEADLESS_MINUTES = 1
_GAMES = {Mode.RACE: "A race", Mode.TOGETHER: "A game together", Mode.ROUND: "A round"}


def add(commands: Commands) -> None:
    option = command(commands, "play", run).add_argument
    option("--mode", choices=[mode.value for mode in Mode], help="default: race")
    option(
        "--minutes",
        type=_minutes,
        metavar="M",
        help=f"of a round (default: {ROUND_MINUTES}, or {HEADLESS_MINUTES} if headless)",
    )
    option(
        "--bots",
        type=whole_number(0, MAX_ROUND_PLAYERS),
        metavar="N",
        help=f"default: {DEFAULT_BOTS}, or {MAX_PLAYERS} if headless",
    )
    option(
        "--people",
        type=whole_number(0, MAX_PLAYERS),
        metavar="N",
        help="units for people (default: 1, or as the bots leave room)",
    )
    option(
        "--skill",
        choices=("gentle", "even", "sharp"),  # Spelt out, since a card has no `sim` to import them from.
        help="of the bots (default: gentle with people, else sharp)",
    )
    option("--board", type=board, metavar="PACK", help="a file, quick or classic (default: classic)")
    option(
        "--seed",
        type=seed,
        metavar="N",
        help="for offers and bots; a headless game replays exactly, unless it is a round",
    )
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
    mode = Mode(arguments.mode or Mode.RACE)
    people, bots = _players(arguments, mode)
    if arguments.minutes and mode is not Mode.ROUND:
        raise GazeError("Only a round lasts a set time, so --minutes needs --mode round.")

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
            mode=mode,
            minutes=arguments.minutes or (HEADLESS_MINUTES if arguments.headless else ROUND_MINUTES),
        )
    if arguments.headless:
        play.play_headless(laid, as_json=arguments.json)
    else:
        play.play_on_page(laid, arguments.port, as_json=arguments.json, browser=not arguments.no_browser)


def _players(arguments: argparse.Namespace, mode: Mode) -> tuple[int, int]:
    people, bots = arguments.people, arguments.bots
    least, most = RULESETS[mode].min_players, RULESETS[mode].max_players
    if arguments.camera is not None:
        for flag in ("bots", "broker", "headless", "json", "minutes", "mode", "people", "skill"):
            if getattr(arguments, flag):
                raise GazeError(f"--camera is for one player alone, so it does not go with --{flag}.")
        return 1, 0
    if arguments.headless:
        if people:
            raise GazeError("--headless has no page for people to play on: leave out --people.")
        people, bots = 0, MAX_PLAYERS if bots is None else bots
    if bots is None:
        bots = DEFAULT_BOTS if people is None or people < least else 0
    if people is None:
        people = max(least - bots, min(1, most - bots), 0)
    if not least <= people + bots <= most:
        more = ", or use --mode round" if people + bots > most and mode is not Mode.ROUND else ""
        raise GazeError(
            f"{_GAMES[mode]} has {least} to {most} players, not {people + bots}: change --bots{more}."
        )
    return people, bots


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < (minutes := float(text)) <= MAX_ROUND_MINUTES:
            return minutes
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0 and up to {MAX_ROUND_MINUTES}")


def _address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[([0-9A-Fa-f:]+)\]|([\w-]{1,63}(?:\.[\w-]{1,63})*)):([0-9]{1,5})", text)
    if not match or not 0 < int(match[3]) <= 65_535:
        raise argparse.ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:1883")
    return match[1] or match[2], int(match[3])
