"""What a release promises to programs, one fact a line. `python -m tests.released.surface` prints it."""

import argparse
import enum
import importlib
import inspect
import re
from pathlib import Path

import hub.console
from cli.main import build_parser
from formats import messages

PUBLIC_MODULES = ("device.infer", "formats.pack", "formats.topics")
PUBLIC_NAMES = (
    "device.hardware.Frame",
    "formats.errors.GazeError",
    *(f"formats.game.{name}" for name in ("Colour", "Difficulty", "Miss", "POINTS", "Strictness")),
    *(f"formats.messages.{name}" for name in ("decode", "encode")),
    *(
        f"formats.messages.{name}"
        for name, kind in inspect.getmembers(messages, inspect.isclass)
        if kind.__module__ == messages.__name__ and not name.startswith("_")
    ),
)


def surface():
    names = [
        f"{module}.{name}" for module in PUBLIC_MODULES for name in importlib.import_module(module).__all__
    ]
    return sorted({*commands(build_parser(), "gaze"), *routes(), *python([*names, *PUBLIC_NAMES])})


def commands(parser, path):
    arguments = [action for action in parser._actions if not isinstance(action, argparse._HelpAction)]
    needed = [action.dest for action in arguments if action.required and action.dest != argparse.SUPPRESS]
    yield f"{path} needs ({', '.join(needed)})"
    for action in arguments:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from commands(command, f"{path} {name}")
        else:
            for flag in action.option_strings:
                values = action.choices or ["" if action.nargs == 0 else "VALUE"]
                yield from (f"{path} {flag} {value}".rstrip() for value in values)


def routes():
    for module in Path(hub.console.__file__).parent.glob("*.py"):
        for method, path in re.findall(r'web\.(get|post)\(\s*"(/[^"]*)"', module.read_text(encoding="utf-8")):
            yield f"{method.upper()} {path}"


def python(names):
    for name in names:
        module, _, member = name.rpartition(".")
        thing = getattr(importlib.import_module(module), member)
        yield name
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif inspect.isclass(thing):
            yield from members(name, thing)


def members(name, kind):
    if not issubclass(kind, enum.Enum | Exception):
        yield from parameters(name, kind)
    for member, value in vars(kind).items():
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(value):
                yield from parameters(f"{name}.{member}", value)


def parameters(name, function):
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    yield f"{name} needs ({', '.join(one.name for one in given if one.default is one.empty)})"
    for place, one in enumerate(given, start=1):
        yield f"{name} takes {one.name}" + ("" if one.kind is one.KEYWORD_ONLY else f" as argument {place}")


if __name__ == "__main__":
    print("\n".join(surface()))
