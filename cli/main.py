"""The entry point: finds the command, runs it, and turns a `GazeError` into one line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from cli.arguments import add_commands_from
from formats.errors import GazeError
from formats.version import VERSION

INTERRUPTED = 130  # The shell's status for Ctrl-C.


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gaze", description="Gaze, a table game of anamorphoses.")
    parser.add_argument("--version", action="version", version=f"gaze {VERSION}")
    add_commands_from(
        "cli.commands", parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may be beyond the terminal's encoding.
    os.environ["PYTHONSAFEPATH"] = "1"  # No Python that we start may import from the user's current folder.
    arguments = build_parser().parse_args(argv)
    try:
        status: int | None = arguments.run(arguments)
    except GazeError as error:
        print(f"gaze: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"gaze: This needs {error.name}, which is not here. Run it on a workstation.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Whoever read our output has gone, as `head` does. Keep Python from flushing into the pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status or 0
