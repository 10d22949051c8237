"""The versions of Gaze on a card's data partition, and which of them runs.

    state.json    The one file that decides. Each change is one atomic write of it.
    SHA256.raw    The good version's image, the previous one's, and during an update the next one's.
    current       A link to one of them, which systemd mounts over /opt/gaze. Else the flashed copy runs.
    before/       The services' data as it was before a trial.

`settle` makes the rest agree with the state, and can be cut short and run again. Any method may raise
`OSError`.
"""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from formats.files import sync_file, sync_folder, write_atomically
from formats.update import SLOTS, Headway, Order, Release, UpdateStep
from formats.versioned import Format, WrongVersion

MAX_TRIES = 3  # A version that takes the whole machine down looks just like a power cut.
SPARE_BYTES = 32 << 20  # For games to be saved meanwhile.

_DATA = ("hub", "phones", "unit")
_PACK = ".gaze"  # Never written in place, so a copy of the data can share it.
_DRAFT = ".part"


class State(msgspec.Struct, frozen=True):
    format: int
    flashed: Release
    good: Order
    previous: Release | None = None
    next: Order | None = None
    tries: int = 0  # How often `next` has been started. It is on trial from the first.
    excused: str = ""  # The fault that the card had before the trial.
    dropped: Headway | None = None
    undoing: bool = False  # The data is yet to be put back.

    @property
    def trial(self) -> Order | None:
        return self.next if self.tries else None

    @property
    def running(self) -> Release:
        return (self.trial or self.good).release


_FORMAT = Format(State)


def read_state(data: Path) -> State | None:
    """None if the card has never been updated, or has to start again from its flashed copy."""
    try:
        return _FORMAT.decode((data / SLOTS / "state.json").read_bytes())
    except (FileNotFoundError, ValueError, WrongVersion):
        return None


class Slots:
    def __init__(self, data: Path, flashed: Release) -> None:
        self.flashed = flashed
        self._data, self._folder = data, data / SLOTS
        self._link, self._before = self._folder / "current", self._folder / "before"
        self._folder.mkdir(exist_ok=True)

    @property
    def state(self) -> State:
        """Always from the disk, since a write that failed may yet have been made."""
        return read_state(self._data) or State(_FORMAT.version, self.flashed, Order(self.flashed))

    # Images

    def holds(self, release: Release) -> bool:
        return release.is_flashed or _is_whole(self._folder / release.file_name, release)

    def has_room_for(self, release: Release) -> bool:
        held = (self._folder / release.file_name, self._draft(release))
        missing = release.size - max((path.stat().st_size for path in held if path.exists()), default=0)
        copied = sum(facts.st_size for path, facts in self._stored() if path.suffix != _PACK)
        return shutil.disk_usage(self._folder).free >= missing + copied + SPARE_BYTES

    def draft(self, release: Release) -> Path:
        """The file to fetch into, with whatever has come already."""
        for other in set(self._folder.glob(f"*{_DRAFT}")) - {self._draft(release)}:
            other.unlink()
        self._draft(release).touch()
        return self._draft(release)

    def keep_draft(self, release: Release) -> bool:
        """False if it is not the image that was signed, and then it is gone."""
        if not _is_whole(draft := self._draft(release), release):
            draft.unlink()
            return False
        with draft.open("r+b") as file:
            sync_file(file)
        sync_folder(draft.replace(self._folder / release.file_name).parent)
        return True

    # Changes of state. `settle` must follow each, with the services stopped unless `is_settled`.

    def count_start(self) -> None:
        """Once for each start of the card. `gaze image carry` may have brought its data from another."""
        is_carried = self.state.flashed != self.flashed
        if (tries := self.state.tries) >= MAX_TRIES or (tries and is_carried):
            self.drop(UpdateStep.INTERRUPTED)
        elif tries:
            self._save(tries=tries + 1)
        if is_carried:
            good = self.state.good
            fits = not good.release.is_flashed and good.release.base == self.flashed.base
            if not fits or not self.flashed.is_older_than(good.release):
                good = Order(self.flashed)
            self._save(flashed=self.flashed, good=good, previous=None, next=None, dropped=None)

    def agree(self, order: Order) -> None:
        """To an order for what is running already."""
        self._save(good=replace(order, release=self.state.good.release), next=None, dropped=None)

    def queue(self, order: Order) -> None:
        self._save(next=order, dropped=None)

    def discard(self, order: Order) -> None:
        self._save(next=None, dropped=Headway(order, UpdateStep.DAMAGED))

    def begin_trial(self, excused: str) -> None:
        """With the services stopped."""
        shutil.rmtree(self._before, ignore_errors=True)
        self._before.mkdir(mode=0o700)
        for name in _DATA:  # One that is not there yet is put back empty.
            (self._before / name).mkdir()
        for path, facts in self._stored():
            _copy(path, facts, self._before / path.relative_to(self._data))
        for folder, _, _ in os.walk(self._before):
            sync_folder(Path(folder))
        self._save(tries=1, excused=excused)

    def approve(self) -> None:
        state = self.state
        self._save(good=state.trial or state.good, previous=state.good.release, next=None, tries=0)

    def drop(self, why: UpdateStep) -> None:
        """The version that is running."""
        state = self.state
        if state.trial:
            self._save(next=None, tries=0, dropped=Headway(state.trial, why), undoing=True)
        else:
            earlier = state.previous if state.previous and self.holds(state.previous) else self.flashed
            self._save(good=Order(earlier), previous=None, dropped=Headway(state.good, why))

    @property
    def is_settled(self) -> bool:
        return not self.state.undoing and self._linked() == _target(self.state.running)

    def settle(self) -> None:
        if self.state.undoing:
            self._put_data_back()
            self._save(undoing=False)
        state = self.state
        if self._linked() != (target := _target(state.running)):
            self._link.unlink(missing_ok=True)
            if target:
                self._link.symlink_to(target)
            sync_folder(self._folder)
        if not state.trial and self._before.exists():  # Else a name that is erased would live on in it.
            shutil.rmtree(self._before)
        kept = (state.good.release, state.previous, state.next and state.next.release)
        images = set(self._folder.glob("*.raw")) - {self._folder / one.file_name for one in kept if one}
        for outdated in (*images, *self._folder.glob(f".state.json.*{_DRAFT}")):
            outdated.unlink()

    def _put_data_back(self) -> None:
        for kept in sorted(self._before.glob("*")):
            if (place := self._data / kept.name).exists():
                shutil.rmtree(place)
            sync_folder(kept.replace(place).parent)

    def _stored(self) -> Iterator[tuple[Path, os.stat_result]]:
        """Each folder before what it holds. No link is followed, since a service could aim one anywhere."""
        for name in _DATA:
            for folder, _, files in os.walk(self._data / name):
                for path in (Path(folder), *(Path(folder, file) for file in files)):
                    try:
                        facts = path.lstat()
                    except FileNotFoundError:
                        continue
                    if stat.S_ISDIR(facts.st_mode) or (stat.S_ISREG(facts.st_mode) and path.suffix != _DRAFT):
                        yield path, facts

    def _save(self, **changes: object) -> None:
        if (state := replace(self.state, **changes)) != self.state:
            write_atomically(self._folder / "state.json", msgspec.json.encode(state))

    def _linked(self) -> str | None:
        return self._link.readlink().name if self._link.is_symlink() else None

    def _draft(self, release: Release) -> Path:
        return self._folder / f"{release.sha256}{_DRAFT}"


def _target(release: Release) -> str | None:
    return None if release.is_flashed else release.file_name


def _is_whole(image: Path, release: Release) -> bool:
    try:
        with image.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == release.sha256
    except OSError:
        return False


def _copy(path: Path, facts: os.stat_result, to: Path) -> None:
    if stat.S_ISDIR(facts.st_mode):
        to.mkdir(exist_ok=True)
    elif path.suffix == _PACK:
        to.hardlink_to(path)
    else:
        with path.open("rb") as source, to.open("wb") as file:
            shutil.copyfileobj(source, file)
            sync_file(file)
    shutil.copystat(path, to)
    os.chown(to, facts.st_uid, facts.st_gid)
