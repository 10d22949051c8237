import argparse
import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cli.arguments import Commands, field_of_view, seed, whole_number

_TIMED_SHOTS = 108


def add(benchmarks: Commands) -> None:
    parser = benchmarks.add_parser(
        "matcher",
        help="time a verdict beside ORB, and measure its memory and accuracy",
        description="With no options it runs on a unit too, timing shots made from the pack's references. "
        "--shots, --rendered and --hunts need a workstation.",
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
        "--rivals", action="store_true", help="also score the float model and hand-made edge features"
    )
    add_argument("--seed", type=seed, default=1, metavar="N", help="of the renders (default: 1)")
    add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=_run, refuse=parser.error)


def _run(arguments: argparse.Namespace) -> None:
    if arguments.rivals and not (arguments.shots or arguments.rendered):
        arguments.refuse("--rivals needs --shots or --rendered")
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
    pack = read_pack(pack_file, scene=bool(arguments.rendered or arguments.hunts))
    if arguments.shots or arguments.rendered or arguments.hunts:
        try:
            from studio.judge import figures, table, trials
        except ImportError as error:
            raise GazeError(f"--shots, --rendered and --hunts need a workstation: {error}.") from error

    if arguments.shots:
        timed = table.read_samples(pack, arguments.shots, arguments.hfov)
    elif arguments.rendered or arguments.hunts:
        timed = trials.Trials(pack, arguments.seed).good(_TIMED_SHOTS)
    else:
        timed = turned_references(pack, _TIMED_SHOTS)
    yield "speed", measure_speed(pack, timed)
    yield "model", model_cost()
    yield "memory", measure_memory(pack_file)
    if arguments.shots:
        samples = table.read_samples(pack, arguments.shots, arguments.hfov)
        yield "photos", measure_accuracy(examiners(pack, rivals=arguments.rivals), samples)
    if arguments.rendered:
        yield from figures.rendered_accuracy(
            pack, arguments.rendered, arguments.seed, rivals=arguments.rivals
        )
    if arguments.hunts:
        yield "retries", figures.retries(pack, arguments.hunts, arguments.seed)
