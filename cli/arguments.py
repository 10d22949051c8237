"""What the commands share: how they are found and declared, their argument types, and their warnings."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO, TypeAlias, TypeVar

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run: TypeAlias = Callable[[argparse.Namespace], int | None]  # With the exit status, if it may not be 0.
_N = TypeVar("_N", int, float)


def add_commands_from(package: str, commands: Commands) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}").add(commands)


def command(commands: Commands, name: str, run: Run) -> argparse.ArgumentParser:
    """Its help is the docstring of `run`: a line for the list of commands, and perhaps a paragraph more."""
    summary, _, more = (run.__doc__ or "").partition("\n\n")
    listed = summary[0].lower() + summary[1:].removesuffix(".")
    parser = commands.add_parser(name, help=listed, description=more or None)
    parser.set_defaults(run=run, refuse=parser.error)
    return parser


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        print("warning:", warning, file=sys.stderr)


def status_after(refusals: Sequence[object]) -> int:
    """For a command that carries on past the files that it cannot use."""
    for refusal in refusals:
        print("gaze:", refusal, file=sys.stderr)
    return 1 if refusals else 0


def table_output() -> TextIO:
    """Windows would give a redirected table its legacy code page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    return sys.stdout


def whole_number(low: int, high: int) -> Callable[[str], int]:
    return _between(int, low, high, f"a whole number from {low} to {high}")


def _between(kind: Callable[[str], _N], low: _N, high: _N, what: str) -> Callable[[str], _N]:
    def parse(text: str) -> _N:
        with suppress(ValueError):
            if low <= (number := kind(text)) <= high:
                return number
        raise argparse.ArgumentTypeError(f"{text!r} is not {what}")

    return parse


def board(text: str) -> Path:
    from formats.boards import find_board

    return find_board(text)


def language(text: str) -> str:
    """One that is not on offer gets a warning, and English."""
    from formats.languages import ENGLISH, closest, unknown

    if warning := unknown(text):
        warn([warning])
    return closest([text]) or ENGLISH


field_of_view = _between(float, 10.0, 140.0, "an angle from 10 to 140 degrees")
seed = whole_number(0, 2**32 - 1)
