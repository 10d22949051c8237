import argparse
import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cli.arguments import Commands, field_of_view, seed, whole_number

_TIMED_SHOTS = 108
_RENDERING = ("rendered", "hardships", "hunts", "advice", "climbs")


def add(benchmarks: Commands) -> None:
    parser = benchmarks.add_parser(
        "matcher",
        help="time a verdict beside ORB, and measure its memory and accuracy",
        description="With no options it runs on a unit too, timing shots made from the pack's references. "
        "--shots and the options that render need a workstation.",
    )
    add_argument = parser.add_argument
    add_argument("--pack", type=Path, metavar="PACK", help="the board (default: the one that ships)")
    add_argument(
        "--shots",
        type=Path,
        metavar="CSV",
        help="time and score these photos: the columns are photo, target, expect (accept or reject), and "
        "perhaps kind and angle_deg",
    )
    add_argument("--hfov", type=field_of_view, metavar="DEG", help="the angle across each of those photos")
    add_argument(
        "--rendered",
        type=whole_number(1, 100_000),
        metavar="N",
        help="score N good and 2N bad renders of the pack's scene, for each of three pairs of lenses",
    )
    add_argument(
        "--hunts",
        type=whole_number(1, 100_000),
        metavar="N",
        help="count how many of N rendered hunts are won by 60 shots from the wrong spot",
    )
    add_argument(
        "--hardships",
        type=whole_number(1, 100_000),
        metavar="N",
        help="score N good and N bad renders each through phones, of a home-made board and under a hard lamp",
    )
    add_argument(
        "--advice",
        type=whole_number(1, 100_000),
        metavar="N",
        help="check the reasons for N rendered misses of each cause, and the hints on a walk to each target",
    )
    add_argument(
        "--climbs",
        type=whole_number(1, 100_000),
        metavar="N",
        help="search for false finds, by climbing N steps from each target's nearest misses",
    )
    add_argument(
        "--rivals", action="store_true", help="also score the float model and hand-made edge features"
    )
    add_argument("--seed", type=seed, default=1, metavar="N", help="of the renders (default: 1)")
    add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=_run, refuse=parser.error)


def _run(arguments: argparse.Namespace) -> None:
    if arguments.rivals and not (arguments.shots or arguments.rendered or arguments.hardships):
        arguments.refuse("--rivals needs --shots or --rendered, or --hardships")
    if arguments.hfov and not arguments.shots:
        arguments.refuse("--hfov needs --shots")
    report = {}
    for name, figures in _measure(arguments):
        report[name] = figures
        if arguments.json:
            continue
        if isinstance(figures, dict):
            print(
                f"{name.capitalize()}:",
                *(f"  {by:6}{score}" for by, score in figures.items()),
                sep="\n",
                flush=True,
            )
        else:
            print(figures, flush=True)
    if arguments.json:
        print(json.dumps(report, default=dataclasses.asdict))


def _measure(arguments: argparse.Namespace) -> Iterator[tuple[str, Any]]:
    from device.bench.accuracy import examiners, measure_accuracy
    from device.bench.memory import measure_memory
    from device.bench.model import model_cost
    from device.bench.samples import turned_references
    from device.bench.speed import measure_speed
    from formats.errors import GazeError
    from formats.pack import DEFAULT_PACK, read_pack

    pack_file = arguments.pack or DEFAULT_PACK
    renders = any(getattr(arguments, option) for option in _RENDERING)
    pack, seed = read_pack(pack_file, scene=renders), arguments.seed
    if arguments.shots or renders:
        try:
            from studio.judge import advice, climb, figures, table, trials
        except ImportError as error:
            raise GazeError(f"--shots and the options that render need a workstation: {error}.") from error

    if arguments.shots:
        timed = table.read_samples(pack, arguments.shots, arguments.hfov)
    elif renders:
        timed = trials.Trials(pack, seed).good(_TIMED_SHOTS)
    else:
        timed = turned_references(pack, _TIMED_SHOTS)
    yield "speed", measure_speed(pack, timed)
    yield "model", model_cost()
    yield "memory", measure_memory(pack_file)
    if arguments.shots:
        samples = table.read_samples(pack, arguments.shots, arguments.hfov)
        yield "photos", measure_accuracy(examiners(pack, rivals=arguments.rivals), samples)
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
