"""The entry point: finds the command, runs it, and turns a `GazeError` into one line."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence

from cli.arguments import add_commands_from
from formats.errors import GazeError
from formats.version import VERSION

INTERRUPTED, TERMINATED = 130, 143  # The shell's statuses for Ctrl-C and SIGTERM.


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
    arguments = build_parser().parse_args(argv)
    before = signal.signal(signal.SIGTERM, _terminate)
    try:
        _check_text(arguments)
        status: int | None = arguments.run(arguments)
    except GazeError as error:
        print(f"gaze: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"gaze: This needs {error.name}, which is not here. Run it on a workstation.", file=sys.stderr)
        return 1
    except KeyboardInterrupt as ending:
        return TERMINATED if ending.args else INTERRUPTED
    except BrokenPipeError:
        # Whoever read our output has gone, as `head` does. Keep Python from flushing into the pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)
    return status or 0


def _terminate(number: int, _: object) -> None:
    """Whatever is cleaned up after Ctrl-C is cleaned up after SIGTERM."""
    raise KeyboardInterrupt(number)


def _check_text(arguments: argparse.Namespace) -> None:
    """Python keeps bytes that are not UTF-8 as surrogates. A path may have them, but text may not."""
    for name, value in vars(arguments).items():
        for text in value if isinstance(value, list | tuple) else [value]:
            if isinstance(text, str) and any("\ud800" <= letter <= "\udfff" for letter in text):
                raise GazeError(f"--{name.replace('_', '-')} is not UTF-8. Set the terminal to UTF-8.")
