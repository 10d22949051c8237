"""Reading stored JSON that names its format's version, through the migrations since that version."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec

from formats.errors import GazeError

_T = TypeVar("_T")


class WrongVersion(Exception):
    """The file is whole, so leave it as it is. The text follows the file's name."""


class NewerFormat(WrongVersion):
    def __init__(self, version: int, newest: int) -> None:
        super().__init__(f"has format {version} and this Gaze reads up to {newest}, so update Gaze")


class MigrationFailed(WrongVersion):
    def __init__(self, version: int, cause: Exception) -> None:
        super().__init__(f"could not be brought up from format {version}, and is unchanged: {cause}")


class Migration(NamedTuple):
    """`old` reads a file of one version, and `apply` makes the next version's struct of it."""

    old: type[msgspec.Struct]
    apply: Callable[[Any], msgspec.Struct]


class _Version(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


class Format(Generic[_T]):
    """Each migration is one version, so a version cannot be raised without its migration."""

    def __init__(self, kind: type[_T], *migrations: Migration) -> None:
        self.version = len(migrations) + 1
        self._kind, self._migrations = kind, migrations

    def read(self, file: Path) -> _T:
        """Raises `OSError`, `ValueError` for damage, or for a wrong version a `GazeError` with its name."""
        try:
            return self.decode(file.read_bytes())
        except WrongVersion as error:
            raise GazeError(f"{file} {error}.") from None

    def decode(self, text: bytes) -> _T:
        """Raises `ValueError` for damage, which is judged by the file's own version, or `WrongVersion`."""
        version = _decode(text, _Version).format
        if version > self.version:
            raise NewerFormat(version, self.version)
        if version == self.version:
            return _decode(text, self._kind)
        stored = _decode(text, self._migrations[version - 1].old)
        try:
            for migration in self._migrations[version - 1 :]:
                stored = migration.apply(stored)
            return _decode(
                msgspec.json.encode(msgspec.structs.replace(stored, format=self.version)), self._kind
            )
        except Exception as error:
            raise MigrationFailed(version, error) from error


def _decode(text: bytes, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from error
