"""An update's file: a head of JSON that names a `Release`, and then its image.

A release ships one with no signature. A kit's key signs the head, which holds the image's SHA-256.
"""

import hashlib
import shutil
from pathlib import Path

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec.structs import replace

from formats.errors import GazeError
from formats.phrase import Text, phrase
from formats.update import Release
from formats.versioned import Format, WrongVersion

HEAD_BYTES = 1024
UNSIGNED = ".unsigned"


class _Head(msgspec.Struct):
    format: int
    update: Release


_FORMAT = Format(_Head)


def encode_head(release: Release) -> bytes:
    return msgspec.json.encode(_Head(_FORMAT.version, release)).ljust(HEAD_BYTES - 1) + b"\n"


def parse_head(head: bytes, image_bytes: int, name: Text) -> Release:
    """`image_bytes` is how much of the file follows the head."""
    try:
        release = _FORMAT.decode(head).update
    except WrongVersion:
        raise GazeError(
            phrase("{name} is of a later kind, so the cards must be flashed.", name=name)
        ) from None
    except ValueError:
        release = None
    if release is None or release.is_flashed:
        raise GazeError(phrase("{name} is not a Gaze update.", name=name))
    if image_bytes != release.size:
        raise GazeError(phrase("{name} has been cut short or added to. Copy it again.", name=name))
    return release


def write_unsigned(image: Path, version: str, base: str, to: Path) -> None:
    with image.open("rb") as source, to.open("wb") as file:
        sha256 = hashlib.file_digest(source, "sha256").hexdigest()
        file.write(encode_head(Release(version, base, image.stat().st_size, sha256)))
        source.seek(0)
        shutil.copyfileobj(source, file)


def public_half(key: Ed25519PrivateKey) -> str:
    """As `update_key` in a card's settings."""
    return key.public_key().public_bytes_raw().hex()


def signed(release: Release, key: Ed25519PrivateKey) -> Release:
    return replace(release, signature=key.sign(_statement(release)).hex())


def is_signed(release: Release, update_key: str) -> bool:
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(update_key))
    try:
        key.verify(bytes.fromhex(release.signature), _statement(release))
    except InvalidSignature:
        return False
    return True


def _statement(release: Release) -> bytes:
    return f"gaze update {release.version} {release.base} {release.size} {release.sha256}".encode()
