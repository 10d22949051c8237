"""`gaze bench`."""

import argparse
import dataclasses
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cli.arguments import Commands, command, field_of_view, seed, whole_number
from formats.errors import GazeError
from formats.game import MIN_PLAYERS
from formats.phones import MAX_PHONES

_TIMED_SHOTS = 108
_RENDERING = {
    "rendered": "score N good and 2N bad renders of the pack's scene, for each of three pairs of lenses",
    "hunts": "count how many of N rendered hunts are won by 60 shots from the wrong spot",
    "hardships": "score N good and N bad renders each of phones, a home-made board and a hard lamp",
    "advice": "check the reasons for N rendered misses of each cause, and the hints on a walk to each target",
    "climbs": "search for false finds, by climbing N steps from each target's nearest misses",
}


def add(commands: Commands) -> None:
    parser = commands.add_parser("bench", help="measure a part beside its baseline")
    benchmarks = parser.add_subparsers(title="benchmarks", metavar="PART", required=True)

    parser = command(benchmarks, "hub", _hub)
    _count(parser, "--rooms", 1, 100, default=64)
    _count(parser, "--seconds", 3, 600, default=30)
    parser.add_argument("--dir", type=Path, help="a folder on the disk to measure (default: a temporary one)")

    _add_matcher(benchmarks)
    _add_locate(benchmarks)

    parser = command(benchmarks, "phones", _phones)
    _count(parser, "--phones", MIN_PLAYERS, MAX_PHONES, default=16)
    _count(parser, "--seconds", 3, 150, default=40)

    parser = command(benchmarks, "screen", _screen)
    _count(parser, "--seconds", 1, 3600, default=36)

    for parser in benchmarks.choices.values():
        parser.add_argument("--json", action="store_true", help="print one JSON object")


def _count(parser: argparse.ArgumentParser, flag: str, low: int, high: int, *, default: int) -> None:
    parser.add_argument(
        flag, type=whole_number(low, high), default=default, metavar="N", help=f"default: {default}"
    )


def _add_matcher(benchmarks: Commands) -> None:
    option = command(benchmarks, "matcher", _matcher).add_argument
    option("--pack", type=Path, metavar="PACK", help="the board (default: the one that ships)")
    option(
        "--shots",
        type=Path,
        metavar="CSV",
        help="time and score these photos: the columns are photo, target, expect (accept or reject), and "
        "perhaps kind and angle_deg",
    )
    option("--hfov", type=field_of_view, metavar="DEG", help="the angle across each of those photos")
    for name, purpose in _RENDERING.items():
        option(f"--{name}", type=whole_number(1, 100_000), metavar="N", help=purpose)
    option("--rivals", action="store_true", help="also score the float model and hand-made edge features")
    option("--seed", type=seed, default=1, metavar="N", help="of the renders (default: 1)")


def _add_locate(benchmarks: Commands) -> None:
    option = command(benchmarks, "locate", _locate).add_argument
    option("--pack", type=Path, metavar="PACK", help="the board (default: the quick one that ships)")
    option(
        "--poses",
        type=Path,
        metavar="CSV",
        help="use these photos instead of renders: the columns are photo, x_mm, y_mm and z_mm",
    )
    option("--seed", type=seed, default=1, metavar="N", help="of the renders (default: 1)")


def _locate(arguments: argparse.Namespace) -> None:
    """Time and score locating a camera, beside SIFT with PnP."""
    from bench.locate.report import measure
    from formats.boards import BUILT_IN

    figures = measure(arguments.pack or BUILT_IN["quick"], arguments.poses, arguments.seed)
    print(_json(figures) if arguments.json else figures)


def _hub(arguments: argparse.Namespace) -> None:
    """Load a hub through Mosquitto, beside an echo and a commit."""
    from bench.hub.report import describe, measure

    if sys.stderr.isatty():
        print(f"Measuring for about {3 * arguments.seconds} s...", file=sys.stderr)
    figures = measure(arguments.rooms, arguments.seconds, arguments.dir)
    print(_json(figures) if arguments.json else describe(figures))


def _phones(arguments: argparse.Namespace) -> None:
    """Load `gaze host` with a round of phones, beside the bare matcher."""
    from bench.phones.report import measure

    figures = measure(arguments.phones, arguments.seconds)
    print(_json(figures) if arguments.json else figures)


def _screen(arguments: argparse.Namespace) -> None:
    """Time a viewfinder frame beside ORB."""
    from bench.unit.screen import measure
    from formats.pack import DEFAULT_PACK, read_pack

    figures = measure(read_pack(DEFAULT_PACK, scene=False), arguments.seconds)
    print(_json(figures) if arguments.json else figures)


def _json(figures: object) -> str:
    return json.dumps(figures, default=dataclasses.asdict)


def _matcher(arguments: argparse.Namespace) -> None:
    """Time a verdict beside ORB, and measure its memory and accuracy.

    With no options it runs on a unit too, timing shots made from the pack's references. --shots and the
    options that render need a workstation.
    """
    if arguments.rivals and not (arguments.shots or arguments.rendered or arguments.hardships):
        arguments.refuse("--rivals needs --shots or --rendered, or --hardships")
    if arguments.hfov and not arguments.shots:
        arguments.refuse("--hfov needs --shots")
    if arguments.json:
        print(_json(dict(_measure(arguments))))
        return
    for name, figures in _measure(arguments):
        if isinstance(figures, dict):
            figures = "\n".join(
                [f"{name.capitalize()}:", *(f"  {by:6}{score}" for by, score in figures.items())]
            )
        print(figures, flush=True)


def _measure(arguments: argparse.Namespace) -> Iterator[tuple[str, Any]]:
    from bench.unit.accuracy import matchers, measure_accuracy
    from bench.unit.memory import measure_memory
    from bench.unit.model import model_cost
    from bench.unit.samples import turned_references
    from bench.unit.speed import measure_speed
    from formats.pack import DEFAULT_PACK, read_pack

    pack_file = arguments.pack or DEFAULT_PACK
    renders = any(getattr(arguments, option) for option in _RENDERING)
    pack, seed = read_pack(pack_file, scene=renders), arguments.seed
    if arguments.shots or renders:
        try:
            from bench.photos import read_samples
            from bench.renders import advice, climb, figures, trials
        except ImportError as error:
            raise GazeError(f"--shots and the options that render need a workstation: {error}.") from error

    if arguments.shots:
        timed = read_samples(pack, arguments.shots, arguments.hfov)
    elif renders:
        timed = trials.Trials(pack, seed).good(_TIMED_SHOTS)
    else:
        timed = turned_references(pack, _TIMED_SHOTS)
    yield "speed", measure_speed(pack, timed)
    yield "model", model_cost()
    yield "memory", measure_memory(pack_file)
    if arguments.shots:
        samples = read_samples(pack, arguments.shots, arguments.hfov)
        yield "photos", measure_accuracy(matchers(pack, rivals=arguments.rivals), samples)
    if arguments.rendered:
        yield from figures.rendered_accuracy(pack, arguments.rendered, seed, rivals=arguments.rivals)
    if arguments.hardships:
        yield from figures.hardship_accuracy(pack, arguments.hardships, seed, rivals=arguments.rivals)
    if arguments.hunts:
        yield "retries", figures.retries(pack, arguments.hunts, seed)
    if arguments.advice:
        yield "reasons", advice.reasons(pack, arguments.advice, seed)
        yield "walks", advice.walks(pack, list(pack.targets), seed)
    if arguments.climbs:
        yield "climbs", climb.climb(pack, arguments.climbs, seed)
