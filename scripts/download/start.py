"""The download's one program. It is also the Python that Gaze's child processes are started with."""

import os
import runpy
import sys

# PyInstaller has pointed this at the download's libraries, which would break a browser.
# Each child that needs them then sets it anew.
os.environ.pop("LD_LIBRARY_PATH", None)
if earlier := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
    os.environ["LD_LIBRARY_PATH"] = earlier
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

match sys.argv[1:]:
    case ["-P", file, *arguments]:
        sys.argv = [file, *arguments]
        runpy.run_path(file, run_name="__main__")
    case ["-m", module, *arguments]:
        sys.argv = [module, *arguments]
        runpy.run_module(module, run_name="__main__")
    case _:
        runpy.run_module("home.double_click", run_name="__main__")
