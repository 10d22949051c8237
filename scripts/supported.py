"""Says why Gaze cannot be installed with this Python, before pip says it less clearly.

setup.sh runs this file, and pip loads it through pyproject.toml. It has to run on old Pythons too.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)


def obstacle(version: "tuple[int, int]", build: str, machine: str) -> str:
    """Empty if there is none. `build` is sysconfig's name for the platform."""
    if build.startswith("macosx") and machine != "arm64":
        return (
            "Gaze does not run on Intel Macs: LiteRT, which runs its matcher, is not built for them. "
            "If this Mac has Apple silicon, use a Python that is built for it."
        )
    if build in ("win32", "win-arm64"):
        return "On Windows, Gaze needs the 64-bit x86 Python: its libraries are not all built for this one."
    if not OLDEST <= version <= NEWEST:
        newest = "{}.{}".format(*NEWEST)
        python = "py -" + newest if build.startswith("win") else "python" + newest
        return (
            "Gaze needs Python {}.{} to {}, and this is {}.{}. ".format(*OLDEST, newest, *version)
            + f"Install Python {newest} beside it, and start again with: {python} -m venv --clear .venv"
        )
    return ""


def check() -> None:
    reason = obstacle(sys.version_info[:2], sysconfig.get_platform(), platform.machine())
    if reason:
        sys.exit(reason)


def get_metadata_hook() -> type:
    """Hatchling looks for this name."""
    from hatchling.metadata.plugin.interface import MetadataHookInterface

    class Supported(MetadataHookInterface):
        def update(self, metadata: "dict[str, object]") -> None:
            check()

    return Supported


if __name__ == "__main__":
    check()
