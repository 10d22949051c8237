"""What a release promises to programs, one fact a line. `python -m tests.released.surface` prints it."""

import argparse
import enum
import importlib
import inspect
import re
import tempfile
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path

from cli.main import build_parser
from formats import messages
from hub.runtime.service import HubService
from tests.hub.venue import settings
from tests.support.servers import free_port

CHECKOUT = Path(__file__).parents[2]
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
    return sorted({*commands(build_parser(), "gaze"), *routes(), *python(public_names())})


def broken(promised, today):
    """The promised facts that no longer hold. Needing fewer arguments breaks nothing."""
    today = {_unnamed(fact) for fact in today}
    needs = dict(filter(None, map(_needs, today)))

    def holds(fact):
        if need := _needs(fact):
            name, arguments = need
            return name in needs and needs[name] <= arguments
        return _unnamed(fact) in today

    return sorted(fact for fact in promised if not holds(fact))


def _needs(fact):
    match = re.fullmatch(r"(.+) needs \((.*)\)", fact)
    return match and (match[1], set(re.findall(r"\w+", match[2])))


def _unnamed(fact):
    """No caller sees what a route calls the variable parts of its path."""
    return re.sub(r"/\{[^/]+\}", "/{}", fact)


# Commands


def commands(parser, path):
    arguments = [action for action in parser._actions if not isinstance(action, argparse._HelpAction)]
    groups = [action for action in arguments if isinstance(action, argparse._SubParsersAction)]
    arguments = [action for action in arguments if action not in groups]
    yield f"{path} needs ({', '.join(_name(action) for action in arguments if action.required)})"
    if not any(group.required for group in groups):
        yield f"{path} runs with no subcommand"
    for group in groups:
        for name, command in group.choices.items():
            yield from commands(command, f"{path} {name}")
    for place, action in enumerate((action for action in arguments if not action.option_strings), start=1):
        yield f"{path} takes {action.dest} as argument {place}"
    for action in arguments:
        for flag in action.option_strings:
            if action.nargs in (0, "?", "*"):
                yield f"{path} {flag}"
            if action.nargs != 0:
                yield from (f"{path} {flag} {value}" for value in action.choices or ["VALUE"])
            yield from (f"{path} {flag} {fact}" for fact in _defaults(action))


def _name(action):
    flags = [flag for flag in action.option_strings if flag.startswith("--")]
    return flags[0].removeprefix("--").replace("-", "_") if flags else action.dest


def _defaults(action):
    """A default of None is settled later, by the command. The numbers in the help then say how."""
    if action.required or action.default == argparse.SUPPRESS:
        return
    yield f"defaults to {_value(action.default)}"
    if action.default is None:
        numbers = re.findall(r"\d+(?:\.\d+)?", (action.help or "").partition("default")[2])
        yield from (f"has {number} as default {place} in its help" for place, number in enumerate(numbers, 1))


# Routes


def routes():
    """From the router of a real hub, which needs no broker until it is started."""
    with tempfile.TemporaryDirectory() as data, HubService(settings(free_port()), Path(data)) as service:
        return routes_of(service.console.app)


def routes_of(app):
    return {f"{one.method} {one.resource.canonical}" for one in app.router.routes() if one.method != "HEAD"}


# Python


def public_names():
    exported = (
        f"{module}.{name}" for module in PUBLIC_MODULES for name in importlib.import_module(module).__all__
    )
    return [*exported, *PUBLIC_NAMES]


def python(names):
    for name in names:
        module, _, member = name.rpartition(".")
        thing = getattr(importlib.import_module(module), member)
        yield name
        if inspect.isclass(thing):
            yield from members(name, thing)
        elif callable(thing):
            yield from parameters(name, thing)
        elif isinstance(thing, Mapping):
            yield from (f"{name}[{_value(key)}] is {_value(value)}" for key, value in thing.items())
        else:
            yield f"{name} is {_value(thing)}"


def members(name, kind):
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{member} is {_value(one)}" for member, one in kind.__members__.items())
    elif issubclass(kind, Exception):
        bases = (base.__name__ for base in kind.__mro__[1:-2])
        yield from (f"{name} is caught as {base}" for base in bases)
    else:
        yield from parameters(name, kind)
    ours = [
        base
        for base in kind.__mro__
        if base is kind or (CHECKOUT / base.__module__.partition(".")[0]).is_dir()
    ]
    for member, value in ChainMap(*map(vars, ours)).items():
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(value) or isinstance(value, classmethod | staticmethod):
                yield from parameters(f"{name}.{member}", getattr(kind, member))


def parameters(name, function):
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    named = [one for one in given if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    yield f"{name} needs ({', '.join(one.name for one in named if one.default is one.empty)})"
    for place, one in enumerate(given, start=1):
        if one.kind is not one.POSITIONAL_ONLY:
            yield f"{name} takes {one.name}"
        if one.kind is not one.KEYWORD_ONLY:
            yield f"{name} takes {one.name} as argument {place}"
        if one.default is not one.empty:
            yield f"{name} defaults {one.name} to {_value(one.default)}"


def _value(value):
    """The same on every machine, and for 16 as for 16.0."""
    if isinstance(value, enum.Enum):
        value = value.value
    elif isinstance(value, Path):
        value = (value.relative_to(CHECKOUT) if value.is_relative_to(CHECKOUT) else value).as_posix()
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return repr(value)


if __name__ == "__main__":
    print("\n".join(surface()))
