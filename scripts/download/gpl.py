"""Keeping code under the GPL out of the download.

pillow-heif's libheif is linked to x265, which only encodes. On macOS, OpenCV is linked to a GPL build of
FFmpeg, which only handles video. Gaze does neither, but a library does not load without all that it is linked
to. So each gives way to an empty one, whose functions return 0. To libheif, that means "no encoder".
"""

import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import lief

# What x264, x265 and a GPL build of FFmpeg each say of themselves.
_GPL = (b"videolan.org/x264", b"Multicoreware", b"license: GPL version")
_LIBRARY = re.compile(r"\.(dll|dylib|pyd|so(\.\d+)*)$")


class Library(NamedTuple):
    """`needs` names files, and the other two name functions."""

    file: Path
    needs: set[str]
    imports: set[str]
    exports: set[str]


def is_gpl(file: Path) -> bool:
    content = file.read_bytes()
    return any(words in content for words in _GPL)


def libraries_among(files: Iterable[Path]) -> list[Path]:
    return [file for file in files if _LIBRARY.search(file.name)]


def read_library(file: Path) -> Library:
    binary = lief.parse(file)
    return Library(
        file,
        {Path(getattr(needed, "name", needed)).name for needed in binary.libraries},
        {function.name for function in binary.imported_functions},
        {function.name for function in binary.exported_functions},
    )


def replace_gpl(files: list[Path], system: str) -> None:
    """Among one wheel's libraries, for a `sys.platform`. Those that only the GPL ones needed are deleted."""
    libraries = {file.name: read_library(file) for file in files}
    needed = set().union(*(library.needs for library in libraries.values()))
    waiting, kept, emptied = list(libraries.keys() - needed), {}, {}
    while waiting:
        if library := libraries.pop(name := waiting.pop(), None):
            if is_gpl(library.file):
                emptied[name] = library
            else:
                kept[name] = library
                waiting += library.needs
    called = set().union(*(library.imports for library in kept.values()))
    for library in [*libraries.values(), *emptied.values()]:
        library.file.unlink()
    for library in emptied.values():
        _compile_empty(library.file, library.exports & called, system)


def _compile_empty(file: Path, functions: set[str], system: str) -> None:
    zig = [sys.executable, "-m", "ziglang", "cc"]
    compiler = {
        "linux": [*zig, "-nostdlib", f"-Wl,-soname,{file.name}"],
        # conda-forge's, since Zig does not run under Wine, where this build is tested.
        "win32": [str(Path(sys.prefix, "Library/mingw-w64/bin/gcc.exe")), "-nostdlib", "-Wl,-e,0"],
        "darwin": [
            *(*zig, "-target", "aarch64-macos.11.0", "-headerpad_max_install_names"),
            f"-Wl,-install_name,@rpath/{file.name},-compatibility_version,9999.0.0",
        ],
    }[system]
    names = sorted(name.removeprefix("_") if system == "darwin" else name for name in functions)
    with TemporaryDirectory() as folder:
        Path(folder, "empty.c").write_text("".join(f"void *{name}(void) {{ return 0; }}\n" for name in names))
        flags = ["-shared", "-s", "-O2", "-o", file.name]
        subprocess.run([*compiler, *flags, "empty.c"], cwd=folder, check=True)
        file.write_bytes(Path(folder, file.name).read_bytes())
