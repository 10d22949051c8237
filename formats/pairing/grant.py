"""A unit's settings as pairing carries them: JSON, without what the unit would assume anyway."""

from typing import Any, get_args

import msgspec

from formats.settings import UnitSettings

_PADDING_BYTES = 64  # So that the length of a frame does not give away that of a password.


def encode_grant(settings: UnitSettings) -> bytes:
    bare = UnitSettings(pin=settings.pin, network=settings.network, unit=settings.unit)
    document = {
        field.name: getattr(settings, field.name)
        for field in msgspec.structs.fields(UnitSettings)
        if field.required or getattr(settings, field.name) != getattr(bare, field.name)
    }
    text = msgspec.json.encode(document)
    return text + b" " * (-len(text) % _PADDING_BYTES)


def decode_grant(data: bytes) -> UnitSettings | None:
    """None if this release cannot use them."""
    try:
        return msgspec.convert(_known(msgspec.json.decode(data), UnitSettings), UnitSettings)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        return None


def _known(value: Any, annotation: Any) -> Any:
    """In a file that people type, an unknown key is a misspelling. From a hub, it is a later release's."""
    for section in (annotation, *get_args(annotation)):
        if isinstance(value, dict) and isinstance(section, type) and issubclass(section, msgspec.Struct):
            fields = msgspec.structs.fields(section)
            return {f.name: _known(value[f.name], f.type) for f in fields if f.name in value}
    return value
