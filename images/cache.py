"""The slow stages of a build, each kept under a hash of what went into it."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from images.host import BuildError


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gaze" / "image"


def cached(kind: str, recipe: object, make: Callable[[Path], None]) -> Path:
    """The folder that `make` filled. Stages are gigabytes, so only the latest of each kind is kept."""
    folder = cache_folder() / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not folder.exists():
        with scratch(kind) as draft:
            make(draft)
            for older in cache_folder().glob(f"{kind}-*"):
                shutil.rmtree(older)
            draft.rename(folder)
    return folder


@contextlib.contextmanager
def scratch(kind: str) -> Iterator[Path]:
    """An empty folder. Its name is fixed, so whatever a killed build left there goes with the next."""
    folder = cache_folder() / f"{kind}.part"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def sole_build() -> Iterator[None]:
    import fcntl  # Not on Windows, where the build has been refused by now.

    # The trees in here hold set-uid programs.
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with (cache_folder() / "lock").open("wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BuildError(f"Another build is using {cache_folder()}: wait for it to end.") from None
        yield
