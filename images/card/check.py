"""`python -m images.card.check MODULE...`: the build's proof that these and all of Gaze import."""

import importlib
import pkgutil
import sys
from collections.abc import Iterable, Iterator

PACKAGES = ("bench", "cli", "device", "formats", "hub", "images.card", "phones", "system", "web")
# For a laptop, with libraries that a card has not.
LEFT_OUT = ("bench.hub", "bench.locate", "bench.phones", "bench.photos", "bench.renders", "phones.host")

_SYSTEM_LIBRARIES = "/usr/lib/python3/"


def is_on_card(module: str) -> bool:
    return module.startswith(PACKAGES) and not module.startswith(LEFT_OUT)


def import_faults(names: Iterable[str]) -> Iterator[str]:
    """Imports each module, and everything below one of Gaze's packages."""
    for name in names:
        try:
            module = importlib.import_module(name)
        except Exception as error:
            yield f"{name}: {type(error).__name__}: {error}"
            continue
        if name.startswith(PACKAGES) and hasattr(module, "__path__"):
            below = (found.name for found in pkgutil.iter_modules(module.__path__, f"{name}."))
            yield from import_faults(name for name in below if not name.endswith(".__main__"))


def main() -> None:
    if faults := list(import_faults([*sys.argv[1:], *PACKAGES])):
        sys.exit("\n".join(faults))

    import numpy

    from formats.pack import DEFAULT_PACK, read_pack

    if not numpy.__file__.startswith(_SYSTEM_LIBRARIES):
        sys.exit(f"{numpy.__file__} hides the system's NumPy, which picamera2 needs")
    read_pack(DEFAULT_PACK, scene=False)


if __name__ == "__main__":
    main()
