"""The source of release 1.0.0, to run beside today's. A shallow clone lacks it, so such tests are in soak."""

import os
import subprocess
import sys
from pathlib import Path

TODAY = Path(__file__).parents[2]
RELEASE_1_0_0 = "1848470"


def check_out(folder, *packages):
    archive = subprocess.check_output(["git", "archive", RELEASE_1_0_0, *packages], cwd=TODAY)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def inside(checkout):
    return {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}


def said_by_1_0_0(folder, code, *arguments):
    """What that code prints with the `formats` of 1.0.0, checked out in a new folder."""
    folder.mkdir()
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, text=True, **inside(check_out(folder, "formats"))).strip()
