"""Reading stored JSON that names its format's version."""

from typing import Annotated, TypeVar

import msgspec

_T = TypeVar("_T")


class NewerFormat(Exception):
    """Its text follows the name of the file."""


class _Version(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


def decode_versioned(text: bytes, kind: type[_T], newest: int) -> _T:
    """Raises `ValueError` for damage. The version comes first, since a newer file is not damaged."""
    try:
        if (version := msgspec.json.decode(text, type=_Version).format) > newest:
            raise NewerFormat(f"has format {version} and this Gaze reads up to {newest}")
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from error
