"""The kit's signing key, which stays in its folder, and `gaze update build`, which uses it."""

import hashlib
import os
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from formats.errors import GazeError
from formats.files import write_atomically
from formats.settings import HubSettings
from formats.update import Release
from formats.update.file import HEAD_BYTES, UNSIGNED, encode_head, parse_head, public_half, signed
from formats.version import VERSION

KEY_FILE = "signing-key.pem"


def encode_key(key: Ed25519PrivateKey) -> bytes:
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return key.private_bytes(*form)


def read_key(kit: Path) -> Ed25519PrivateKey | None:
    if not (path := kit / KEY_FILE).exists():
        return None
    try:
        with GazeError.if_unable(f"read {path}"):
            key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise GazeError(
            f"{path} is damaged. Put back a copy, or delete it and refresh the kit for a new key."
        )
    return key


def find_unsigned(kit: Path) -> Path:
    """This release's own."""
    name = f"gaze-{VERSION}-*{UNSIGNED}"
    match sorted({path.resolve() for folder in (Path(), Path("dist"), kit) for path in folder.glob(name)}):
        case [path]:
            return path
        case []:
            raise GazeError(f"There is no {name} here, in dist or in {kit}. Download it with the release.")
        case several:
            raise GazeError(f"Choose one of {' and '.join(map(str, several))} with --release.")


def build_update(kit: Path, hub: HubSettings, unsigned: Path, out: Path) -> Release:
    key = read_key(kit)
    if key is None or public_half(key) != hub.update_key:
        raise GazeError(
            f"{kit} has no {KEY_FILE} that its cards know. Put that back or, for a new one, run "
            f"gaze kit --refresh --out {kit} and copy each gaze.toml to its card."
        )
    with GazeError.if_unable(f"read {unsigned}"), unsigned.open("rb") as file:
        image_bytes = os.fstat(file.fileno()).st_size - HEAD_BYTES
        release = parse_head(file.read(HEAD_BYTES), image_bytes, str(unsigned))
        image = file.read()
    if hashlib.sha256(image).hexdigest() != release.sha256:
        raise GazeError(f"{unsigned} is damaged. Download it again.")
    with GazeError.if_unable(f"write {out}"):
        if out.exists() and not _is_update(out):
            raise GazeError(f"{out} is there already, and is not an update. Give --out another name.")
        write_atomically(out, encode_head(signed(release, key)) + image)
    return release


def _is_update(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"update":' in file.read(HEAD_BYTES)
