"""The entry point: finds the command, runs it, and turns a `GazeError` into one line."""

import argparse
import io
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from cli.arguments import add_commands_from
from cli.stopping import Stopped, stoppable
from formats.errors import GazeError
from formats.version import VERSION
from system.changes import recover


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
    # Without this, Windows can take a minute to open a webcam. It must be set before cv2 is imported.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    try:
        with stoppable():
            arguments = build_parser().parse_args(argv)
            _check_text(arguments)
            _recover_folders(arguments)
            status: int | None = arguments.run(arguments)
    except GazeError as error:
        print(f"gaze: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"gaze: This needs {error.name}, which is not here. Run it on a workstation.", file=sys.stderr)
        return 1
    except Stopped as stopped:
        return stopped.status
    except BrokenPipeError:
        # Whoever read our output has gone, as `head` does. Keep Python from flushing into the pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status or 0


def _values(arguments: argparse.Namespace) -> Iterator[tuple[str, object]]:
    for name, values in vars(arguments).items():
        for value in values if isinstance(values, list | tuple) else [values]:
            yield name, value


def _recover_folders(arguments: argparse.Namespace) -> None:
    """A killed command may have been changing a folder that this one names, or names a file in."""
    paths = [value for _, value in _values(arguments) if isinstance(value, Path)]
    for folder in {folder for path in paths for folder in (path, *path.parents[:2])}:
        recover(folder)


def _check_text(arguments: argparse.Namespace) -> None:
    """Python keeps bytes that are not UTF-8 as surrogates. A path may have them, but text may not."""
    for name, text in _values(arguments):
        if isinstance(text, str) and any("\ud800" <= letter <= "\udfff" for letter in text):
            raise GazeError(f"--{name.replace('_', '-')} is not UTF-8. Set the terminal to UTF-8.")
