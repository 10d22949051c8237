"""Whose each file in the download is, and under what licence."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution, distributions
from pathlib import Path
from typing import NamedTuple

from images.notices import laid_out, wheel_notice

_INTRODUCTION = """Third-party software in this download of Gaze

Each part below is under its own licence. This file says nothing of the licence of Gaze itself.

Some notices name x265, a GPL build of FFmpeg, or the DarkGarden font. Those are left out of this download.
Where a library's file still has such a name, it is an empty one that Gaze's build has made.

Libraries under the LGPL, such as libheif and libde265, are files of their own, which you may replace.
Their source is at the addresses given here. That of a conda-forge package is named in its recipe.
"""
_PLAIN_GPL = re.compile(r"\bA?GPL-\S+(?!\S| WITH )")


class Part(NamedTuple):
    title: str
    text: str
    licence: str  # In SPDX terms, if it is known.


def third_party_notices(files: Iterable[Path], libraries: Iterable[Path]) -> str:
    """Of all that has a file in the download. A library must be some part's, and not the build machine's."""
    owners = {file.resolve(): part for part, its in (*_conda_packages(), *_wheels()) for file in its}
    if strays := [str(library) for library in libraries if library.resolve() not in owners]:
        sys.exit(f"These belong to no wheel or package, so their licences are unknown: {', '.join(strays)}")
    parts = {part for file in files if (part := owners.get(file.resolve()))}
    if gpl := [
        part.title for part in parts if _PLAIN_GPL.search(part.licence) and " OR " not in part.licence
    ]:
        sys.exit(f"These are under the GPL, and must be left out: {', '.join(gpl)}")
    sections = {(part.title, part.text) for part in parts} | {wheel_notice(distribution("pyinstaller"))}
    return laid_out(_INTRODUCTION, sorted(sections, key=lambda section: section[0].lower()))


def _wheels() -> Iterator[tuple[Part, list[Path]]]:
    for wheel in distributions():
        if wheel.name != "gaze":
            part = Part(*wheel_notice(wheel), wheel.metadata.get("License-Expression", ""))
            yield part, [Path(file.locate()) for file in wheel.files or []]


def _conda_packages() -> Iterator[tuple[Part, list[Path]]]:
    for record in Path(sys.prefix, "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        name, licence = f"{package['name']} {package['version']}", package.get("license", "")
        licences = sorted(Path(package["extracted_package_dir"], "info/licenses").rglob("*"))
        texts = (file.read_text("utf-8", "replace").strip() for file in licences if file.is_file())
        part = Part(f"conda-forge package {name}", "\n\n".join([f"License: {licence}", *texts]), licence)
        yield part, [Path(sys.prefix, file) for file in package["files"]]
