"""`python -m scripts.download WORK OUT`. It changes the libraries of the Python that runs it."""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import resvg_py

from formats.version import VERSION
from scripts.download import gpl

SYSTEM = {"win32": "windows", "darwin": "macos", "linux": "linux"}[sys.platform]
LINKED_TO_GPL = ("pillow-heif", "opencv-python-headless")


def build(work: Path, out: Path) -> Path:
    for name in LINKED_TO_GPL:
        gpl.replace_gpl(gpl.libraries_among(file.locate() for file in distribution(name).files), sys.platform)
    icon = files("web").joinpath("static/icon.svg").read_text()
    (work / "icon.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=icon, width=512, height=512)))
    folder = _freeze(work)
    if found := [file.name for file in gpl.libraries_among(folder.rglob("*")) if gpl.is_gpl(file)]:
        sys.exit(f"These hold code under the GPL, and must be left out: {', '.join(found)}")
    shutil.copy(work / "third-party-notices.txt", folder)

    name, kind = f"gaze-{VERSION}-{SYSTEM}-{platform.machine().lower()}", "gztar"
    if SYSTEM == "windows":
        kind = "zip"  # The others need links and the right to run, which only tar is sure to keep.
    archive = shutil.make_archive(str(work / name), kind, folder.parent, folder.name)
    out.mkdir(parents=True)
    return Path(shutil.move(archive, out))


def _freeze(work: Path) -> Path:
    """Away from the checkout, so that Gaze is taken as it was installed. Only `scripts` is needed of it."""
    here = shutil.copytree(Path(__file__).parent, work / "spec/scripts/download")
    flags = ["--log-level", "WARN", "--workpath", work / "build", "--distpath", work / "dist"]
    pyinstaller = [sys.executable, "-s", "-m", "PyInstaller", *flags, here / "gaze.spec"]
    own_runtime = os.environ | {"LD_LIBRARY_PATH": f"{sys.prefix}/lib"}  # Not the build machine's, on Linux.
    subprocess.run(pyinstaller, cwd=work / "spec", env=own_runtime, stdout=sys.stderr, check=True)
    if SYSTEM != "macos":
        return work / "dist/Gaze"
    (folder := work / "Gaze").mkdir()
    (work / "dist/Gaze.app").rename(folder / "Gaze.app")
    return folder


if __name__ == "__main__":
    print(build(*(Path(argument).absolute() for argument in sys.argv[1:])))
