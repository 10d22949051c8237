"""Laptops that have no Python, and the download for each, as `scripts/release --download` builds it.

To try downloads that are already built, name their folder in the variable GAZE_DOWNLOADS.
"""

import contextlib
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import psutil

from tests.support.servers import program, wait_for

PROJECT = Path(__file__).parents[2]

# The script's two uses of micromamba, as they would be on Windows. Wine 8 has no CopyFile2, and its Python
# writes only to pipes.
_MICROMAMBA_FOR_WINE = """#!/bin/bash
set -o pipefail
[ "$1" = create ] && exec {micromamba} "$@" --platform win-64
prefix=$3; shift 4
echo 'import _winapi; vars(_winapi).pop("CopyFile2", 0)' >"$prefix/Lib/site-packages/wine.pth"
export WINEPATH="Z:$prefix;Z:$prefix/Library/mingw-w64/bin;Z:$prefix/Library/bin"
wine "$prefix/python.exe" "$@" </dev/null 2>&1 | cat
"""
# Rust's libraries ask for this, which Wine 8 lacks.
_PROCESS_PRNG = """
__declspec(dllimport) char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long n) { return SystemFunction036(to, n); }
"""


class Laptop:
    """Its browser only notes what it was asked to open, and with what libraries."""

    system: str

    def __init__(self, folder):
        self.folder, self.asked = folder, folder / "asked"
        self.asked.touch()
        self.script("xdg-open", f'#!/bin/sh\necho "$1$LD_LIBRARY_PATH" >>{shlex.quote(str(self.asked))}')
        self.environment = {"HOME": str(folder), "DISPLAY": "none", "LANG": "C.UTF-8"}

    def script(self, name, text):
        (self.folder / "bin").mkdir(exist_ok=True)
        (file := self.folder / "bin" / name).write_text(text)
        file.chmod(0o755)
        return file

    def install(self):
        if not (built := os.environ.get("GAZE_DOWNLOADS")):
            built = self.folder / "dist"
            release = [PROJECT / "scripts/release", "--download", "--out", built]
            subprocess.run(release, env=os.environ | self.for_building(), check=True)
        (archive,) = Path(built).glob(f"gaze-*-{self.system}-*")
        shutil.unpack_archive(archive, self.folder / "Mes téléchargements")
        self.gaze = self.folder / "Mes téléchargements/Gaze"

    def for_building(self):
        return {}

    @contextlib.contextmanager
    def double_click(self, *flags):
        """Gives the address that the browser was asked for, and then the program's status."""
        before = len(self.asked.read_text().splitlines())
        nothing = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        clicked = subprocess.Popen([*self.command(), *map(str, flags)], env=self.environment, **nothing)
        clicked.url = wait_for(lambda: self.asked.read_text().splitlines()[before:], 240)[0]
        yield clicked
        clicked.wait(120)

    def processes(self):
        """All that this laptop runs."""
        running = psutil.process_iter(["environ", "cmdline"])
        return [one for one in running if (one.info["environ"] or {}).get("HOME") == str(self.folder)]

    def switch_off(self):
        for process in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


class Linux(Laptop):
    """A root with only glibc, zlib and a shell."""

    system = "linux"

    def command(self):
        listed = subprocess.check_output(["dpkg-query", "--listfiles", "libc6", "zlib1g"], text=True).split()
        files = [file for file in listed if ".so" in file and "gconv" not in file and Path(file).is_file()]
        return [
            program("bwrap"),
            *(word for file in [*files, "/bin/sh"] for word in ("--ro-bind", file, file)),
            *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--bind", self.folder, self.folder),
            *("--ro-bind", self.gaze, self.gaze, "--setenv", "PATH", self.folder / "bin", "--chdir", "/"),
            self.gaze / "Gaze",
        ]


class Windows(Laptop):
    """Wine 8, mended in its own prefix, so that the download stays as it is."""

    system = "windows"

    def __init__(self, folder):
        super().__init__(folder)
        self.wine = {
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            # NumPy needs the real C runtime, and `platform` would crash Wine through _wmi.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,_wmi.pyd=;ucrtbase=n,b",
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
        }
        self.environment |= self.wine
        subprocess.run([program("wine"), "winecfg", "-v", "win10"], env=self.environment, check=True)
        (source := folder / "prng.c").write_text(_PROCESS_PRNG)
        self.libraries = folder / "wine/drive_c/windows/system32"
        compiler = [program("x86_64-w64-mingw32-gcc"), "-shared"]
        subprocess.run(
            [*compiler, source, "-ladvapi32", "-o", self.libraries / "bcryptprimitives.dll"], check=True
        )

    def install(self):
        super().install()
        shutil.copy(self.gaze / "_internal/ucrtbase.dll", self.libraries)  # Windows has it there.

    def for_building(self):
        self.script("micromamba", _MICROMAMBA_FOR_WINE.format(micromamba=program("micromamba")))
        self.script("uname", "#!/bin/sh\necho MINGW64_NT")
        return self.wine

    def command(self):
        return [program("wine"), self.gaze / "Gaze.exe"]
