# What PyInstaller puts in the download. It runs this file as Python, with its own names already defined.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from formats.version import VERSION
from scripts.download.notices import third_party_notices

OURS = ["cli", "device", "formats", "home", "hub", "phones", "sim", "studio", "system", "web"]
IMPORTED_BY_NAME = [*OURS, "chardet", "tzdata"]
WITH_DATA = [*OURS, "chardet", "font_source_sans_pro", "tzdata"]
LEFT_OUT = ["bench", "images", "pydantic", "pydantic_core", "pygments", "readline", "rich", "setuptools", "tkinter"]
# OpenCV's plug-in for video on Windows, and a font of ReportLab's that is under the GPL.
UNUSED = ("opencv_videoio_ffmpeg", "DarkGarden")

work = Path(DISTPATH).parent
found = Analysis(
    ["start.py"],
    hiddenimports=[
        "ai_edge_litert.interpreter",
        "amqtt.plugins.authentication",
        *(module for package in IMPORTED_BY_NAME for module in collect_submodules(package)),
    ],
    datas=[
        *(file for package in WITH_DATA for file in collect_data_files(package)),
        *collect_data_files("reportlab", includes=["fonts/*[Vv]era*"]),
    ],
    excludes=LEFT_OUT,
    # The SVG worker is run as a file, and the matcher's cache is named for its source.
    module_collection_mode=dict.fromkeys(OURS, "pyz+py"),
)
binaries, datas = (
    [entry for entry in entries if not Path(entry[0]).name.startswith(UNUSED)]
    for entries in (found.binaries, found.datas)
)
notices = third_party_notices(
    [Path(source) for _, source, _ in [*binaries, *datas, *found.pure]],
    [Path(source) for _, source, kind in binaries if kind != "SYMLINK"],
)
(work / "third-party-notices.txt").write_text(notices, encoding="utf-8")

icon = None if sys.platform == "linux" else str(work / "icon.png")
options = [("X utf8", None, "OPTION")]  # So that the log is UTF-8 on Windows too.
program = EXE(PYZ(found.pure), found.scripts, options, name="Gaze", icon=icon, console=False, exclude_binaries=True)
folder = COLLECT(program, binaries, datas, name="Gaze")
if sys.platform == "darwin":
    plist = {
        "LSUIElement": True,  # It has no window, so it needs no place in the Dock.
        "NSLocalNetworkUsageDescription": "Phones on your Wi-Fi join the game.",
    }
    BUNDLE(folder, name="Gaze.app", icon=icon, bundle_identifier="gaze.app", version=VERSION, info_plist=plist)
