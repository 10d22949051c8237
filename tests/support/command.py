"""The `gaze` command as a process of its own."""

import contextlib
import os
import signal
import subprocess
import sys

GAZE = (sys.executable, "-m", "cli")


def gaze(*arguments, **options):
    return subprocess.run([*GAZE, *map(str, arguments)], capture_output=True, text=True, **options)


@contextlib.contextmanager
def running(*command, **options):
    """In a process group of its own, so that a test can see whether anything outlives it."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with subprocess.Popen([*map(str, command)], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def assert_one_line(result, *words):
    assert (result.returncode, result.stdout) == (1, "")
    line, *more = result.stderr.splitlines()
    assert not more, result.stderr
    assert line.startswith("gaze: ")
    assert all(word in line for word in words), line
