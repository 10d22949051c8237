"""A backup: one ZIP with the pairings, the options, how phones join, the history, totals and uploaded packs.

It is JSON, not a copy of the database, so that what an operator uploads is checked field by field, and so
that it stays readable whatever becomes of the tables. It holds no password, only hashes.

Decoded JSON can take 20 times the room of its text. So each part is measured before it is decoded, and games
are read and written one at a time.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Annotated, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from formats.archive import ZIP_FAULTS, TooManyMembers, extract, open_zip
from formats.errors import GazeError
from formats.game import Level
from formats.messages import UnitId
from formats.pack import MAX_NAME_LENGTH, MAX_PACK_BYTES
from formats.phrase import Phrase, Text, english, phrase
from formats.switches import Switches
from formats.version import VERSION
from formats.versioned import Format, Migration, WrongVersion
from hub.core.boards import MAX_BOARDS
from hub.core.history import MAX_GAME_BYTES, MAX_TALLIES, GameRecord, TargetTally
from hub.core.roster import MAX_UNITS, Pairings
from hub.core.store import Options
from hub.rules.scores import MAX_TOTALS
from hub.storage.format_1 import read_game
from hub.storage.phones import Screen

_T = TypeVar("_T")

MANIFEST = "backup.json"
LEFT_OUT = "left-out.txt"
MAX_GAMES = 50_000  # The newest.
MAX_MANIFEST_BYTES = 64 << 20
MAX_BACKUP_BYTES = MAX_MANIFEST_BYTES + MAX_BOARDS * MAX_PACK_BYTES

_MAX_PART_BYTES = 2 << 20  # The pairings, the options, or how phones join.
_MAX_TALLY = 10**10
_CHUNK_BYTES = 1 << 20


class BadBackup(GazeError):
    def __init__(self, cause: Text) -> None:
        super().__init__(phrase("That is not a usable backup: {cause}. Nothing was changed.", cause=cause))


_Code = Annotated[str, Meta(pattern=r"\A[A-Z0-9]{8,32}\Z")]


class Joining(Struct, frozen=True):
    """What printed cards and TVs rely on, as in `PhoneState`."""

    allowed: bool
    code: _Code
    key: _Code
    screens: tuple[Screen, ...]
    retired: tuple[_Code, ...]


_Sum = Annotated[int, Meta(ge=0, le=_MAX_TALLY)]


class Players(Struct, frozen=True):
    """The totals over some `rounds`, and the units' levels. Their names are in the games."""

    rounds: _Sum
    totals: Annotated[dict[UnitId, _Sum], Meta(max_length=MAX_TOTALS)]
    levels: Annotated[dict[UnitId, Level], Meta(max_length=MAX_UNITS)]


@dataclass(frozen=True)
class Backup:
    """`games` are oldest first, and there were others before them if it `lacks_older_games`.

    One of format 1 has no `joining` or `players`, and names no active board if that was its hub's own.
    """

    pairings: Pairings
    options: Options
    games: Iterable[GameRecord]
    tallies: Sequence[TargetTally]
    joining: Joining | None = None
    lacks_older_games: bool = False
    players: Players | None = None


def write_backup(
    file: IO[bytes], backup: Backup, packs: Mapping[str, Path], left_out: Sequence[Phrase]
) -> None:
    """`left_out` has a sentence for each pack that should have been in it."""
    encode = msgspec.json.encode
    parts = {name: part for name, part in vars(backup).items() if name != "games"}
    entry = zipfile.ZipInfo(MANIFEST)
    entry.compress_type = zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        with archive.open(entry, "w") as manifest:
            manifest.write(
                encode({"format": FORMAT.version, "version": VERSION, **parts})[:-1] + b',"games":['
            )
            for index, game in enumerate(backup.games):
                manifest.write((b"," if index else b"") + encode(game))
            manifest.write(b"]}")
        if left_out:
            archive.writestr(zipfile.ZipInfo(LEFT_OUT), "".join(f"{english(line)}\n" for line in left_out))
        for pack, path in packs.items():
            archive.write(path, _member(pack))
    file.flush()


class _Head1(Struct):
    format: int


class _Head(_Head1):
    joining: Raw
    lacks_older_games: bool
    switches_are_loose: bool = False  # Among the options.
    players: Raw = Raw(b"null")


class _Parts(Struct):
    """Alike in every format, and too large to copy through a migration."""

    pairings: Raw
    options: Raw
    games: Raw
    tallies: Raw


FORMAT = Format(_Head, Migration(_Head1, lambda old: _Head(old.format, Raw(b"null"), False, True)))


@dataclass(frozen=True)
class _Games:
    texts: list[Raw]

    def __iter__(self) -> Iterator[GameRecord]:
        for index, text in enumerate(self.texts):
            with _at(f"games[{index}]", text, MAX_GAME_BYTES):
                game = read_game(text)
            yield game


class BackupReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # Safari unzips a download, and zipping it again puts everything in a folder.
        manifests = [name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST]
        self._folder = min(manifests, key=len, default=MANIFEST).removesuffix(MANIFEST)
        if not manifests:
            raise BadBackup(
                phrase("it has no {name}, so it was cut short or is another kind of file", name=MANIFEST)
            )
        with self._reading(MANIFEST, MAX_MANIFEST_BYTES) as name:
            text = extract(archive, name)
        try:
            head, manifest = FORMAT.decode(text), msgspec.json.decode(text, type=_Parts)
            options = _decode(manifest.options, Options, _MAX_PART_BYTES, "options")
            if head.switches_are_loose:
                options = replace(
                    options, switches=_decode(manifest.options, Switches, _MAX_PART_BYTES, "options")
                )
            self.backup = Backup(
                _decode(manifest.pairings, Pairings, _MAX_PART_BYTES, "pairings"),
                options,
                _Games(_split(manifest.games, MAX_GAMES, "games")),
                _tallies(manifest.tallies),
                _decode_if_there(head.joining, Joining, "joining"),
                head.lacks_older_games,
                _decode_if_there(head.players, Players, "players"),
            )
            self.game_count = sum(1 for _ in self.backup.games)  # Which checks each.
        except WrongVersion as error:
            raise BadBackup(f"it {error}") from None
        except (ValueError, msgspec.DecodeError) as error:
            raise BadBackup(f"its {MANIFEST} is wrong: {error}") from error

    def has_pack(self, pack: str) -> bool:
        """False for a name that is no hash, which must not become a file's."""
        is_hash = re.fullmatch("[0-9a-f]{64}", pack) is not None
        return is_hash and self._folder + _member(pack) in self._archive.namelist()

    def pack(self, pack: str) -> Iterator[bytes]:
        with self._reading(_member(pack), MAX_PACK_BYTES) as name, self._archive.open(name) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk

    @contextmanager
    def _reading(self, member: str, most_bytes: int) -> Iterator[str]:
        entry = self._archive.getinfo(self._folder + member)
        if entry.file_size > most_bytes:
            raise BadBackup(f"{member} is larger than {most_bytes >> 20} MB")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadBackup(f"{member} is neither stored nor deflated")
        try:
            yield entry.filename
        except ZIP_FAULTS as error:
            raise BadBackup(f"{member} is damaged") from error


@contextmanager
def open_backup(file: IO[bytes]) -> Iterator[BackupReader]:
    try:
        archive = open_zip(file)
    except TooManyMembers:
        raise BadBackup("it has far more files in it than a backup has") from None
    except ZIP_FAULTS as error:
        raise BadBackup(phrase("it is damaged, or not a ZIP file")) from error
    with archive:
        yield BackupReader(archive)


def _decode(text: Raw, kind: type[_T], most_bytes: int, where: str) -> _T:
    with _at(where, text, most_bytes):
        return msgspec.json.decode(text, type=kind)


def _decode_if_there(text: Raw, kind: type[_T], where: str) -> _T | None:
    return None if bytes(text) == b"null" else _decode(text, kind, _MAX_PART_BYTES, where)


@contextmanager
def _at(where: str, text: Raw, most_bytes: int) -> Iterator[None]:
    """Measures a part before it is decoded, and says where any fault in it lies."""
    if len(text) > most_bytes:
        raise ValueError(f"`$.{where}` is larger than {most_bytes >> 10} KB")
    try:
        yield
    except (msgspec.DecodeError, RecursionError) as error:
        cause, _, path = str(error).partition(" - at `$")
        raise ValueError(f"{cause} - at `$.{where}{path or '`'}") from error


def _split(array: Raw, most: int, what: str) -> list[Raw]:
    """msgspec checks the length of a list only once it has built it, so the objects are counted first."""
    counter = count(1)

    class Counted(Struct):
        def __post_init__(self) -> None:
            if next(counter) > most:
                raise ValueError(f"it has more than {most:,} {what}")

    _decode(array, list[Counted], MAX_MANIFEST_BYTES, what)
    return msgspec.json.decode(array, type=list[Raw])


def _tallies(array: Raw) -> list[TargetTally]:
    """They are added up in the database, where an absurd sum would later pass for damage."""
    tallies: dict[tuple[str, str], TargetTally] = {}
    for index, text in enumerate(_split(array, MAX_TALLIES, "tallies")):
        t = _decode(text, TargetTally, MAX_GAME_BYTES, f"tallies[{index}]")
        if max(t.hunts, t.finds, t.find_s, t.misses, t.abandons) > _MAX_TALLY:
            raise ValueError("a tally is absurdly large")
        if max(map(len, (t.pack, t.target, t.board, t.name))) > MAX_NAME_LENGTH:
            raise ValueError(f"a name in a tally is longer than {MAX_NAME_LENGTH} characters")
        if tallies.setdefault((t.pack, t.target), t) is not t:
            raise ValueError("a target is tallied twice")
    return list(tallies.values())


def _member(pack: str) -> str:
    return f"packs/{pack}.gaze"
