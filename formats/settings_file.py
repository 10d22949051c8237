"""Reading and writing `gaze.toml`."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from formats.errors import GazeError
from formats.settings import FORMAT, Settings


class SettingsError(GazeError):
    """A settings file that cannot be used, with the cause."""


def read_settings(path: Path) -> Settings:
    return parse_settings(read_settings_bytes(path), source=str(path))


def read_settings_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from error


def parse_settings(data: bytes, *, source: str = "gaze.toml") -> Settings:
    try:
        document = tomllib.loads(data.decode())
        if isinstance(version := document.get("format"), int) and version > FORMAT:
            raise SettingsError(f"{source} has format {version} and this Gaze reads up to {FORMAT}.")
        settings: Settings = msgspec.convert(document, Settings)
    except (ValueError, msgspec.ValidationError) as error:
        raise SettingsError(f"{source}: {error}.") from error
    return settings


def encode_settings(settings: Settings) -> bytes:
    document: dict[str, Any] = msgspec.to_builtins(settings)
    return tomli_w.dumps(_without_none(document)).encode()


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    return {k: _without_none(v) if isinstance(v, dict) else v for k, v in table.items() if v is not None}
