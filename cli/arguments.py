"""What the commands share: how they are found, and some argument types."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_commands_from(package: str, commands: Commands) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}").add(commands)


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if low <= (number := int(text)) <= high:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")

    return parse


def board(text: str) -> Path:
    from formats.boards import find_board

    return find_board(text)


def language(text: str) -> str:
    """One that is not on offer gets a warning, and English."""
    from formats.languages import ENGLISH, closest, unknown

    if warning := unknown(text):
        print("warning:", warning, file=sys.stderr)
    return closest([text]) or ENGLISH


def field_of_view(text: str) -> float:
    try:
        if 10 <= (degrees := float(text)) <= 140:
            return degrees
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an angle from 10 to 140 degrees")


seed = whole_number(0, 2**32 - 1)
