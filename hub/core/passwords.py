"""Broker passwords, hashed as Mosquitto 2.0 reads them. The hub checks a unit against the same hash."""

import hashlib
from base64 import b64encode
from typing import Annotated

from msgspec import Meta

# Mosquitto's own default. These passwords are long and random, so stretching them would add nothing.
_ROUNDS = 101

PasswordHash = Annotated[str, Meta(pattern=r"\A\$7\$101\$[A-Za-z0-9+/]{16}\$[A-Za-z0-9+/]{86}==\Z")]


def hash_password(username: str, password: str) -> str:
    """Salted by the name, so that a credential has one hash for good, by which its revocation knows it."""
    salt = hashlib.sha256(f"gaze:{username}".encode(errors="replace")).digest()[:12]
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(errors="replace"), salt, _ROUNDS)
    return f"$7${_ROUNDS}${b64encode(salt).decode()}${b64encode(digest).decode()}"
