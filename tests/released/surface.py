"""Today's commands, flags, routes and stored samples, one fact a line, as `promised.txt` has them.

`python -m tests.released.surface` prints them.
"""

import argparse
import hashlib
import re
import tempfile
from pathlib import Path

from cli.main import build_parser
from hub.runtime.service import HubService
from tests.hub.venue import settings
from tests.support.ports import reserved_port

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PROMISED = (HERE / "promised.txt").read_text(encoding="utf-8").splitlines()


def surface():
    return [*sorted(commands(build_parser(), "gaze")), *sorted(routes()), *sorted(samples(CHECKOUT))]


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


def commands(parser, path):
    arguments = [action for action in parser._actions if not isinstance(action, argparse._HelpAction)]
    groups = [action for action in arguments if isinstance(action, argparse._SubParsersAction)]
    arguments = [action for action in arguments if action not in groups]
    yield f"{path} needs ({', '.join(_name(action) for action in arguments if action.required)})"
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
            yield f"{path} {flag} defaults to {_value(action.default)}"


def _name(action):
    flags = [flag for flag in action.option_strings if flag.startswith("--")]
    return flags[0].removeprefix("--").replace("-", "_") if flags else action.dest


def _value(default):
    """The same for 16 as for 16.0, and for an enumeration's member as for its value."""
    return f"{default:g}" if isinstance(default, float) else repr(getattr(default, "value", default))


def routes():
    """From the router of a real hub, which needs no broker until it is started."""
    with tempfile.TemporaryDirectory() as data, HubService(settings(reserved_port()), Path(data)) as service:
        found = service.console.app.router.routes()
        return {f"{one.method} {one.resource.canonical}" for one in found if one.method != "HEAD"}


def samples(checkout):
    for file in filter(Path.is_file, checkout.glob("tests/**/samples/**/*")):
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        yield f"{file.relative_to(checkout).as_posix()} has SHA-256 {digest}"


if __name__ == "__main__":
    print("\n".join(surface()))
