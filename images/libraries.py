"""The Python libraries on a card: wheels, in an environment of their own."""

import sys
from pathlib import Path

from images import packages
from images.base import System
from images.host import run, run_inside

ENVIRONMENT = "opt/gaze"

# Installed with --no-deps, so this is the whole list, and nothing can bring another NumPy.
WHEELS = (
    *("msgspec==0.23.0", "paho-mqtt==2.2.0", "tomli_w==1.2.0", "typing_extensions==4.16.0", "chardet==7.8.0"),
    *("babel==2.19.0", "disarm==0.17.2"),
    *("font-source-sans-pro==0.0.1", "opencv-python-headless==4.11.0.86", "pillow==13.0.0"),
    *("colorzero==2.0", "gpiozero==2.0.1.post3", "smbus2==0.6.1"),
    *("bleak==3.1.0", "dbus-fast==5.2.0", "cffi==2.1.1", "cryptography==51.0.1", "pycparser==3.12"),
    *("aiohttp==3.14.5", "aiohappyeyeballs==2.7.1", "aiosignal==1.4.0", "attrs==26.1.0", "idna==3.22"),
    *("frozenlist==1.8.0", "multidict==7.3.0", "propcache==0.5.4", "yarl==1.25.1", "segno==1.6.6"),
    "tzdata==2026.6",
)
RUNTIME_WHEELS = {"bookworm": ("tflite-runtime==2.14.0",), "trixie": ("ai-edge-litert==2.4.1",)}

# Gaze imports some of its libraries only when it needs them, so the build's check names them all.
MODULES = (
    *("aiohttp", "bleak", "cryptography", "cv2", "dbus_fast", "gpiozero", "msgspec", "numpy", "paho.mqtt"),
    *("babel", "chardet", "disarm", "PIL", "segno", "smbus2", "spidev", "tomli_w", "tzdata", "yarl"),
)
PI_MODULES = ("lgpio", "libcamera", "picamera2")
RUNTIME_MODULES = {"bookworm": "tflite_runtime.interpreter", "trixie": "ai_edge_litert.interpreter"}

_BOOKWORMS_GLIBC = 36


def pip_install(target: Path, python: str, machine: str) -> list[str]:
    """This machine's pip fetches and unpacks another's wheels, which under emulation would take minutes."""
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, _BOOKWORMS_GLIBC + 1))]
    system = [f"--python-version={python}", *(f"--platform={tag}_{machine}" for tag in tags)]
    options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", f"--target={target}"]
    return [sys.executable, "-m", "pip", "install", *options, *system]


def install_wheels(tree: Path, system: System) -> None:
    run_inside(tree, "python3", "-m", "venv", "--without-pip", "--system-site-packages", f"/{ENVIRONMENT}")
    pip = pip_install(tree / site_packages(system), system.python, "aarch64")
    run(*pip, *WHEELS, *RUNTIME_WHEELS[system.release], what="Fetching the wheels")
    compile_bytecode(tree, site_packages(system))


def compile_bytecode(tree: Path, *folders: Path) -> None:
    """A read-only root cannot keep any, so each boot would compile everything again."""
    paths = (Path("/", folder) for folder in folders)
    run_inside(tree, "python3", "-m", "compileall", "-q", *paths, what="Compiling Python")


def site_packages(system: System) -> Path:
    return Path(ENVIRONMENT, "lib", f"python{system.python}", "site-packages")


def modules(system: System) -> tuple[str, ...]:
    return (*MODULES, RUNTIME_MODULES[system.release], *(() if system.is_stand_in else PI_MODULES))


def package_list(tree: Path, system: System) -> str:
    debs = [f"deb {package.name} {package.version}" for package in packages.installed(tree)]
    records = sorted((tree / site_packages(system)).glob("*.dist-info"))
    return "\n".join([*debs, *(f"wheel {record.stem.replace('-', ' ')}" for record in records), ""])
