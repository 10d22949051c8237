"""The licences of other people's software on a card, gathered from the card's own files."""

import re
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from images.packages import installed

_INTRODUCTION = """Third-party software in this Gaze image

Each part below is under its own licence. This file says nothing of the licence of Gaze itself.

A system package's source is in Debian's or Raspberry Pi's archive, under the name and version given here.
A Python library's source is at the address given here, or is published with its wheel.
"""
_LICENCE_FILE = re.compile(r"(^|/)licenses/|(^|/)(licen[cs]e|copying|notice)[^/]*$(?<!\.py)(?<!\.pyc)", re.I)
_WHEEL_FIELDS = ("License-Expression", "License", "Home-page", "Project-URL")


def third_party_notices(tree: Path, site_packages: Path) -> str:
    """`site_packages` is relative to `tree`."""
    wheels = sorted(distributions(path=[str(tree / site_packages)]), key=lambda wheel: wheel.name.lower())
    common = sorted(path for path in tree.glob("usr/share/common-licenses/*") if not path.is_symlink())
    sections = [
        *map(wheel_notice, wheels),
        *_packages(tree),
        *((f"/{path.relative_to(tree)}", _read(path)) for path in common),
    ]
    return laid_out(_INTRODUCTION, sections)


def laid_out(introduction: str, sections: list[tuple[str, str]]) -> str:
    rule = "=" * 79
    return "\n".join([introduction, *(f"{rule}\n{title}\n{rule}\n{text}\n" for title, text in sections)])


def wheel_notice(wheel: Distribution) -> tuple[str, str]:
    facts = [f"{field}: {value}" for field in _WHEEL_FIELDS for value in wheel.metadata.get_all(field, [])]
    files = [file for file in wheel.files or [] if _LICENCE_FILE.search(file.as_posix())]
    texts = dict.fromkeys(_read(Path(file.locate())) for file in files)
    return f"Python library {wheel.name} {wheel.version}", "\n\n".join(["\n".join(facts), *texts])


def _packages(tree: Path) -> Iterator[tuple[str, str]]:
    """Packages from one source mostly share a copyright file, which is then given once."""
    sharing: dict[tuple[str, str], list[str]] = {}
    for name, version, *origin in installed(tree):
        path = tree / "usr/share/doc" / name / "copyright"
        # A link that starts with / would lead to the build machine's own file.
        is_there = path.is_file() and path.resolve().is_relative_to(tree.resolve())
        text = _read(path) if is_there else "The image has no copyright file for this: see its source."
        sharing.setdefault((" ".join(origin), text), []).append(f"System package {name} {version}")
    for (source, text), titles in sharing.items():
        yield "\n".join([*titles, f"Source: {source}"]), text


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()
